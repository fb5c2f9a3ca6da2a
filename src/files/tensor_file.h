// Safetensors files of our own kinds, each marked with its kind and format version.
#ifndef AD_FILES_TENSOR_FILE_H
#define AD_FILES_TENSOR_FILE_H

#include "files/safetensors.h"

typedef struct ad_file_kind {
    const char *name; // "policy"
    const char *format;
} ad_file_kind;

// Replaces `path` atomically. `origin` is free text that says how the content was made.
ad_status ad_save_tensors(const char *path, ad_file_kind kind, const char *origin,
                          const ad_tensor *tensors, size_t count, ad_error *error);

// Refuses a file of another kind or format, or one without an origin.
ad_status ad_check_kind(const ad_safetensors *file, ad_file_kind kind, ad_error *error);

// Refuses a file whose tensors' bytes are not those that were saved, if it states their checksum.
ad_status ad_check_sum(const ad_safetensors *file, ad_error *error);

#endif

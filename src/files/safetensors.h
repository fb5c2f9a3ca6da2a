// The safetensors format: an 8-byte length, a JSON header, then the tensors' bytes.
#ifndef AD_FILES_SAFETENSORS_H
#define AD_FILES_SAFETENSORS_H

#include "aerodock/status.h"

#include <stddef.h>
#include <stdio.h>

typedef enum ad_dtype {
    AD_F32,
    AD_F64,
    AD_F16,
    AD_BF16,
    AD_I8,
    AD_I16,
    AD_I32,
    AD_I64,
    AD_U8,
    AD_U16,
    AD_U32,
    AD_U64,
    AD_BOOL,
} ad_dtype;

enum { AD_MAX_RANK = 6 };

// For example {"weight", AD_F32, 2, {outputs, inputs}, values}. Rank 0 is a single value.
typedef struct ad_tensor {
    const char *name;
    ad_dtype dtype;
    int rank;
    size_t shape[AD_MAX_RANK];
    const void *data; // row-major; in a parsed file it may be unaligned, so copy it out
} ad_tensor;

typedef struct ad_metadata {
    const char *key, *value; // UTF-8
} ad_metadata;

// A parsed file. Its tensors point into the caller's bytes, which must outlive it.
typedef struct ad_safetensors {
    ad_tensor *tensors;
    size_t count;
    struct json_t *header;
} ad_safetensors;

size_t ad_tensor_bytes(const ad_tensor *tensor);

// Flushes `stream` and leaves it open. Messages do not name the file: the caller adds that.
ad_status ad_safetensors_write(FILE *stream, const ad_tensor *tensors, size_t count,
                               const ad_metadata *metadata, size_t metadata_count, ad_error *error);

// Checks every type, size and offset. After a failure there is nothing to free.
ad_status ad_safetensors_parse(const void *bytes, size_t size, ad_safetensors *file,
                               ad_error *error);
void ad_safetensors_free(ad_safetensors *file);

// Each gives nullptr if the file has no such entry.
const char *ad_safetensors_metadata(const ad_safetensors *file, const char *key);
const ad_tensor *ad_safetensors_find(const ad_safetensors *file, const char *name);

// Finds the tensor with the name, type and shape of `wanted` and sets `wanted->data` to it.
ad_status ad_safetensors_require(const ad_safetensors *file, ad_tensor *wanted, ad_error *error);

// Copies that tensor to `to`.
ad_status ad_safetensors_read(const ad_safetensors *file, ad_tensor wanted, void *to,
                              ad_error *error);

#endif

#include "files/tensor_file.h"

#include "core/error.h"
#include "files/file.h"

#include <string.h>

ad_status ad_save_tensors(const char *path, ad_file_kind kind, const char *origin,
                          const ad_tensor *tensors, size_t count, ad_error *error) {
    const ad_metadata metadata[] = {
        {"aerodock", kind.name}, {"format", kind.format}, {"origin", origin}};
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    const ad_status status = ad_safetensors_write(output.stream, tensors, count, metadata,
                                                  sizeof metadata / sizeof metadata[0], error);
    if (status != AD_OK) {
        ad_output_discard(&output);
        return AD_FAIL(error, status, "%s: %s", path, error->message);
    }
    return ad_output_commit(&output, error);
}

ad_status ad_check_kind(const ad_safetensors *file, ad_file_kind kind, ad_error *error) {
    const char *name = ad_safetensors_metadata(file, "aerodock");
    const char *format = ad_safetensors_metadata(file, "format");
    if (!name || !format || !ad_safetensors_metadata(file, "origin")) {
        return AD_FAIL(error, AD_BAD_INPUT, "it is not a %s that aerodock wrote", kind.name);
    }
    if (strcmp(name, kind.name) != 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "it is a %s, not a %s", name, kind.name);
    }
    if (strcmp(format, kind.format) != 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "it has format %s, and this version reads format %s",
                       format, kind.format);
    }
    return AD_OK;
}

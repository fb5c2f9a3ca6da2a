#include "files/tensor_file.h"

#include "core/error.h"
#include "files/file.h"

#include <string.h>
#include <zlib.h>

typedef struct checksum {
    char text[9];
} checksum;

static checksum checksum_of(const ad_tensor *tensors, size_t count) {
    uLong crc = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t size = ad_tensor_bytes(&tensors[i]);
        crc = size > 0 ? crc32_z(crc, tensors[i].data, size) : crc;
    }
    checksum sum;
    snprintf(sum.text, sizeof sum.text, "%08x", (unsigned)crc);
    return sum;
}

ad_status ad_save_tensors(const char *path, ad_file_kind kind, const char *origin,
                          const ad_tensor *tensors, size_t count, ad_error *error) {
    const checksum sum = checksum_of(tensors, count);
    const ad_metadata metadata[] = {
        {"aerodock", kind.name}, {"format", kind.format}, {"origin", origin}, {"crc32", sum.text}};
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    const ad_status status = ad_safetensors_write(output.stream, tensors, count, metadata,
                                                  sizeof metadata / sizeof metadata[0], error);
    return ad_output_finish(&output, ad_in_file(path, status, error), error);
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
        return AD_FAIL(error, AD_BAD_INPUT,
                       "it has format %s, and this version reads format %s; update aerodock",
                       format, kind.format);
    }
    return AD_OK;
}

ad_status ad_check_sum(const ad_safetensors *file, ad_error *error) {
    const char *stated = ad_safetensors_metadata(file, "crc32");
    return !stated || strcmp(stated, checksum_of(file->tensors, file->count).text) == 0
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT,
                         "it is damaged: its checksum does not match (after changing it on "
                         "purpose, drop crc32 from its metadata)");
}

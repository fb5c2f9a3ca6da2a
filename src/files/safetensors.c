#include "files/safetensors.h"

#include "core/error.h"

#include <errno.h>
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "safetensors files are little-endian");

// Parsed, a header may take 100 times its size.
enum { MAX_HEADER_SIZE = 2 << 20 };
enum { LENGTH_SIZE = 8, DESCRIPTION_SIZE = 160 };

static const char METADATA[] = "__metadata__";

static const struct {
    const char *name;
    size_t size;
} dtypes[] = {
    [AD_F32] = {"F32", 4},   [AD_F64] = {"F64", 8}, [AD_F16] = {"F16", 2}, [AD_BF16] = {"BF16", 2},
    [AD_I8] = {"I8", 1},     [AD_I16] = {"I16", 2}, [AD_I32] = {"I32", 4}, [AD_I64] = {"I64", 8},
    [AD_U8] = {"U8", 1},     [AD_U16] = {"U16", 2}, [AD_U32] = {"U32", 4}, [AD_U64] = {"U64", 8},
    [AD_BOOL] = {"BOOL", 1},
};

#define DAMAGED(error, ...) AD_FAIL(error, AD_BAD_INPUT, "the file is damaged: " __VA_ARGS__)

// SIZE_MAX if the size overflows.
size_t ad_tensor_bytes(const ad_tensor *tensor) {
    size_t bytes = dtypes[tensor->dtype].size;
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (__builtin_mul_overflow(bytes, tensor->shape[axis], &bytes)) {
            return SIZE_MAX;
        }
    }
    return bytes;
}

static json_t *header_entry(const ad_tensor *tensor, size_t offset) {
    json_t *shape = json_array();
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (json_array_append_new(shape, json_integer((json_int_t)tensor->shape[axis])) != 0) {
            json_decref(shape);
            return nullptr;
        }
    }
    return json_pack("{s:s, s:o, s:[I,I]}", "dtype", dtypes[tensor->dtype].name, "shape", shape,
                     "data_offsets", (json_int_t)offset,
                     (json_int_t)offset + (json_int_t)ad_tensor_bytes(tensor));
}

static ad_status add_once(json_t *object, const char *key, json_t *value, ad_error *error) {
    const bool repeated = json_object_get(object, key) != nullptr;
    if (json_object_set_new(object, key, value) != 0 || repeated) {
        return AD_FAIL(error, AD_FAILED, "cannot store '%s': %s", key,
                       repeated ? "the name is used twice" : "its text is not UTF-8");
    }
    return AD_OK;
}

static ad_status fill_header(json_t *header, const ad_tensor *tensors, size_t count,
                             const ad_metadata *metadata, size_t metadata_count, ad_error *error) {
    json_t *texts = json_object();
    AD_TRY(add_once(header, METADATA, texts, error));
    for (size_t i = 0; i < metadata_count; i++) {
        AD_TRY(add_once(texts, metadata[i].key, json_string(metadata[i].value), error));
    }
    size_t offset = 0;
    for (size_t i = 0; i < count; i++) {
        AD_TRY(add_once(header, tensors[i].name, header_entry(&tensors[i], offset), error));
        offset += ad_tensor_bytes(&tensors[i]);
    }
    return AD_OK;
}

static ad_status write_parts(FILE *stream, const json_t *header, const ad_tensor *tensors,
                             size_t count, ad_error *error) {
    char *text = json_dumps(header, JSON_COMPACT);
    if (!text) {
        return AD_OUT_OF_MEMORY(error);
    }
    const uint64_t length = (strlen(text) + 7) / 8 * 8; // padded with spaces to align the data
    fwrite(&length, LENGTH_SIZE, 1, stream);
    fprintf(stream, "%-*s", (int)length, text);
    free(text);
    for (size_t i = 0; i < count; i++) {
        if (ad_tensor_bytes(&tensors[i]) > 0) {
            fwrite(tensors[i].data, ad_tensor_bytes(&tensors[i]), 1, stream);
        }
    }
    if (fflush(stream) != 0 || ferror(stream)) {
        return AD_FAIL(error, AD_FAILED, "cannot write: %s", strerror(errno));
    }
    return AD_OK;
}

ad_status ad_safetensors_write(FILE *stream, const ad_tensor *tensors, size_t count,
                               const ad_metadata *metadata, size_t metadata_count,
                               ad_error *error) {
    json_t *header = json_object();
    ad_status status = fill_header(header, tensors, count, metadata, metadata_count, error);
    if (status == AD_OK) {
        status = write_parts(stream, header, tensors, count, error);
    }
    json_decref(header);
    return status;
}

static ad_status parse_dtype(const char *name, ad_tensor *tensor, ad_error *error) {
    for (size_t i = 0; i < sizeof dtypes / sizeof *dtypes; i++) {
        if (strcmp(name, dtypes[i].name) == 0) {
            tensor->dtype = (ad_dtype)i;
            return AD_OK;
        }
    }
    return AD_FAIL(error, AD_BAD_INPUT, "tensor '%s' has the unsupported type '%s'", tensor->name,
                   name);
}

static ad_status parse_shape(const json_t *shape, ad_tensor *tensor, ad_error *error) {
    if (!json_is_array(shape) || json_array_size(shape) > AD_MAX_RANK) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the shape of tensor '%s' is not a list of at most %d sizes", tensor->name,
                       AD_MAX_RANK);
    }
    tensor->rank = (int)json_array_size(shape);
    for (int axis = 0; axis < tensor->rank; axis++) {
        const json_t *size = json_array_get(shape, axis);
        if (!json_is_integer(size) || json_integer_value(size) < 0) {
            return DAMAGED(error, "tensor '%s' has a size that is not a count", tensor->name);
        }
        tensor->shape[axis] = (size_t)json_integer_value(size);
    }
    return AD_OK;
}

static ad_status parse_tensor(json_t *entry, const char *data, size_t size, ad_tensor *tensor,
                              ad_error *error) {
    const char *dtype = nullptr;
    json_t *shape = nullptr;
    json_int_t begin = 0;
    json_int_t end = 0;
    json_error_t problem;
    if (json_unpack_ex(entry, &problem, 0, "{s:s, s:o, s:[II!]}", "dtype", &dtype, "shape", &shape,
                       "data_offsets", &begin, &end) != 0) {
        return DAMAGED(error, "tensor '%s': %s", tensor->name, problem.text);
    }
    AD_TRY(parse_dtype(dtype, tensor, error));
    AD_TRY(parse_shape(shape, tensor, error));
    if (begin < 0 || end < begin || (uint64_t)(end - begin) != ad_tensor_bytes(tensor)) {
        return DAMAGED(error, "the offsets of tensor '%s' do not match its shape", tensor->name);
    }
    if ((uint64_t)end > size) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the file is truncated: tensor '%s' ends %llu bytes past its end",
                       tensor->name, (unsigned long long)end - size);
    }
    tensor->data = data + begin;
    return AD_OK;
}

static ad_status check_metadata(json_t *texts, ad_error *error) {
    if (!json_is_object(texts) && !json_is_null(texts)) {
        return DAMAGED(error, "its metadata is not a table");
    }
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach(texts, key, value) {
        if (!json_is_string(value)) {
            return DAMAGED(error, "metadata '%s' is not text", key);
        }
    }
    return AD_OK;
}

// An empty tensor sorts before the one that starts at the same place.
static int by_position(const void *left, const void *right) {
    const ad_tensor *a = left;
    const ad_tensor *b = right;
    if (a->data != b->data) {
        return a->data < b->data ? -1 : 1;
    }
    return (ad_tensor_bytes(a) > 0) - (ad_tensor_bytes(b) > 0);
}

// The format has tensors fill the data exactly, with no gap or overlap.
static ad_status check_coverage(ad_safetensors *file, const char *data, size_t size,
                                ad_error *error) {
    qsort(file->tensors, file->count, sizeof *file->tensors, by_position);
    size_t covered = 0;
    for (size_t i = 0; i < file->count; i++) {
        if (file->tensors[i].data != data + covered) {
            return DAMAGED(error, "tensor '%s' does not start where the one before it ends",
                           file->tensors[i].name);
        }
        covered += ad_tensor_bytes(&file->tensors[i]);
    }
    return covered == size ? AD_OK
                           : DAMAGED(error, "%zu bytes follow its last tensor", size - covered);
}

static ad_status parse_entries(ad_safetensors *file, const char *data, size_t size,
                               ad_error *error) {
    file->tensors = calloc(json_object_size(file->header) + 1, sizeof *file->tensors);
    if (!file->tensors) {
        return AD_OUT_OF_MEMORY(error);
    }
    const char *name = nullptr;
    json_t *entry = nullptr;
    json_object_foreach(file->header, name, entry) {
        if (strcmp(name, METADATA) == 0) {
            AD_TRY(check_metadata(entry, error));
        } else {
            ad_tensor *tensor = &file->tensors[file->count++];
            tensor->name = name;
            AD_TRY(parse_tensor(entry, data, size, tensor, error));
        }
    }
    return check_coverage(file, data, size, error);
}

ad_status ad_safetensors_parse(const void *bytes, size_t size, ad_safetensors *file,
                               ad_error *error) {
    *file = (ad_safetensors){};
    if (size <= LENGTH_SIZE) {
        return AD_FAIL(error, AD_BAD_INPUT, "the file is truncated: it has only %zu bytes", size);
    }
    const char *text = (const char *)bytes + LENGTH_SIZE;
    if (*text != '{') {
        return AD_FAIL(error, AD_BAD_INPUT, "this is not a safetensors file");
    }
    uint64_t length = 0;
    memcpy(&length, bytes, LENGTH_SIZE);
    if (length > size - LENGTH_SIZE) {
        return AD_FAIL(error, AD_BAD_INPUT, "the file is truncated: it ends inside its header");
    }
    if (length > MAX_HEADER_SIZE) {
        return AD_FAIL(error, AD_BAD_INPUT, "its header is larger than the limit of %d bytes",
                       MAX_HEADER_SIZE);
    }
    json_error_t problem;
    file->header = json_loadb(text, length, JSON_REJECT_DUPLICATES, &problem);
    if (!file->header) {
        return DAMAGED(error, "its header is not valid JSON (%s)", problem.text);
    }
    const ad_status status = parse_entries(file, text + length, size - LENGTH_SIZE - length, error);
    if (status != AD_OK) {
        ad_safetensors_free(file);
    }
    return status;
}

void ad_safetensors_free(ad_safetensors *file) {
    json_decref(file->header);
    free(file->tensors);
    *file = (ad_safetensors){};
}

const char *ad_safetensors_metadata(const ad_safetensors *file, const char *key) {
    return json_string_value(json_object_get(json_object_get(file->header, METADATA), key));
}

const ad_tensor *ad_safetensors_find(const ad_safetensors *file, const char *name) {
    for (size_t i = 0; i < file->count; i++) {
        if (strcmp(file->tensors[i].name, name) == 0) {
            return &file->tensors[i];
        }
    }
    return nullptr;
}

// For example "F32[256, 6]".
static void describe(const ad_tensor *tensor, char text[DESCRIPTION_SIZE]) {
    int length = snprintf(text, DESCRIPTION_SIZE, "%s[", dtypes[tensor->dtype].name);
    for (int axis = 0; axis < tensor->rank; axis++) {
        length += snprintf(text + length, DESCRIPTION_SIZE - length, "%s%zu", axis ? ", " : "",
                           tensor->shape[axis]);
    }
    snprintf(text + length, DESCRIPTION_SIZE - length, "]");
}

ad_status ad_safetensors_require(const ad_safetensors *file, ad_tensor *wanted, ad_error *error) {
    const ad_tensor *found = ad_safetensors_find(file, wanted->name);
    if (!found) {
        return AD_FAIL(error, AD_BAD_INPUT, "the file has no tensor '%s'", wanted->name);
    }
    char have[DESCRIPTION_SIZE];
    char want[DESCRIPTION_SIZE];
    describe(found, have);
    describe(wanted, want);
    if (strcmp(have, want) != 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "tensor '%s' is %s, but %s was expected", wanted->name,
                       have, want);
    }
    wanted->data = found->data;
    return AD_OK;
}

ad_status ad_safetensors_read(const ad_safetensors *file, ad_tensor wanted, void *to,
                              ad_error *error) {
    AD_TRY(ad_safetensors_require(file, &wanted, error));
    memcpy(to, wanted.data, ad_tensor_bytes(&wanted));
    return AD_OK;
}

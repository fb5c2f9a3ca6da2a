#include "files/vtk_stream.h"

#include "core/error.h"
#include "core/number.h"
#include "files/decimal.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CUT_SHORT "it ends in the middle of an array: is it cut short?"

typedef struct value_type {
    const char *name;
    size_t size; // in a binary file
    enum { UNSIGNED, SIGNED, REAL } kind;
} value_type;

// The legacy writer stores vtkIdType in 32 bits, and long as on 64-bit Linux.
static const value_type types[] = {
    {"float", 4, REAL},
    {"double", 8, REAL},
    {"char", 1, SIGNED},
    {"signed_char", 1, SIGNED},
    {"unsigned_char", 1, UNSIGNED},
    {"short", 2, SIGNED},
    {"unsigned_short", 2, UNSIGNED},
    {"int", 4, SIGNED},
    {"unsigned_int", 4, UNSIGNED},
    {"long", 8, SIGNED},
    {"unsigned_long", 8, UNSIGNED},
    {"vtkIdType", 4, SIGNED},
    {"vtktypeint32", 4, SIGNED},
    {"vtktypeint64", 8, SIGNED},
    {"vtktypeuint8", 1, UNSIGNED},
    {"vtktypeuint32", 4, UNSIGNED},
    {"vtktypeuint64", 8, UNSIGNED},
    {},
};

void ad_vtk_pass_line(ad_vtk_stream *stream) {
    while (stream->at < stream->end && *stream->at != '\n' && *stream->at != '\r') {
        stream->at++;
    }
    stream->at += *stream->at == '\r';
    stream->at += *stream->at == '\n';
}

static void pass_space(ad_vtk_stream *stream) {
    while (isspace((unsigned char)*stream->at)) {
        stream->at++;
    }
}

static ad_vtk_line split_line(ad_vtk_stream *stream) {
    ad_vtk_line line = {};
    for (; line.count < 5; line.count++) {
        stream->at += strspn(stream->at, " \t");
        const size_t size = strcspn(stream->at, " \t\r\n");
        if (size == 0) {
            break;
        }
        memcpy(line.words[line.count], stream->at, size < 63 ? size : 63);
        stream->at += size;
    }
    ad_vtk_pass_line(stream);
    return line;
}

ad_vtk_line ad_vtk_next_line(ad_vtk_stream *stream) {
    pass_space(stream);
    return split_line(stream);
}

bool ad_vtk_comes_next(ad_vtk_stream stream, const char *keyword) {
    const ad_vtk_line line = ad_vtk_next_line(&stream);
    return strcasecmp(line.words[0], keyword) == 0;
}

ad_status ad_vtk_count(const char *text, size_t *count, ad_error *error) {
    int64_t value = 0;
    if (!ad_parse_whole(text, 0, INT32_MAX, &value)) {
        return AD_FAIL(error, AD_BAD_INPUT, "it has '%s' where a count belongs", text);
    }
    *count = (size_t)value;
    return AD_OK;
}

// Binary values are big-endian.
static double decode(const value_type *type, const char *data) {
    uint64_t bits = type->kind == SIGNED && (*data & 0x80) ? UINT64_MAX : 0;
    for (size_t i = 0; i < type->size; i++) {
        bits = bits << 8 | (unsigned char)data[i];
    }
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    if (type->kind == REAL) {
        return type->size == 4 ? narrow.value : wide.value;
    }
    return type->kind == SIGNED ? (double)(int64_t)bits : (double)bits;
}

static ad_status read_text(ad_vtk_stream *stream, size_t count, double *values, ad_error *error) {
    for (size_t i = 0; i < count; i++) {
        pass_space(stream);
        if (stream->at == stream->end) {
            return AD_FAIL(error, AD_BAD_INPUT, CUT_SHORT);
        }
        double passed = 0;
        const char *end = ad_scan_decimal(stream->at, values ? &values[i] : &passed);
        if (end == stream->at || (*end && !isspace((unsigned char)*end))) {
            const size_t size = strcspn(stream->at, " \t\r\n");
            return AD_FAIL(error, AD_BAD_INPUT,
                           "value %zu of an array of %zu, '%.*s', is no number", i + 1, count,
                           size < 40 ? (int)size : 40, stream->at);
        }
        stream->at = end;
    }
    return AD_OK;
}

// In a binary file, each follows its length, whose first two bits say how many bytes that takes.
static ad_status pass_strings(ad_vtk_stream *stream, size_t count, ad_error *error) {
    for (size_t i = 0; i < count; i++) {
        const size_t left = stream->end - stream->at;
        const size_t bytes = stream->binary ? 8U >> ((unsigned char)*stream->at >> 6) : 1;
        if (left < bytes) {
            return AD_FAIL(error, AD_BAD_INPUT, CUT_SHORT);
        }
        if (!stream->binary) {
            ad_vtk_pass_line(stream);
            continue;
        }
        size_t length = *stream->at & 0x3f;
        for (size_t k = 1; k < bytes; k++) {
            length = length << 8 | (unsigned char)stream->at[k];
        }
        if (left - bytes < length) {
            return AD_FAIL(error, AD_BAD_INPUT, CUT_SHORT);
        }
        stream->at += bytes + length;
    }
    return AD_OK;
}

static ad_status read_values(ad_vtk_stream *stream, const char *type, size_t count,
                             ad_vtk_array *array, ad_error *error) {
    if (!array && strcasecmp(type, "string") == 0) {
        return pass_strings(stream, count, error);
    }
    const value_type *found = types;
    while (found->name && strcasecmp(found->name, type) != 0) {
        found++;
    }
    if (!found->name) {
        return AD_FAIL(error, AD_BAD_INPUT, "it has an array of the unknown type '%s'", type);
    }
    // This also bounds the memory that a count can ask for.
    if (count > (size_t)(stream->end - stream->at) / (stream->binary ? found->size : 1)) {
        return AD_FAIL(error, AD_BAD_INPUT, CUT_SHORT);
    }
    if (array) {
        free(array->values);
        *array = (ad_vtk_array){calloc(count + 1, sizeof *array->values), count};
        if (!array->values) {
            return AD_OUT_OF_MEMORY(error);
        }
    }
    if (!stream->binary) {
        return read_text(stream, count, array ? array->values : nullptr, error);
    }
    for (size_t i = 0; array && i < count; i++) {
        array->values[i] = decode(found, stream->at + i * found->size);
    }
    stream->at += count * found->size;
    return AD_OK;
}

ad_status ad_vtk_read_array(ad_vtk_stream *stream, const char *type, size_t tuples,
                            size_t components, ad_vtk_array *array, ad_error *error) {
    AD_TRY(read_values(stream, type, tuples * components, array, error));
    if (ad_vtk_comes_next(*stream, "METADATA")) {
        ad_vtk_next_line(stream);
        // The block ends with a blank line, but a component's name may be blank too.
        for (ad_vtk_line line; (line = split_line(stream)).count > 0;) {
            const size_t names = strcasecmp(line.words[0], "COMPONENT_NAMES") == 0 ? components : 0;
            for (size_t i = 0; i < names && stream->at < stream->end; i++) {
                ad_vtk_pass_line(stream);
            }
        }
    }
    return AD_OK;
}

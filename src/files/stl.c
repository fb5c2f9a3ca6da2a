#include "files/stl.h"

#include "core/error.h"
#include "files/decimal.h"
#include "files/file.h"
#include "files/units.h"

#include <endian.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// A binary facet is a normal, three corners and two spare bytes.
enum { TITLE_SIZE = 80, HEADER_SIZE = 84, FACET_SIZE = 50, MAX_FILE_SIZE = 1 << 30 };

static uint32_t word_at(const char *data) {
    uint32_t bits;
    memcpy(&bits, data, sizeof bits);
    return le32toh(bits);
}

static void read_binary(const char *data, ad_carrier_surface *surface) {
    for (size_t i = 0; i < surface->corner_count; i++) {
        for (size_t k = 0; k < 3; k++) {
            const uint32_t bits =
                word_at(data + HEADER_SIZE + i / 3 * FACET_SIZE + (1 + i % 3) * 12 + k * 4);
            memcpy(&surface->corners[i][k], &bits, sizeof bits);
        }
    }
}

static ad_status read_text(const char *text, ad_carrier_surface *surface, ad_error *error) {
    bool ended = false;
    for (long line = 1; *text; line++) {
        text += strspn(text, " \t");
        if (strncasecmp(text, "vertex", 6) == 0) {
            text += 6;
            for (int k = 0; k < 3; k++) {
                double value = 0;
                const char *start = text + strspn(text, " \t");
                text = ad_scan_decimal(start, &value);
                if (text == start || !strchr(" \t\r\n", *text)) {
                    return AD_FAIL(error, AD_BAD_INPUT,
                                   "line %ld: a vertex needs three numbers, with decimal points",
                                   line);
                }
                surface->corners[surface->corner_count][k] = (float)value;
            }
            surface->corner_count++;
            ended = false;
        }
        ended |= strncasecmp(text, "endsolid", 8) == 0;
        text += strcspn(text, "\r\n");
        text += *text == '\r';
        text += *text == '\n';
    }
    return ended && surface->corner_count % 3 == 0
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "it is cut short, or is not an STL file");
}

static ad_status read_corners(ad_bytes bytes, ad_carrier_surface *surface, ad_error *error) {
    // Some programs begin a binary file with "solid" too, so it is the size that tells.
    const size_t facets = bytes.size >= HEADER_SIZE ? word_at(bytes.data + TITLE_SIZE) : 0;
    const bool binary = bytes.size == HEADER_SIZE + facets * FACET_SIZE;
    // No vertex is shorter than "vertex0 0 0".
    surface->corners = calloc((binary ? 3 * facets : bytes.size / 11) + 1, sizeof(float[3]));
    if (!surface->corners) {
        return AD_OUT_OF_MEMORY(error);
    }
    if (binary) {
        surface->corner_count = 3 * facets;
        read_binary(bytes.data, surface);
    } else {
        AD_TRY(read_text(bytes.data, surface, error));
    }
    return surface->corner_count > 0 ? AD_OK : AD_FAIL(error, AD_BAD_INPUT, "it has no triangles");
}

static ad_status place(ad_carrier_surface *surface, const ad_stl_options *options, float span_m,
                       ad_error *error) {
    if (!options->axes) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "an STL file does not say which way the aircraft faces: state where its x, "
                       "y and z point, as in --axes aft,right,up");
    }
    ad_axes axes;
    float origin[3] = {};
    double metres = 1;
    AD_TRY(ad_parse_axes(options->axes, &axes, error));
    AD_TRY(ad_parse_origin(options->origin, origin, error));
    AD_TRY(ad_parse_length_unit(options->unit, &metres, error));
    for (size_t i = 0; i < surface->corner_count; i++) {
        for (int k = 0; k < 3; k++) {
            surface->corners[i][k] = (float)((surface->corners[i][k] - origin[k]) * metres);
            if (!isfinite(surface->corners[i][k])) {
                return AD_FAIL(error, AD_BAD_INPUT, "triangle %zu has a corner that is no number",
                               i / 3 + 1);
            }
        }
    }
    ad_turn_surface(surface, &axes);
    return ad_adopt_surface(surface, span_m, options->origin, error);
}

ad_status ad_stl_load(const char *path, const ad_stl_options *options, float span_m,
                      ad_carrier_surface *surface, ad_error *error) {
    *surface = (ad_carrier_surface){};
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, MAX_FILE_SIZE, &bytes, error));
    ad_status status = read_corners(bytes, surface, error);
    free(bytes.data);
    if (status == AD_OK) {
        status = place(surface, options, span_m, error);
    }
    if (status != AD_OK) {
        free(surface->corners);
        *surface = (ad_carrier_surface){};
        ad_set_error(error, "%s: %s", path, error->message);
    }
    return status;
}

static void put_word(FILE *stream, const void *value) {
    const uint32_t bits = word_at(value); // swapping bytes is its own inverse
    fwrite(&bits, sizeof bits, 1, stream);
}

ad_status ad_stl_save(const char *path, const ad_carrier_surface *surface, ad_error *error) {
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    fprintf(output.stream, "%-*s", TITLE_SIZE, "aerodock carrier: metres; x forward, y left, z up");
    put_word(output.stream, &(uint32_t){(uint32_t)(surface->corner_count / 3)});
    static const char zeros[12] = {}; // readers work the normal out from the corners
    for (size_t i = 0; i < surface->corner_count; i += 3) {
        fwrite(zeros, 1, sizeof zeros, output.stream);
        for (size_t k = 0; k < 9; k++) {
            put_word(output.stream, &surface->corners[i + k / 3][k % 3]);
        }
        fwrite(zeros, 1, 2, output.stream);
    }
    return ad_output_commit(&output, error);
}

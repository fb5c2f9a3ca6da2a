#include "files/vtk_dataset.h"

#include "core/error.h"
#include "core/number.h"
#include "core/text.h"
#include "files/flow_source.h"
#include "files/table_heading.h"
#include "files/units.h"

#include <stdlib.h>
#include <string.h>

typedef struct reader {
    ad_vtk_stream stream;
    ad_vtk_dataset *dataset;
    ad_vtk_data *data; // that attributes now belong to; nullptr before any
} reader;

static bool is(const ad_vtk_line *line, const char *keyword) {
    return strcasecmp(line->words[0], keyword) == 0;
}

// Letters and digits in lower case. The file has %20 for a space. A name with a unit other than
// m/s comes out empty, so that it is not taken for a velocity.
static ad_table_column fold_name(const char *name) {
    char spaced[64];
    snprintf(spaced, sizeof spaced, "%s", name);
    for (char *code = spaced; (code = strstr(code, "%20"));) {
        memset(code, ' ', 3);
    }
    const ad_table_column folded = ad_read_heading(spaced);
    return !*folded.unit || ad_metres_per_second_in(folded.unit) == 1 ? folded
                                                                      : (ad_table_column){};
}

// Where to keep an array, or nullptr to pass it.
static ad_vtk_array *home_of(ad_vtk_data *data, const char *name, size_t components) {
    const ad_table_column folded = fold_name(name);
    if (components == 3) {
        ad_append_item(data->vectors, sizeof data->vectors, name);
        for (int i = 0; ad_velocity_names[i]; i++) {
            if (strcmp(folded.name, ad_velocity_names[i]) == 0 && *folded.name &&
                (!data->velocity.values || i < data->rank)) {
                data->rank = i;
                return &data->velocity;
            }
        }
    }
    static const char *const parts[3][5] = {{"u", "ux", "xvelocity", "velocityx", "velocityu"},
                                            {"v", "uy", "yvelocity", "velocityy", "velocityv"},
                                            {"w", "uz", "zvelocity", "velocityz", "velocityw"}};
    for (int i = 0; i < 15 && components == 1; i++) {
        if (strcmp(folded.name, parts[i / 5][i % 5]) == 0) {
            return &data->parts[i / 5];
        }
    }
    if (components == 1 && strcmp(folded.name, "vtkvalidpointmask") == 0) {
        return &data->valid;
    }
    return components == 1 && strcmp(folded.name, "vtkghosttype") == 0 ? &data->ghosts : nullptr;
}

static ad_status read_field(reader *in, const ad_vtk_line *line, ad_error *error) {
    size_t arrays = 0;
    AD_TRY(ad_vtk_count(line->words[2], &arrays, error));
    for (size_t i = 0; i < arrays; i++) {
        const ad_vtk_line array = ad_vtk_next_line(&in->stream);
        size_t components = 0, tuples = 0;
        if (!is(&array, "NULL_ARRAY")) {
            AD_TRY(ad_vtk_count(array.words[1], &components, error));
            AD_TRY(ad_vtk_count(array.words[2], &tuples, error));
            AD_TRY(ad_vtk_read_array(
                &in->stream, array.words[3], tuples, components,
                in->data ? home_of(in->data, array.words[0], components) : nullptr, error));
        }
    }
    return AD_OK;
}

static ad_status read_attribute(reader *in, const ad_vtk_line *line, ad_error *error) {
    static const struct {
        const char *keyword;
        size_t components;
    } passed[] = {{"NORMALS", 3},    {"TENSORS", 9},      {"TENSORS6", 6},
                  {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}, {"EDGE_FLAGS", 1}};
    ad_vtk_stream *stream = &in->stream;
    const char *name = line->words[1], *type = line->words[2];
    const char *colour = stream->binary ? "unsigned_char" : "float";
    size_t count = in->data->count, components = is(line, "VECTORS") ? 3 : 1;
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++) {
        if (is(line, passed[i].keyword)) {
            return ad_vtk_read_array(stream, type, count, passed[i].components, nullptr, error);
        }
    }
    if (is(line, "COLOR_SCALARS") || is(line, "TEXTURE_COORDINATES") || is(line, "LOOKUP_TABLE")) {
        AD_TRY(ad_vtk_count(line->words[2], &components, error));
        return ad_vtk_read_array(stream, line->count > 3 ? line->words[3] : colour,
                                 is(line, "LOOKUP_TABLE") ? 4 : count, components, nullptr, error);
    }
    if (!is(line, "SCALARS") && !is(line, "VECTORS")) {
        return AD_FAIL(error, AD_BAD_INPUT, "it has '%s' where a keyword belongs", line->words[0]);
    }
    if (is(line, "SCALARS") && line->count > 3) {
        AD_TRY(ad_vtk_count(line->words[3], &components, error));
    }
    if (is(line, "SCALARS") && ad_vtk_comes_next(*stream, "LOOKUP_TABLE")) {
        ad_vtk_next_line(stream);
    }
    return ad_vtk_read_array(stream, type, count, components, home_of(in->data, name, components),
                             error);
}

static ad_status read_cells(reader *in, const ad_vtk_line *line, ad_error *error) {
    size_t count = 0, size = 0;
    AD_TRY(ad_vtk_count(line->words[1], &count, error));
    AD_TRY(ad_vtk_count(line->words[2], &size, error));
    ad_vtk_array *connectivity = &in->dataset->connectivity;
    if (!ad_vtk_comes_next(in->stream, "OFFSETS")) {
        return ad_vtk_read_array(&in->stream, "int", size, 1, connectivity, error);
    }
    ad_vtk_line part = ad_vtk_next_line(&in->stream);
    AD_TRY(ad_vtk_read_array(&in->stream, part.words[1], count, 1, &in->dataset->offsets, error));
    part = ad_vtk_next_line(&in->stream);
    return ad_vtk_read_array(&in->stream, part.words[1], size, 1, connectivity, error);
}

static ad_status read_triple(const ad_vtk_line *line, double values[3], ad_error *error) {
    for (int k = 0; k < 3; k++) {
        if (!ad_parse_number(line->words[k + 1], &values[k])) {
            return AD_FAIL(error, AD_BAD_INPUT, "its %s needs three numbers", line->words[0]);
        }
    }
    return AD_OK;
}

static ad_status read_geometry(reader *in, const ad_vtk_line *line, ad_error *error) {
    ad_vtk_dataset *set = in->dataset;
    size_t count = 0;
    if (is(line, "DIMENSIONS")) {
        for (int k = 0; k < 3; k++) {
            AD_TRY(ad_vtk_count(line->words[k + 1], &set->dimensions[k], error));
        }
        return AD_OK;
    }
    if (is(line, "ORIGIN") || is(line, "SPACING") || is(line, "ASPECT_RATIO")) {
        return read_triple(line, is(line, "ORIGIN") ? set->origin : set->spacing, error);
    }
    if (is(line, "CELLS") || is(line, "VERTICES") || is(line, "LINES") || is(line, "POLYGONS") ||
        is(line, "TRIANGLE_STRIPS")) {
        return read_cells(in, line, error);
    }
    const struct {
        const char *keyword, *type;
        size_t components;
        ad_vtk_array *home;
    } arrays[] = {{"POINTS", line->words[2], 3, &set->points},
                  {"X_COORDINATES", line->words[2], 1, &set->ticks[0]},
                  {"Y_COORDINATES", line->words[2], 1, &set->ticks[1]},
                  {"Z_COORDINATES", line->words[2], 1, &set->ticks[2]},
                  {"CELL_TYPES", "int", 1, &set->cell_types}};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        if (is(line, arrays[i].keyword)) {
            AD_TRY(ad_vtk_count(line->words[1], &count, error));
            return ad_vtk_read_array(&in->stream, arrays[i].type, count, arrays[i].components,
                                     arrays[i].home, error);
        }
    }
    return is(line, "DATASET") ? AD_OK
                               : AD_FAIL(error, AD_BAD_INPUT, "it has '%s' where a keyword belongs",
                                         line->words[0]);
}

ad_status ad_vtk_read(ad_bytes bytes, ad_vtk_dataset *dataset, ad_error *error) {
    *dataset = (ad_vtk_dataset){.spacing = {1, 1, 1}};
    reader in = {{bytes.data, bytes.data + bytes.size, false}, dataset, nullptr};
    ad_vtk_pass_line(&in.stream); // the version
    ad_vtk_pass_line(&in.stream); // the title
    ad_vtk_line line = ad_vtk_next_line(&in.stream);
    in.stream.binary = is(&line, "BINARY");
    if (!in.stream.binary && !is(&line, "ASCII")) {
        return AD_FAIL(error, AD_BAD_INPUT, "its third line is neither ASCII nor BINARY");
    }
    while ((line = ad_vtk_next_line(&in.stream)).count > 0) {
        if (is(&line, "POINT_DATA") || is(&line, "CELL_DATA")) {
            in.data = is(&line, "POINT_DATA") ? &dataset->on_points : &dataset->on_cells;
            AD_TRY(ad_vtk_count(line.words[1], &in.data->count, error));
        } else if (is(&line, "FIELD")) {
            AD_TRY(read_field(&in, &line, error));
        } else {
            AD_TRY(in.data ? read_attribute(&in, &line, error) : read_geometry(&in, &line, error));
        }
    }
    return AD_OK;
}

void ad_vtk_free(ad_vtk_dataset *dataset) {
    for (int i = 0; i < 2; i++) {
        ad_vtk_data *data = i ? &dataset->on_cells : &dataset->on_points;
        free(data->velocity.values);
        free(data->valid.values);
        free(data->ghosts.values);
        for (int k = 0; k < 3; k++) {
            free(data->parts[k].values);
        }
    }
    for (int k = 0; k < 3; k++) {
        free(dataset->ticks[k].values);
    }
    free(dataset->points.values);
    free(dataset->offsets.values);
    free(dataset->connectivity.values);
    free(dataset->cell_types.values);
}

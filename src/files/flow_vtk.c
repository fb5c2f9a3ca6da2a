#include "core/error.h"
#include "files/flow_source.h"
#include "files/vtk_dataset.h"

#include <stdlib.h>

enum { POLYHEDRON = 42, HIDDEN_POINT = 2, HIDDEN_CELL = 32 };

#define MISMATCH(error, what) AD_FAIL(error, AD_BAD_INPUT, "its " what " do not match its points")

static bool is_grid(const ad_vtk_dataset *set) {
    return set->dimensions[0] > 0;
}

static ad_status count_points(const ad_vtk_dataset *set, size_t *count, ad_error *error) {
    const size_t *size = set->dimensions, listed = set->points.count / 3;
    const double total =
        is_grid(set) ? (double)size[0] * (double)size[1] * (double)size[2] : (double)listed;
    if (total > AD_FLOW_MAX_POINTS) {
        return AD_FAIL(error, AD_BAD_INPUT, "it has more than the limit of %d points",
                       AD_FLOW_MAX_POINTS);
    }
    *count = (size_t)total;
    bool fits = !set->points.values || listed == *count;
    for (int k = 0; k < 3; k++) {
        fits &= set->ticks[k].count == (set->ticks[0].values ? size[k] : 0);
    }
    return fits ? AD_OK : MISMATCH(error, "DIMENSIONS");
}

// Adds a share of a point's position.
static void add_point(const ad_vtk_dataset *set, size_t index, double share, double sum[3]) {
    for (size_t k = 0, rest = index; k < 3; k++) {
        if (set->points.values) {
            sum[k] += share * set->points.values[3 * index + k];
            continue;
        }
        const size_t step = rest % set->dimensions[k];
        rest /= set->dimensions[k];
        sum[k] += share * (set->ticks[k].values ? set->ticks[k].values[step]
                                                : set->origin[k] + (double)step * set->spacing[k]);
    }
}

static bool find_grid_centre(const ad_vtk_dataset *set, size_t cell, double centre[3]) {
    const size_t *size = set->dimensions;
    if (size[0] < 2 || size[1] < 2 || size[2] < 2) {
        return false;
    }
    const size_t row = cell / (size[0] - 1), layer = row / (size[1] - 1);
    const size_t first = cell % (size[0] - 1) + size[0] * (row % (size[1] - 1) + size[1] * layer);
    for (size_t i = 0; i < 8 && layer + 1 < size[2]; i++) {
        add_point(set, first + i % 2 + size[0] * (i / 2 % 2 + size[1] * (i / 4)), 0.125, centre);
    }
    return layer + 1 < size[2];
}

// The mean of a cell's corners. `*next` is where its list begins, and moves on to the next cell's.
static bool find_cell_centre(const ad_vtk_dataset *set, size_t cell, size_t *next,
                             double centre[3]) {
    const double *list = set->connectivity.values;
    if (*next >= set->connectivity.count ||
        (set->offsets.values && cell + 1 >= set->offsets.count)) {
        return false;
    }
    const size_t first = *next + !set->offsets.values, point_count = set->points.count / 3;
    const double end =
        set->offsets.values ? set->offsets.values[cell + 1] : (double)first + list[*next];
    if (!(end > (double)first && end <= (double)set->connectivity.count)) {
        return false;
    }
    *next = (size_t)end;
    // A polyhedron's list is its number of faces, then each face's length and corners.
    const bool faces = cell < set->cell_types.count && set->cell_types.values[cell] == POLYHEDRON;
    size_t corners = 0, next_length = faces ? first + 1 : *next;
    for (size_t i = first + faces; i < *next; i++) {
        if (!(list[i] >= 0 && list[i] < (double)point_count)) {
            return false;
        }
        if (i == next_length) {
            next_length += 1 + (size_t)list[i];
        } else {
            add_point(set, (size_t)list[i], 1, centre);
            corners++;
        }
    }
    for (int k = 0; k < 3 && corners > 0; k++) {
        centre[k] /= (double)corners;
    }
    return corners > 0;
}

static bool has_velocity(const ad_vtk_data *data) {
    return data->velocity.values ||
           (data->parts[0].values && data->parts[1].values && data->parts[2].values);
}

static bool is_whole(const ad_vtk_data *data) {
    bool whole = !data->velocity.values || data->velocity.count == 3 * data->count;
    const ad_vtk_array scalars[] = {data->parts[0], data->parts[1], data->parts[2], data->valid,
                                    data->ghosts};
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
        whole &= !scalars[i].values || scalars[i].count == data->count;
    }
    return whole;
}

static void take_velocity(const ad_vtk_data *data, size_t i, int hidden, ad_flow_point *point) {
    const double flags = data->ghosts.values ? data->ghosts.values[i] : 0;
    const bool valid = (!data->valid.values || data->valid.values[i] > 0) && flags >= 0 &&
                       flags < 256 && !((int)flags & hidden);
    for (int k = 0; k < 3; k++) {
        const double value =
            data->velocity.values ? data->velocity.values[3 * i + k] : data->parts[k].values[i];
        point->velocity_mps[k] = valid && fabs(value) < 1e9 ? (float)value : NAN;
    }
}

static ad_status take_points(const ad_vtk_dataset *set, ad_flow_field *field, ad_error *error) {
    const bool on_points = has_velocity(&set->on_points);
    const ad_vtk_data *data = on_points ? &set->on_points : &set->on_cells;
    if (!has_velocity(data)) {
        const char *vectors = *set->on_points.vectors ? set->on_points.vectors : data->vectors;
        return AD_FAIL(error, AD_BAD_INPUT,
                       "it has no array named U or velocity, in m/s (its vectors: %s)",
                       *vectors ? vectors : "none");
    }
    size_t count = 0;
    AD_TRY(count_points(set, &count, error));
    if (!is_whole(data) || (on_points && data->count != count)) {
        return MISMATCH(error, "velocities");
    }
    field->points = calloc(data->count + 1, sizeof *field->points);
    if (!field->points) {
        return AD_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0, next = 0; i < data->count; i++) {
        double at[3] = {};
        if (on_points) {
            add_point(set, i, 1, at);
        } else if (!(is_grid(set) ? find_grid_centre(set, i, at)
                                  : find_cell_centre(set, i, &next, at))) {
            return MISMATCH(error, "cells");
        }
        for (int k = 0; k < 3; k++) {
            if (!(fabs(at[k]) < 1e9)) {
                return AD_FAIL(error, AD_BAD_INPUT, "point %zu has no position (%g)", i, at[k]);
            }
            field->points[i].position_m[k] = (float)at[k];
        }
        take_velocity(data, i, on_points ? HIDDEN_POINT : HIDDEN_CELL, &field->points[i]);
    }
    field->count = data->count;
    return AD_OK;
}

ad_status ad_read_flow_vtk(const char *path, ad_bytes bytes, ad_flow_source *source,
                           ad_error *error) {
    ad_vtk_dataset set;
    ad_status status = ad_vtk_read(bytes, &set, error);
    free(bytes.data);
    if (status == AD_OK) {
        status = take_points(&set, &source->field, error);
    }
    ad_vtk_free(&set);
    return ad_in_file(path, status, error);
}

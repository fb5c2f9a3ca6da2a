#include "design/field_index.h"

#include "core/error.h"
#include "design/field_search.h"
#include "math/lanes.h"

#include <stdlib.h>
#include <sys/param.h>

static ad_flow_box box_around(const ad_flow_point *points, size_t count) {
    ad_flow_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = lesser(box.low[axis], points[i].position_m[axis]);
            box.high[axis] = greater(box.high[axis], points[i].position_m[axis]);
        }
    }
    return box;
}

// Hoare's selection: moves the lower half of the points along `axis` to the front.
static void split_at_median(ad_flow_point *points, size_t count, int axis) {
    const ptrdiff_t middle = (ptrdiff_t)count / 2;
    ptrdiff_t first = 0;
    ptrdiff_t last = (ptrdiff_t)count - 1;
    for (uint64_t scatter = 1; first < last; scatter *= 6364136223846793005U) {
        // Exported rows come in patterns that would defeat any fixed choice of pivot.
        const float pivot = points[first + (scatter >> 32) % (last - first + 1)].position_m[axis];
        ptrdiff_t up = first;
        ptrdiff_t down = last;
        while (up <= down) {
            while (points[up].position_m[axis] < pivot) {
                up++;
            }
            while (points[down].position_m[axis] > pivot) {
                down--;
            }
            if (up <= down) {
                const ad_flow_point held = points[up];
                points[up++] = points[down];
                points[down--] = held;
            }
        }
        first = down < middle ? up : first;
        last = middle < up ? down : last;
    }
}

static void build(ad_flow_point *points, ad_flow_box *boxes, ad_field_node at) {
    const ad_flow_box box = boxes[at.number] = box_around(points + at.first, at.count);
    if (at.count <= AD_LEAF_SIZE) {
        return;
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (box.high[axis] - box.low[axis] > box.high[longest] - box.low[longest]) {
            longest = axis;
        }
    }
    split_at_median(points + at.first, at.count, longest);
    build(points, boxes, ad_child_node(at, 0));
    build(points, boxes, ad_child_node(at, 1));
}

ad_status ad_index_field(ad_flow_field *field, ad_field_index *index, ad_error *error) {
    size_t leaves = 1;
    while (leaves * AD_LEAF_SIZE < field->count) {
        leaves *= 2;
    }
    *index =
        (ad_field_index){field->points, field->count, malloc(2 * leaves * sizeof(ad_flow_box))};
    if (!index->boxes) {
        return AD_OUT_OF_MEMORY(error);
    }
    build(field->points, index->boxes, (ad_field_node){0, 0, field->count});
    return AD_OK;
}

// Moves `below` along the line to `above` until it is level with `level_m` on `axis`.
static void blend_towards(ad_flow_point *below, const ad_flow_point *above, int axis,
                          float level_m) {
    const float apart_m = above->position_m[axis] - below->position_m[axis];
    const float share =
        apart_m > 0 ? clamp((level_m - below->position_m[axis]) / apart_m, 0, 1) : 0;
    for (int i = 0; i < 3; i++) {
        below->position_m[i] += share * (above->position_m[i] - below->position_m[i]);
        below->velocity_mps[i] += share * (above->velocity_mps[i] - below->velocity_mps[i]);
    }
}

static ad_field_sample interpolate(const ad_field_index *index, const ad_neighbours *neighbours,
                                   const float position_m[3]) {
    ad_flow_point corners[AD_OCTANTS];
    float along_m = 0;
    float across_squared = 0;
    for (int octant = 0; octant < AD_OCTANTS; octant++) {
        if (neighbours->points[octant] == AD_NO_POINT) {
            return (ad_field_sample){};
        }
        corners[octant] = index->points[neighbours->points[octant]];
        const float *at = corners[octant].position_m;
        along_m = greater(along_m, absolute(at[0] - position_m[0]));
        across_squared =
            greater(across_squared, square(at[1] - position_m[1]) + square(at[2] - position_m[2]));
    }
    // Eight corners become four at the right z, then two at the right y, then one.
    for (int axis = 2; axis >= 0; axis--) {
        for (int i = 0; i < 1 << axis; i++) {
            blend_towards(&corners[i], &corners[i + (1 << axis)], axis, position_m[axis]);
        }
    }
    const float *velocity = corners[0].velocity_mps;
    return (ad_field_sample){
        true, {velocity[0], velocity[1], velocity[2]}, along_m, root(across_squared)};
}

void ad_sample_field(const ad_field_index *index, ad_field_line line, ad_field_sample *samples) {
    static const ad_field_searcher *const searchers[] = AD_WIDTHS(ad_field_searcher);
    const ad_field_searcher *searcher = searchers[ad_width_index(0)];
    for (int first = 0; first < line.count; first += searcher->lanes) {
        const ad_field_line part = {line.x_m, line.z_m, line.y_m + first,
                                    MIN(searcher->lanes, line.count - first)};
        ad_neighbours neighbours[AD_MAX_LANES];
        searcher->find(index, part, neighbours);
        for (int i = 0; i < part.count; i++) {
            samples[first + i] =
                interpolate(index, &neighbours[i], (float[]){line.x_m, part.y_m[i], line.z_m});
        }
    }
}

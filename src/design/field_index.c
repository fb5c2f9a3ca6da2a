#include "design/field_index.h"

#include "core/error.h"
#include "math/lanes.h"

#include <stdlib.h>

enum { LEAF_SIZE = 16, OCTANTS = 8 };

typedef struct node {
    size_t number, first, count;
} node;

static node child(node parent, int side) {
    const size_t half = parent.count / 2;
    return (node){2 * parent.number + 1 + side, parent.first + (side ? half : 0),
                  side ? parent.count - half : half};
}

static ad_field_box box_around(const ad_flow_point *points, size_t count) {
    ad_field_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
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

static void build(ad_flow_point *points, ad_field_box *boxes, node at) {
    const ad_field_box box = boxes[at.number] = box_around(points + at.first, at.count);
    if (at.count <= LEAF_SIZE) {
        return;
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (box.high[axis] - box.low[axis] > box.high[longest] - box.low[longest]) {
            longest = axis;
        }
    }
    split_at_median(points + at.first, at.count, longest);
    build(points, boxes, child(at, 0));
    build(points, boxes, child(at, 1));
}

ad_status ad_index_field(ad_flow_field *field, ad_field_index *index, ad_error *error) {
    size_t leaves = 1;
    while (leaves * LEAF_SIZE < field->count) {
        leaves *= 2;
    }
    *index =
        (ad_field_index){field->points, field->count, malloc(2 * leaves * sizeof(ad_field_box))};
    if (!index->boxes) {
        return AD_OUT_OF_MEMORY(error);
    }
    build(field->points, index->boxes, (node){0, 0, field->count});
    return AD_OK;
}

// The nearest point so far in each octant about a position. Bit `axis` of an octant's number is
// set on that axis's positive side; a point level with the position lies on both sides.
typedef struct search {
    const ad_field_index *index;
    const float *position_m;
    const ad_flow_point *nearest[OCTANTS];
    float squared[OCTANTS];
} search;

typedef struct approach {
    float squared;    // distance
    unsigned octants; // a bit for each that is touched
} approach;

AD_INLINE approach approach_to(const float *position_m, const float *low, const float *high) {
    static const unsigned negative_side[3] = {0x55, 0x33, 0x0f};
    approach to = {0, 0xff};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const float at = position_m[axis];
        to.squared += square(at - clamp(at, low[axis], high[axis]));
        to.octants &= (low[axis] <= at ? negative_side[axis] : 0) |
                      (high[axis] >= at ? ~negative_side[axis] : 0);
    }
    return to;
}

// The octants in which something this near would be the nearest.
AD_INLINE unsigned improved_octants(const search *found, approach to) {
    unsigned improved = 0;
    for (unsigned left = to.octants; left; left &= left - 1) {
        const int octant = __builtin_ctz(left);
        improved |= (unsigned)(to.squared < found->squared[octant]) << octant;
    }
    return improved;
}

static void visit(search *found, node at) {
    if (at.count <= LEAF_SIZE) {
        for (size_t i = 0; i < at.count; i++) {
            const ad_flow_point *point = &found->index->points[at.first + i];
            const approach to =
                approach_to(found->position_m, point->position_m, point->position_m);
            for (unsigned left = improved_octants(found, to); left; left &= left - 1) {
                found->nearest[__builtin_ctz(left)] = point;
                found->squared[__builtin_ctz(left)] = to.squared;
            }
        }
        return;
    }
    const ad_field_box *boxes = &found->index->boxes[child(at, 0).number];
    const approach to[2] = {approach_to(found->position_m, boxes[0].low, boxes[0].high),
                            approach_to(found->position_m, boxes[1].low, boxes[1].high)};
    const int nearer = to[1].squared < to[0].squared;
    for (int turn = 0; turn < 2; turn++) {
        if (improved_octants(found, to[nearer ^ turn])) {
            visit(found, child(at, nearer ^ turn));
        }
    }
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

bool ad_sample_field(const ad_field_index *index, const float position_m[3],
                     ad_field_sample *sample) {
    if (approach_to(position_m, index->boxes->low, index->boxes->high).octants != 0xff) {
        return false;
    }
    search found = {.index = index, .position_m = position_m};
    for (int octant = 0; octant < OCTANTS; octant++) {
        found.squared[octant] = INFINITY;
    }
    visit(&found, (node){0, 0, index->count});
    ad_flow_point corners[OCTANTS];
    float along_m = 0;
    float across_squared = 0;
    for (int octant = 0; octant < OCTANTS; octant++) {
        if (!found.nearest[octant]) {
            return false;
        }
        corners[octant] = *found.nearest[octant];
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
    *sample =
        (ad_field_sample){{velocity[0], velocity[1], velocity[2]}, along_m, root(across_squared)};
    return true;
}

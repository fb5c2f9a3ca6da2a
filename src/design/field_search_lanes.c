// The lanes hold neighbouring positions of a line, which share one walk. They differ only in y, so
// a point's side in x and z is the same for all of them.
#include "design/field_search.h"

#include "math/lanes.h"

typedef struct search {
    const ad_field_index *index;
    float x_m, z_m;
    real y_m;
    real squared[AD_OCTANTS]; // the distance to the nearest so far
    whole nearest[AD_OCTANTS];
} search;

enum { X_SIDE = 1, Y_SIDE = 2, Z_SIDE = 4 };

// How near a box comes, and which octants it reaches into.
typedef struct approach {
    real squared;
    mask y_sides[2];
    unsigned octants; // a bit for each, of those on the negative side in y
} approach;

AD_INLINE float squared_gap(float at, float low, float high) {
    const float raised = at > low ? at : low;
    const float gap = at - (raised < high ? raised : high);
    return gap * gap;
}

AD_INLINE approach approach_to(const search *s, const float *low, const float *high) {
    const real gap_y = s->y_m - clamp(s->y_m, low[1], high[1]);
    const unsigned in_x = (low[0] <= s->x_m) | (high[0] >= s->x_m) << X_SIDE;
    const unsigned in_z = (low[2] <= s->z_m) | (high[2] >= s->z_m) << Z_SIDE;
    return (approach){
        squared_gap(s->x_m, low[0], high[0]) + square(gap_y) + squared_gap(s->z_m, low[2], high[2]),
        {low[1] <= s->y_m, high[1] >= s->y_m},
        in_x * in_z,
    };
}

AD_INLINE bool may_improve(const search *s, const approach *to) {
    mask improves = splat_mask(false);
    for (unsigned left = to->octants; left; left &= left - 1) {
        const int octant = __builtin_ctz(left);
        improves |= (to->y_sides[0] & (to->squared <= s->squared[octant])) |
                    (to->y_sides[1] & (to->squared <= s->squared[octant + Y_SIDE]));
    }
    return any(improves);
}

// Ties go to the first point, so that the order of the walk, and so the width, does not matter.
AD_INLINE void consider(search *s, int32_t point) {
    const float *at = s->index->points[point].position_m;
    const approach to = approach_to(s, at, at);
    for (unsigned left = to.octants; left; left &= left - 1) {
#pragma GCC unroll 2
        for (int side = 0; side < 2; side++) {
            const int octant = __builtin_ctz(left) + side * Y_SIDE;
            const mask wins_tie = (to.squared == s->squared[octant]) & (point < s->nearest[octant]);
            const mask wins = to.y_sides[side] & ((to.squared < s->squared[octant]) | wins_tie);
            s->squared[octant] = pick(wins, to.squared, s->squared[octant]);
            s->nearest[octant] = pick_whole(wins, splat_whole(point), s->nearest[octant]);
        }
    }
}

static void visit(search *s, ad_field_node node) {
    if (node.count <= AD_LEAF_SIZE) {
        for (size_t i = 0; i < node.count; i++) {
            consider(s, (int32_t)(node.first + i));
        }
        return;
    }
    const ad_flow_box *boxes = &s->index->boxes[ad_child_node(node, 0).number];
    const approach to[2] = {approach_to(s, boxes[0].low, boxes[0].high),
                            approach_to(s, boxes[1].low, boxes[1].high)};
    const int nearer = lane_of(to[1].squared, AD_LANES / 2) < lane_of(to[0].squared, AD_LANES / 2);
    for (int turn = 0; turn < 2; turn++) {
        if (may_improve(s, &to[nearer ^ turn])) {
            visit(s, ad_child_node(node, nearer ^ turn));
        }
    }
}

static void find(const ad_field_index *index, ad_field_line line, ad_neighbours *neighbours) {
    search s = {.index = index, .x_m = line.x_m, .z_m = line.z_m};
    for (int lane = 0; lane < AD_LANES; lane++) {
        s.y_m = with_lane(s.y_m, lane, line.y_m[lane < line.count ? lane : line.count - 1]);
    }
    const approach field = approach_to(&s, index->boxes->low, index->boxes->high);
    const mask inside = field.y_sides[0] & field.y_sides[1] &
                        splat_mask(field.octants == (1 | 1 << X_SIDE) * (1 | 1 << Z_SIDE));
    for (int octant = 0; octant < AD_OCTANTS; octant++) {
        s.squared[octant] = pick(inside, splat(INFINITY), splat(-1)); // nothing is nearer than -1
        s.nearest[octant] = splat_whole(AD_NO_POINT);
    }
    if (any(inside)) {
        visit(&s, (ad_field_node){0, 0, index->count});
    }
    for (int lane = 0; lane < line.count; lane++) {
        for (int octant = 0; octant < AD_OCTANTS; octant++) {
            neighbours[lane].points[octant] = whole_lane_of(s.nearest[octant], lane);
        }
    }
}

const ad_field_searcher AD_WIDE(ad_field_searcher) = {AD_LANES, find};

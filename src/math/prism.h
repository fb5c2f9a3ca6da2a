// A polygon in the x-z plane, drawn out along y: the shape of the wake hazard.
#ifndef AD_MATH_PRISM_H
#define AD_MATH_PRISM_H

#include "math/turning_frame.h"

enum { AD_PRISM_RUN_LENGTH = 8, AD_PRISM_MAX_RUNS = 48 };

typedef struct ad_prism_edge {
    float x, z;       // start
    float dx, dz;     // to the end
    float per_length; // 1 / (dx^2 + dz^2)
    float dx_per_dz;
    float end_z; // exactly the next edge's z, which z + dz need not be
} ad_prism_edge;

// Consecutive edges and the box around them, which lets a search pass over most of the polygon.
typedef struct ad_prism_run {
    float min_x, max_x, min_z, max_z;
    int edge_count;
    ad_prism_edge edges[AD_PRISM_RUN_LENGTH];
} ad_prism_run;

typedef struct ad_prism {
    float half_width;
    float curvature; // of the track that x follows; 0 if it is straight
    float min_x, max_x, min_z, max_z;
    int run_count;
    ad_prism_run runs[AD_PRISM_MAX_RUNS];
} ad_prism;

typedef struct proximity {
    real clearance; // distance to the surface, negative inside; at most the search's reach
    vec3 offset;    // from the prism's nearest point; meaningless where clearance is the reach
} proximity;

typedef struct polygon_search {
    real x, z; // offset from the nearest edge so far
    real squared;
    mask inside; // a ray along +x has crossed an odd number of edges
} polygon_search;

AD_INLINE void search_edges(const ad_prism_run *run, vec3 point, mask near, polygon_search *best) {
    mask start_below = run->edges[0].z < point.z;
    for (int i = 0; i < run->edge_count; i++) {
        const ad_prism_edge *edge = &run->edges[i];
        const real x = point.x - edge->x;
        const real z = point.z - edge->z;
        const real along = clamp((x * edge->dx + z * edge->dz) * edge->per_length, 0, 1);
        const real off_x = x - along * edge->dx;
        const real off_z = z - along * edge->dz;
        const real squared = off_x * off_x + off_z * off_z;
        const mask closer = near & (squared < best->squared);
        best->x = pick(closer, off_x, best->x);
        best->z = pick(closer, off_z, best->z);
        best->squared = pick(closer, squared, best->squared);
        const mask end_below = edge->end_z < point.z;
        best->inside ^= (start_below ^ end_below) & (x < z * edge->dx_per_dz);
        start_below = end_below;
    }
}

AD_INLINE polygon_search search_polygon(const ad_prism *prism, vec3 point, real reach,
                                        mask wanted) {
    polygon_search best = {splat(0), splat(0), square(reach), splat_mask(false)};
    for (int i = 0; i < prism->run_count; i++) {
        const ad_prism_run *run = &prism->runs[i];
        const real to_box = square(point.x - clamp(point.x, run->min_x, run->max_x)) +
                            square(point.z - clamp(point.z, run->min_z, run->max_z));
        const mask near = wanted & (to_box < best.squared);
        if (any(near)) {
            search_edges(run, point, near, &best);
            continue;
        }
        // From outside the box, the ray crosses the run as often as its chord, give or take two.
        const mask start_below = run->edges[0].z < point.z;
        const mask end_below = run->edges[run->edge_count - 1].end_z < point.z;
        best.inside ^= (start_below ^ end_below) & (point.x < run->min_x);
    }
    return best;
}

AD_INLINE proximity straight_proximity(const ad_prism *prism, vec3 point, real reach) {
    const real beside = absolute(point.y) - prism->half_width;
    const real to_box = square(point.x - clamp(point.x, prism->min_x, prism->max_x)) +
                        square(point.z - clamp(point.z, prism->min_z, prism->max_z));
    const mask wanted = (beside < reach) & (to_box <= square(reach));
    if (!any(wanted)) {
        return (proximity){reach, vec3_zero()};
    }
    const polygon_search polygon = search_polygon(prism, point, reach, wanted);
    const real across = greater(splat(0), beside);
    const real outside = root(polygon.squared + square(across));
    const real within_outline = greater(-root(polygon.squared), beside);
    const mask found = wanted & (polygon.inside | (polygon.squared < square(reach)));
    return (proximity){
        .clearance =
            pick(found, lesser(reach, pick(polygon.inside, within_outline, outside)), reach),
        .offset = {pick(polygon.inside, splat(0), polygon.x), with_sign(across, point.y),
                   pick(polygon.inside, splat(0), polygon.z)},
    };
}

__attribute__((noinline, unused)) static void
curved_proximity(const ad_prism *prism, const vec3 *point, real reach, proximity *nearest) {
    const track_position track = along_track(*point, prism->curvature);
    *nearest = straight_proximity(prism, track.straightened, reach);
    nearest->offset = turn_about_z(nearest->offset, track.heading);
}

// How near `point` is to the prism, looking no farther than `reach`. A short reach is quicker.
AD_INLINE proximity prism_proximity(const ad_prism *prism, vec3 point, real reach) {
    if (prism->curvature == 0) {
        return straight_proximity(prism, point, reach);
    }
    const vec3 copy = point; // so that the straight case keeps `point` in registers
    proximity nearest;
    curved_proximity(prism, &copy, reach, &nearest);
    return nearest;
}

#endif

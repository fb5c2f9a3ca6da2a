#include "design/boundary.h"

#include "core/error.h"

#include <math.h>

enum { MAX_VERTICES = AD_PRISM_MAX_RUNS * AD_PRISM_RUN_LENGTH };

typedef struct polygon {
    int count; // counts on past the array's end, to show an overflow
    ad_plane_point vertices[MAX_VERTICES];
} polygon;

typedef struct arc {
    ad_plane_point start, control, end;
} arc;

ad_boundary ad_paper_boundary(void) {
    // N3 is printed as (80, 15), which makes the curve cross itself.
    return (ad_boundary){
        .segment_count = 5,
        .points = {{-10, -10},
                   {-80, -15},
                   {-120, -3},
                   {-80, 15},
                   {2, 15},
                   {30, 15},
                   {30, -4},
                   {30, -15},
                   {2, -15},
                   {-8, -13}},
        .half_width_m = 30,
    };
}

static arc segment_arc(const ad_boundary *boundary, int segment) {
    const ad_plane_point *points = boundary->points;
    const int next = (segment + 1) % boundary->segment_count;
    return (arc){points[2 * segment], points[2 * segment + 1], points[2 * next]};
}

static ad_plane_point between(ad_plane_point a, ad_plane_point b, float t) {
    return (ad_plane_point){a.x + t * (b.x - a.x), a.z + t * (b.z - a.z)};
}

// The curve's polar form: a point of it at (t, t), and at (s, t) where the tangents there meet.
static ad_plane_point blossom(arc curve, float s, float t) {
    return between(between(curve.start, curve.control, s), between(curve.control, curve.end, s), t);
}

// Twice the triangle's area; positive if it runs anticlockwise.
static float winding(ad_plane_point a, ad_plane_point b, ad_plane_point c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

// Twice the area within the boundary; positive if it runs anticlockwise.
static float boundary_winding(const ad_boundary *boundary) {
    float sum = 0;
    for (int i = 0; i < boundary->segment_count; i++) {
        const arc curve = segment_arc(boundary, i);
        sum += winding(boundary->points[0], curve.start, curve.end) +
               winding(curve.start, curve.control, curve.end) * (2.0f / 3);
    }
    return sum;
}

float ad_boundary_area(const ad_boundary *boundary) {
    return 0.5f * fabsf(boundary_winding(boundary));
}

// The most that a piece of the curve, cut in `pieces`, departs from its chord or its tangents.
static float worst_bulge(arc curve, int pieces) {
    float worst = 0;
    for (int i = 0; i < pieces; i++) {
        const float from = (float)i / (float)pieces;
        const float to = (float)(i + 1) / (float)pieces;
        const ad_plane_point a = blossom(curve, from, from);
        const ad_plane_point b = blossom(curve, to, to);
        const float chord = sqrtf(square(b.x - a.x) + square(b.z - a.z));
        worst = fmaxf(worst, 0.5f * fabsf(winding(a, blossom(curve, from, to), b)) / chord);
    }
    return worst;
}

static void add_vertex(polygon *outline, ad_plane_point vertex) {
    if (outline->count < MAX_VERTICES) {
        outline->vertices[outline->count] = vertex;
    }
    outline->count++;
}

// Tangents lie outside a curve that bulges outwards, and chords outside one that bulges inwards.
static void add_arc(polygon *outline, arc curve, bool bulges_outwards, float tolerance_m) {
    int pieces = 1;
    while (pieces < MAX_VERTICES && worst_bulge(curve, pieces) > tolerance_m) {
        pieces++;
    }
    add_vertex(outline, curve.start);
    for (int i = bulges_outwards ? 0 : 1; i < pieces; i++) {
        const float from = (float)i / (float)pieces;
        const float to = (float)(i + 1) / (float)pieces;
        add_vertex(outline, blossom(curve, from, bulges_outwards ? to : from));
    }
}

static void add_edge(ad_prism *prism, ad_plane_point a, ad_plane_point b) {
    if (prism->run_count == 0 ||
        prism->runs[prism->run_count - 1].edge_count == AD_PRISM_RUN_LENGTH) {
        prism->runs[prism->run_count++] =
            (ad_prism_run){.min_x = a.x, .max_x = a.x, .min_z = a.z, .max_z = a.z};
    }
    ad_prism_run *run = &prism->runs[prism->run_count - 1];
    const float dx = b.x - a.x;
    const float dz = b.z - a.z;
    run->edges[run->edge_count++] = (ad_prism_edge){
        .x = a.x,
        .z = a.z,
        .dx = dx,
        .dz = dz,
        .per_length = 1 / fmaxf(dx * dx + dz * dz, 1e-12f),
        .dx_per_dz = dz == 0 ? 0 : dx / dz,
        .end_z = b.z,
    };
    run->min_x = fminf(run->min_x, b.x);
    run->max_x = fmaxf(run->max_x, b.x);
    run->min_z = fminf(run->min_z, b.z);
    run->max_z = fmaxf(run->max_z, b.z);
    prism->min_x = fminf(prism->min_x, b.x);
    prism->max_x = fmaxf(prism->max_x, b.x);
    prism->min_z = fminf(prism->min_z, b.z);
    prism->max_z = fmaxf(prism->max_z, b.z);
}

ad_status ad_boundary_prism(const ad_boundary *boundary, float tolerance_m, ad_prism *prism,
                            ad_error *error) {
    polygon outline = {};
    const float sense = boundary_winding(boundary);
    for (int i = 0; i < boundary->segment_count; i++) {
        const arc curve = segment_arc(boundary, i);
        const bool outwards = sense * winding(curve.start, curve.control, curve.end) > 0;
        add_arc(&outline, curve, outwards, tolerance_m);
    }
    if (outline.count > MAX_VERTICES) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the hazard boundary needs more than %d edges to be drawn within %g m",
                       MAX_VERTICES, tolerance_m);
    }
    *prism = (ad_prism){.half_width = boundary->half_width_m,
                        .min_x = INFINITY,
                        .max_x = -INFINITY,
                        .min_z = INFINITY,
                        .max_z = -INFINITY};
    for (int i = 0; i < outline.count; i++) {
        add_edge(prism, outline.vertices[i], outline.vertices[(i + 1) % outline.count]);
    }
    return AD_OK;
}

// Each pair of the outline's vertices has a tightest curve that encloses the edges between them.
// Dynamic programming then picks the chain of curves that adds the least area.
#include "design/boundary_fit.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_VERTICES = 2 * AD_MAX_STATIONS + 2 };

// Anticlockwise: forward along the bottom, and back along the top.
typedef struct outline {
    int count;
    ad_plane_point vertices[MAX_VERTICES];
} outline;

// In lengths of a chord: along it, and outwards from it.
typedef struct chord_point {
    double along, out;
} chord_point;

typedef struct curve {
    ad_plane_point control;
    float added_area; // between it and the outline; infinite if no curve will do
} curve;

static double larger(double a, double b) {
    return a > b ? a : b;
}

// The parameter at which a curve is `along` its chord, if its control point is `lean` along it.
static double parameter_at(double along, double lean) {
    return along / (lean + sqrt(lean * lean + (1 - 2 * lean) * along));
}

// How far out the control point must be for the curve to pass outside the edge from a to b. That
// is set by the edge's ends, unless the curve is hollow and could cut it between them.
static double height_over_edge(chord_point a, chord_point b, double lean) {
    if (fabs(b.along - a.along) < 1e-9) {
        return -INFINITY;
    }
    const double slope = (b.out - a.out) / (b.along - a.along);
    const double at_start = a.out - slope * a.along;
    const double growth = slope * (1 - 2 * lean);
    const double start_root = sqrt(fabs(at_start));
    const double touch = start_root / (start_root + sqrt(fabs(at_start + slope)) + 1e-30);
    const double from = parameter_at(fmin(a.along, b.along), lean);
    const double to = parameter_at(fmax(a.along, b.along), lean);
    const double t = fmin(fmax(fmin(fmax(touch, from), to), 1e-6), 1 - 1e-6);
    return (at_start + (2 * slope * lean + growth * t) * t) / (2 * t * (1 - t));
}

// The least height of the control point; or `enough` or more, as soon as that is certain.
static double control_height(const chord_point *points, int count, double lean, double enough) {
    double height = count > 2 ? -INFINITY : 0;
    for (int i = 1; i + 1 < count && height < enough; i++) {
        const double t = parameter_at(points[i].along, lean);
        height = larger(height, points[i].out / (2 * t * (1 - t)));
    }
    for (int i = 0; i + 1 < count && height < 0 && height < enough; i++) {
        height = larger(height, height_over_edge(points[i], points[i + 1], lean));
    }
    return height;
}

static curve tightest_curve(const ad_plane_point *vertices, int count) {
    static const double leans[] = {0.5, 0.25, 0.75, 0.08, 0.92};
    const ad_plane_point start = vertices[0];
    const double dx = (double)vertices[count - 1].x - start.x;
    const double dz = (double)vertices[count - 1].z - start.z;
    const double per_squared = 1 / (dx * dx + dz * dz);
    chord_point points[MAX_VERTICES];
    points[0] = (chord_point){0, 0};
    double outline_area = 0;
    for (int i = 1; i < count; i++) {
        const double x = (double)vertices[i].x - start.x;
        const double z = (double)vertices[i].z - start.z;
        points[i] = (chord_point){(x * dx + z * dz) * per_squared, (x * dz - z * dx) * per_squared};
        if (i + 1 < count && !(points[i].along > 1e-6 && points[i].along < 1 - 1e-6)) {
            return (curve){.added_area = INFINITY};
        }
        outline_area +=
            (points[i].along - points[i - 1].along) * (points[i].out + points[i - 1].out) / 2;
    }
    chord_point control = {0.5, INFINITY};
    for (size_t i = 0; i < sizeof leans / sizeof leans[0]; i++) {
        const double height = control_height(points, count, leans[i], control.out);
        control = height < control.out ? (chord_point){leans[i], height} : control;
    }
    return (curve){{(float)(start.x + control.along * dx + control.out * dz),
                    (float)(start.z + control.along * dz - control.out * dx)},
                   (float)((control.out / 3 - outline_area) / per_squared)};
}

// The best chain of some number of curves from the outline's first vertex to another.
typedef struct chain {
    float added_area;
    int last_start;
    ad_plane_point last_control;
} chain;

typedef chain chains_to_vertex[AD_MAX_FITTED_SEGMENTS + 1];

static void find_chains(const outline *shape, int segment_count, chains_to_vertex *best) {
    for (int end = 0; end < shape->count; end++) {
        for (int n = 0; n <= segment_count; n++) {
            best[end][n].added_area = end == 0 && n == 0 ? 0 : INFINITY;
        }
        for (int start = 0; start < end; start++) {
            const curve last = tightest_curve(&shape->vertices[start], end - start + 1);
            for (int n = 1; n <= segment_count; n++) {
                const float area = best[start][n - 1].added_area + last.added_area;
                if (area < best[end][n].added_area) {
                    best[end][n] = (chain){area, start, last.control};
                }
            }
        }
    }
}

static ad_status fit_curves(const outline *shape, ad_boundary *boundary, ad_error *error) {
    chains_to_vertex *best = calloc(MAX_VERTICES, sizeof *best);
    if (!best) {
        return AD_OUT_OF_MEMORY(error);
    }
    const int count = boundary->segment_count;
    find_chains(shape, count, best);
    const bool fits = isfinite(best[shape->count - 1][count].added_area);
    for (int n = count, end = shape->count - 1; fits && n > 0; n--) {
        boundary->points[2 * n - 1] = best[end][n].last_control;
        end = best[end][n].last_start;
        boundary->points[2 * n - 2] = shape->vertices[end];
    }
    free(best);
    return fits ? AD_OK
                : AD_FAIL(error, AD_BAD_INPUT,
                          "hazard.segments: %d cannot enclose this hazard; use more", count);
}

static void trace_outline(const ad_region *region, int first, outline *shape) {
    const ad_station *stations = region->stations;
    // A region that ends here closes on a point just behind it.
    const float depth = stations[0].high - stations[0].low;
    const ad_plane_point tip = {stations[0].x - 0.25f * depth, stations[0].low + 0.5f * depth};
    shape->count = 0;
    if (first == 0) {
        shape->vertices[shape->count++] = tip;
    }
    for (int i = first; i < region->count; i++) {
        shape->vertices[shape->count++] = (ad_plane_point){stations[i].x, stations[i].low};
    }
    for (int i = region->count - 1; i >= first; i--) {
        shape->vertices[shape->count++] = (ad_plane_point){stations[i].x, stations[i].high};
    }
    if (first == 0) {
        shape->vertices[shape->count++] = tip;
    }
}

// A wedge from station `first` to the region's end. Its top sinks at the wake's mean rate, and its
// bottom at the initial one.
static void add_tail(const ad_region *region, int first, ad_boundary *boundary) {
    const ad_station front = region->stations[first];
    float top_slope = -INFINITY;
    float bottom_slope = INFINITY;
    for (int i = 0; i < first; i++) {
        const ad_station station = region->stations[i];
        top_slope = greater(top_slope, (station.high - front.high) / (front.x - station.x));
        bottom_slope = lesser(bottom_slope, (station.low - front.low) / (front.x - station.x));
    }
    const float end_x = region->stations[0].x;
    const ad_plane_point corners[AD_TAIL_SEGMENTS + 1] = {
        {front.x, front.high},
        {end_x, front.high + top_slope * (front.x - end_x)},
        {end_x, front.low + bottom_slope * (front.x - end_x)},
        {front.x, front.low},
    };
    for (int i = 0; i < AD_TAIL_SEGMENTS; i++) {
        ad_plane_point *points = &boundary->points[2 * boundary->segment_count++];
        points[0] = corners[i];
        points[1] = (ad_plane_point){0.5f * (corners[i].x + corners[i + 1].x),
                                     0.5f * (corners[i].z + corners[i + 1].z)};
    }
}

ad_status ad_fit_boundary(const ad_region *region, int segment_count, float tail_x_m,
                          ad_boundary *boundary, ad_error *error) {
    int first = 0;
    while (region->stations[first + 1].x < tail_x_m) {
        first++;
    }
    outline shape;
    trace_outline(region, first, &shape);
    *boundary = (ad_boundary){.segment_count = segment_count, .half_width_m = region->half_width_m};
    AD_TRY(fit_curves(&shape, boundary, error));
    if (first > 0) {
        add_tail(region, first, boundary);
    }
    return AD_OK;
}

#include "design/keep_out_design.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_POINTS = AD_PRISM_MAX_RUNS * AD_PRISM_RUN_LENGTH };

// In double, since a wake's tail is tens of kilometres long and its edges are nearly parallel.
typedef struct point {
    double x, z;
} point;

typedef struct polygon {
    int count;
    point points[2 * MAX_POINTS];
} polygon;

static void list_vertices(const ad_prism *prism, polygon *outline) {
    outline->count = 0;
    for (int run = 0; run < prism->run_count; run++) {
        for (int i = 0; i < prism->runs[run].edge_count; i++) {
            const ad_prism_edge *edge = &prism->runs[run].edges[i];
            outline->points[outline->count++] = (point){edge->x, edge->z};
        }
    }
}

static int by_x_then_z(const void *first, const void *second) {
    const point *a = first;
    const point *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->z > b->z) - (a->z < b->z);
}

// Positive if a to b, then c to d, is a turn from x towards z.
static double turning(point a, point b, point c, point d) {
    return (b.x - a.x) * (d.z - c.z) - (b.z - a.z) * (d.x - c.x);
}

// Andrew's monotone chain. It sorts `outline`.
static void convex_hull(polygon *outline, polygon *hull) {
    qsort(outline->points, outline->count, sizeof(point), by_x_then_z);
    point *chain = hull->points;
    int count = 0;
    for (int half = 0; half < 2; half++) {
        const int start = count;
        for (int i = 0; i < outline->count; i++) {
            const point next = outline->points[half ? outline->count - 1 - i : i];
            while (count >= start + 2 &&
                   turning(chain[count - 2], chain[count - 1], chain[count - 1], next) <= 0) {
                count--;
            }
            chain[count++] = next;
        }
        count--;
    }
    hull->count = count;
}

static point corner(const polygon *hull, int index) {
    return hull->points[(index + hull->count) % hull->count];
}

static double distance(point a, point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

// Drops edges by extending their neighbours, first those that add least as seen from the drogue.
static void simplify(polygon *hull, point drogue) {
    while (hull->count > AD_ZONE_CORNERS) {
        double least = INFINITY;
        int dropped = 0;
        point meeting = {0, 0};
        for (int i = 0; i < hull->count; i++) {
            const point a = corner(hull, i - 1);
            const point b = corner(hull, i);
            const point c = corner(hull, i + 1);
            const point d = corner(hull, i + 2);
            const double along = turning(b, c, c, d) / turning(a, b, c, d);
            const point met = {b.x + along * (b.x - a.x), b.z + along * (b.z - a.z)};
            const double cost =
                fabs(turning(b, c, b, met)) / distance(b, c) / distance(met, drogue);
            if (turning(a, b, c, d) > 0 && cost < least) {
                least = cost;
                dropped = i;
                meeting = met;
            }
        }
        const int next = (dropped + 1) % hull->count;
        hull->points[dropped] = meeting;
        hull->count--;
        memmove(&hull->points[next], &hull->points[next + 1], sizeof(point) * (hull->count - next));
    }
}

static void add_facing(ad_convex_zone *zone, float angle_rad) {
    const turn facing = turn_of(angle_rad);
    zone->facings[zone->facing_count++] =
        (ad_facing){angle_rad, facing.cos, facing.sin, polygon_reach(zone, facing)};
}

static void add_even_facings(ad_convex_zone *zone) {
    for (int i = 0; i < AD_EVEN_FACINGS; i++) {
        add_facing(zone, (float)i * (2 * AD_PI / AD_EVEN_FACINGS));
    }
}

static void wrap_hazard(const ad_zones_brief *brief, vec3 drogue, ad_convex_zone *zone) {
    polygon outline;
    polygon hull;
    list_vertices(brief->hazard, &outline);
    convex_hull(&outline, &hull);
    simplify(&hull, (point){drogue.x, drogue.z});
    *zone = (ad_convex_zone){.corner_count = hull.count,
                             .half_width_m = brief->hazard->half_width,
                             .radius_m = brief->margin_m,
                             .curvature = brief->hazard->curvature};
    for (int i = 0; i < hull.count; i++) {
        zone->corners_m[i][0] = (float)hull.points[i].x;
        zone->corners_m[i][1] = (float)hull.points[i].z;
    }
    for (int i = 0; i < hull.count; i++) {
        const point from = corner(&hull, i);
        const point to = corner(&hull, i + 1);
        add_facing(zone, angle_of((float)(from.x - to.x), (float)(to.z - from.z)));
    }
    add_even_facings(zone);
}

// Gives the zone a pocket if its hull takes up most of the drogue's clearance. Returns whether the
// drogue is then within reach.
static bool open_pocket(const ad_zones_brief *brief, vec3 drogue, ad_convex_zone *zone) {
    float outside_m = -INFINITY;
    vec3 outwards = vec3_zero();
    for (int i = 0; i < zone->facing_count; i++) {
        const ad_facing *facing = &zone->facings[i];
        const float beyond_m = facing->x * drogue.x + facing->z * drogue.z - facing->reach_m;
        if (beyond_m > outside_m) {
            outside_m = beyond_m;
            outwards = (vec3){facing->x, 0, facing->z};
        }
    }
    const vec3 in_plane = {drogue.x, 0, drogue.z};
    const float clearance_m = straight_proximity(brief->hazard, in_plane, INFINITY).clearance;
    const float wanted_m = 0.5f * (clearance_m - brief->margin_m);
    const bool is_needed = wanted_m > 0 && outside_m - brief->margin_m < wanted_m;
    for (int halvings = 0; is_needed && halvings < 6; halvings++) {
        const float shift_m = ldexpf(8 * (clearance_m - fminf(outside_m, 0)), -halvings);
        const vec3 centre = add_scaled(in_plane, outwards, shift_m);
        const float radius_m =
            straight_proximity(brief->hazard, centre, INFINITY).clearance - brief->margin_m;
        if (radius_m - shift_m > wanted_m && radius_m + outside_m + shift_m > 2 * brief->margin_m) {
            zone->pocket_m[0] = centre.x;
            zone->pocket_m[1] = centre.z;
            zone->pocket_radius_m = radius_m;
            return true;
        }
    }
    return fmaxf(outside_m, fabsf(drogue.y) - zone->half_width_m) > brief->margin_m;
}

static void wrap_obstacle(const ad_obstacle *obstacle, float margin_m, ad_convex_zone *zone) {
    *zone = (ad_convex_zone){.corner_count = 4,
                             .centre_y_m = obstacle->centre_m[1],
                             .half_width_m = 0.5f * obstacle->size_m[1],
                             .radius_m = obstacle->radius_m + margin_m};
    for (int i = 0; i < 4; i++) {
        zone->corners_m[i][0] =
            obstacle->centre_m[0] + (i % 2 ? 0.5f : -0.5f) * obstacle->size_m[0];
        zone->corners_m[i][1] =
            obstacle->centre_m[2] + (i / 2 ? 0.5f : -0.5f) * obstacle->size_m[2];
    }
    add_even_facings(zone);
}

static vec3 straightened(vec3 place, float curvature) {
    return curvature == 0 ? place : along_track(place, curvature).straightened;
}

// The box about a zone. If the drogue is not well outside it, the face that `to_drogue` points at
// is moved to half way along that offset, and the filter sees to what then sticks out.
static ad_route_box box_about(vec3 centre, vec3 half_size, float margin_m, vec3 drogue,
                              vec3 to_drogue) {
    const float middle[3] = {centre.x, centre.y, centre.z};
    const float half[3] = {half_size.x, half_size.y, half_size.z};
    const float goal[3] = {drogue.x, drogue.y, drogue.z};
    const float offset[3] = {to_drogue.x, to_drogue.y, to_drogue.z};
    ad_route_box box = {.berth_m = 2 * margin_m + 0.1f * fminf(half[0], fminf(half[1], half[2]))};
    int door = 0;
    for (int axis = 0; axis < 3; axis++) {
        box.low_m[axis] = middle[axis] - half[axis] - margin_m;
        box.high_m[axis] = middle[axis] + half[axis] + margin_m;
        door = fabsf(offset[axis]) > fabsf(offset[door]) ? axis : door;
    }
    const float halfway = goal[door] - 0.5f * offset[door];
    if (offset[door] < 0) {
        box.low_m[door] = fmaxf(box.low_m[door], halfway);
    } else {
        box.high_m[door] = fminf(box.high_m[door], halfway);
    }
    return box;
}

// 1 if more of the outline crosses under the drogue than over it, otherwise -1.
static float outwards_from(const polygon *outline, vec3 drogue) {
    int under = 0;
    for (int i = 0; i < outline->count; i++) {
        const point a = corner(outline, i);
        const point b = corner(outline, i + 1);
        if ((a.x < drogue.x) != (b.x < drogue.x)) {
            under += a.z + (drogue.x - a.x) * (b.z - a.z) / (b.x - a.x) < drogue.z ? 1 : -1;
        }
    }
    return under > 0 ? 1 : -1;
}

static void route_round_hazard(const ad_zones_brief *brief, vec3 drogue, ad_zones *keep_out) {
    const ad_prism *hazard = brief->hazard;
    polygon outline;
    list_vertices(hazard, &outline);
    const vec3 low = {hazard->min_x, -hazard->half_width, hazard->min_z};
    const vec3 high = {hazard->max_x, hazard->half_width, hazard->max_z};
    const vec3 off_box = sub(
        drogue, (vec3){clamp(drogue.x, low.x, high.x), clamp(drogue.y, low.y, high.y), drogue.z});
    const float clearance_m = straight_proximity(hazard, drogue, INFINITY).clearance;
    const bool is_over_or_under = norm(off_box) <= 2 * brief->margin_m;
    keep_out->drogue_x_m = drogue.x;
    keep_out->outwards =
        outwards_from(&outline, (vec3){clamp(drogue.x, low.x + 1e-2f, high.x), 0, drogue.z});
    ad_route_box *box = &keep_out->boxes[0];
    *box =
        box_about(scale(add(low, high), 0.5f), scale(sub(high, low), 0.5f), brief->margin_m, drogue,
                  is_over_or_under ? (vec3){0, 0, keep_out->outwards * clearance_m} : off_box);
    box->berth_m = 2 * brief->margin_m + 0.1f * fminf(high.y, 0.5f * (high.z - low.z));
    for (int i = 0; is_over_or_under && i < outline.count; i++) {
        const float ahead_m = (float)outline.points[i].x - drogue.x;
        const float past_m =
            keep_out->outwards * ((float)outline.points[i].z - drogue.z) + 0.5f * clearance_m;
        ad_dip *dip = ahead_m > 0 ? &keep_out->fore : &keep_out->aft;
        if (past_m > 0) {
            *dip = (ad_dip){fmaxf(dip->slope, past_m / fabsf(ahead_m)), fmaxf(dip->most_m, past_m)};
        }
    }
}

static ad_route_box box_about_all(const ad_zones *keep_out) {
    ad_route_box outer = keep_out->boxes[0];
    for (int i = 1; i < keep_out->count; i++) {
        const ad_route_box *box = &keep_out->boxes[i];
        for (int axis = 0; axis < 3; axis++) {
            outer.low_m[axis] = fminf(outer.low_m[axis], box->low_m[axis]);
            outer.high_m[axis] = fmaxf(outer.high_m[axis], box->high_m[axis]);
        }
        outer.berth_m = fmaxf(outer.berth_m, box->berth_m);
    }
    return outer;
}

bool ad_design_zones(const ad_zones_brief *brief, ad_zones *keep_out) {
    const vec3 drogue = vec3_splat(brief->drogue_m);
    const vec3 in_wake = straightened(drogue, brief->hazard->curvature);
    *keep_out = (ad_zones){.count = 1 + brief->obstacles->count};
    wrap_hazard(brief, in_wake, &keep_out->zones[0]);
    route_round_hazard(brief, in_wake, keep_out);
    for (int i = 0; i < brief->obstacles->count; i++) {
        const ad_obstacle *obstacle = &brief->obstacles->list[i];
        const float radius_m = obstacle->radius_m;
        const vec3 offset = obstacle_offset(obstacle, drogue);
        wrap_obstacle(obstacle, brief->margin_m, &keep_out->zones[1 + i]);
        keep_out->boxes[1 + i] = box_about(
            straightened(vec3_splat(obstacle->centre_m), brief->track_curvature),
            add_scaled((vec3){radius_m, radius_m, radius_m}, vec3_splat(obstacle->size_m), 0.5f),
            brief->margin_m, straightened(drogue, brief->track_curvature),
            scale(offset, 1 - radius_m / norm(offset)));
    }
    keep_out->whole = box_about_all(keep_out);
    return open_pocket(brief, in_wake, &keep_out->zones[0]);
}

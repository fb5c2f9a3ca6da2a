// The zones that a recovering UAV keeps out of, as its safety filter and its router see them.
// design/keep_out_design.h derives them from a hazard and from obstacles.
#ifndef AD_FLIGHT_KEEP_OUT_H
#define AD_FLIGHT_KEEP_OUT_H

#include "math/obstacle.h"

enum {
    AD_MAX_ZONES = 1 + AD_MAX_OBSTACLES, // the hazard comes first
    AD_ZONE_CORNERS = 16,
    AD_EVEN_FACINGS = 12,
};

// A direction in the x-z plane, from x towards z, and how far a zone's polygon reaches along it.
typedef struct ad_facing {
    float angle_rad, x, z, reach_m;
} ad_facing;

// A convex polygon in the x-z plane, drawn out along y and grown by a radius.
typedef struct ad_convex_zone {
    int corner_count, facing_count;
    float corners_m[AD_ZONE_CORNERS][2];
    ad_facing facings[AD_ZONE_CORNERS + AD_EVEN_FACINGS]; // where a search for a wall starts
    float centre_y_m, half_width_m, radius_m;
    float curvature; // of the track that x follows; 0 if it is straight
    // A clear tube along y, about a drogue in a hollow of the hazard; of no radius otherwise.
    float pocket_m[2], pocket_radius_m;
} ad_convex_zone;

// Where a face of a box gives way, by `slope` for each metre from the drogue and up to `most_m`.
typedef struct ad_dip {
    float slope, most_m;
} ad_dip;

// A box along the track to route round, which leaves the drogue outside.
typedef struct ad_route_box {
    float low_m[3], high_m[3];
    float berth_m; // how far outside it a route runs
} ad_route_box;

typedef struct ad_zones {
    int count;
    ad_convex_zone zones[AD_MAX_ZONES];
    ad_route_box boxes[AD_MAX_ZONES];
    ad_route_box whole; // about all of those
    // The hazard's box stops short of the drogue's level. Away from the drogue the hazard may reach
    // past that level, so there the box's face and the route dip together.
    float drogue_x_m, outwards; // -1 if the drogue is under the hazard, 1 if it is over it
    ad_dip fore, aft;
} ad_zones;

// How far the polygon reaches along a direction in the x-z plane.
AD_INLINE real polygon_reach(const ad_convex_zone *zone, turn facing) {
    real reach = splat(-__builtin_inff());
    for (int i = 0; i < zone->corner_count; i++) {
        reach =
            greater(facing.cos * zone->corners_m[i][0] + facing.sin * zone->corners_m[i][1], reach);
    }
    return reach;
}

#endif

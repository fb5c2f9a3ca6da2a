// A region projected onto the carrier's plane of symmetry: a range of heights at each of a row of
// stations, with straight edges between them.
#ifndef AD_DESIGN_REGION_H
#define AD_DESIGN_REGION_H

#include "design/boundary.h"

enum { AD_MAX_STATIONS = 512 };

typedef struct ad_station {
    float x, low, high; // empty if low > high
} ad_station;

typedef struct ad_region {
    int count;
    ad_station stations[AD_MAX_STATIONS]; // from aft to fore
    float half_width_m;
} ad_region;

static inline bool ad_is_empty(ad_station station) {
    return station.low > station.high;
}

// Widens `grown`, which began as a copy of `region`, to take in a point between its end stations.
// The result does not depend on the order of the points.
void ad_take_in(const ad_region *region, ad_plane_point point, ad_region *grown);

// The region enlarged about the origin by `factor`, at least 1, together with the region itself.
void ad_expand_region(const ad_region *region, float factor, ad_region *expanded);

// Between two values of x. No station may be empty.
double ad_region_area(const ad_region *region, float from_x, float to_x);

#endif

// Between our axes (east, north, up; forward, left, up) and MAVLink's (north, east, down; forward,
// right, down), and between metres and places on the Earth.
#ifndef AD_LINK_EARTH_H
#define AD_LINK_EARTH_H

#include "math/quat.h"

#include <math.h>

// Each of these three is its own inverse.
static inline vec3 swap_level_axes(vec3 a) {
    return (vec3){a.y, a.x, -a.z};
}

static inline vec3 swap_body_axes(vec3 a) {
    return (vec3){a.x, -a.y, -a.z};
}

static inline quat swap_attitude(quat q) {
    const float k = (float)M_SQRT1_2;
    return (quat){k * (q.w + q.v.z), {k * (q.v.x + q.v.y), k * (q.v.x - q.v.y), k * (q.w - q.v.z)}};
}

typedef struct ad_geodetic {
    double latitude_deg, longitude_deg, altitude_m;
} ad_geodetic;

// A sphere, as both autopilots take it. Its error vanishes as two places meet.
#define AD_METRES_PER_DEGREE (6378137 * M_PI / 180)

static inline double metres_per_degree_east(ad_geodetic at) {
    return AD_METRES_PER_DEGREE * cos(at.latitude_deg * M_PI / 180);
}

static inline vec3 offset_between(ad_geodetic from, ad_geodetic to) {
    return (vec3){
        (float)(remainder(to.longitude_deg - from.longitude_deg, 360) *
                metres_per_degree_east(from)),
        (float)((to.latitude_deg - from.latitude_deg) * AD_METRES_PER_DEGREE),
        (float)(to.altitude_m - from.altitude_m),
    };
}

static inline ad_geodetic place_beside(ad_geodetic from, vec3 offset) {
    return (ad_geodetic){from.latitude_deg + offset.y / AD_METRES_PER_DEGREE,
                         from.longitude_deg + offset.x / metres_per_degree_east(from),
                         from.altitude_m + offset.z};
}

#endif

// The air around a carrier, as scattered points in no particular order.
#ifndef AD_DESIGN_FLOW_FIELD_H
#define AD_DESIGN_FLOW_FIELD_H

#include <math.h>
#include <stddef.h>

// In the carrier's frame: x forward, y left, z up.
typedef struct ad_flow_point {
    float position_m[3];   // always finite
    float velocity_mps[3]; // the disturbance: air velocity less the freestream. All NaN if unknown
} ad_flow_point;

typedef struct ad_flow_field {
    ad_flow_point *points; // release with free()
    size_t count;
    size_t unknown_count; // of `count`
    float freestream_mps; // what was removed; 0 if the source held the disturbance alone
    bool mirrored;        // the source was a half model, and `points` holds both halves
    char axes[24];        // where the source's x, y and z point, as in "aft,right,up"
    float tilt_deg;       // between the source's freestream and its nearest axis; turned away
} ad_flow_field;

typedef struct ad_flow_box {
    float low[3], high[3];
} ad_flow_box;

// False where the source had no velocity. Such a point is not safe air.
static inline bool ad_flow_is_known(const ad_flow_point *point) {
    return !isnan(point->velocity_mps[0]);
}

#endif

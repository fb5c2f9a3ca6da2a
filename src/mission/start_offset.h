// Where an episode starts, drawn the same way in every mission.
#ifndef AD_MISSION_START_OFFSET_H
#define AD_MISSION_START_OFFSET_H

#include "math/random.h"
#include "math/vec3.h"

// draw_start_offset() uses the start channels below this one.
enum { AD_FIRST_FREE_START_CHANNEL = 4 };

// Target minus UAV: a point of the box, turned about the vertical.
static inline vec3 draw_start_offset(random_key key, const float centre_m[3],
                                     const float spread_m[3], float bearing_spread_deg) {
    const vec3 in_box = {draw_start(key, 0, centre_m[0], spread_m[0]),
                         draw_start(key, 1, centre_m[1], spread_m[1]),
                         draw_start(key, 2, centre_m[2], spread_m[2])};
    return turn_about_z(in_box,
                        turn_of(draw_start(key, 3, 0, bearing_spread_deg * AD_RAD_PER_DEG)));
}

#endif

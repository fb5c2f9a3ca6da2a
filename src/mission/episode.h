// Counting an episode's time in steps, and reading its result out of the lanes.
#ifndef AD_MISSION_EPISODE_H
#define AD_MISSION_EPISODE_H

#include "math/lanes.h"

#include <math.h>

static inline int32_t steps_in(float duration_s, float step_s) {
    return (int32_t)fmax(1, round((double)duration_s / step_s));
}

// Dividing by the rate gives 35.2 where multiplying by the step would give 35.199997.
static inline real time_after(whole steps, float step_s) {
    return to_real(steps) / (1 / step_s);
}

static inline void read_lane(const real *values, int count, int lane, float *to) {
    for (int i = 0; i < count; i++) {
        to[i] = lane_of(values[i], lane);
    }
}

#endif

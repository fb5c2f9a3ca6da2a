// Where a UAV looks for a pad that is not where GNSS says. It first swings up and down near that
// place, for a pad too near or too far to see. Then it spirals out, and starts again.
#ifndef AD_FLIGHT_SEARCH_PATTERN_H
#define AD_FLIGHT_SEARCH_PATTERN_H

#include "math/level.h"

typedef struct ad_search_pattern {
    float up_m, down_m, near_radius_m; // of the swing
    float radius_m, pitch_m;           // of the spiral: its reach, and the gap between its turns
    float speed_mps;
} ad_search_pattern;

// From the rendezvous, `time_s` into the search.
static inline vec3 search_offset(const ad_search_pattern *search, real time_s) {
    const float swing_s = 25;
    // Each second sweeps the same area, so the square of the radius grows steadily.
    const float growth_m2ps = search->pitch_m * search->speed_mps / AD_PI;
    const float cycle_s = swing_s + search->radius_m * search->radius_m / growth_m2ps;
    const real cycles = nearest_whole(time_s / cycle_s - 0.5f);
    const real in_cycle_s = time_s - cycles * cycle_s;
    const mask swinging = in_cycle_s < swing_s;
    const real swing = turn_of(in_cycle_s * (2 * AD_PI / swing_s)).sin;
    const real spiral = root(growth_m2ps * greater(splat(0), in_cycle_s - swing_s));
    const real radius =
        pick(swinging, search->near_radius_m * absolute(turn_of(0.11f * time_s).sin), spiral);
    // Each spiral is turned from the last, to cover its gaps.
    const turn around = turn_of(
        pick(swinging, 0.9f * time_s, spiral * (2 * AD_PI / search->pitch_m) + 2.4f * cycles));
    const real climb = swing * pick(swing > 0.0f, splat(search->up_m), splat(search->down_m));
    return (vec3){radius * around.cos, radius * around.sin, pick(swinging, climb, splat(0))};
}

#endif

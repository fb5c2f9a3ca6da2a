// A law for testing the safety filter: it flies at the zones as hard as it can. It keeps drawing a
// new point of a zone and a new speed, and now and then backs away to take a run-up.
#ifndef AD_MISSION_RECOVERY_RAMMER_H
#define AD_MISSION_RECOVERY_RAMMER_H

#include "flight/recovery_pilot.h"
#include "math/random.h"

enum { AD_RAMMER_CHANNEL = 48, AD_RAMMER_STEPS_LOG2 = 11 };

// A point within a zone, and no farther aft than a UAV gets.
static inline vec3 point_in_zone(const ad_convex_zone *zone, real_pair draw) {
    const real chosen = draw.first * (float)zone->corner_count;
    vec3 point = {splat(0), zone->centre_y_m + (1.8f * draw.second - 0.9f) * zone->half_width_m,
                  splat(0)};
    for (int i = 0; i < zone->corner_count; i++) {
        const float *near = zone->corners_m[i];
        const float *far = zone->corners_m[(i + zone->corner_count / 2) % zone->corner_count];
        const float length_m = __builtin_fabsf(far[0] - near[0]);
        const real share = (chosen - (float)i) * (length_m > 1000 ? 1000 / length_m : 1);
        const bool swaps = near[0] < far[0];
        const float *from = swaps ? far : near;
        const float *to = swaps ? near : far;
        point.x = pick(chosen >= (float)i, from[0] + share * (to[0] - from[0]), point.x);
        point.z = pick(chosen >= (float)i, from[1] + share * (to[1] - from[1]), point.z);
    }
    return point;
}

__attribute__((noinline, unused)) static path_rates
ramming_command(const ad_recovery_pilot *pilot, const own_state *own, random_key key, whole steps) {
    const whole bout = steps >> AD_RAMMER_STEPS_LOG2;
    const real_pair place = draw_uniforms(key, bout, AD_RAMMER_CHANNEL);
    const real_pair manner = draw_uniforms(key, bout, AD_RAMMER_CHANNEL + 1);
    const real_pair choice = draw_uniforms(key, bout, AD_RAMMER_CHANNEL + 2);
    vec3 target = vec3_zero();
    for (int i = 0; i < pilot->keep_out.count; i++) {
        target = pick_vec3(choice.first * (float)pilot->keep_out.count >= (float)i,
                           point_in_zone(&pilot->keep_out.zones[i], place), target);
    }
    const ad_point_mass_limits *limits = &pilot->pursuit.limits;
    const vec3 sight = sub(target, own->position);
    const mask backs_away = (bout > 0) & (manner.first < 0.25f);
    const real speed =
        (0.1f + 0.6f * manner.second) * (limits->max_speed_mps - limits->min_speed_mps);
    const vec3 wanted = add_scaled(carried_velocity(pilot->pursuit.carrier, own->position), sight,
                                   pick(backs_away, -0.5f * speed, speed) / (norm(sight) + 1e-3f));
    return rates_for(own->path, scale(sub(wanted, path_velocity(own->path)), splat(2)));
}

#endif

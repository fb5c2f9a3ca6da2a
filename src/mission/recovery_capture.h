// The two rules for when a UAV has docked.
#ifndef AD_MISSION_RECOVERY_CAPTURE_H
#define AD_MISSION_RECOVERY_CAPTURE_H

#include "mission/recovery_settings.h"

typedef struct verdict {
    mask docked;
    mask missed;         // a pass has ended without a capture
    docking_error error; // at the moment of judgement
} verdict;

// The paper's eq. 34: near the drogue, and nearly at rest beside it.
AD_INLINE verdict judge_rendezvous(const ad_recovery_capture *rule, docking_error error) {
    const mask near = dot(error.position, error.position) < square(splat(rule->distance_m));
    const mask slow = dot(error.velocity, error.velocity) < square(splat(rule->speed_mps));
    return (verdict){near & slow, splat_mask(false), error};
}

// A pass ends where the UAV crosses the drogue's plane from behind. `before` is the drogue minus
// the UAV one step ago.
AD_INLINE verdict judge_probe(const ad_recovery_capture *rule, vec3 before, docking_error error) {
    const mask crossed = (before.x > 0.0f) & (error.position.x <= 0.0f);
    const real share = before.x / pick(crossed, before.x - error.position.x, splat(1));
    const vec3 miss = add_scaled(before, sub(error.position, before), share);
    const real closing = -error.velocity.x;
    const mask passed = crossed & (dot(miss, miss) < square(splat(rule->pass_radius_m)));
    const mask docked = passed & (dot(miss, miss) < square(splat(rule->distance_m))) &
                        (closing >= rule->min_closing_mps) & (closing <= rule->max_closing_mps);
    error.position = pick_vec3(passed, miss, error.position);
    return (verdict){docked, passed & none_of(docked), error};
}

#endif

// The multirotor's safety filter. Any position loop makes for the velocity
// `velocity + gain * position_error` of its setpoint. Each zone bounds that velocity towards it by
// the speed from which the UAV can still stop, and the filter moves it to the nearest one that
// meets every bound. It needs nothing of the loop, so it also guards another maker's autopilot.
#ifndef AD_FLIGHT_SETPOINT_GUARD_H
#define AD_FLIGHT_SETPOINT_GUARD_H

#include "flight/setpoint.h"
#include "math/level.h"

typedef struct ad_guard {
    float braking_mps2;
    float lag_s;      // from a change of the setpoint to the same change of velocity
    float gain_per_s; // of position on velocity
    float escape_mps; // the most that is asked of a UAV inside a zone's margin
} ad_guard;

// The velocity over the ground must have at least `least` along `normal`, a unit vector.
typedef struct speed_bound {
    vec3 normal;
    real least;
} speed_bound;

// The speed, for each metre of `distance`, from which a vehicle can still stop gently: it brakes at
// a constant rate from afar, and closes exponentially at the end.
AD_INLINE real stopping_gain(float gain_per_s, float braking_mps2, real distance) {
    return 2 * gain_per_s /
           (1.0f + root(1.0f + distance * (2 * gain_per_s * gain_per_s / braking_mps2)));
}

// For a surface that is `distance` behind the UAV along `normal`.
AD_INLINE speed_bound bound_at(const ad_guard *guard, vec3 normal, real distance,
                               vec3 zone_velocity, vec3 own_velocity) {
    const real advance = dot(normal, zone_velocity);
    const real room =
        distance - guard->lag_s * greater(splat(0), advance - dot(normal, own_velocity));
    const real allowed =
        room * stopping_gain(guard->gain_per_s, guard->braking_mps2, absolute(room));
    return (speed_bound){normal, advance - greater(splat(-guard->escape_mps), allowed)};
}

// Positive where `velocity` breaks the bound.
AD_INLINE real shortfall_at(speed_bound bound, vec3 velocity) {
    return bound.least - dot(bound.normal, velocity);
}

AD_INLINE speed_bound pick_bound(mask m, speed_bound yes, speed_bound no) {
    return (speed_bound){pick_vec3(m, yes.normal, no.normal), pick(m, yes.least, no.least)};
}

AD_INLINE vec3 demanded_velocity(const ad_guard *guard, const setpoint *wanted) {
    return add_scaled(wanted->velocity, wanted->position_error, splat(guard->gain_per_s));
}

enum { AD_MAX_BOUNDS = 16 };

// Hildreth's method: projections in turn, each of which may take back its earlier ones. The last
// barrier is met exactly, even where they cannot all be.
static inline vec3 nearest_allowed(const speed_bound *bounds, int count, vec3 velocity) {
    enum { SWEEPS = 8 };
    real pushes[AD_MAX_BOUNDS] = {0};
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int i = 0; i < count; i++) {
            const real push = greater(-pushes[i], shortfall_at(bounds[i], velocity));
            pushes[i] += push;
            velocity = add_scaled(velocity, bounds[i].normal, push);
        }
    }
    return velocity;
}

// Returns where it changed `wanted`, which is only within `where`. `steady` is the acceleration
// that keeps pace with the zones.
AD_INLINE mask guard_setpoint(const ad_guard *guard, const speed_bound *bounds, int count,
                              mask where, vec3 steady, setpoint *wanted) {
    const vec3 demanded = demanded_velocity(guard, wanted);
    mask unsafe = splat_mask(false);
    for (int i = 0; i < count; i++) {
        unsafe |= where & (shortfall_at(bounds[i], demanded) > 0.0f);
    }
    if (!any(unsafe)) {
        return unsafe;
    }
    const vec3 allowed = nearest_allowed(bounds, count, demanded);
    const vec3 change = sub(allowed, demanded);
    const vec3 away = scale(change, 1.0f / (norm(change) + 1e-12f));
    // With no position error that way, the bound holds whatever the loop's own gain is.
    const vec3 error = add_scaled(wanted->position_error, away, -dot(wanted->position_error, away));
    const real inward = greater(splat(0), -dot(sub(wanted->acceleration, steady), away));
    wanted->position_error = pick_vec3(unsafe, error, wanted->position_error);
    wanted->velocity =
        pick_vec3(unsafe, add_scaled(allowed, error, splat(-guard->gain_per_s)), wanted->velocity);
    wanted->acceleration =
        pick_vec3(unsafe, add_scaled(wanted->acceleration, away, inward), wanted->acceleration);
    return unsafe;
}

#endif

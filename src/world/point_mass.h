// The fixed-wing UAV as a point mass (recovery paper, eq. 1), in the carrier's frame: forward,
// left, up. Single precision holds millimetres there, which it would not in a frame on the ground.
#ifndef AD_WORLD_POINT_MASS_H
#define AD_WORLD_POINT_MASS_H

#include "math/flight_path.h"

typedef struct point_mass {
    vec3 position;
    real gamma;
    real psi;         // from the carrier's heading
    flight_path path; // holds the speed, and the two angles' sines and cosines
} point_mass;

AD_INLINE point_mass point_mass_at(vec3 position, real speed, real gamma, real psi) {
    return (point_mass){position, gamma, psi, {speed, turn_of(gamma), turn_of(psi)}};
}

// A rate within its own limit, and no more than takes `value` to the end of its range in a step.
AD_INLINE real rate_within(real rate, float limit, real value, float low, float high, float dt) {
    const float per_dt = 1 / dt;
    return lesser((high - value) * per_dt,
                  greater((low - value) * per_dt, clamp(rate, -limit, limit)));
}

// What the aircraft can deliver of a command.
AD_INLINE path_rates achievable_rates(const ad_point_mass_limits *limits, const point_mass *uav,
                                      path_rates wanted, float dt) {
    return (path_rates){
        .speed = rate_within(wanted.speed, limits->max_acceleration_mps2, uav->path.speed,
                             limits->min_speed_mps, limits->max_speed_mps, dt),
        .gamma = rate_within(wanted.gamma, limits->max_gamma_rate_radps, uav->gamma,
                             -limits->max_gamma_rad, limits->max_gamma_rad, dt),
        .psi = clamp(wanted.psi, -limits->max_psi_rate_radps, limits->max_psi_rate_radps),
    };
}

// One step under held, achievable rates: exact in speed and angles, second order in position.
AD_INLINE void advance_point_mass(point_mass *uav, path_rates rates, ad_carrier_motion carrier,
                                  float dt) {
    const vec3 velocity_before = path_velocity(uav->path);
    *uav = point_mass_at(uav->position, uav->path.speed + rates.speed * dt,
                         uav->gamma + rates.gamma * dt,
                         uav->psi + (rates.psi - carrier.turn_rate_radps) * dt);
    const vec3 velocity = scale(add(velocity_before, path_velocity(uav->path)), splat(0.5f));
    const vec3 drift = sub(velocity_before, carried_velocity(carrier, uav->position));
    const vec3 halfway = add_scaled(uav->position, drift, splat(0.5f * dt));
    uav->position =
        add_scaled(uav->position, sub(velocity, carried_velocity(carrier, halfway)), splat(dt));
}

#endif

// A fixed-wing aircraft's velocity and controls as the recovery paper's eq. 1 states them.
#ifndef AD_MATH_FLIGHT_PATH_H
#define AD_MATH_FLIGHT_PATH_H

#include "math/vec3.h"

typedef struct ad_point_mass_limits {
    float min_speed_mps, max_speed_mps;
    float max_gamma_rad;
    float max_acceleration_mps2;
    float max_gamma_rate_radps, max_psi_rate_radps;
} ad_point_mass_limits;

// Level flight, straight or in a steady turn.
typedef struct ad_carrier_motion {
    float speed_mps;
    float turn_rate_radps; // to the left
} ad_carrier_motion;

typedef struct flight_path {
    real speed;
    turn gamma; // climb angle
    turn psi;   // heading, anticlockwise from x
} flight_path;

// u1, u2 and u3.
typedef struct path_rates {
    real speed, gamma, psi;
} path_rates;

AD_INLINE vec3 path_direction(flight_path path) {
    return (vec3){path.psi.cos * path.gamma.cos, path.psi.sin * path.gamma.cos, path.gamma.sin};
}

AD_INLINE vec3 path_velocity(flight_path path) {
    return scale(path_direction(path), path.speed);
}

// The controls that give this acceleration: eq. 1, inverted.
AD_INLINE path_rates rates_for(flight_path path, vec3 acceleration) {
    const real ahead = path.psi.cos * acceleration.x + path.psi.sin * acceleration.y;
    const real left = path.psi.cos * acceleration.y - path.psi.sin * acceleration.x;
    const real per_level_speed = 1.0f / (path.speed * path.gamma.cos);
    const real per_speed = per_level_speed * path.gamma.cos;
    return (path_rates){
        .speed = path.gamma.cos * ahead + path.gamma.sin * acceleration.z,
        .gamma = (path.gamma.cos * acceleration.z - path.gamma.sin * ahead) * per_speed,
        .psi = left * per_level_speed,
    };
}

// The directions in which the three controls accelerate, and what a unit of each control gives.
typedef struct path_axes {
    vec3 along, up, left;
    real per_gamma_rate, per_psi_rate;
} path_axes;

AD_INLINE path_axes path_axes_of(flight_path path) {
    return (path_axes){
        path_direction(path),
        {-path.psi.cos * path.gamma.sin, -path.psi.sin * path.gamma.sin, path.gamma.cos},
        {-path.psi.sin, path.psi.cos, splat(0)},
        path.speed,
        path.speed * path.gamma.cos,
    };
}

AD_INLINE vec3 acceleration_by(const path_axes *triad, path_rates rates) {
    const vec3 climbing = add_scaled(scale(triad->along, rates.speed), triad->up,
                                     rates.gamma * triad->per_gamma_rate);
    return add_scaled(climbing, triad->left, rates.psi * triad->per_psi_rate);
}

AD_INLINE path_rates pick_rates(mask m, path_rates yes, path_rates no) {
    return (path_rates){pick(m, yes.speed, no.speed), pick(m, yes.gamma, no.gamma),
                        pick(m, yes.psi, no.psi)};
}

// The velocity of a point that is fixed in the carrier's frame, in that frame's axes.
AD_INLINE vec3 carried_velocity(ad_carrier_motion carrier, vec3 point) {
    return (vec3){carrier.speed_mps - carrier.turn_rate_radps * point.y,
                  carrier.turn_rate_radps * point.x, splat(0)};
}

AD_INLINE vec3 carried_acceleration(ad_carrier_motion carrier, vec3 point) {
    const vec3 velocity = carried_velocity(carrier, point);
    return (vec3){-carrier.turn_rate_radps * velocity.y, carrier.turn_rate_radps * velocity.x,
                  splat(0)};
}

#endif

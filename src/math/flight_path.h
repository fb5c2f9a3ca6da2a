// A fixed-wing aircraft's velocity and controls as the recovery paper's eq. 1 states them.
#ifndef AD_MATH_FLIGHT_PATH_H
#define AD_MATH_FLIGHT_PATH_H

#include "math/vec3.h"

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

#endif

// The path generator for tracking: a climbing spiral from the origin, which ends in a hover.
#ifndef AD_FLIGHT_SPIRAL_H
#define AD_FLIGHT_SPIRAL_H

#include "math/vec3.h"

typedef struct ad_spiral {
    float radius_m, period_s, climb_mps;
    float hover_from_s;
} ad_spiral;

typedef struct path_point {
    vec3 position, velocity, acceleration;
} path_point;

// It leaves along x and turns left.
AD_INLINE path_point spiral_at(const ad_spiral *spiral, real time_s) {
    const float rate = 2 * AD_PI / spiral->period_s;
    const real along = lesser(splat(spiral->hover_from_s), time_s);
    const real moving = pick(time_s < spiral->hover_from_s, splat(1), splat(0));
    const turn angle = turn_of(rate * along);
    const real speed = moving * (rate * spiral->radius_m);
    return (path_point){
        {spiral->radius_m * angle.sin, spiral->radius_m * (1.0f - angle.cos),
         spiral->climb_mps * along},
        {speed * angle.cos, speed * angle.sin, moving * spiral->climb_mps},
        {-rate * speed * angle.sin, rate * speed * angle.cos, splat(0)},
    };
}

#endif

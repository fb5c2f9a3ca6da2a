// A multirotor as it was designed. The world flies a copy that is somewhat off these figures, and
// the flight code assumes them. Equation numbers are the multirotor paper's.
#ifndef AD_MATH_AIRFRAME_H
#define AD_MATH_AIRFRAME_H

#include "math/elementary.h"

// Multirotors fly low, and their thrust coefficients are for this air.
#define AD_SEA_LEVEL_DENSITY_KGPM3 1.225f

enum { AD_MAX_ROTORS = 12 };

// Rotors lie in the plane of the centre of mass and thrust along the body's z.
typedef struct ad_rotor {
    float x_m, y_m;
    float spin; // 1: anticlockwise seen from above; -1: clockwise
} ad_rotor;

typedef struct ad_airframe {
    float mass_kg;
    float inertia_kgm2[3];
    int rotor_count;
    ad_rotor rotors[AD_MAX_ROTORS];
    float arm_m;   // root mean square distance of the rotors from the centre
    float reach_m; // to the farthest blade tip
    float rotor_radius_m;
    float rotor_inertia_kgm2;
    float thrust_coefficient; // N per (rad/s)^2, eq. 10
    float torque_coefficient; // N m per (rad/s)^2, eq. 11
    float lag_up_s, lag_down_s;
    float speed_at_zero_radps, speed_per_throttle_radps; // eq. 13, for throttle from 0 to 1
    float throttle_cutoff;                               // below it a motor stops
    float body_drag;                                     // N per (m/s)^2
    float rotor_drag; // N per m/s of edgewise air, for each rad/s of each rotor
} ad_airframe;

// Eq. 13.
AD_INLINE real throttle_line(const ad_airframe *frame, real throttle) {
    return frame->speed_at_zero_radps + frame->speed_per_throttle_radps * throttle;
}

AD_INLINE real throttle_for_speed(const ad_airframe *frame, real speed) {
    return (speed - frame->speed_at_zero_radps) * (1.0f / frame->speed_per_throttle_radps);
}

// Of all rotors together, at one throttle.
AD_INLINE real thrust_at_throttle(const ad_airframe *frame, real throttle) {
    return square(throttle_line(frame, throttle)) *
           (frame->thrust_coefficient * (float)frame->rotor_count);
}

// The speed at which all rotors together give this thrust.
AD_INLINE real speed_for_thrust(const ad_airframe *frame, real thrust) {
    return root(thrust / (frame->thrust_coefficient * (float)frame->rotor_count));
}

#endif

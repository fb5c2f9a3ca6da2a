// From thrust and torque to a throttle for each rotor: the inverse of eq. 12 and 13 of the
// multirotor paper, for any layout.
#ifndef AD_FLIGHT_MIXER_H
#define AD_FLIGHT_MIXER_H

#include "math/airframe.h"
#include "math/vec3.h"

typedef struct ad_mixer {
    // Each rotor's squared speed for a unit of thrust, and for a unit of torque about each axis.
    float per_thrust[AD_MAX_ROTORS];
    float per_torque[3][AD_MAX_ROTORS];
    float min_speed_radps, max_speed_radps;
    // The share of a speed error that a motor closes in one step, going up and going down.
    float closing_up, closing_down;
    // Speed errors are commanded this many times over, which makes a slow motor act as a quick one.
    float lead_up, lead_down;
} ad_mixer;

// The rotors' speeds are not measured: the mixer runs its own model of the motors.
typedef struct mixer_state {
    real speed[AD_MAX_ROTORS];
    real thrust; // mean over the coming step
    real throttle[AD_MAX_ROTORS];
} mixer_state;

static inline void mixer_reset(const ad_mixer *mixer, const ad_airframe *frame,
                               mixer_state *state) {
    const float weight = frame->mass_kg * AD_GRAVITY_MPS2;
    *state = (mixer_state){.thrust = splat(weight)};
    for (int i = 0; i < frame->rotor_count; i++) {
        state->speed[i] = root(splat(weight * mixer->per_thrust[i]));
        state->throttle[i] = throttle_for_speed(frame, state->speed[i]);
    }
}

// `power` scales every rotor's thrust; at 0 the motors stop.
AD_INLINE void mix(const ad_mixer *mixer, const ad_airframe *frame, mixer_state *state, real thrust,
                   vec3 torque, real power) {
    real squares = splat(0);
    for (int i = 0; i < frame->rotor_count; i++) {
        const real squared =
            (thrust * mixer->per_thrust[i] + torque.x * mixer->per_torque[0][i]) +
            (torque.y * mixer->per_torque[1][i] + torque.z * mixer->per_torque[2][i]);
        const real speed = state->speed[i];
        const real error = root(greater(splat(0), squared * power)) - speed;
        const mask up = error > 0.0f;
        const real asked =
            clamp(speed + error * pick(up, splat(mixer->lead_up), splat(mixer->lead_down)),
                  mixer->min_speed_radps, mixer->max_speed_radps);
        const real change =
            (asked - speed) * pick(up, splat(mixer->closing_up), splat(mixer->closing_down));
        state->speed[i] = speed + change;
        squares += square(speed + 0.5f * change);
        state->throttle[i] = pick(power > 0.0f, throttle_for_speed(frame, asked), splat(0));
    }
    state->thrust = squares * frame->thrust_coefficient;
}

#endif

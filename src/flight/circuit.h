// The platform's path generator: level flight at a steady speed, straight or in a circle.
#ifndef AD_FLIGHT_CIRCUIT_H
#define AD_FLIGHT_CIRCUIT_H

#include "flight/setpoint.h"
#include "math/level.h"

typedef struct ad_circuit {
    float speed_mps, turn_rate_radps;
} ad_circuit;

typedef struct circuit_state {
    turn heading;
    vec3 lead; // from the vehicle to its place on the path
} circuit_state;

AD_INLINE setpoint circuit_setpoint(const ad_circuit *circuit, const circuit_state *state) {
    const vec3 velocity = {circuit->speed_mps * state->heading.cos,
                           circuit->speed_mps * state->heading.sin, splat(0)};
    const float rate = circuit->turn_rate_radps;
    return (setpoint){
        state->lead, velocity, {-rate * velocity.y, rate * velocity.x, splat(0)}, splat(1)};
}

// Moves on by a step, in which the vehicle travelled `moved`.
AD_INLINE void advance_circuit(const ad_circuit *circuit, float step_s, circuit_state *state,
                               vec3 moved) {
    const setpoint before = circuit_setpoint(circuit, state);
    const vec3 mean_velocity =
        add_scaled(before.velocity, before.acceleration, splat(0.5f * step_s));
    // The path waits for a vehicle that the wind holds back.
    state->lead =
        level_limited(add_scaled(sub(state->lead, moved), mean_velocity, splat(step_s)), splat(2));
    if (circuit->turn_rate_radps != 0) {
        const float angle = circuit->turn_rate_radps * step_s;
        const turn next = {state->heading.sin + angle * state->heading.cos,
                           state->heading.cos - angle * state->heading.sin};
        const real unit = 1.0f / root(square(next.sin) + square(next.cos));
        state->heading = (turn){next.sin * unit, next.cos * unit};
    }
}

#endif

// RBF-PID: gradient descent on one axis's PID gains, through the plant's Jacobian as the network
// has learnt it (multirotor paper, eq. 39-43).
//
// As printed, the rule loses the vehicle: noise alone pushes every gain one way, and the learnt
// Jacobian often has the wrong sign. Here the Jacobian keeps the sign that the plant is known to
// have, and the gains leak back to their initial values and stay within bounds.
#ifndef AD_FLIGHT_RBF_PID_H
#define AD_FLIGHT_RBF_PID_H

#include "flight/pid.h"
#include "flight/rbf.h"

typedef struct ad_gain_tuner {
    ad_rbf network;
    // The network works in units of these, so that its inputs are of order one on any vehicle.
    float velocity_unit_mps, output_unit;
    float rate[AD_PID_TERMS]; // eta, for each gain
    float leak;               // the share of a gain's change that is forgotten in a step
    float min_gain[AD_PID_TERMS], max_gain[AD_PID_TERMS];
    float max_i_per_p; // beyond it the loop would swing slowly
} ad_gain_tuner;

typedef struct tuner_state {
    rbf_network network;
    real past_velocity[2];
} tuner_state;

static inline void tuner_reset(tuner_state *state) {
    rbf_reset(&state->network);
    state->past_velocity[0] = state->past_velocity[1] = splat(0);
}

// Call with each error that pid_step() gets, just before it. `velocity` is the plant's output y,
// measured from the path's own velocity so that the network sees the same range at any cruising
// speed.
static inline void tune_gains(const ad_gain_tuner *tuner, const ad_pid *pid, tuner_state *state,
                              pid_state *loop, real velocity, real error) {
    const float per_unit = 1 / tuner->velocity_unit_mps;
    const real y = clamp(velocity * per_unit, -3, 3);
    const real input[AD_RBF_INPUTS] = {clamp(loop->output_change * (1 / tuner->output_unit), -3, 3),
                                       state->past_velocity[0], state->past_velocity[1]};
    rbf_response response;
    rbf_respond(tuner->network.basis, &state->network.now, input, &response);
    rbf_learn(&tuner->network, &state->network, &response, y);
    state->past_velocity[1] = state->past_velocity[0];
    state->past_velocity[0] = y;

    // More tilt or throttle always gives more speed, so the network gives only the Jacobian's size.
    const float usual_jacobian = 0.04f;
    const real sensitivity = clamp(absolute(response.jacobian) * (1 / usual_jacobian), 0.2f, 2);
    const real descent = clamp(error * per_unit, -1, 1) * sensitivity;
    real terms[AD_PID_TERMS];
    pid_terms(loop, error, terms);
    for (int term = 0; term < AD_PID_TERMS; term++) {
        const real change = tuner->rate[term] * descent * clamp(terms[term] * per_unit, -1, 1) +
                            tuner->leak * (pid->gains[term] - loop->gains[term]);
        loop->gains[term] =
            clamp(loop->gains[term] + change, tuner->min_gain[term], tuner->max_gain[term]);
    }
    loop->gains[AD_PID_I] =
        lesser(tuner->max_i_per_p * loop->gains[AD_PID_P], loop->gains[AD_PID_I]);
}

#endif

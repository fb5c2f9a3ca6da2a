// The incremental PID of the multirotor paper (eq. 33-38), for one axis. It acts once a sample on
// a velocity error, and gives a tilt in rad or a throttle from 0 to 1.
#ifndef AD_FLIGHT_PID_H
#define AD_FLIGHT_PID_H

#include "math/lanes.h"

enum { AD_PID_P, AD_PID_I, AD_PID_D, AD_PID_TERMS };

typedef struct ad_pid {
    float gains[AD_PID_TERMS];
    float trim; // the output in a hover
    float min_output, max_output;
} ad_pid;

typedef struct pid_state {
    real gains[AD_PID_TERMS];
    real terms[AD_PID_TERMS]; // xc of eq. 34, at the last sample
    real sum;                 // u of eq. 38
    real output, output_change;
} pid_state;

static inline void pid_reset(const ad_pid *pid, pid_state *state) {
    *state = (pid_state){.sum = splat(pid->trim), .output = splat(pid->trim)};
    for (int term = 0; term < AD_PID_TERMS; term++) {
        state->gains[term] = splat(pid->gains[term]);
    }
}

// As if it had settled at `output`, with no error.
AD_INLINE void pid_hold(pid_state *state, mask where, real output) {
    state->sum = pick(where, output, state->sum);
    state->output = pick(where, output, state->output);
    for (int term = 0; term < AD_PID_TERMS; term++) {
        state->terms[term] = pick(where, splat(0), state->terms[term]);
    }
}

// Eq. 34, for a new error. `terms` may be the state's own.
AD_INLINE void pid_terms(const pid_state *state, real error, real terms[AD_PID_TERMS]) {
    const real change = error - state->terms[AD_PID_I];
    terms[AD_PID_D] = change - state->terms[AD_PID_P];
    terms[AD_PID_P] = change;
    terms[AD_PID_I] = error;
}

// Clipping the sum itself would lose proportional action that is later taken back in full, and
// throw the output to the other side. So only the output is clipped, and integration pauses.
AD_INLINE real pid_step(const ad_pid *pid, pid_state *state, real error) {
    pid_terms(state, error, state->terms);
    const mask winding_up = (state->sum - state->output) * error > 0.0f;
    state->sum += state->gains[AD_PID_P] * state->terms[AD_PID_P] +
                  pick(winding_up, splat(0), state->gains[AD_PID_I] * error) +
                  state->gains[AD_PID_D] * state->terms[AD_PID_D];
    const real output = clamp(state->sum, pid->min_output, pid->max_output);
    state->output_change = output - state->output;
    state->output = output;
    return output;
}

#endif

#include "../../firmware/landing.h"
#include "record.h"

#include <string.h>

// Of a fleet, the first UAV to start.
static const lander_state *followed;
static bool followed_has_stepped;

static void record_reset(const ad_lander *lander, lander_state *state, const own_motion *own) {
    lander_reset(lander, state, own);
    if (!followed || followed_has_stepped) {
        recorded_call call = {.kind = START_CALL};
        memcpy(&call.input.landing.own, own, sizeof *own);
        record(&call);
        followed = state;
        followed_has_stepped = false;
    }
}

static setpoint record_step(const ad_lander *lander, lander_state *state,
                            const lander_input *input) {
    const setpoint wanted = lander_step(lander, state, input);
    followed_has_stepped = true;
    if (state == followed) {
        recorded_call call = {.kind = STEP_CALL, .output.landing = landing_output(wanted, state)};
        memcpy(&call.input.landing, input, sizeof *input);
        record(&call);
    }
    return wanted;
}

#define lander_reset record_reset
#define lander_step record_step
#define ad_landing_kernel_x1 recording_landing_kernel_x1
#include "mission/landing_lanes.c" // NOLINT(bugprone-suspicious-include)

// Everything that flies a recovery, in order: a law, the capture, and the safety filter, which
// hands a stalled law's flight to the router until the way is clear.
#ifndef AD_FLIGHT_RECOVERY_PILOT_H
#define AD_FLIGHT_RECOVERY_PILOT_H

#include "flight/drogue_capture.h"
#include "flight/min_time.h"
#include "flight/recovery_filter.h"
#include "flight/recovery_guidance.h"

enum { AD_STALLED_PERIODS = 10, AD_LAST_DETOUR = 3 }; // the last goes all the way

typedef struct ad_recovery_pilot {
    ad_pursuit pursuit;
    int32_t period_steps; // between min-time's decisions, and between the filter's searches
    ad_min_time min_time;
    bool filters, captures;
    ad_drogue_capture capture;
    ad_zones keep_out;
} ad_recovery_pilot;

typedef struct recovery_pilot {
    whole until_period;
    flight_plan plan;
    path_rates planned;
    drogue_capture capture;
    recovery_filter filter;
    mask filtered;  // in the last step
    whole stalling; // periods, less those of free flight since
    mask detouring;
    whole detours;
    real handback_m; // from the goal
} recovery_pilot;

// What the pilot is told at each step, in the carrier's frame.
typedef struct pilot_inputs {
    own_state own;
    docking_error error;
    vec3 drogue_acceleration; // of its place at rest
    vec3 swing;               // what its swinging adds to that
    mask has_track;           // the drogue's fixes are fresh, and agree with each other
} pilot_inputs;

typedef struct pilot_outputs {
    path_rates command;
    mask filtered; // the filter changed the command, or is flying a detour
    mask waved_off;
} pilot_outputs;

static inline void start_pilot(const ad_recovery_pilot *pilot, recovery_pilot *state) {
    *state = (recovery_pilot){0};
    start_filter(&pilot->keep_out, &state->filter);
}

// What a law has to bring to zero: with a capture to follow, it flies to the capture's entry.
AD_INLINE docking_error error_for_law(const ad_recovery_pilot *pilot, docking_error error) {
    if (pilot->captures) {
        error.position = add(error.position, vec3_splat(pilot->capture.entry_m));
    }
    return error;
}

// Call it once a step. Returns where a period starts.
AD_INLINE mask count_step(const ad_recovery_pilot *pilot, recovery_pilot *state) {
    const mask due = state->until_period <= 0;
    state->until_period =
        pick_whole(due, splat_whole(pilot->period_steps), state->until_period) - 1;
    return due;
}

// A law has stalled if the filter keeps opposing it, or if it has come to rest short of its goal.
AD_INLINE void watch_progress(const ad_recovery_pilot *pilot, recovery_pilot *state,
                              docking_error error, mask due) {
    const real slow = splat(0.01f * pilot->pursuit.carrier.speed_mps);
    const real near = splat(4 * pilot->keep_out.boxes[0].berth_m);
    const mask stuck = state->filtered | ((dot(error.velocity, error.velocity) < square(slow)) &
                                          (dot(error.position, error.position) > square(near)));
    state->stalling +=
        count_of(due & stuck) - count_of(due & none_of(stuck) & (state->stalling > 0));
    const mask stalled = state->stalling >= (int)AD_STALLED_PERIODS;
    state->stalling = pick_whole(stalled, splat_whole(0), state->stalling);
    const mask starts = stalled & none_of(state->detouring);
    state->detours += count_of(starts);
    // Half way is far enough that the law does not fall back to where it stalled.
    const real handback =
        pick(state->detours < (int)AD_LAST_DETOUR, 0.5f * norm(error.position), splat(0));
    state->handback_m = pick(starts, handback, state->handback_m);
    state->detouring |= stalled;
}

AD_INLINE void replan(const ad_recovery_pilot *pilot, recovery_pilot *state, const own_state *own,
                      docking_error error, mask lanes) {
    const vec3 goal = add(own->position, error.position);
    const vec3 goal_velocity = sub(add(error.velocity, add(path_velocity(own->path), own->drift)),
                                   carried_velocity(pilot->pursuit.carrier, goal));
    const min_time_decision decision =
        decide_min_time(&pilot->min_time, &pilot->pursuit, &pilot->keep_out, own, goal,
                        pilot->captures ? vec3_zero() : goal_velocity, lanes, &state->plan);
    state->planned = pick_rates(lanes, decision.command, state->planned);
    state->detouring &=
        decision.blocked | (norm(error.position) > state->handback_m) | none_of(lanes);
}

AD_INLINE path_rates law_command(const ad_recovery_pilot *pilot,
                                 const ad_recovery_guidance *guidance, recovery_pilot *state,
                                 field_scales scales, const pilot_inputs *inputs, mask due) {
    const bool plans = guidance->law == AD_LAW_MIN_TIME;
    const docking_error error = error_for_law(pilot, inputs->error);
    const mask approaching = state->capture.phase == (int)AD_APPROACHING;
    if (!any(approaching)) {
        return state->planned;
    }
    if (any(due)) {
        if (pilot->filters && !plans) {
            watch_progress(pilot, state, error, due & approaching);
        }
        const mask planning = due & approaching & (splat_mask(plans) | state->detouring);
        if (any(planning)) {
            replan(pilot, state, &inputs->own, error, planning);
        }
    }
    if (plans) {
        return state->planned;
    }
    const recovery_navigation navigation = {inputs->own.position, inputs->own.path, error,
                                            inputs->drogue_acceleration};
    return pick_rates(state->detouring, state->planned,
                      recovery_command(guidance, scales, &navigation));
}

// Passes any command through the safety filter, if it is on. Returns where it was changed.
AD_INLINE mask guard_command(const ad_recovery_pilot *pilot, recovery_pilot *state,
                             const own_state *own, mask due, path_rates *rates) {
    if (pilot->filters) {
        state->filtered =
            filter_command(&pilot->keep_out, &pilot->pursuit, &state->filter, own, due, rates);
    }
    return state->filtered;
}

// Call it at every step, with the scales that decide_scales() last gave for error_for_law().
AD_INLINE pilot_outputs fly_recovery(const ad_recovery_pilot *pilot,
                                     const ad_recovery_guidance *guidance, recovery_pilot *state,
                                     field_scales scales, const pilot_inputs *inputs) {
    const mask due = count_step(pilot, state);
    pilot_outputs outputs = {.command = law_command(pilot, guidance, state, scales, inputs, due)};
    if (pilot->captures) {
        // A taut cable lets the drogue move little along it, so the estimate there is mostly noise.
        const vec3 swing = {splat(0), inputs->swing.y, inputs->swing.z};
        const capture_step step =
            capture_drogue(&pilot->capture, &pilot->pursuit, &inputs->own, inputs->error,
                           add(inputs->drogue_acceleration, swing),
                           inputs->has_track & none_of(state->filtered), &state->capture);
        const mask engaged = state->capture.phase != (int)AD_APPROACHING;
        outputs.command = pick_rates(engaged, step.command, outputs.command);
        outputs.waved_off = step.waved_off;
        state->detouring &= none_of(engaged);
    }
    outputs.filtered =
        guard_command(pilot, state, &inputs->own, due, &outputs.command) | state->detouring;
    return outputs;
}

#endif

// How landing guidance takes in measurements, and what it does about those that cannot be right.
#ifndef AD_FLIGHT_LANDER_SENSING_H
#define AD_FLIGHT_LANDER_SENSING_H

#include "flight/lander_state.h"

// Where nothing has told of the platform for so long that the estimate is only a guess.
AD_INLINE mask out_of_touch(const ad_lander *lander, const lander_state *state) {
    const float limit_s = 2 * lander->plan.link_lost_after_s;
    return (state->track.unheard_s > limit_s) & (state->now.unseen_s > limit_s);
}

// Values beyond these, or ones that are not numbers, come from a fault.
AD_INLINE mask motion_is_sane(const own_motion *own) {
    return no_longer_than(own->velocity, splat(200)) &
           (absolute(quat_dot(own->attitude, own->attitude) - 1.0f) < 0.1f);
}

AD_INLINE mask rate_is_sane(const own_motion *own) {
    return no_longer_than(own->rate, splat(100));
}

AD_INLINE void lander_begin_tick(const ad_lander *lander, lander_state *state,
                                 const own_motion *own) {
    const float dt = lander->filter.step_s;
    const mask sane = motion_is_sane(own);
    const vec3 before = state->own.velocity;
    state->own.velocity = pick_vec3(sane, own->velocity, before);
    state->own.attitude = pick_quat(sane, own->attitude, state->own.attitude);
    state->own.rate = pick_vec3(rate_is_sane(own), own->rate, vec3_zero());
    pad_estimate *estimate = &state->estimate;
    pad_filter_predict(&lander->filter, estimate, &state->own);
    const mask guessing = out_of_touch(lander, state);
    if (any(guessing)) {
        pad_filter_coast(&lander->filter, estimate, guessing);
    }
    predict_track(&state->track, dt, state->own.velocity);
    state->now.unseen_s += dt;
    observe_wind(&lander->leans, dt, &state->lean, estimate->up[0], state->own.velocity,
                 sub(state->own.velocity, before));
    update_leans(&lander->leans, dt, &state->lean, pad_state(estimate, PAD_VELOCITY),
                 pad_state(estimate, PAD_ACCELERATION));
    state->deck_up = up_of_lean(state->lean.deck);
}

// The path starts from where the UAV is, and as it moves.
AD_INLINE void restart_path(const ad_lander *lander, lander_state *state, mask where) {
    state->reference = pick_vec3(where, feet_over_pad(lander, state), state->reference);
    state->reference_velocity =
        pick_vec3(where, velocity_over_pad(&state->estimate), state->reference_velocity);
}

// A UAV that starts on its pad knows where that is, and so learns the GNSS disagreement.
AD_INLINE void take_parked_fix(const ad_lander *lander, lander_state *state, mask parked) {
    const real variance = splat(0.03f * 0.03f);
    const pad_fix fix = {.valid = parked,
                         .offset = scale(state->deck_up, splat(-lander->leg_m)),
                         .variance = {variance, variance, variance}};
    pad_filter_take_fix(&state->estimate, &fix);
}

static inline void lander_take_report(const ad_lander *lander, lander_state *state,
                                      const platform_report *received) {
    pad_estimate *estimate = &state->estimate;
    gnss_track *track = &state->track;
    const mask stale = none_of(estimate->started) | out_of_touch(lander, state);
    platform_report report = screen_report(&lander->filter, track, received);
    report.valid =
        track_report(&lander->filter, track, &report, 2 * lander->plan.link_lost_after_s);
    const mask afresh = report.valid & stale;
    const mask resumed = report.valid & (track->reports == 2.0f);
    if (any(afresh | resumed)) {
        pad_filter_start(&lander->filter, estimate, afresh, track->offset, track->velocity);
        pad_filter_rebase_gnss(estimate, resumed & none_of(stale), track->offset);
        state->check.frames = pick(resumed, splat(0), state->check.frames);
    }
    // A running estimate waits for a third report: two could be wrong alike.
    report.valid &= afresh | none_of(resumed);
    pad_filter_take_report(&lander->filter, estimate, &report);
    const mask parked = report.valid & (state->phase == AD_SECURE) & (state->now.in_phase_s > 0.5f);
    if (any(parked)) {
        take_parked_fix(lander, state, parked);
    }
    restart_path(lander, state, afresh);
}

static inline void fall_back_on_gnss(const ad_lander *lander, lander_state *state, mask where) {
    pad_filter_start(&lander->filter, &state->estimate, where, state->track.offset,
                     state->track.velocity);
    restart_path(lander, state, where);
}

// A camera that fails its check is not used again, and the estimate goes back to GNSS.
AD_INLINE void check_fix(const ad_lander *lander, lander_state *state, const pad_fix *fix) {
    const gnss_track *track = &state->track;
    const ad_landing_plan *plan = &lander->plan;
    camera_check *check = &state->check;
    const mask refused = camera_refused(check);
    pad_fix witnessed = *fix;
    witnessed.valid &= track_confirmed(track) & (track->unheard_s < plan->link_lost_after_s);
    check_camera(check, &witnessed, add_scaled(track->offset, track->velocity, -fix->age_s),
                 plan->check_from_m - plan->check_until_m);
    const mask failed = camera_refused(check) & none_of(refused);
    if (any(failed)) {
        fall_back_on_gnss(lander, state, failed);
    }
}

// A camera that is not yet checked may have led the UAV away from the pad, where it cannot be
// checked. If the pad has not come back into view in a few seconds, the estimate goes back to GNSS.
AD_INLINE void forget_glimpse(const ad_lander *lander, lander_state *state) {
    const float patience_s = lander->plan.lost_after_s + 5;
    const real unseen_s = state->now.unseen_s;
    const mask due = (state->phase != AD_STAND_OFF) & none_of(camera_trusted(&state->check)) &
                     track_confirmed(&state->track) & (unseen_s > patience_s) &
                     (unseen_s <= patience_s + 1.5f * lander->filter.step_s);
    if (any(due)) {
        fall_back_on_gnss(lander, state, due);
        state->now.searching_s = pick(due, splat(0), state->now.searching_s);
    }
}

// A first sighting moves the estimate by metres. The path moves with it, so the UAV does not jump.
static inline void lander_take_sighting(const ad_lander *lander, lander_state *state,
                                        const pad_sighting *sighting) {
    pad_estimate *estimate = &state->estimate;
    pad_fix fix = pad_fix_of(&lander->filter, estimate, sighting);
    check_fix(lander, state, &fix);
    fix.valid &= none_of(camera_refused(&state->check));
    // A stray fix is dropped while the pad is being followed. Later, it is the estimate that
    // yields.
    const vec3 surprise = fix_surprise(estimate, &fix);
    const mask stray = fix.valid & fix_is_stray(estimate, &fix, surprise);
    const mask lost = state->now.unseen_s > lander->plan.lost_after_s;
    if (any(stray & lost)) {
        pad_filter_doubt_offset(estimate, pick_vec3(stray & lost, surprise, vec3_zero()));
    }
    fix.valid &= none_of(stray) | lost;
    const vec3 before = pad_state(estimate, PAD_OFFSET);
    pad_filter_take_fix(estimate, &fix);
    const vec3 jump = sub(before, pad_state(estimate, PAD_OFFSET));
    const mask far = stray | (state->now.height_sigma > 0.05f);
    state->reference = pick_vec3(fix.valid & far, add(state->reference, jump), state->reference);
    state->now.unseen_s = pick(fix.valid, splat(0), state->now.unseen_s);
}

#endif

// How a landing ends, judged on the true state.
#ifndef AD_MISSION_LANDING_JUDGE_H
#define AD_MISSION_LANDING_JUDGE_H

#include "mission/episode.h"
#include "mission/landing_state.h"

// `velocity` is the UAV's over the deck, before its feet took any load.
static inline void note_touchdown(const ad_landing_model *model, landing_state *state,
                                  const deck_view *view, vec3 velocity, mask touching) {
    touchdown *touch = &state->record.touch;
    const real tilt = angle_of(level_norm(view->attitude.z), view->attitude.z.z);
    touch->time_s = pick(touching, time_after(state->steps, model->settings.step_s), touch->time_s);
    touch->error = pick(touching, level_norm(view->position), touch->error);
    // greater() passes over the NaN that these start with.
    touch->sink = pick(touching, greater(touch->sink, -velocity.z), touch->sink);
    touch->slide = pick(touching, greater(touch->slide, level_norm(velocity)), touch->slide);
    touch->tilt = pick(touching, greater(touch->tilt, tilt), touch->tilt);
}

static inline mask landed_well(const ad_landing_model *model, const touchdown *touch,
                               const deck_view *view) {
    const ad_landing_limits *limits = &model->settings.touchdown;
    return every_foot_on_deck(&model->deck, view) &
           (level_norm(view->position) <= limits->distance_m) &
           (touch->error <= limits->distance_m) & (touch->sink <= limits->sink_mps) &
           (touch->slide <= limits->slide_mps) & (touch->tilt <= limits->tilt_deg * AD_RAD_PER_DEG);
}

// Settles the outcome of each lane that ends here.
AD_INLINE void judge_landing(const ad_landing_model *model, landing_state *state,
                             const deck_view *view) {
    landing_record *record = &state->record;
    const rigid_body *uav = &state->uav.craft.body;
    const mask grounded =
        state->platform_place.z + lesser(splat(0), uav->position.z - model->deck.leg_m) < 0.0f;
    const mask breached = grounded | uav_breaches(&model->zones, &model->platform.pilot.frame,
                                                  &model->uav.pilot.frame, &model->deck, view);
    const mask diverged =
        none_of(body_is_finite(uav) & body_is_finite(&state->platform.craft.body));
    const mask held = state->stopped_steps >= model->hold_steps;
    const mask late = state->steps >= model->step_limit;
    const mask ended = (record->outcome == (int)AD_FLYING) & (held | breached | diverged | late);
    if (!any(ended)) {
        return;
    }
    whole outcome = pick_whole(landed_well(model, &record->touch, view), splat_whole(AD_SUCCESS),
                               splat_whole(AD_MISSED));
    outcome = pick_whole(held, outcome, splat_whole(AD_TIMEOUT));
    outcome = pick_whole(breached, splat_whole(AD_BREACH), outcome);
    outcome = pick_whole(diverged, splat_whole(AD_DIVERGED), outcome);
    record->outcome = pick_whole(ended, outcome, record->outcome);
    record->steps = pick_whole(ended, state->steps, record->steps);
    record->go_arounds = pick_whole(ended, state->lander.go_arounds, record->go_arounds);
    record->rest_error =
        pick(ended & held & none_of(diverged), level_norm(view->position), record->rest_error);
}

static inline void landing_result(const landing_state *state, int lane, ad_result *to) {
    const landing_record *record = &state->record;
    const touchdown *touch = &record->touch;
    const real metrics[] = {touch->time_s,
                            touch->error,
                            touch->sink,
                            touch->slide,
                            touch->tilt,
                            record->rest_error,
                            to_real(record->go_arounds)};
    to->outcome = (ad_outcome)whole_lane_of(record->outcome, lane);
    to->steps = whole_lane_of(record->steps, lane);
    read_lane(state->start, AD_LANDING_STARTS, lane, to->start);
    read_lane(metrics, sizeof metrics / sizeof(real), lane, to->metrics);
}

#endif

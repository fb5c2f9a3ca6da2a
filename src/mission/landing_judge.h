// How a landing ends, judged on the true state.
#ifndef AD_MISSION_LANDING_JUDGE_H
#define AD_MISSION_LANDING_JUDGE_H

#include "mission/episode.h"
#include "mission/landing_state.h"
#include "world/uav_collision.h"

#define AD_FAR_CLEARANCE_M 100.0f

// `velocity` is the UAV's over the deck, before its feet took any load.
static inline void note_touchdown(const ad_landing_model *model, landing_state *state, int index,
                                  vec3 velocity, mask touching) {
    const deck_view *view = &state->flyers[index].view;
    touchdown *touch = &state->flyers[index].touch;
    const real tilt = angle_of(level_norm(view->attitude.z), view->attitude.z.z);
    touch->time_s = pick(touching, time_after(state->steps, model->settings.step_s), touch->time_s);
    const vec3 place = from_pad(model, view, index);
    touch->error = pick(touching, level_norm(place), touch->error);
    touch->x = pick(touching, place.x, touch->x);
    touch->y = pick(touching, place.y, touch->y);
    // greater() passes over the NaN that these start with.
    touch->sink = pick(touching, greater(touch->sink, -velocity.z), touch->sink);
    touch->slide = pick(touching, greater(touch->slide, level_norm(velocity)), touch->slide);
    touch->tilt = pick(touching, greater(touch->tilt, tilt), touch->tilt);
}

AD_INLINE void note_command(landing_state *state, flyer *one, real power) {
    const mask flying = (state->record.outcome == (int)AD_FLYING) & (power > 0.0f);
    state->record.flown_steps += count_of(flying);
    state->record.guarded_steps += count_of(flying & one->lander.guarded);
    one->stopped_steps =
        pick_whole((power <= 0.0f) & one->homing, one->stopped_steps + 1, splat_whole(0));
}

static inline mask landed_well(const ad_landing_model *model, const flyer *one, real rest_error) {
    const ad_landing_limits *limits = &model->settings.touchdown;
    const touchdown *touch = &one->touch;
    return every_foot_on_deck(&model->deck, &one->view) & (rest_error <= limits->distance_m) &
           (touch->error <= limits->distance_m) & (touch->sink <= limits->sink_mps) &
           (touch->slide <= limits->slide_mps) & (touch->tilt <= limits->tilt_deg * AD_RAD_PER_DEG);
}

// Of the sphere that holds a UAV, from the listed obstacles.
AD_INLINE real obstacle_gap(const ad_landing_model *model, const landing_state *state, int index) {
    const vec3 place = add(state->platform_place, state->flyers[index].uav.craft.body.position);
    return least_clearance(&model->settings.obstacles, place,
                           splat(AD_FAR_CLEARANCE_M + model->uav_size_m)) -
           model->uav_size_m;
}

// From those, and from the other UAVs' rotors however they are turned.
AD_INLINE real flyer_clearance(const ad_landing_model *model, const landing_state *state,
                               int index) {
    real clearance = obstacle_gap(model, state, index);
    for (int other = 0; other < model->settings.fleet.count; other++) {
        if (other != index) {
            const vec3 apart =
                sub(state->flyers[index].view.position, state->flyers[other].view.position);
            clearance = lesser(clearance, norm(apart) - 2 * model->uav.pilot.frame.reach_m);
        }
    }
    return clearance;
}

AD_INLINE mask flyer_breaches(const ad_landing_model *model, const landing_state *state,
                              int index) {
    const ad_airframe *uav = &model->uav.pilot.frame;
    const flyer *one = &state->flyers[index];
    const real lowest = lesser(splat(0), one->uav.craft.body.position.z - model->deck.leg_m);
    mask breached =
        (state->platform_place.z + lowest < 0.0f) | (obstacle_gap(model, state, index) <= 0.0f) |
        uav_breaches(&model->zones, &model->platform.pilot.frame, uav, &model->deck, &one->view);
    for (int other = 0; other < index; other++) {
        breached |= uavs_collide(uav, &model->deck, &one->view, &state->flyers[other].view);
    }
    return breached;
}

// NaN if either is: a fleet has no touchdown until all of it has.
AD_INLINE real worse_of(real a, real b) {
    return pick(is_finite(a), greater(a, b), a);
}

// Fills in the record where `ended`, and returns where every UAV has landed within the limits.
static inline mask close_record(const ad_landing_model *model, landing_state *state, mask ended,
                                mask at_rest) {
    landing_record *record = &state->record;
    mask well = splat_mask(true);
    for (int i = 0; i < model->settings.fleet.count; i++) {
        const flyer *one = &state->flyers[i];
        const real rest_error = level_norm(from_pad(model, &one->view, i));
        well &= landed_well(model, one, rest_error);
        real *worst[] = {&record->touch.time_s, &record->touch.error, &record->touch.sink,
                         &record->touch.slide,  &record->touch.tilt,  &record->rest_error};
        const real own[] = {one->touch.time_s, one->touch.error,
                            one->touch.sink,   one->touch.slide,
                            one->touch.tilt,   pick(at_rest, rest_error, splat(NAN))};
        for (unsigned k = 0; k < sizeof own / sizeof own[0]; k++) {
            *worst[k] = pick(ended, i == 0 ? own[k] : worse_of(*worst[k], own[k]), *worst[k]);
        }
        const mask is_farthest = ended & (one->touch.error == record->touch.error);
        record->touch.x = pick(is_farthest, one->touch.x, record->touch.x);
        record->touch.y = pick(is_farthest, one->touch.y, record->touch.y);
        record->go_arounds += pick_whole(ended, one->lander.go_arounds, splat_whole(0));
        record->alarm = pick_whole(ended & (one->lander.alarm > record->alarm), one->lander.alarm,
                                   record->alarm);
    }
    record->steps = pick_whole(ended, state->steps, record->steps);
    return well;
}

// Settles the outcome of each lane that ends here.
AD_INLINE void judge_landing(const ad_landing_model *model, landing_state *state) {
    const ad_landing_fleet *fleet = &model->settings.fleet;
    landing_record *record = &state->record;
    const mask flying = record->outcome == (int)AD_FLYING;
    mask breached = splat_mask(false), held = splat_mask(true);
    mask diverged = none_of(body_is_finite(&state->platform.craft.body));
    for (int i = 0; i < fleet->count; i++) {
        flyer *one = &state->flyers[i];
        if (fleet->take_off) {
            const vec3 out = sub(one->uav.craft.body.position, pad_position(model, &one->view, i));
            one->homing |= level_square(out) >= fleet->distance_m * fleet->distance_m;
        }
        breached |= flyer_breaches(model, state, i);
        diverged |= none_of(body_is_finite(&one->uav.craft.body));
        held &= one->stopped_steps >= model->hold_steps;
        record->clearance = pick(
            flying, lesser(flyer_clearance(model, state, i), record->clearance), record->clearance);
    }
    const mask ended = flying & (held | breached | diverged | (state->steps >= model->step_limit));
    if (!any(ended)) {
        return;
    }
    const mask well = close_record(model, state, ended, held & none_of(diverged));
    whole outcome = pick_whole(well, splat_whole(AD_SUCCESS), splat_whole(AD_MISSED));
    outcome = pick_whole(held, outcome, splat_whole(AD_TIMEOUT));
    outcome = pick_whole(breached, splat_whole(AD_BREACH), outcome);
    outcome = pick_whole(diverged, splat_whole(AD_DIVERGED), outcome);
    record->outcome = pick_whole(ended, outcome, record->outcome);
}

static inline void landing_result(const landing_state *state, int lane, ad_result *to) {
    const landing_record *record = &state->record;
    const touchdown *touch = &record->touch;
    const real metrics[] = {
        touch->time_s,
        touch->error,
        touch->sink,
        touch->slide,
        touch->tilt,
        record->rest_error,
        to_real(record->go_arounds),
        to_real(record->guarded_steps) / greater(splat(1), to_real(record->flown_steps)),
        record->clearance,
        to_real(record->alarm),
    };
    to->outcome = (ad_outcome)whole_lane_of(record->outcome, lane);
    to->steps = whole_lane_of(record->steps, lane);
    read_lane(state->start, AD_LANDING_STARTS, lane, to->start);
    read_lane(metrics, sizeof metrics / sizeof(real), lane, to->metrics);
    const bool touched = isfinite(lane_of(touch->error, lane));
    to->contact_m[0] = touched ? lane_of(touch->x, lane) : NAN;
    to->contact_m[1] = touched ? lane_of(touch->y, lane) : NAN;
}

#endif

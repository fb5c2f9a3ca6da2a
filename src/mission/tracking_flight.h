// The pieces of the tracking mission's closed loop.
#ifndef AD_MISSION_TRACKING_FLIGHT_H
#define AD_MISSION_TRACKING_FLIGHT_H

#include "mission/episode.h"
#include "mission/tracking.h"
#include "world/sensor_noise.h"

enum { START_COUNT = 8 };
enum { NAVIGATION_CHANNEL = 0 };

// It stops changing when the outcome is settled. Errors are squared.
typedef struct tracking_record {
    whole outcome, steps, scored_steps;
    real error_sum, max_error, max_velocity_error;
} tracking_record;

typedef struct tracking_state {
    random_key key;
    whole steps;
    piloted uav;
    low_wind wind;
    tracking_record record;
    real start[START_COUNT];
} tracking_state;

// Where the UAV should be, and how far off it truly is.
typedef struct tracking_moment {
    real time_s, push_n;
    path_point path;
    vec3 error, velocity_error;
} tracking_moment;

AD_INLINE tracking_moment moment_of(const ad_tracking_settings *settings,
                                    const tracking_state *state) {
    const ad_tracking_push *push = &settings->disturbance;
    const rigid_body *body = &state->uav.craft.body;
    const real time_s = time_after(state->steps, settings->step_s);
    const path_point path = spiral_at(&settings->path, time_s);
    return (tracking_moment){time_s, push->growth_nps * greater(splat(0), time_s - push->from_s),
                             path, sub(path.position, body->position),
                             sub(path.velocity, body->velocity)};
}

AD_INLINE void judge(const ad_tracking_model *model, tracking_state *state,
                     const tracking_moment *now) {
    const ad_tracking_score *score = &model->settings.score;
    const rigid_body *body = &state->uav.craft.body;
    tracking_record *record = &state->record;
    const mask flying = record->outcome == (int)AD_FLYING;
    const mask finite = body_is_finite(body);
    const mask scored =
        flying & finite & (now->time_s >= score->from_s) & (now->time_s < score->until_s);
    const real error = dot(now->error, now->error);
    const real velocity_error = dot(now->velocity_error, now->velocity_error);
    record->scored_steps += count_of(scored);
    record->error_sum += pick(scored, error, splat(0));
    record->max_error = greater(record->max_error, pick(scored, error, splat(0)));
    record->max_velocity_error =
        greater(record->max_velocity_error, pick(scored, velocity_error, splat(0)));

    const mask lost =
        (error > score->lost_at_m * score->lost_at_m) | (up_of(body->attitude).z <= 0.0f);
    whole outcome = pick_whole(state->steps >= model->step_limit, splat_whole(AD_SUCCESS),
                               splat_whole(AD_FLYING));
    outcome = pick_whole(lost, splat_whole(AD_MISSED), outcome);
    outcome = pick_whole(finite, outcome, splat_whole(AD_DIVERGED));
    record->outcome = pick_whole(flying, outcome, record->outcome);
    record->steps = pick_whole(flying, state->steps, record->steps);
}

static inline void tracking_reset(const ad_tracking_model *model, tracking_state *state,
                                  uint64_t seed, uint64_t first) {
    const ad_tracking_settings *settings = &model->settings;
    const ad_multirotor_start *start = &settings->start;
    const random_key key = episode_keys(seed, first);
    const vec3 offset =
        draw_start_offset(key, start->offset_m, start->offset_spread_m, start->bearing_spread_deg);
    const real heading = draw_direction(key, AD_HEADING_CHANNEL, start->heading_deg);
    const real towards = draw_direction(key, AD_WIND_CHANNEL, settings->wind.towards_deg);
    const build_factors build = draw_build(key, AD_BUILD_CHANNEL, &model->uav.spread);
    *state = (tracking_state){
        .key = key,
        .wind = draw_wind(&model->wind, key, towards),
        .record.outcome = splat_whole(AD_FLYING),
        .start = {offset.x, offset.y, offset.z, heading, towards, build.mass, build.inertia,
                  build.lag},
    };
    piloted_reset(&model->uav, &state->uav, build, heading, vec3_zero());
    state->uav.craft.body.position = sub(vec3_zero(), offset);
    const tracking_moment now = moment_of(settings, state);
    judge(model, state, &now);
}

typedef struct tracking_measurement {
    own_motion own;
    setpoint wanted;
} tracking_measurement;

AD_INLINE tracking_measurement measure_tracking(const ad_tracking_model *model,
                                                const tracking_state *state,
                                                const tracking_moment *now) {
    const ad_tracking_sensors *sensors = &model->settings.sensors;
    const rigid_body *body = &state->uav.craft.body;
    vec3 noise[2];
    draw_noise(state->key, state->steps, NAVIGATION_CHANNEL, 2, noise);
    const own_motion own = {
        add_scaled(body->velocity, noise[0], splat(sensors->velocity_noise_mps)), body->attitude,
        body->rate};
    const setpoint wanted = {add_scaled(now->error, noise[1], splat(sensors->position_noise_m)),
                             now->path.velocity, now->path.acceleration, splat(1)};
    return (tracking_measurement){own, wanted};
}

// Flies a step under the throttles that are set, and brings `now` up to date.
AD_INLINE void tracking_move(const ad_tracking_model *model, tracking_state *state,
                             tracking_moment *now) {
    surroundings outside = only_wind(state->wind.velocity);
    outside.force.z = -now->push_n;
    piloted_move(&model->uav, &state->uav, &outside);
    advance_wind(&model->wind, &state->wind, state->uav.craft.body.velocity, state->key,
                 state->steps);
    state->steps += 1;
    *now = moment_of(&model->settings, state);
    judge(model, state, now);
}

static inline void tracking_result(const tracking_state *state, int lane, ad_result *to) {
    const tracking_record *record = &state->record;
    const mask scored = record->scored_steps > 0;
    const real metrics[] = {
        pick(scored, root(record->error_sum / to_real(record->scored_steps)), splat(NAN)),
        pick(scored, root(record->max_error), splat(NAN)),
        pick(scored, root(record->max_velocity_error), splat(NAN)),
    };
    to->outcome = (ad_outcome)whole_lane_of(record->outcome, lane);
    to->steps = whole_lane_of(record->steps, lane);
    read_lane(state->start, START_COUNT, lane, to->start);
    read_lane(metrics, sizeof metrics / sizeof(real), lane, to->metrics);
    to->contact_m[0] = to->contact_m[1] = NAN;
}

#endif

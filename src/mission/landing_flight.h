// The landing mission's closed loop. A kernel is landing_reset(), landing_fly_block() and
// landing_result(), with the `model` camera or with an eye of its own.
#ifndef AD_MISSION_LANDING_FLIGHT_H
#define AD_MISSION_LANDING_FLIGHT_H

#include "mission/landing_judge.h"
#include "mission/landing_sensors.h"
#include "mission/landing_trace.h"
#include "world/close_flight.h"

// Start channels
enum {
    COURSE_CHANNEL = AD_FIRST_MISSION_CHANNEL,
    PLATFORM_BUILD_CHANNEL,
    GNSS_CHANNEL = PLATFORM_BUILD_CHANNEL + 3,
    BIAS_CHANNEL = GNSS_CHANNEL + 3,
};

static inline vec3 draw_in_box(random_key key, uint32_t channel, float x, float y, float z) {
    return (vec3){draw_start(key, channel, 0, x), draw_start(key, channel + 1, 0, y),
                  draw_start(key, channel + 2, 0, z)};
}

static inline void landing_reset(const ad_landing_model *model, landing_state *state, uint64_t seed,
                                 uint64_t first) {
    const ad_landing_settings *settings = &model->settings;
    const ad_multirotor_start *start = &settings->start;
    const float *gnss_m = settings->sensors.gnss_disagreement_m;
    const float bias = settings->sensors.attitude_bias_deg * AD_RAD_PER_DEG;
    const random_key key = episode_keys(seed, first);
    const vec3 offset =
        draw_start_offset(key, start->offset_m, start->offset_spread_m, start->bearing_spread_deg);
    const real course = draw_direction(key, COURSE_CHANNEL, settings->carrier.heading_deg);
    const real heading = draw_direction(key, AD_HEADING_CHANNEL, start->heading_deg);
    const real towards = draw_direction(key, AD_WIND_CHANNEL, settings->wind.towards_deg);
    const build_factors build = draw_build(key, AD_BUILD_CHANNEL, &model->uav.spread);
    const vec3 gnss = draw_in_box(key, GNSS_CHANNEL, gnss_m[0], gnss_m[1], gnss_m[2]);
    const real none = splat(NAN);
    *state = (landing_state){
        .key = key,
        .platform_place.z = splat(settings->carrier.altitude_m),
        .circuit.heading = turn_of(course),
        .wind = draw_wind(&model->wind, key, towards),
        .gnss_disagreement = gnss,
        .attitude_bias = draw_in_box(key, BIAS_CHANNEL, bias, bias, bias),
        .record = {.outcome = splat_whole(AD_FLYING),
                   .touch = {none, none, none, none, none},
                   .rest_error = none},
        .start = {offset.x, offset.y, offset.z, course, heading, towards, build.mass, build.inertia,
                  build.lag, gnss.x, gnss.y, gnss.z},
    };
    piloted_reset(&model->platform, &state->platform,
                  draw_build(key, PLATFORM_BUILD_CHANNEL, &model->platform.spread), course,
                  circuit_setpoint(&model->circuit, &state->circuit).velocity);
    piloted_reset(&model->uav, &state->uav, build, heading, vec3_zero());
    state->uav.craft.body.position =
        sub((vec3){.z = splat(model->deck.height_m)}, turn_about_z(offset, state->circuit.heading));
    const measured_motions own = navigate(model, state);
    lander_reset(&model->lander, &state->lander, &own.uav);
    const deck_view view = landing_view(model, state);
    judge_landing(model, state, &view);
}

// Sensors and flight code: leaves both vehicles' throttles set.
AD_INLINE void landing_control(const ad_landing_model *model, landing_state *state,
                               const deck_view *view, const landing_eye *eye) {
    const measured_motions own = navigate(model, state);
    lander_begin_tick(&model->lander, &state->lander, &own.uav);
    deliver_messages(model, state);
    expose_frame(model, state, view, eye);
    send_report(model, state, view, &own.platform);

    const setpoint wanted = lander_guide(&model->lander, &state->lander);
    autopilot_step(&model->uav.pilot, &state->uav.pilot, &own.uav, &wanted);
    state->stopped_steps += count_of(wanted.power <= 0.0f);

    const setpoint route = circuit_setpoint(&model->circuit, &state->circuit);
    state->platform.pilot.heading = state->circuit.heading;
    autopilot_step(&model->platform.pilot, &state->platform.pilot, &own.platform, &route);
}

// Both vehicles fly a step, under what they do to each other as it begins.
AD_INLINE void landing_move(const ad_landing_model *model, landing_state *state,
                            const deck_view *view) {
    const ad_airframe *platform = &model->platform.pilot.frame, *uav = &model->uav.pilot.frame;
    surroundings on_platform = only_wind(state->wind.velocity), on_uav = on_platform;
    state->downwash =
        add_downwash(platform, uav, &model->deck, view, &state->uav.craft, &on_platform);
    add_inflow(platform, uav, &model->deck, view, &state->platform.craft, &on_uav);
    add_contact_loads(&model->deck, view, state->contact.force, state->contact.torque, &on_platform,
                      &on_uav);
    piloted_move(&model->platform, &state->platform, &on_platform);
    piloted_move(&model->uav, &state->uav, &on_uav);
    advance_wind(&model->wind, &state->wind, state->platform.craft.body.velocity, state->key,
                 state->steps);
    state->steps += 1;
}

// Corrects the step for the feet, and brings `view` up to date.
AD_INLINE void landing_touch(const ad_landing_model *model, landing_state *state, deck_view *view) {
    multirotor *platform = &state->platform.craft, *uav = &state->uav.craft;
    *view = landing_view(model, state);
    const vec3 velocity = velocity_over_deck(&model->deck, view, &platform->body, &uav->body);
    const mask near =
        may_touch(&model->deck, model->settings.step_s, view, velocity, &state->contact);
    if (!any(near)) {
        return;
    }
    const mask airborne =
        (state->contact.force.z <= 0.0f) & (state->record.outcome == (int)AD_FLYING);
    settle_contact(&model->deck, model->settings.step_s, view, near, platform, uav,
                   &state->contact);
    const mask touching = airborne & (state->contact.force.z > 0.0f);
    if (any(touching)) {
        note_touchdown(model, state, view, velocity, touching);
    }
    *view = landing_view(model, state);
}

AD_INLINE void follow_platform(const ad_landing_model *model, landing_state *state) {
    const vec3 moved = state->platform.craft.body.position;
    state->platform.craft.body.position = vec3_zero();
    state->uav.craft.body.position = sub(state->uav.craft.body.position, moved);
    state->platform_place = add(state->platform_place, moved);
    advance_circuit(&model->circuit, model->settings.step_s, &state->circuit, moved);
}

// Returns a bit for each lane that has ended. `eye` and `tracer` may be NULL.
AD_INLINE uint32_t landing_fly_block(const ad_landing_model *restrict model,
                                     landing_state *restrict state, const landing_eye *eye,
                                     const ad_tracer *tracer) {
    const bool tracing = AD_LANES == 1 && tracer;
    const whole *outcome = &state->record.outcome;
    deck_view view = landing_view(model, state);
    for (int32_t i = 0; i < model->block_steps && any(*outcome == (int)AD_FLYING); i++) {
        landing_control(model, state, &view, eye);
        if (tracing) {
            trace_landing(model, state, tracer);
        }
        landing_move(model, state, &view);
        landing_touch(model, state, &view);
        follow_platform(model, state);
        judge_landing(model, state, &view);
    }
    if (tracing && all(*outcome != (int)AD_FLYING)) {
        trace_landing(model, state, tracer);
    }
    return lane_bits(*outcome != (int)AD_FLYING);
}

#endif

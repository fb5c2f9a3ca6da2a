// How a landing starts.
#ifndef AD_MISSION_LANDING_START_H
#define AD_MISSION_LANDING_START_H

#include "mission/landing_judge.h"
#include "mission/landing_sensors.h"

#include <string.h>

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

// What runs.csv tells of the first UAV's start.
typedef struct flyer_start {
    real heading;
    build_factors build;
} flyer_start;

// `offset` is the pad minus the UAV, in the platform's axes. Stations are spread round the compass.
static inline flyer_start flyer_reset(const ad_landing_model *model, landing_state *state,
                                      int index, vec3 offset) {
    const ad_landing_settings *settings = &model->settings;
    const float *gnss_m = settings->sensors.gnss_disagreement_m;
    const float bias = settings->sensors.attitude_bias_deg * AD_RAD_PER_DEG;
    const random_key key = state->key;
    const flyer_start drawn = {
        draw_direction(key, channel_of(index, AD_HEADING_CHANNEL), settings->start.heading_deg),
        draw_build(key, channel_of(index, AD_BUILD_CHANNEL), &model->uav.spread)};
    const real none = splat(NAN);
    flyer *one = &state->flyers[index];
    one->gnss_disagreement =
        draw_in_box(key, channel_of(index, GNSS_CHANNEL), gnss_m[0], gnss_m[1], gnss_m[2]);
    one->attitude_bias = draw_in_box(key, channel_of(index, BIAS_CHANNEL), bias, bias, bias);
    one->homing = splat_mask(!settings->fleet.take_off);
    one->touch = (touchdown){none, none, none, none, none, none, none};
    one->orders.station =
        turn_about_z(vec3_splat(model->stations_m[index]), state->circuit.heading);
    piloted_reset(&model->uav, &one->uav, drawn.build, drawn.heading,
                  settings->fleet.take_off ? state->platform.craft.body.velocity : vec3_zero());
    vec3 pad = vec3_splat(model->pads_m[index]);
    pad.z = splat(model->deck.height_m);
    one->uav.craft.body.position = turn_about_z(sub(pad, offset), state->circuit.heading);
    if (settings->fleet.take_off) {
        stop_rotors(&one->uav.craft);
    }
    update_view(model, state, index);
    const measured_motions own = navigate(model, state, index);
    lander_reset(&model->lander, &one->lander, &own.uav);
    return drawn;
}

static inline size_t landing_used_size(const ad_landing_model *model) {
    return offsetof(landing_state, flyers) + (size_t)model->settings.fleet.count * sizeof(flyer);
}

static inline void landing_reset(const ad_landing_model *model, landing_state *state, uint64_t seed,
                                 uint64_t first) {
    const ad_landing_settings *settings = &model->settings;
    const ad_multirotor_start *start = &settings->start;
    const random_key key = episode_keys(seed, first);
    const vec3 offset = settings->fleet.take_off
                            ? (vec3){.z = splat(-model->deck.leg_m)}
                            : draw_start_offset(key, start->offset_m, start->offset_spread_m,
                                                start->bearing_spread_deg);
    const real course = draw_direction(key, COURSE_CHANNEL, settings->carrier.heading_deg);
    const real towards = draw_direction(key, AD_WIND_CHANNEL, settings->wind.towards_deg);
    memset(state, 0, landing_used_size(model));
    state->key = key;
    state->platform_place.z = splat(settings->carrier.altitude_m);
    state->circuit.heading = turn_of(course);
    state->wind = draw_wind(&model->wind, key, towards);
    state->record.outcome = splat_whole(AD_FLYING);
    state->record.clearance = splat(AD_FAR_CLEARANCE_M);
    piloted_reset(&model->platform, &state->platform,
                  draw_build(key, PLATFORM_BUILD_CHANNEL, &model->platform.spread), course,
                  circuit_setpoint(&model->circuit, &state->circuit).velocity);
    const flyer_start drawn = flyer_reset(model, state, 0, offset);
    for (int i = 1; i < settings->fleet.count; i++) {
        flyer_reset(model, state, i, offset);
    }
    const vec3 gnss = state->flyers[0].gnss_disagreement;
    const real columns[AD_LANDING_STARTS] = {
        offset.x,        offset.y, offset.z,         course,
        drawn.heading,   towards,  drawn.build.mass, drawn.build.inertia,
        drawn.build.lag, gnss.x,   gnss.y,           gnss.z};
    memcpy(state->start, columns, sizeof columns);
    judge_landing(model, state);
}

#endif

// All that a landing's flight code learns of the world: late, noisy and biased.
#ifndef AD_MISSION_LANDING_SENSORS_H
#define AD_MISSION_LANDING_SENSORS_H

#include "mission/landing_state.h"
#include "world/sensor_noise.h"

// Channels of the draws made in flight.
enum { NAVIGATION_CHANNEL = 0, FRAME_CHANNEL = 4, LATENCY_CHANNEL, REPORT_CHANNEL };

typedef struct measured_motions {
    own_motion platform, uav;
} measured_motions;

AD_INLINE measured_motions navigate(const ad_landing_model *model, const landing_state *state) {
    const ad_landing_sensors *sensors = &model->settings.sensors;
    const rigid_body *platform = &state->platform.craft.body, *uav = &state->uav.craft.body;
    const real velocity_noise = splat(sensors->velocity_noise_mps);
    vec3 noise[3];
    draw_noise(state->key, state->steps, NAVIGATION_CHANNEL, 3, noise);
    const vec3 attitude_error = add_scaled(state->attitude_bias, noise[2],
                                           splat(sensors->attitude_noise_deg * AD_RAD_PER_DEG));
    return (measured_motions){
        {add_scaled(platform->velocity, noise[0], velocity_noise), platform->attitude,
         platform->rate},
        {add_scaled(uav->velocity, noise[1], velocity_noise),
         quat_nudged(uav->attitude, attitude_error), uav->rate},
    };
}

AD_INLINE pad_sighting model_sighting(const ad_landing_model *model, const landing_state *state,
                                      const deck_view *view) {
    const vec3 pad = pad_from_camera(model, view);
    vec3 noise;
    draw_noise(state->key, state->steps, FRAME_CHANNEL, 1, &noise);
    const vec3 measured = measure_pad(&model->camera, pad, noise);
    const real luck = draw_uniforms(state->key, state->steps, LATENCY_CHANNEL).second;
    return (pad_sighting){
        .valid = pad_in_view(&model->camera, pad) & (view->position.z > 0.0f) &
                 (luck > model->settings.camera.dropout),
        .position = measured,
        .bearing_sigma_rad = splat(model->camera.bearing_noise),
        .range_sigma_m = model->camera.range_noise * norm(measured),
    };
}

AD_INLINE void expose_frame(const ad_landing_model *model, landing_state *state,
                            const deck_view *view, const landing_eye *eye) {
    const mask exposing = time_to_send(&model->frames, &state->frames);
    if (!any(exposing)) {
        return;
    }
    const ad_camera_settings *camera = &model->settings.camera;
    const pad_sighting seen =
        eye ? eye->look(eye->context, state, view) : model_sighting(model, state, view);
    const real draw = 2.0f * draw_uniforms(state->key, state->steps, LATENCY_CHANNEL).first - 1.0f;
    const real late =
        (camera->latency_s + camera->latency_spread_s * draw) / model->settings.step_s;
    const word rounded =
        bits_of(clamp(late, 1, (float)(model->lander.filter.depth - 1)) + AD_ROUNDER);
    const message frame = {state->steps,
                           state->steps + (whole)(rounded & 0xffU),
                           seen.position,
                           {seen.bearing_sigma_rad, seen.range_sigma_m, splat(0)}};
    send_message(&model->frames, &state->frames, exposing & seen.valid, frame);
}

AD_INLINE void send_report(const ad_landing_model *model, landing_state *state,
                           const deck_view *view, const own_motion *platform) {
    const mask sending = time_to_send(&model->reports, &state->reports);
    if (!any(sending)) {
        return;
    }
    vec3 noise;
    draw_noise(state->key, state->steps, REPORT_CHANNEL, 1, &noise);
    const vec3 error =
        add_scaled(state->gnss_disagreement, noise, splat(model->settings.sensors.gnss_noise_m));
    const message report = {state->steps, state->steps + model->report_latency_steps,
                            add(state->platform_place, add(pad_position(model, view), error)),
                            platform->velocity};
    send_message(&model->reports, &state->reports, sending, report);
}

// Hands the lander whatever arrives at this tick.
AD_INLINE void deliver_messages(const ad_landing_model *model, landing_state *state) {
    const float step_s = model->settings.step_s;
    message got;
    mask arrived = receive_message(&model->reports, &state->reports, state->steps, &got);
    if (any(arrived)) {
        const vec3 offset =
            sub(sub(got.first, state->platform_place), state->uav.craft.body.position);
        const platform_report report = {arrived, to_real(state->steps - got.sent) * step_s, offset,
                                        got.second};
        lander_take_report(&model->lander, &state->lander, &report);
    }
    arrived = receive_message(&model->frames, &state->frames, state->steps, &got);
    if (any(arrived)) {
        const pad_sighting sighting = {arrived, to_real(state->steps - got.sent) * step_s,
                                       got.first, got.second.x, got.second.y};
        lander_take_sighting(&model->lander, &state->lander, &sighting);
    }
}

#endif

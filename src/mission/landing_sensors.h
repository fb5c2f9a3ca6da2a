// All that a landing's flight code learns of the world: late, noisy and biased.
#ifndef AD_MISSION_LANDING_SENSORS_H
#define AD_MISSION_LANDING_SENSORS_H

#include "mission/landing_faults.h"
#include "world/sensor_noise.h"

// Channels of the draws made in flight.
enum {
    NAVIGATION_CHANNEL = 0,
    DROPOUT_CHANNEL = 3,
    FRAME_CHANNEL,
    LATENCY_CHANNEL,
    REPORT_CHANNEL,
    FRAME_FAULT_CHANNEL,
    REPORT_FAULT_CHANNEL,
};

AD_INLINE uint32_t channel_of(int index, uint32_t channel) {
    return channel + (uint32_t)index * AD_CHANNELS_PER_UAV;
}

typedef struct measured_motions {
    own_motion platform, uav;
} measured_motions;

// The platform flies by the measurement that goes with the first UAV.
AD_INLINE measured_motions navigate(const ad_landing_model *model, const landing_state *state,
                                    int index) {
    const ad_landing_sensors *sensors = &model->settings.sensors;
    const flyer *one = &state->flyers[index];
    const rigid_body *platform = &state->platform.craft.body, *uav = &one->uav.craft.body;
    const real velocity_noise = splat(sensors->velocity_noise_mps);
    vec3 noise[3];
    draw_noise(state->key, state->steps, channel_of(index, NAVIGATION_CHANNEL), 3, noise);
    const vec3 attitude_error = add_scaled(one->attitude_bias, noise[2],
                                           splat(sensors->attitude_noise_deg * AD_RAD_PER_DEG));
    const vec3 biased = add(uav->velocity, vec3_splat(model->settings.faults.velocity_bias_mps));
    return (measured_motions){
        {add_scaled(platform->velocity, noise[0], velocity_noise), platform->attitude,
         platform->rate},
        {add_scaled(biased, noise[1], velocity_noise), quat_nudged(uav->attitude, attitude_error),
         uav->rate},
    };
}

AD_INLINE vec3 through_mount(const ad_landing_model *model, vec3 in_body) {
    return turn_about_z(in_body, (turn){splat(-model->mount_sin), splat(model->mount_cos)});
}

// A pad that is larger than it is said to be seems nearer.
AD_INLINE pad_sighting model_sighting(const ad_landing_model *model, const landing_state *state,
                                      int index) {
    const deck_view *view = &state->flyers[index].view;
    const vec3 pad = scale(through_mount(model, pad_from_camera(model, view, index)),
                           splat(1 / model->settings.faults.pad_scale));
    vec3 noise;
    draw_noise(state->key, state->steps, channel_of(index, FRAME_CHANNEL), 1, &noise);
    const vec3 measured = measure_pad(&model->camera, pad, noise);
    const real luck =
        draw_uniforms(state->key, state->steps, channel_of(index, DROPOUT_CHANNEL)).first;
    return (pad_sighting){
        .valid = pad_in_view(&model->camera, pad) & (view->position.z > 0.0f) &
                 (luck > model->settings.camera.dropout),
        .position = measured,
        .bearing_sigma_rad = splat(model->camera.bearing_noise),
        .range_sigma_m = model->camera.range_noise * norm(measured),
    };
}

// Uniform within `spread_s` of `mean_s`, in whole steps from `least` to `most`.
AD_INLINE whole latency_steps(float mean_s, float spread_s, float step_s, real draw, int least,
                              int most) {
    const real steps = (mean_s + spread_s * (2.0f * draw - 1.0f)) / step_s;
    return (whole)(bits_of(clamp(steps, (float)least, (float)most) + AD_ROUNDER) & 0xffffU);
}

static inline void spoil_frame(const ad_landing_model *model, const landing_state *state, int index,
                               message *frame) {
    const ad_landing_faults *faults = &model->settings.faults;
    const real_pair draws =
        draw_uniforms(state->key, state->steps, channel_of(index, FRAME_FAULT_CHANNEL));
    if (model->frame_delay_steps > 0) {
        delay_unseen(&state->flyers[index].frames,
                     latency_steps(faults->frame_delay_s, faults->frame_delay_spread_s,
                                   model->settings.step_s, draws.first, 0,
                                   model->frame_delay_steps),
                     frame);
    }
    if (faults->corrupt_share > 0) {
        corrupt_message(faults->corrupt_share, draws.second, frame);
    }
}

AD_INLINE void expose_frame(const ad_landing_model *model, landing_state *state, int index,
                            const landing_eye *eye) {
    flyer *one = &state->flyers[index];
    const mask exposing = time_to_send(&model->frames, &one->frames);
    if (!any(exposing)) {
        return;
    }
    const ad_camera_settings *camera = &model->settings.camera;
    pad_sighting seen =
        eye ? eye->look(eye->context, state, &one->view) : model_sighting(model, state, index);
    seen.position = eye ? through_mount(model, seen.position) : seen.position;
    const real_pair draws =
        draw_uniforms(state->key, state->steps, channel_of(index, LATENCY_CHANNEL));
    const whole late =
        latency_steps(camera->latency_s, camera->latency_spread_s, model->settings.step_s,
                      draws.first, 1, model->lander.filter.depth - 1);
    message frame = {.sent = state->steps,
                     .due = state->steps + late,
                     .first = seen.position,
                     .second = {seen.bearing_sigma_rad, seen.range_sigma_m, splat(0)}};
    if (model->frame_delay_steps > 0 || model->settings.faults.corrupt_share > 0) {
        spoil_frame(model, state, index, &frame);
    }
    one->losing_frames = spell_after(model->frame_loss, one->losing_frames, exposing, draws.second);
    const mask lost = one->losing_frames | in_outage(model, one, model->settings.faults.blind_s);
    send_message(&model->frames, &one->frames, exposing & seen.valid & none_of(lost), frame);
}

// The platform reports the position and velocity of each UAV's own pad.
AD_INLINE void send_report(const ad_landing_model *model, landing_state *state, int index,
                           const own_motion *platform) {
    flyer *one = &state->flyers[index];
    const mask sending = time_to_send(&model->reports, &one->reports);
    if (!any(sending)) {
        return;
    }
    const ad_landing_faults *faults = &model->settings.faults;
    vec3 noise;
    draw_noise(state->key, state->steps, channel_of(index, REPORT_CHANNEL), 1, &noise);
    const vec3 error = add_scaled(gnss_error(model, state, one), noise,
                                  splat(model->settings.sensors.gnss_noise_m));
    const vec3 turning = cross(platform->rate, vec3_splat(model->pads_m[index]));
    const whole stamp = state->steps + model->report_delay_steps;
    message report = {
        .sent = stamp,
        .due = stamp + model->report_latency_steps,
        .first = add(state->platform_place, add(pad_position(model, &one->view, index), error)),
        .second = add(platform->velocity, to_world(&one->view.platform, turning))};
    real_pair draws = {splat(1), splat(1)};
    if (faults->corrupt_share > 0 || faults->report_loss > 0) {
        draws = draw_uniforms(state->key, state->steps, channel_of(index, REPORT_FAULT_CHANNEL));
    }
    if (faults->corrupt_share > 0) {
        corrupt_message(faults->corrupt_share, draws.second, &report);
    }
    one->losing_reports =
        spell_after(model->report_loss, one->losing_reports, sending, draws.first);
    const mask lost = one->losing_reports | in_outage(model, one, faults->link_outage_s);
    send_message(&model->reports, &one->reports, sending & none_of(lost), report);
}

// A UAV in flight tells the others where it believes that it is, as often and as late as reports.
static inline void send_broadcast(const ad_landing_model *model, whole steps, flyer *one,
                                  mask flying) {
    const lander_state *lander = &one->lander;
    const mask sending =
        time_to_send(&model->reports, &one->broadcasts) & flying & lander->estimate.started;
    if (any(sending)) {
        const message broadcast = {steps, steps + model->report_latency_steps, lander->now.position,
                                   lander->own.velocity, lander->now.level_sigma};
        send_message(&model->reports, &one->broadcasts, sending, broadcast);
    }
}

// Whatever arrives at this tick. Half of the GNSS disagreement is the UAV's own error.
AD_INLINE void gather_input(const ad_landing_model *model, const landing_state *state, int index,
                            lander_input *input) {
    const float step_s = model->settings.step_s;
    const flyer *one = &state->flyers[index];
    const vec3 position = one->uav.craft.body.position;
    message got;
    mask arrived = receive_message(&model->reports, &one->reports, state->steps, &got);
    input->report =
        (platform_report){arrived, to_real(state->steps - got.sent) * step_s,
                          sub(sub(got.first, state->platform_place), position), got.second};
    arrived = receive_message(&model->frames, &one->frames, state->steps, &got);
    input->sighting = (pad_sighting){arrived, to_real(state->steps - got.sent) * step_s, got.first,
                                     got.second.x, got.second.y};
    for (int slot = 0; slot < model->lander.zones.traffic_count; slot++) {
        const flyer *other = &state->flyers[slot < index ? slot : slot + 1];
        arrived = receive_message(&model->reports, &other->broadcasts, state->steps, &got);
        input->traffic[slot] = (traffic_report){arrived, to_real(state->steps - got.sent) * step_s,
                                                got.first, got.second, got.third};
    }
    input->place = add_scaled(add(state->platform_place, position), gnss_error(model, state, one),
                              splat(-0.5f));
    input->orders = one->orders;
}

#endif

#include "environment/landing_task.h"

#include "mission/episode.h"
#include "mission/rendered_camera.h"

#include <stdlib.h>
#include <string.h>

static_assert((int)AD_MAX_ROTORS <= AD_MAX_ACTIONS);

enum { MAX_RENDERED_FLIGHTS = 64 }; // each has its own frames and detector

// landing_task_lanes.c fills them in this order.
static const char *const names[AD_LANDING_OBSERVATIONS] = {
    "offset_x_m",
    "offset_y_m",
    "offset_z_m",
    "velocity_x_mps",
    "velocity_y_mps",
    "velocity_z_mps",
    "near_offset_x",
    "near_offset_y",
    "near_offset_z",
    "pad_velocity_x_mps",
    "pad_velocity_y_mps",
    "pad_velocity_z_mps",
    "up_x",
    "up_y",
    "up_z",
    "nose_x",
    "nose_y",
    "roll_rate_radps",
    "pitch_rate_radps",
    "yaw_rate_radps",
    "deck_up_x",
    "deck_up_y",
    "unseen_s",
    "clearance_m",
    "in_charge",
};

static const float scales[AD_LANDING_OBSERVATIONS] = {
    AD_OFFSET_SCALE_M,
    AD_OFFSET_SCALE_M,
    AD_OFFSET_SCALE_M,
    AD_SPEED_SCALE_MPS,
    AD_SPEED_SCALE_MPS,
    AD_SPEED_SCALE_MPS,
    1,
    1,
    1,
    AD_PAD_SPEED_SCALE_MPS,
    AD_PAD_SPEED_SCALE_MPS,
    AD_PAD_SPEED_SCALE_MPS,
    1,
    1,
    1,
    1,
    1,
    AD_RATE_SCALE_RADPS,
    AD_RATE_SCALE_RADPS,
    AD_RATE_SCALE_RADPS,
    1,
    1,
    1,
    AD_CLEARANCE_SCALE_M,
    1,
};

static void begin(void *context, size_t flight, uint64_t seed, uint64_t episode) {
    ad_rendered_camera_reset(((ad_landing_task *)context)->eyes[flight].context, seed, episode);
}

static void release(void *context) {
    ad_landing_task *task = context;
    ad_error unused; // a frame fails only for want of memory, and then shows no pad
    for (size_t i = 0; i < task->eye_count; i++) {
        ad_rendered_camera_destroy(task->eyes[i].context, &unused);
    }
}

static ad_status open_cameras(size_t count, ad_task *task, ad_error *error) {
    ad_landing_task *own = task->context;
    if (count > MAX_RENDERED_FLIGHTS) {
        return AD_FAIL(error, AD_BAD_INPUT, "camera.mode: at most %d flights can be rendered",
                       MAX_RENDERED_FLIGHTS);
    }
    task->kernel = ad_landing_task_kernel_x1;
    task->begin = begin;
    task->release = release;
    while (own->eye_count < count) {
        ad_rendered_camera *camera = nullptr;
        AD_TRY(ad_rendered_camera_create(own->model, &camera, error));
        own->eyes[own->eye_count++] = (landing_eye){ad_rendered_camera_look, camera};
    }
    return AD_OK;
}

ad_status ad_make_landing_task(const void *any_settings, const void *any_model,
                               const ad_environment_options *options, int width, ad_task *task,
                               ad_error *error) {
    static const ad_task_kernel *const kernels[] = AD_WIDTHS(ad_landing_task_kernel);
    const ad_landing_settings *settings = any_settings;
    const ad_landing_model *model = any_model;
    const ad_action_kind kind = options->actions;
    const int action_counts[] = {[AD_ACT_ON_GAINS] = 4,
                                 [AD_ACT_BY_COMMANDS] = 3,
                                 [AD_ACT_ON_MOTORS] = model->uav.pilot.frame.rotor_count};
    const float usual_s[] = {[AD_ACT_ON_GAINS] = 0.5f,
                             [AD_ACT_BY_COMMANDS] = 0.1f,
                             [AD_ACT_ON_MOTORS] = settings->step_s};
    ad_landing_task *own = malloc(sizeof *own + MAX_RENDERED_FLIGHTS * sizeof *own->eyes);
    if (!own) {
        return AD_OUT_OF_MEMORY(error);
    }
    *own = (ad_landing_task){
        .model = model,
        .actions = kind,
        .index = settings->fleet.traced - 1,
        .interval_steps = steps_in(options->interval_s > 0 ? options->interval_s : usual_s[kind],
                                   settings->step_s),
        .action_count = action_counts[kind],
        .true_state = options->true_state,
        .guides = kind == AD_ACT_ON_GAINS || !options->true_state || settings->fleet.take_off,
    };
    *task = (ad_task){
        .kernel = *kernels[width],
        .context = own,
        .step_s = settings->step_s,
        .interval_steps = own->interval_steps,
        .action_count = own->action_count,
        .observation_count = AD_LANDING_OBSERVATIONS,
        .names = names,
    };
    memcpy(task->scales, scales, sizeof scales);
    const bool renders = own->guides && settings->camera.mode == AD_CAMERA_RENDERED;
    return renders ? open_cameras(options->flights, task, error) : AD_OK;
}

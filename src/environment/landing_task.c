#include "environment/landing_task.h"

#include "mission/rendered_camera.h"

#include <stdlib.h>

enum { MAX_RENDERED_FLIGHTS = 64 }; // each has its own frames and detector

// landing_task_lanes.c fills them in this order.
static const ad_observed observed[AD_LANDING_OBSERVATIONS] = {
    {"offset_x_m", AD_OFFSET_SCALE_M},
    {"offset_y_m", AD_OFFSET_SCALE_M},
    {"offset_z_m", AD_OFFSET_SCALE_M},
    {"velocity_x_mps", AD_SPEED_SCALE_MPS},
    {"velocity_y_mps", AD_SPEED_SCALE_MPS},
    {"velocity_z_mps", AD_SPEED_SCALE_MPS},
    {"near_offset_x", 1},
    {"near_offset_y", 1},
    {"near_offset_z", 1},
    {"pad_velocity_x_mps", AD_PAD_SPEED_SCALE_MPS},
    {"pad_velocity_y_mps", AD_PAD_SPEED_SCALE_MPS},
    {"pad_velocity_z_mps", AD_PAD_SPEED_SCALE_MPS},
    AD_ATTITUDE_ROWS,
    {"deck_up_x", 1},
    {"deck_up_y", 1},
    {"unseen_s", 1},
    {"clearance_m", AD_CLEARANCE_SCALE_M},
    {"in_charge", 1},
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
    ad_landing_task *own = malloc(sizeof *own + MAX_RENDERED_FLIGHTS * sizeof *own->eyes);
    if (!own) {
        return AD_OUT_OF_MEMORY(error);
    }
    *own = (ad_landing_task){
        .model = model,
        .handling = ad_handling_of(options, &model->uav.pilot),
        .index = settings->fleet.traced - 1,
        .guides =
            options->actions == AD_ACT_ON_GAINS || !options->true_state || settings->fleet.take_off,
    };
    *task = (ad_task){
        .kernel = *kernels[width],
        .context = own,
        .at_time_limit = AD_TIMEOUT,
        .step_s = settings->step_s,
        .interval_steps = own->handling.interval_steps,
        .action_count = own->handling.action_count,
    };
    ad_set_observed(task, observed, AD_LANDING_OBSERVATIONS);
    const bool renders = own->guides && settings->camera.mode == AD_CAMERA_RENDERED;
    return renders ? open_cameras(options->flights, task, error) : AD_OK;
}

#include "environment/tracking_task.h"

#include <stdlib.h>

// tracking_task_lanes.c fills them in this order.
static const ad_observed observed[AD_TRACKING_OBSERVATIONS] = {
    {"offset_x_m", 1},
    {"offset_y_m", 1},
    {"offset_z_m", 1},
    {"velocity_x_mps", AD_SPEED_SCALE_MPS},
    {"velocity_y_mps", AD_SPEED_SCALE_MPS},
    {"velocity_z_mps", AD_SPEED_SCALE_MPS},
    {"path_acceleration_x_mps2", 1},
    {"path_acceleration_y_mps2", 1},
    AD_ATTITUDE_ROWS,
};

ad_status ad_make_tracking_task([[maybe_unused]] const void *settings, const void *any_model,
                                const ad_environment_options *options, int width, ad_task *task,
                                ad_error *error) {
    static const ad_task_kernel *const kernels[] = AD_WIDTHS(ad_tracking_task_kernel);
    const ad_tracking_model *model = any_model;
    ad_tracking_task *own = malloc(sizeof *own);
    if (!own) {
        return AD_OUT_OF_MEMORY(error);
    }
    *own = (ad_tracking_task){model, ad_handling_of(options, &model->uav.pilot)};
    *task = (ad_task){
        .kernel = *kernels[width],
        .context = own,
        .at_time_limit = AD_SUCCESS,
        .step_s = model->settings.step_s,
        .interval_steps = own->handling.interval_steps,
        .action_count = own->handling.action_count,
    };
    ad_set_observed(task, observed, AD_TRACKING_OBSERVATIONS);
    return AD_OK;
}

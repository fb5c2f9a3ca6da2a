// Tracking as a task: one multirotor, and no platform.
#ifndef AD_ENVIRONMENT_TRACKING_TASK_H
#define AD_ENVIRONMENT_TRACKING_TASK_H

#include "environment/multirotor_task.h"
#include "mission/tracking.h"

enum { AD_TRACKING_OBSERVATIONS = 16 };

typedef struct ad_tracking_task {
    const ad_tracking_model *model;
    ad_handling handling;
} ad_tracking_task;

AD_DECLARE_WIDTHS(ad_task_kernel, ad_tracking_task_kernel);

#endif

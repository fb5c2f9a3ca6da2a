// The landing as a task. The agent flies the UAV that `fleet.traced` names.
#ifndef AD_ENVIRONMENT_LANDING_TASK_H
#define AD_ENVIRONMENT_LANDING_TASK_H

#include "environment/multirotor_task.h"
#include "mission/landing_state.h"

enum { AD_LANDING_OBSERVATIONS = 25 };

// What observations are divided by.
#define AD_OFFSET_SCALE_M 10.0f
#define AD_PAD_SPEED_SCALE_MPS 10.0f
#define AD_CLEARANCE_SCALE_M 100.0f

typedef struct ad_landing_task {
    const ad_landing_model *model;
    ad_handling handling;
    int index;   // of the agent's UAV
    bool guides; // whether anything needs the UAV's own sensors and guidance
    // For rendered frames: one for each flight.
    size_t eye_count;
    landing_eye eyes[];
} ad_landing_task;

typedef struct landing_task_state {
    mask in_charge;        // the agent; after a take-off, from when the UAV is cleared to land
    whole down_steps;      // since it first touched the deck
    real way;              // to go at the last report, in units of reward
    landing_state landing; // last, because only its start is used
} landing_task_state;

AD_DECLARE_WIDTHS(ad_task_kernel, ad_landing_task_kernel);

#endif

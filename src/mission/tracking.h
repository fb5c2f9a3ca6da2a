// The tracking mission: one multirotor follows a spiral while a growing force pushes it down
// (section 6 of the multirotor paper).
#ifndef AD_MISSION_TRACKING_H
#define AD_MISSION_TRACKING_H

#include "flight/spiral.h"
#include "mission/low_wind.h"
#include "mission/piloted.h"

extern const ad_mission ad_tracking_mission;

// tracking.c describes each member.
typedef struct ad_tracking_push {
    float from_s, growth_nps;
} ad_tracking_push;

typedef struct ad_tracking_sensors {
    float position_noise_m, velocity_noise_mps;
} ad_tracking_sensors;

typedef struct ad_tracking_score {
    float from_s, until_s, lost_at_m;
} ad_tracking_score;

typedef struct ad_tracking_settings {
    float time_limit_s, step_s, altitude_m;
    ad_multirotor_design uav;
    ad_autopilot_design control;
    ad_spiral path;
    ad_tracking_push disturbance;
    ad_tracking_sensors sensors;
    ad_multirotor_wind wind;
    ad_multirotor_start start;
    ad_tracking_score score;
    ad_multirotor_safety safety;
} ad_tracking_settings;

typedef struct ad_tracking_model {
    ad_tracking_settings settings;
    int32_t step_limit;
    ad_piloted uav;
    ad_low_wind wind;
} ad_tracking_model;

AD_DECLARE_WIDTHS(ad_kernel, ad_tracking_kernel);

#endif

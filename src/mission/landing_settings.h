// What a scenario can say about a landing. landing_settings.c describes each member.
#ifndef AD_MISSION_LANDING_SETTINGS_H
#define AD_MISSION_LANDING_SETTINGS_H

#include "mission/camera_settings.h"
#include "mission/fault_settings.h"
#include "mission/multirotor_settings.h"
#include "mission/obstacle_settings.h"

enum { AD_MAX_UAVS = 4 };

typedef struct ad_landing_uav {
    ad_multirotor_design design;
    float foot_offset_m[2], leg_m;
} ad_landing_uav;

typedef struct ad_landing_carrier {
    ad_multirotor_design design;
    float speed_mps, heading_deg, turn_radius_m, altitude_m;
    ad_autopilot_design control;
} ad_landing_carrier;

typedef struct ad_landing_deck {
    float radius_m, height_m, friction, pad_size_m, pad_ring_m;
    float keep_out_margin_m, keep_out_height_m;
} ad_landing_deck;

typedef struct ad_landing_sensors {
    float gnss_disagreement_m[3], gnss_noise_m, velocity_noise_mps;
    float attitude_noise_deg, attitude_bias_deg;
    float report_rate_hz, report_latency_s;
} ad_landing_sensors;

typedef struct ad_landing_approach {
    float rendezvous_height_m, gate_height_m, gate_radius_m;
    float speed_mps, descent_mps, touchdown_mps;
    float search_radius_m;
} ad_landing_approach;

typedef struct ad_landing_limits {
    float distance_m, sink_mps, slide_mps, tilt_deg, hold_s;
} ad_landing_limits;

typedef struct ad_landing_fleet {
    int count;
    bool take_off;
    float distance_m;
    int traced;
} ad_landing_fleet;

typedef struct ad_landing_safety {
    bool filter, camera_check;
    float margin_m;
} ad_landing_safety;

typedef struct ad_landing_settings {
    float time_limit_s, step_s;
    ad_landing_carrier carrier;
    ad_landing_deck deck;
    ad_landing_uav uav;
    ad_autopilot_design control;
    ad_landing_approach approach;
    ad_camera_settings camera;
    ad_landing_sensors sensors;
    ad_multirotor_wind wind;
    ad_multirotor_start start;
    ad_landing_limits touchdown;
    ad_landing_fleet fleet;
    ad_landing_safety safety;
    ad_obstacles obstacles;
    ad_landing_faults faults;
} ad_landing_settings;

extern const ad_param ad_landing_params[];

// The mission quad onto the platform hexacopter, at 1 m/s in calm air.
ad_landing_settings ad_landing_defaults(void);

#endif

// What a scenario can say about a recovery. recovery_settings.c describes each member.
#ifndef AD_MISSION_RECOVERY_SETTINGS_H
#define AD_MISSION_RECOVERY_SETTINGS_H

#include "core/param.h"
#include "design/boundary.h"
#include "design/severity.h"
#include "flight/recovery_guidance.h"
#include "math/obstacle.h"
#include "mission/training_settings.h"
#include "world/dryden.h"

typedef struct ad_recovery_carrier {
    float speed_mps, heading_deg, turn_radius_m, altitude_m;
    float mass_kg, span_m, length_m, fuselage_diameter_m, height_m;
} ad_recovery_carrier;

typedef struct ad_recovery_uav {
    float mass_kg, span_m, lift_slope_per_rad;
    ad_planform planform;
    float roll_authority;
    float wing_area_m2, side_force_slope_per_rad, control_lag_s;
    bool feels_wake;
    float min_speed_mps, max_speed_mps, max_gamma_rad;
    float max_acceleration_mps2, max_gamma_rate_radps, max_psi_rate_radps;
} ad_recovery_uav;

typedef enum ad_drogue_model { AD_DROGUE_FIXED, AD_DROGUE_TOWED } ad_drogue_model;

typedef struct ad_recovery_drogue {
    ad_drogue_model model;
    float position_m[3];
    float mass_kg, radius_m, drag_coefficient;
} ad_recovery_drogue;

typedef struct ad_recovery_cable {
    float length_m, clearance_m, tow_point_m[3];
    float diameter_m, mass_kgpm, drag_coefficient, friction_coefficient;
    int links;
} ad_recovery_cable;

typedef struct ad_recovery_faults {
    float dropout_share, dropout_s;
    float added_latency_s;
    float jump_m, jump_share, jump_s;
    float bias_m[3];
} ad_recovery_faults;

typedef struct ad_recovery_sensor {
    float rate_hz, latency_s, noise_m, carrier_error_m;
} ad_recovery_sensor;

typedef enum ad_hazard_model {
    AD_HAZARD_COMPUTED,
    AD_HAZARD_PAPER,
    AD_HAZARD_GIVEN
} ad_hazard_model;

extern const char *const ad_hazard_model_names[];

typedef struct ad_given_segment {
    float start_m[2], control_m[2];
} ad_given_segment;

typedef struct ad_fitted_for {
    float mass_kg, span_m, speed_mps, altitude_m, crossflow_limit_mps;
} ad_fitted_for;

typedef struct ad_given_boundary {
    ad_given_segment segments[AD_MAX_SEGMENTS];
    int segment_count;
    float half_width_m;
    ad_fitted_for fitted_for;
} ad_given_boundary;

typedef struct ad_recovery_hazard {
    ad_hazard_model model;
    ad_hazard_criterion criterion;
    float crossflow_limit_mps, roll_share;
    int segments;
    float k1, k2;
    ad_given_boundary given;
} ad_recovery_hazard;

typedef struct ad_recovery_wind {
    float speed_mps, towards_deg;
    ad_turbulence turbulence;
} ad_recovery_wind;

typedef struct ad_recovery_start {
    float offset_m[3], offset_spread_m[3], bearing_spread_deg, min_clearance_m;
    float speed_mps, speed_spread_mps;
    float gamma_rad, gamma_spread_rad;
    float psi_rad, psi_spread_rad;
} ad_recovery_start;

typedef enum ad_capture_rule { AD_CAPTURE_RENDEZVOUS, AD_CAPTURE_PROBE } ad_capture_rule;

typedef struct ad_recovery_capture {
    ad_capture_rule rule;
    float distance_m, speed_mps;
    float min_closing_mps, max_closing_mps, pass_radius_m;
    int max_passes;
} ad_recovery_capture;

typedef struct ad_recovery_closing {
    bool enabled;
    float standoff_m, speed_mps, tolerance, bandwidth_radps;
} ad_recovery_closing;

typedef struct ad_recovery_guidance_settings {
    ad_recovery_law law;
    char policy[AD_PATH_SIZE];
    ad_field_gains apf;
    float reserve;
    float drogue_acceleration_mps2;
    ad_recovery_closing closing;
} ad_recovery_guidance_settings;

typedef struct ad_recovery_safety {
    bool filter;
    float margin_m;
} ad_recovery_safety;

typedef struct ad_recovery_settings {
    float time_limit_s, step_s;
    ad_recovery_carrier carrier;
    ad_recovery_uav uav;
    ad_recovery_drogue drogue;
    ad_recovery_cable cable;
    ad_recovery_sensor sensor;
    ad_recovery_faults faults;
    ad_wake_settings wake;
    ad_recovery_hazard hazard;
    ad_obstacles obstacles;
    ad_recovery_wind wind;
    ad_recovery_start start;
    ad_recovery_capture capture;
    ad_recovery_guidance_settings guidance;
    ad_recovery_safety safety;
    ad_training_settings training;
} ad_recovery_settings;

extern const ad_param ad_recovery_params[];

// The paper's straight-line case, with a computed hazard.
ad_recovery_settings ad_recovery_defaults(void);

#endif

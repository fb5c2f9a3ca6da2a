// The settings that the landing and tracking missions share.
#ifndef AD_MISSION_MULTIROTOR_SETTINGS_H
#define AD_MISSION_MULTIROTOR_SETTINGS_H

#include "design/autopilot_design.h"
#include "design/multirotor_design.h"
#include "mission/mission.h"
#include "world/dryden.h"

typedef struct ad_multirotor_wind {
    float speed_mps, towards_deg;
    ad_turbulence turbulence;
} ad_multirotor_wind;

typedef struct ad_multirotor_start {
    float offset_m[3], offset_spread_m[3], bearing_spread_deg;
    float heading_deg;
} ad_multirotor_start;

typedef struct ad_multirotor_safety {
    bool filter;
} ad_multirotor_safety;

extern const ad_param ad_rotor_place_params[], ad_build_spread_params[], ad_autopilot_params[],
    ad_multirotor_wind_params[], ad_multirotor_start_params[], ad_multirotor_safety_params[];

// The rows for a struct that starts with an ad_multirotor_design.
// clang-format off
#define AD_MULTIROTOR_ROWS                                                                         \
    AD_NUMBER(ad_multirotor_design, mass_kg, 0.01f, 5000, "as the controller knows it"),           \
    AD_NUMBERS(ad_multirotor_design, inertia_kgm2, 1e-7f, 1e5f, "about forward, left and up"),     \
    AD_INTEGER(ad_multirotor_design, rotor_count, 4, AD_MAX_ROTORS,                                \
               "evenly spaced in a ring, and turning each way in turn"),                           \
    AD_NUMBER(ad_multirotor_design, arm_m, 0.01f, 20, "the ring's radius"),                        \
    AD_NUMBER(ad_multirotor_design, first_rotor_deg, -360, 360,                                    \
              "to the left of forward: 0 is a + frame, auto an X", .word = "auto"),                \
    AD_LIST(ad_multirotor_design, rotors, listed_rotors, ad_rotor_place_params,                    \
            "any other layout, in place of the ring"),                                             \
    AD_NUMBER(ad_multirotor_design, rotor_radius_m, 0.005f, 10, "of each rotor"),                  \
    AD_NUMBER(ad_multirotor_design, rotor_inertia_kgm2, 0, 100,                                    \
              "of each rotor, for the gyroscopic torque"),                                         \
    AD_NUMBER(ad_multirotor_design, thrust_coefficient, 1e-10f, 10,                                \
              "of each rotor, in N/(rad/s)^2"),                                                    \
    AD_NUMBER(ad_multirotor_design, torque_per_thrust_m, 1e-4f, 1, "kQ/kT"),                       \
    AD_NUMBER(ad_multirotor_design, motor_lag_s, 0.001f, 1, "time constant of a rotor's speed"),   \
    AD_NUMBER(ad_multirotor_design, motor_lag_down_s, 0.001f, 1,                                   \
              "the same while it slows", .word = "same"),                                          \
    AD_NUMBER(ad_multirotor_design, idle_speed_radps, 0, 1e4f,                                     \
              "where the throttle line starts, at no throttle"),                                   \
    AD_NUMBER(ad_multirotor_design, max_speed_radps, 1, 2e4f, "at full throttle"),                 \
    AD_NUMBER(ad_multirotor_design, throttle_cutoff, 0.001f, 0.5f,                                 \
              "the share of full throttle below which a motor stops"),                             \
    AD_NUMBER(ad_multirotor_design, drag_area_m2, 0, 100, "area times drag coefficient"),          \
    AD_NUMBER(ad_multirotor_design, rotor_drag_per_s, 0, 5,                                        \
              "N per kg for each m/s of edgewise air, at hover thrust"),                           \
    AD_GROUP(ad_multirotor_design, spread, ad_build_spread_params,                                 \
             "how far the true vehicle is off these figures, drawn for each episode")
// clang-format on

// The paper's mission quad.
ad_multirotor_design ad_mission_quad(void);

ad_autopilot_design ad_autopilot_defaults(void);

// What `tune` searches for under `control`.
const ad_gain_range *ad_autopilot_gains(ad_control_law law);

#endif

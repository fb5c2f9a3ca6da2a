#include "mission/landing_settings.h"

#include <math.h>

static const ad_param carrier[] = {
    AD_NUMBER(ad_landing_carrier, speed_mps, 0, 50, "over the ground"),
    AD_NUMBER(ad_landing_carrier, heading_deg, -360, 360,
              "at the start, anticlockwise from the ground's x axis", .word = "any"),
    AD_NUMBER(ad_landing_carrier, turn_radius_m, -1e6f, 1e6f,
              "positive turns left, negative right; 0 flies straight"),
    AD_NUMBER(ad_landing_carrier, altitude_m, 3, 300, "above the ground"),
    AD_MULTIROTOR_ROWS,
    AD_GROUP(ad_landing_carrier, control, ad_autopilot_params, "the platform's own autopilot"),
    {},
};

static const ad_param deck[] = {
    AD_NUMBER(ad_landing_deck, radius_m, 0.05f, 20, "it is round, and centred on the platform"),
    AD_NUMBER(ad_landing_deck, height_m, 0, 5, "above the platform's rotors"),
    AD_NUMBER(ad_landing_deck, friction, 0, 5, "between it and the UAV's feet"),
    AD_NUMBER(ad_landing_deck, pad_size_m, 0.02f, 20, "diameter of a pad's marking"),
    AD_NUMBER(ad_landing_deck, pad_ring_m, 0, 20,
              "from its centre to the pads, one for each UAV, evenly spaced"),
    AD_NUMBER(ad_landing_deck, keep_out_margin_m, 0, 5,
              "how far a keep-out zone reaches beyond each of the platform's rotors"),
    AD_NUMBER(ad_landing_deck, keep_out_height_m, 0, 5, "and how far above and below"),
    {},
};

static const ad_param uav[] = {
    AD_MULTIROTOR_ROWS,
    AD_NUMBERS(ad_landing_uav, foot_offset_m, 0.01f, 10,
               "its four feet are this far forward or aft, and left or right"),
    AD_NUMBER(ad_landing_uav, leg_m, 0.01f, 5, "and this far below its centre of mass"),
    {},
};

static const ad_param approach[] = {
    AD_NUMBER(ad_landing_approach, rendezvous_height_m, 1, 100,
              "above the pad, by GNSS; auto is where the camera is surest to see it",
              .word = "auto"),
    AD_NUMBER(ad_landing_approach, gate_height_m, 0.1f, 3, "where the last descent begins"),
    AD_NUMBER(ad_landing_approach, gate_radius_m, 0.01f, 2,
              "how near the pad's axis the UAV must be there"),
    AD_NUMBER(ad_landing_approach, speed_mps, 0.2f, 30, "fastest closing speed"),
    AD_NUMBER(ad_landing_approach, descent_mps, 0.1f, 10, "fastest climb or descent"),
    AD_NUMBER(ad_landing_approach, touchdown_mps, 0.1f, 3, "sink rate from the gate to the deck"),
    AD_NUMBER(ad_landing_approach, search_radius_m, 0, 200,
              "how far it looks for a pad that is not where GNSS says"),
    {},
};

static const ad_param sensors[] = {
    AD_NUMBERS(ad_landing_sensors, gnss_disagreement_m, 0, 20,
               "half-range of the steady difference between the two GNSS positions: x, y, up"),
    AD_NUMBER(ad_landing_sensors, gnss_noise_m, 0, 5, "noise on that difference"),
    AD_NUMBER(ad_landing_sensors, velocity_noise_mps, 0, 2, "noise on each vehicle's velocity"),
    AD_NUMBER(ad_landing_sensors, attitude_noise_deg, 0, 10, "noise on the UAV's attitude"),
    AD_NUMBER(ad_landing_sensors, attitude_bias_deg, 0, 10, "half-range of its bias"),
    AD_NUMBER(ad_landing_sensors, report_rate_hz, 0.1f, 1000,
              "how often the platform sends its position and velocity"),
    AD_NUMBER(ad_landing_sensors, report_latency_s, 0, 2, "how late they arrive"),
    {},
};

static const ad_param touchdown[] = {
    AD_NUMBER(ad_landing_limits, distance_m, 0.001f, 20, "largest distance from the pad's centre"),
    AD_NUMBER(ad_landing_limits, sink_mps, 0.01f, 10, "fastest sink at any contact"),
    AD_NUMBER(ad_landing_limits, slide_mps, 0.01f, 10, "fastest slide at any contact"),
    AD_NUMBER(ad_landing_limits, tilt_deg, 0.1f, 60, "largest tilt to the deck at any contact"),
    AD_NUMBER(ad_landing_limits, hold_s, 0.1f, 600, "how long it must stay after its motors stop"),
    {},
};

static const ad_param fleet[] = {
    AD_INTEGER(ad_landing_fleet, count, 1, AD_MAX_UAVS, "UAVs, all of one design"),
    AD_FLAG(ad_landing_fleet, take_off,
            "each starts on its pad, not at start.offset_m, and flies out before it lands"),
    AD_NUMBER(ad_landing_fleet, distance_m, 1, 2000, "how far out, from the moving pad"),
    AD_INTEGER(ad_landing_fleet, traced, 1, AD_MAX_UAVS, "which UAV trace.csv follows"),
    {},
};

static const ad_param safety[] = {
    AD_FLAG(ad_landing_safety, filter,
            "keeps the UAV clear of the platform's rotors, other UAVs and obstacles"),
    AD_NUMBER(ad_landing_safety, margin_m, 0, 50,
              "kept from other UAVs and obstacles, beyond the uncertainty of positions"),
    AD_FLAG(ad_landing_safety, camera_check,
            "refuses to descend if the camera is turned or the pad is not its stated size"),
    {},
};

const ad_param ad_landing_params[] = {
    AD_NUMBER(ad_landing_settings, time_limit_s, 0.1f, 3600,
              "an episode that has not landed and stayed by then is a timeout"),
    AD_NUMBER(ad_landing_settings, step_s, 0.002f, 0.02f, "time step of control and dynamics"),
    AD_GROUP(ad_landing_settings, carrier, carrier, "the multirotor that carries the deck"),
    AD_GROUP(ad_landing_settings, deck, deck, "what the UAV lands on"),
    AD_GROUP(ad_landing_settings, uav, uav, "the multirotor that lands"),
    AD_GROUP(ad_landing_settings, control, ad_autopilot_params,
             "the UAV's autopilot; gains that are auto follow from the vehicle"),
    AD_GROUP(ad_landing_settings, approach, approach, "the path to the deck"),
    AD_GROUP(ad_landing_settings, camera, ad_camera_params, "how the UAV sees the pad"),
    AD_GROUP(ad_landing_settings, sensors, sensors, "noises are standard deviations"),
    AD_GROUP(ad_landing_settings, wind, ad_multirotor_wind_params, "the air's motion"),
    AD_GROUP(ad_landing_settings, start, ad_multirotor_start_params,
             "drawn uniformly, in the carrier's initial frame; the target is the pad"),
    AD_GROUP(ad_landing_settings, touchdown, touchdown, "what counts as landed"),
    AD_GROUP(ad_landing_settings, fleet, fleet, "take-off, and several UAVs"),
    AD_GROUP(ad_landing_settings, safety, safety, "what guards the guidance"),
    AD_OBSTACLES(ad_landing_settings,
                 "fixed to the ground, in its axes, from under the platform's start"),
    AD_GROUP(ad_landing_settings, faults, ad_landing_fault_params,
             "what goes wrong, unknown to the UAV"),
    {},
};

static ad_multirotor_design platform_hexacopter(void) {
    return (ad_multirotor_design){
        .mass_kg = 15,
        .inertia_kgm2 = {1.9f, 1.9f, 3.5f},
        .rotor_count = 6,
        .arm_m = 1,
        .first_rotor_deg = NAN,
        .rotor_radius_m = 0.36f,
        .rotor_inertia_kgm2 = 0.003f,
        .thrust_coefficient = 5.5e-4f,
        .torque_per_thrust_m = 0.035f,
        .motor_lag_s = 0.1f,
        .motor_lag_down_s = NAN,
        .max_speed_radps = 298.58f, // twice its weight
        .throttle_cutoff = 0.05f,
        .drag_area_m2 = 0.3f,
        .rotor_drag_per_s = 0.15f,
    };
}

// A deck should move smoothly more than it should keep to its path.
static ad_autopilot_design platform_control(void) {
    ad_autopilot_design control = ad_autopilot_defaults();
    control.geometric.observer_ratio = 1;
    return control;
}

// It has more drag for its weight than the platform has, and must keep up with lean to spare.
static ad_autopilot_design uav_control(void) {
    ad_autopilot_design control = ad_autopilot_defaults();
    control.max_tilt_deg = 45;
    return control;
}

ad_landing_settings ad_landing_defaults(void) {
    return (ad_landing_settings){
        .time_limit_s = 120,
        .step_s = 0.01f,
        .carrier = {.design = platform_hexacopter(),
                    .speed_mps = 1,
                    .heading_deg = NAN,
                    .altitude_m = 30,
                    .control = platform_control()},
        .deck = {.radius_m = 0.55f,
                 .height_m = 0.25f,
                 .friction = 0.8f,
                 .pad_size_m = 0.64f,
                 .keep_out_margin_m = 0.1f,
                 .keep_out_height_m = 0.3f},
        .uav = {.design = ad_mission_quad(), .foot_offset_m = {0.12f, 0.12f}, .leg_m = 0.15f},
        .control = uav_control(),
        .approach = {.rendezvous_height_m = NAN,
                     .gate_height_m = 0.3f,
                     .gate_radius_m = 0.08f,
                     .speed_mps = 5,
                     .descent_mps = 1.5f,
                     .touchdown_mps = 0.25f,
                     .search_radius_m = 12},
        .camera = ad_camera_defaults(),
        .sensors = {.gnss_disagreement_m = {1.5f, 1.5f, 3},
                    .gnss_noise_m = 0.05f,
                    .velocity_noise_mps = 0.05f,
                    .attitude_noise_deg = 0.5f,
                    .attitude_bias_deg = 1,
                    .report_rate_hz = 10,
                    .report_latency_s = 0.1f},
        .wind = {.towards_deg = NAN},
        .start = {.offset_m = {20, 0, -6},
                  .offset_spread_m = {10, 0, 2},
                  .bearing_spread_deg = 180,
                  .heading_deg = NAN},
        .touchdown =
            {.distance_m = 0.25f, .sink_mps = 0.5f, .slide_mps = 0.3f, .tilt_deg = 10, .hold_s = 3},
        .fleet = {.count = 1, .distance_m = 30, .traced = 1},
        .safety = {.filter = true, .camera_check = true, .margin_m = 0.5f},
        .faults = ad_no_landing_faults(),
    };
}

#include "mission/multirotor_settings.h"

#include <math.h>

static const char *const spins[] = {"anticlockwise", "clockwise", nullptr};
static const char *const laws[] = {"pid", "rbf-pid", "geometric", nullptr};
static const char *const bases[] = {"gaussian",     "thin-plate",           "cubic",
                                    "multiquadric", "inverse-multiquadric", nullptr};

const ad_param ad_rotor_place_params[] = {
    AD_NUMBER(ad_rotor_place, x_m, -20, 20, "forward of the centre of mass"),
    AD_NUMBER(ad_rotor_place, y_m, -20, 20, "to its left"),
    AD_CHOICE(ad_rotor_place, spin, spins, "seen from above"),
    {},
};

const ad_param ad_build_spread_params[] = {
    AD_NUMBER(ad_build_spread, mass, 0, 0.5f, "half-range, as a share of the mass"),
    AD_NUMBER(ad_build_spread, inertia, 0, 0.5f, "half-range, as a share of the inertia"),
    AD_NUMBER(ad_build_spread, motor_lag, 0, 0.5f, "half-range, as a share of the lag"),
    {},
};

static const ad_param pid[] = {
    AD_NUMBER(ad_pid_design, p, 0, 20, "tilt in rad, or throttle, for each m/s of error",
              .word = "auto"),
    AD_NUMBER(ad_pid_design, i, 0, 5, "the same, added at every step", .word = "auto"),
    AD_NUMBER(ad_pid_design, d, 0, 50, "the same, for the error's change in a step",
              .word = "auto"),
    AD_NUMBER(ad_pid_design, gain_scale, 0.01f, 100, "multiplies those three"),
    AD_NUMBER(ad_pid_design, position_gain_per_s, 0.01f, 20,
              "the velocity commanded for each metre of error", .word = "auto"),
    {},
};

static const ad_param rbf[] = {
    AD_CHOICE(ad_rbf_design, basis, bases, "of the network's nodes"),
    AD_NUMBER(ad_rbf_design, learning_rate, 0, 1, "of the network (eq. 29-31)"),
    AD_NUMBERS(ad_rbf_design, momentum, 0, 0.45f, "alpha and beta of eq. 29-31"),
    AD_NUMBER(ad_rbf_design, gain_rate_per_s, 0, 1000,
              "how fast the gains adapt (eq. 40-42), as a share of their initial values"),
    AD_NUMBER(ad_rbf_design, leak_per_s, 0, 10, "how fast they return to those values"),
    AD_NUMBER(ad_rbf_design, min_gain_factor, 0.01f, 1, "their lower bound, as a factor on those"),
    AD_NUMBER(
        ad_rbf_design, max_gain_factor, 1, 100,
        "their upper bound; they also stop short of gains at which this vehicle would oscillate"),
    {},
};

static const ad_param geometric[] = {
    AD_NUMBER(ad_geometric_design, level_radps, 0.05f, 30, "bandwidth of the horizontal position",
              .word = "auto"),
    AD_NUMBER(ad_geometric_design, vertical_radps, 0.05f, 30, "bandwidth of the height",
              .word = "auto"),
    AD_NUMBER(ad_geometric_design, observer_ratio, 0.05f, 20,
              "bandwidth of the disturbance observer, as a factor on those"),
    {},
};

const ad_param ad_autopilot_params[] = {
    AD_CHOICE(ad_autopilot_design, law, laws, "the position controller"),
    AD_NUMBER(ad_autopilot_design, max_tilt_deg, 2, 60, "less if the thrust would not allow it"),
    AD_NUMBER(ad_autopilot_design, angle_gain_per_s, 0.1f, 100,
              "attitude loop: the rate commanded for each radian of tilt error", .word = "auto"),
    AD_NUMBER(ad_autopilot_design, rate_gain_per_s, 0.1f, 300,
              "attitude loop: angular acceleration for each rad/s of error", .word = "auto"),
    AD_GROUP(ad_autopilot_design, pid, pid, "fixed gains of pid, and initial gains of rbf-pid"),
    AD_GROUP(ad_autopilot_design, rbf, rbf, "how rbf-pid adapts them"),
    AD_GROUP(ad_autopilot_design, geometric, geometric, "gains of geometric"),
    {},
};

const ad_param ad_multirotor_wind_params[] = {
    AD_NUMBER(ad_multirotor_wind, speed_mps, 0, 50, "mean speed at the height flown"),
    AD_NUMBER(ad_multirotor_wind, towards_deg, -360, 360,
              "where it blows to, anticlockwise from the ground's x axis", .word = "any"),
    AD_CHOICE(ad_multirotor_wind, turbulence, ad_turbulence_names,
              "Dryden gusts, by the low-altitude form of MIL-F-8785C"),
    {},
};

const ad_param ad_multirotor_start_params[] = {
    AD_NUMBERS(ad_multirotor_start, offset_m, -1e4f, 1e4f, "target minus UAV: forward, left, up",
               .clears = "bearing_spread_deg"),
    AD_NUMBERS(ad_multirotor_start, offset_spread_m, 0, 1e4f, "half-range of the offset"),
    AD_NUMBER(ad_multirotor_start, bearing_spread_deg, 0, 180,
              "half-range of a turn of the offset about the vertical; 180 is any bearing"),
    AD_NUMBER(ad_multirotor_start, heading_deg, -360, 360,
              "the UAV's, anticlockwise from the ground's x axis; it keeps it", .word = "any"),
    {},
};

const ad_param ad_multirotor_safety_params[] = {
    AD_FLAG(ad_multirotor_safety, filter, "the spiral passes no keep-out zone, so it never acts"),
    {},
};

ad_multirotor_design ad_mission_quad(void) {
    const float radps_per_rpm = AD_PI / 30;
    return (ad_multirotor_design){
        .mass_kg = 1.023f,
        .inertia_kgm2 = {0.0095f, 0.0095f, 0.018576f},
        .rotor_count = 4,
        .arm_m = 0.22225f,
        .first_rotor_deg = NAN,
        .rotor_radius_m = 0.127f,
        .rotor_inertia_kgm2 = 3.788e-6f,
        .thrust_coefficient = 1.3555e-5f,
        .torque_per_thrust_m = 0.01968f,
        .motor_lag_s = 0.076f,
        .motor_lag_down_s = NAN,
        .idle_speed_radps = 976.2f * radps_per_rpm,
        .max_speed_radps = (976.2f + 100 * 80.584f) * radps_per_rpm,
        .throttle_cutoff = 0.05f,
        .drag_area_m2 = 0.03f,
        .rotor_drag_per_s = 0.15f,
        .spread = {.mass = 0.1f, .inertia = 0.2f, .motor_lag = 0.2f},
    };
}

ad_autopilot_design ad_autopilot_defaults(void) {
    return (ad_autopilot_design){
        .law = AD_LAW_GEOMETRIC,
        .max_tilt_deg = 35,
        .angle_gain_per_s = NAN,
        .rate_gain_per_s = NAN,
        .pid = {.p = NAN, .i = NAN, .d = NAN, .gain_scale = 1, .position_gain_per_s = NAN},
        .rbf = {.basis = AD_RBF_GAUSSIAN,
                .learning_rate = 0.25f,
                .momentum = {0.05f, 0.01f},
                .gain_rate_per_s = 0.4f,
                .leak_per_s = 0.02f,
                .min_gain_factor = 1.0f / 3,
                .max_gain_factor = 3},
        .geometric = {.level_radps = NAN, .vertical_radps = NAN, .observer_ratio = 2},
    };
}

const ad_gain_range *ad_autopilot_gains(ad_control_law law) {
    static const ad_gain_range pid_gains[] = {
        {"control.pid.p", 0.03f, 2},
        {"control.pid.i", 3e-4f, 0.1f},
        {"control.pid.d", 0.01f, 5},
        {"control.pid.position_gain_per_s", 0.3f, 4},
        {},
    };
    static const ad_gain_range geometric_gains[] = {
        {"control.geometric.level_radps", 0.5f, 6},
        {"control.geometric.vertical_radps", 0.5f, 10},
        {"control.geometric.observer_ratio", 0.3f, 6},
        {},
    };
    return law == AD_LAW_GEOMETRIC ? geometric_gains : pid_gains;
}

// The recovery mission's outputs.
#include "mission/recovery.h"

#include "mission/scene.h"

// recovery_lanes.c fills these three tables' columns in this order.
static const ad_column starts[] = {
    {"start_offset_x_m", "drogue minus UAV, forward", nullptr},
    {"start_offset_y_m", "drogue minus UAV, left", nullptr},
    {"start_offset_z_m", "drogue minus UAV, up", nullptr},
    {"start_speed_mps", "the UAV's airspeed", nullptr},
    {"start_gamma_rad", "its climb angle", nullptr},
    {"start_psi_rad", "its heading, from the carrier's", nullptr},
    {},
};

static const ad_column metrics[] = {
    {"time_s", "time to dock", nullptr},
    {"position_error_m", "final distance from the drogue", nullptr},
    {"velocity_error_mps", "final speed relative to the drogue", nullptr},
    {"gamma_error_rad", "size of the final difference in climb angle", nullptr},
    {"psi_error_rad", "size of the final difference in heading", nullptr},
    {"min_clearance_m", "closest approach to the hazard or an obstacle; negative inside it",
     nullptr},
    {"effort", "integral over time of the squared controls, each as a share of its limit", nullptr},
    {"passes", "approaches flown through the drogue's plane", nullptr},
    {"wave_offs", "approaches broken off short of it", nullptr},
    {"filter_share", "share of the time in which the safety filter changed the command", nullptr},
    {},
};

static const ad_column trace[] = {
    {"t_s", "time", nullptr},
    {"x_m", "the UAV ahead of the carrier", "Position in the carrier's frame (m)"},
    {"y_m", "the UAV to the carrier's left", "Position in the carrier's frame (m)"},
    {"z_m", "the UAV above the carrier", "Position in the carrier's frame (m)"},
    {"speed_mps", "airspeed", "Airspeed (m/s)"},
    {"gamma_rad", "climb angle", "Climb angle (rad)"},
    {"psi_rad", "track over the ground", "Track (rad)"},
    {"u1_mps2", "rate of change of speed", "Control: acceleration (m/s²)"},
    {"u2_radps", "rate of change of climb angle", "Control: climb angle rate (rad/s)"},
    {"u3_radps", "rate of change of heading", "Control: turn rate (rad/s)"},
    {"clearance_m", "distance to the hazard or an obstacle", "Clearance (m)"},
    {"position_error_m", "distance to the drogue", "Distance to the drogue (m)"},
    {"velocity_error_mps", "speed relative to the drogue", "Speed relative to the drogue (m/s)"},
    {"attraction_x_per_s", "attractive gain in use, forward", "Attraction (1/s)"},
    {"attraction_y_per_s", "attractive gain in use, left", "Attraction (1/s)"},
    {"attraction_z_per_s", "attractive gain in use, up", "Attraction (1/s)"},
    {"repulsion_x_per_s", "repulsive gain in use, forward", "Repulsion (1/s)"},
    {"repulsion_y_per_s", "repulsive gain in use, left", "Repulsion (1/s)"},
    {"repulsion_z_per_s", "repulsive gain in use, up", "Repulsion (1/s)"},
    {"drogue_x_m", "the drogue ahead of the carrier", nullptr},
    {"drogue_y_m", "the drogue to the carrier's left", "Drogue: sideways (m)"},
    {"drogue_z_m", "the drogue above the carrier", "Drogue: height (m)"},
    {"filtered", "1 while the safety filter changes the command", "Modes"},
    {"phase", "of the capture: 0 approaching, 1 waiting or backing off, 2 closing", "Modes"},
    {"error_x_m", "drogue minus UAV, forward", "Position error (m)"},
    {"error_y_m", "drogue minus UAV, left", "Position error (m)"},
    {"error_z_m", "drogue minus UAV, up", "Position error (m)"},
    {"error_vx_mps", "the drogue's velocity minus the UAV's, forward", "Velocity error (m/s)"},
    {"error_vy_mps", "the same to the left", "Velocity error (m/s)"},
    {"error_vz_mps", "the same upwards", "Velocity error (m/s)"},
    {},
};

static void defaults(void *settings) {
    *(ad_recovery_settings *)settings = ad_recovery_defaults();
}

static const ad_gain_range *gains(const void *settings) {
    static const ad_gain_range apf[] = {
        {"guidance.apf.damping_per_s", 0.1f, 20},
        {"guidance.apf.attraction_per_s", 0.02f, 2},
        {"guidance.apf.repulsion_per_s", 3e-3f, 3},
        {"guidance.apf.repulsion_range_m", 10, 2000},
        {},
    };
    return ((const ad_recovery_settings *)settings)->guidance.law == AD_LAW_APF ? apf : nullptr;
}

static ad_status prepare(const void *settings, const ad_assets *assets, void *model,
                         ad_error *error) {
    return ad_prepare_recovery(settings, assets->policy, model, error);
}

const ad_mission ad_recovery_mission = {
    .name = "recovery",
    .params = ad_recovery_params,
    .settings_size = sizeof(ad_recovery_settings),
    .defaults = defaults,
    .model_size = sizeof(ad_recovery_model),
    .prepare = prepare,
    .starts = starts,
    .metrics = metrics,
    .trace = trace,
    .kernels = AD_WIDTHS(ad_recovery_kernel),
    .gains = gains,
    .cost_metric = 0,
    .miss_metric = 1,
    .scene = ad_recovery_scene,
};

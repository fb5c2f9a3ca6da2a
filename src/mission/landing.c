// The landing mission's outputs.
#include "mission/landing.h"

#include "core/error.h"
#include "mission/scene.h"

#define ALARMS "0 none, 1 link lost, 2 too rough, 3 camera turned, 4 wrong pad size"

// landing_start.h, landing_judge.h and landing_trace.h fill these tables' columns in this order.
static const ad_column starts[] = {
    {"start_offset_x_m", "pad minus UAV, forward", nullptr},
    {"start_offset_y_m", "pad minus UAV, left", nullptr},
    {"start_offset_z_m", "pad minus UAV, up", nullptr},
    {"start_carrier_heading_rad", "the platform's heading", nullptr},
    {"start_heading_rad", "the UAV's heading", nullptr},
    {"start_wind_towards_rad", "where the wind blows to", nullptr},
    {"start_mass_factor", "the UAV's true mass, over the one that it assumes", nullptr},
    {"start_inertia_factor", "the same for its inertia", nullptr},
    {"start_motor_lag_factor", "the same for its motors' lag", nullptr},
    {"start_gnss_x_m", "error of the platform's GNSS position against the UAV's, along x", nullptr},
    {"start_gnss_y_m", "the same along y", nullptr},
    {"start_gnss_z_m", "the same upwards", nullptr},
    {},
};

static const ad_column metrics[] = {
    {"time_s", "time to the last touchdown", nullptr},
    AD_TOUCHDOWN_ROWS,
    {"rest_error_m", "distance from the pad's centre at the end", nullptr},
    {"go_arounds", "approaches given up", nullptr},
    {"filter_share", "share of the steps in flight at which the safety filter acted", nullptr},
    {"min_clearance_m", "least distance from an obstacle or another UAV, up to 100 m", nullptr},
    {"alarm", "at the end: " ALARMS, nullptr},
    {},
};

static const ad_column trace[] = {
    {"t_s", "time", nullptr},
    AD_OVER_DECK_ROWS,
    {"phase",
     "0 rendezvous, 1 align, 2 descend, 3 touch down, 4 secure, 5 go around, 6 take off, 7 stand "
     "off, 8 retreat",
     "Phase"},
    {"alarm", ALARMS, "Phase"},
    {"filtered", "1 where the safety filter acted", "Phase"},
    {"clearance_m", "from obstacles and other UAVs, up to 100 m", "Clearance (m)"},
    {"estimate_error_m", "how far its estimate of the pad's position is off", "Estimate (m)"},
    {"estimate_sigma_m", "how far the filter expects it to be off", "Estimate (m)"},
    {"unseen_s", "time since the camera last gave the pad, up to 10 s", "Pad unseen (s)"},
    {"downwash_n", "force of its downwash on the platform", "Load on the platform (N)"},
    {"contact_n", "force of its feet on the deck", "Load on the platform (N)"},
    {"carrier_x_m", "the platform over the ground, along x", nullptr},
    {"carrier_y_m", "along y", nullptr},
    {"carrier_z_m", "its altitude", "The platform's altitude (m)"},
    {"carrier_roll_rad", "its roll", "Tilt (rad)"},
    {"carrier_pitch_rad", "its pitch", "Tilt (rad)"},
    {"carrier_yaw_rad", "its heading", nullptr},
    {"carrier_throttle", "its mean throttle", "Throttle"},
    AD_PILOT_COLUMN_ROWS,
    {},
};

static void defaults(void *settings) {
    *(ad_landing_settings *)settings = ad_landing_defaults();
}

static ad_status prepare(const void *settings, const ad_assets *assets, void *to, ad_error *error) {
    ad_landing_model *model = to;
    AD_TRY(ad_prepare_landing(settings, model, error));
    if (model->settings.camera.mode == AD_CAMERA_RENDERED) {
        model->assets = *assets;
    }
    return ad_check_camera(&model->settings.camera, error);
}

static ad_solo_flight *solo_flight(const void *model) {
    const ad_camera_mode mode = ((const ad_landing_model *)model)->settings.camera.mode;
    return mode == AD_CAMERA_RENDERED ? ad_fly_rendered_landings : nullptr;
}

static const ad_gain_range *gains(const void *settings) {
    return ad_autopilot_gains(((const ad_landing_settings *)settings)->control.law);
}

const ad_mission ad_landing_mission = {
    .name = "landing",
    .params = ad_landing_params,
    .settings_size = sizeof(ad_landing_settings),
    .defaults = defaults,
    .model_size = sizeof(ad_landing_model),
    .prepare = prepare,
    .starts = starts,
    .metrics = metrics,
    .trace = trace,
    .kernels = AD_WIDTHS(ad_landing_kernel),
    .solo_flight = solo_flight,
    .gains = gains,
    .cost_metric = 1,
    .miss_metric = 1,
    .scene = ad_landing_scene,
};

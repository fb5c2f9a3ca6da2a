// The tracking mission's settings and outputs.
#include "mission/tracking.h"

#include "mission/episode.h"
#include "mission/scene.h"

static const ad_param uav[] = {AD_MULTIROTOR_ROWS, {}};

static const ad_param path[] = {
    AD_NUMBER(ad_spiral, radius_m, 0, 500, "it leaves along x and turns left"),
    AD_NUMBER(ad_spiral, period_s, 2, 1e4f, "time for one turn"),
    AD_NUMBER(ad_spiral, climb_mps, -10, 10, "rate of climb"),
    AD_NUMBER(ad_spiral, hover_from_s, 0, 3600, "when the path stops"),
    {},
};

static const ad_param disturbance[] = {
    AD_NUMBER(ad_tracking_push, from_s, 0, 3600, "when it begins"),
    AD_NUMBER(ad_tracking_push, growth_nps, -1000, 1000, "how fast it grows, in N/s"),
    {},
};

static const ad_param sensors[] = {
    AD_NUMBER(ad_tracking_sensors, position_noise_m, 0, 5, "noise on the position"),
    AD_NUMBER(ad_tracking_sensors, velocity_noise_mps, 0, 2, "noise on the velocity"),
    {},
};

static const ad_param score[] = {
    AD_NUMBER(ad_tracking_score, from_s, 0, 3600, "errors count from this time"),
    AD_NUMBER(ad_tracking_score, until_s, 0, 3600, "and up to this one"),
    AD_NUMBER(ad_tracking_score, lost_at_m, 0.01f, 1e4f,
              "a run that is ever this far off the path, or upside down, has missed"),
    {},
};

static const ad_param params[] = {
    AD_NUMBER(ad_tracking_settings, time_limit_s, 0.1f, 3600, "length of the flight"),
    AD_NUMBER(ad_tracking_settings, step_s, 0.001f, 0.02f, "time step of control and dynamics"),
    AD_NUMBER(ad_tracking_settings, altitude_m, 3, 300, "above the ground; it sets the gusts"),
    AD_GROUP(ad_tracking_settings, uav, uav, "the multirotor"),
    AD_GROUP(ad_tracking_settings, control, ad_autopilot_params,
             "its autopilot; gains that are auto follow from the vehicle"),
    AD_GROUP(ad_tracking_settings, path, path, "a climbing spiral"),
    AD_GROUP(ad_tracking_settings, disturbance, disturbance, "a growing downward force"),
    AD_GROUP(ad_tracking_settings, sensors, sensors, "noises are standard deviations"),
    AD_GROUP(ad_tracking_settings, wind, ad_multirotor_wind_params, "the air's motion"),
    AD_GROUP(ad_tracking_settings, start, ad_multirotor_start_params,
             "drawn uniformly; the UAV is at rest, and the target is the path's first point"),
    AD_GROUP(ad_tracking_settings, score, score, "how the flight is judged, on its true state"),
    AD_GROUP(ad_tracking_settings, safety, ad_multirotor_safety_params, "what guards the guidance"),
    {},
};

// tracking_flight.h and tracking_lanes.c fill these three tables' columns in this order.
static const ad_column starts[] = {
    {"start_offset_x_m", "the path's first point minus the UAV, along x", nullptr},
    {"start_offset_y_m", "along y", nullptr},
    {"start_offset_z_m", "upwards", nullptr},
    {"start_heading_rad", "the UAV's heading", nullptr},
    {"start_wind_towards_rad", "where the wind blows to", nullptr},
    {"start_mass_factor", "the UAV's true mass, over the one that it assumes", nullptr},
    {"start_inertia_factor", "the same for its inertia", nullptr},
    {"start_motor_lag_factor", "the same for its motors' lag", nullptr},
    {},
};

static const ad_column metrics[] = {
    {"rms_error_m", "root mean square distance from the path's point", nullptr},
    {"max_error_m", "largest distance from it", nullptr},
    {"max_velocity_error_mps", "largest difference from the path's velocity", nullptr},
    {},
};

static const ad_column trace[] = {
    {"t_s", "time", nullptr},
    {"x_m", "position along x", "Position (m)"},
    {"y_m", "along y", "Position (m)"},
    {"z_m", "height above the path's first point", "Position (m)"},
    {"error_x_m", "the path minus the UAV, along x", "Position error (m)"},
    {"error_y_m", "along y", "Position error (m)"},
    {"error_z_m", "upwards", "Position error (m)"},
    {"velocity_error_mps", "difference from the path's velocity", "Velocity error (m/s)"},
    {"roll_rad", "roll", "Tilt (rad)"},
    {"pitch_rad", "pitch", "Tilt (rad)"},
    {"yaw_rad", "heading", "Heading (rad)"},
    {"throttle", "mean throttle", "Throttle"},
    {"disturbance_n", "the downward force", "Disturbance (N)"},
    {"vx_mps", "velocity along x", "Velocity (m/s)"},
    {"vy_mps", "along y", "Velocity (m/s)"},
    {"vz_mps", "upwards", "Velocity (m/s)"},
    AD_PILOT_COLUMN_ROWS,
    {},
};

static void defaults(void *settings) {
    *(ad_tracking_settings *)settings = (ad_tracking_settings){
        .time_limit_s = 160,
        .step_s = 0.02f,
        .altitude_m = 30,
        .uav = ad_mission_quad(),
        .control = ad_autopilot_defaults(),
        .path = {.radius_m = 5, .period_s = 40, .climb_mps = 0.1f, .hover_from_s = 155},
        .disturbance = {.from_s = 100, .growth_nps = 0.05f},
        .sensors = {.position_noise_m = 0.01f, .velocity_noise_mps = 0.02f},
        .wind = {.towards_deg = NAN},
        .score = {.from_s = 10, .until_s = 155, .lost_at_m = 5},
        .safety = {.filter = true},
    };
}

static ad_status prepare(const void *any_settings, [[maybe_unused]] const ad_assets *assets,
                         void *any_model, ad_error *error) {
    const ad_tracking_settings *settings = any_settings;
    if (settings->score.from_s >= settings->score.until_s) {
        return AD_FAIL(error, AD_BAD_INPUT, "score.from_s: %g is not before score.until_s, %g",
                       settings->score.from_s, settings->score.until_s);
    }
    ad_tracking_model *model = any_model;
    model->settings = *settings;
    model->wind = ad_low_wind_at(&settings->wind, settings->altitude_m, settings->step_s);
    model->step_limit = steps_in(settings->time_limit_s, settings->step_s);
    return ad_prepare_piloted("uav", &settings->uav, 0, &settings->control, settings->step_s,
                              &model->uav, error);
}

static const ad_gain_range *gains(const void *settings) {
    return ad_autopilot_gains(((const ad_tracking_settings *)settings)->control.law);
}

const ad_mission ad_tracking_mission = {
    .name = "tracking",
    .params = params,
    .settings_size = sizeof(ad_tracking_settings),
    .defaults = defaults,
    .model_size = sizeof(ad_tracking_model),
    .prepare = prepare,
    .starts = starts,
    .metrics = metrics,
    .trace = trace,
    .kernels = AD_WIDTHS(ad_tracking_kernel),
    .gains = gains,
    .cost_metric = 0,
    .miss_metric = 1,
    .scene = ad_tracking_scene,
};

// The recovery mission's outputs, and the checks that turn its settings into a model.
#include "mission/recovery.h"

#include "core/error.h"
#include "mission/episode.h"
#include "mission/recovery_drogue.h"
#include "mission/recovery_hazard.h"
#include "mission/recovery_piloting.h"
#include "mission/scene.h"

#include <math.h>

// A breach is judged on a fine outline. Repulsion needs no more than a coarse one, and searches
// it over a long reach at every step. Both are for a hazard of the paper's width.
static const float paper_half_width_m = 30;
static const float judged_tolerance_m = 0.01f;
static const float steered_tolerance_m = 0.25f;

// Long enough to hide the cost of refilling lanes, short beside an episode.
enum { BLOCK_STEPS = 50 };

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

static ad_status check_carrier(const ad_recovery_settings *settings, ad_error *error) {
    const ad_recovery_carrier *carrier = &settings->carrier;
    const ad_recovery_uav *uav = &settings->uav;
    if (uav->min_speed_mps >= uav->max_speed_mps) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "uav.min_speed_mps: %g is not below uav.max_speed_mps, %g",
                       uav->min_speed_mps, uav->max_speed_mps);
    }
    if (carrier->speed_mps <= uav->min_speed_mps || carrier->speed_mps >= uav->max_speed_mps) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "carrier.speed_mps: the UAV cannot keep station at %g m/s; expected a speed "
                       "between uav.min_speed_mps and uav.max_speed_mps, %g and %g",
                       carrier->speed_mps, uav->min_speed_mps, uav->max_speed_mps);
    }
    const float tightest_m = carrier->speed_mps / uav->max_psi_rate_radps;
    if (carrier->turn_radius_m != 0 && fabsf(carrier->turn_radius_m) <= tightest_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "carrier.turn_radius_m: the UAV cannot follow a turn of %g m; expected more "
                       "than %g m, which uav.max_psi_rate_radps allows, or 0 to fly straight",
                       carrier->turn_radius_m, tightest_m);
    }
    return AD_OK;
}

static ad_status check_start(const ad_recovery_settings *settings, ad_error *error) {
    const ad_recovery_start *start = &settings->start;
    const ad_recovery_uav *uav = &settings->uav;
    if (start->speed_mps - start->speed_spread_mps < uav->min_speed_mps ||
        start->speed_mps + start->speed_spread_mps > uav->max_speed_mps) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "start.speed_mps: %g, give or take start.speed_spread_mps of %g, leaves the "
                       "UAV's range of %g to %g m/s",
                       start->speed_mps, start->speed_spread_mps, uav->min_speed_mps,
                       uav->max_speed_mps);
    }
    if (fabsf(start->gamma_rad) + start->gamma_spread_rad > uav->max_gamma_rad) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "start.gamma_rad: %g, give or take start.gamma_spread_rad of %g, is steeper "
                       "than uav.max_gamma_rad, %g",
                       start->gamma_rad, start->gamma_spread_rad, uav->max_gamma_rad);
    }
    return AD_OK;
}

static ad_status check_capture(const ad_recovery_capture *capture, ad_error *error) {
    if (capture->rule == AD_CAPTURE_PROBE && capture->min_closing_mps >= capture->max_closing_mps) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "capture.min_closing_mps: %g is not below capture.max_closing_mps, %g",
                       capture->min_closing_mps, capture->max_closing_mps);
    }
    if (capture->rule == AD_CAPTURE_PROBE && capture->distance_m > capture->pass_radius_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "capture.distance_m: %g is more than capture.pass_radius_m, %g",
                       capture->distance_m, capture->pass_radius_m);
    }
    return AD_OK;
}

static ad_status prepare_sensor(const ad_recovery_settings *settings, ad_recovery_realism *realism,
                                ad_error *error) {
    const ad_recovery_sensor *sensor = &settings->sensor;
    const float step_s = settings->step_s;
    const int32_t period = isnan(sensor->rate_hz) ? 1 : steps_in(1 / sensor->rate_hz, step_s);
    const ad_recovery_faults *faults = &settings->faults;
    const float period_s = (float)period * step_s;
    const int32_t known = sensor->latency_s == 0 ? 0 : steps_in(sensor->latency_s, step_s);
    const int32_t latency =
        known + (faults->added_latency_s == 0 ? 0 : steps_in(faults->added_latency_s, step_s));
    if (latency >= AD_SENSOR_QUEUE * period) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s: expected less than %g s of latency in all, which is %d fixes at this "
                       "sensor.rate_hz",
                       latency > known ? "faults.added_latency_s" : "sensor.latency_s",
                       (float)(AD_SENSOR_QUEUE * period) * step_s, AD_SENSOR_QUEUE);
    }
    realism->has_sensor = period > 1 || latency > 0 || sensor->noise_m > 0 ||
                          faults->dropout_share > 0 || faults->jump_m > 0 ||
                          norm(vec3_splat(faults->bias_m)) > 0;
    realism->sensor = (ad_position_sensor){period, latency, sensor->noise_m};
    realism->tracker = ad_drogue_tracker_for(period_s, (float)known * step_s, sensor->noise_m,
                                             settings->guidance.drogue_acceleration_mps2);
    realism->faults =
        (ad_sensor_faults){ad_spells_of(faults->dropout_share, faults->dropout_s, period_s),
                           ad_spells_of(faults->jump_share, faults->jump_s, period_s),
                           faults->jump_m,
                           {faults->bias_m[0], faults->bias_m[1], faults->bias_m[2]}};
    // About how far the tracker falls behind a sudden acceleration.
    const float lag_m = settings->guidance.drogue_acceleration_mps2 * period_s /
                        realism->tracker.velocity_gain_per_s;
    realism->watch =
        (ad_track_watch){fmaxf(settings->capture.distance_m, 8 * sensor->noise_m + 3 * lag_m),
                         period_s + 0.2f, 0.5f};
    return AD_OK;
}

static ad_status prepare_realism(const ad_recovery_settings *settings, ad_recovery_model *model,
                                 ad_error *error) {
    const ad_recovery_uav *uav = &settings->uav;
    ad_recovery_realism *realism = &model->realism;
    const float per_slope = 0.5f * ad_standard_air(settings->carrier.altitude_m).density_kgpm3 *
                            uav->wing_area_m2 / uav->mass_kg;
    *realism = (ad_recovery_realism){
        .step_s = settings->step_s,
        .carrier_error_m = settings->sensor.carrier_error_m,
        .feels_wake = uav->feels_wake,
        .wake = ad_recovery_wake(settings),
        .lift_per_m = per_slope * uav->lift_slope_per_rad,
        .side_force_per_m = per_slope * uav->side_force_slope_per_rad,
        .response_per_step = 1 - exponential(-settings->step_s / uav->control_lag_s),
    };
    AD_TRY(prepare_sensor(settings, realism, error));
    AD_TRY(ad_prepare_drogue(settings, model, error));
    model->is_ideal = settings->drogue.model == AD_DROGUE_FIXED && !realism->has_sensor &&
                      settings->wind.turbulence == AD_TURBULENCE_NONE && !uav->feels_wake &&
                      uav->control_lag_s == 0 && realism->carrier_error_m == 0 &&
                      settings->capture.rule == AD_CAPTURE_RENDEZVOUS;
    return AD_OK;
}

static ad_status prepare_hazard(const ad_recovery_settings *settings, ad_recovery_model *model,
                                ad_error *error) {
    ad_boundary boundary;
    AD_TRY(ad_recovery_boundary(settings, &boundary, error));
    const float size = boundary.half_width_m / paper_half_width_m;
    AD_TRY(ad_boundary_prism(&boundary, size * judged_tolerance_m, &model->hazard, error));
    AD_TRY(
        ad_boundary_prism(&boundary, size * steered_tolerance_m, &model->guidance.hazard, error));
    // The paper's outline is fixed to the carrier. A real wake lies along the carrier's track.
    if (settings->hazard.model != AD_HAZARD_PAPER) {
        model->hazard.curvature = model->guidance.hazard.curvature =
            model->carrier.turn_rate_radps / model->carrier.speed_mps;
    }
    return AD_OK;
}

static void prepare_guidance(const ad_recovery_settings *settings, const ad_policy *policy,
                             ad_recovery_model *model) {
    const bool learned = settings->guidance.law == AD_LAW_PRL;
    model->guidance.law = settings->guidance.law;
    model->guidance.policy = policy;
    model->guidance.field = learned ? policy->interface.field : settings->guidance.apf;
    model->block_steps =
        learned ? steps_in(policy->interface.decision_interval_s, settings->step_s) : BLOCK_STEPS;
}

static ad_status prepare(const void *any_settings, const ad_assets *assets, void *any_model,
                         ad_error *error) {
    const ad_recovery_settings *settings = any_settings;
    const ad_recovery_uav *uav = &settings->uav;
    const float radius_m = settings->carrier.turn_radius_m;
    AD_TRY(check_carrier(settings, error));
    AD_TRY(check_start(settings, error));
    AD_TRY(check_capture(&settings->capture, error));
    ad_recovery_model *model = any_model;
    *model = (ad_recovery_model){
        .step_s = settings->step_s,
        .step_limit = steps_in(settings->time_limit_s, settings->step_s),
        .carrier = {settings->carrier.speed_mps,
                    radius_m == 0 ? 0 : settings->carrier.speed_mps / radius_m},
        .carrier_heading_rad = settings->carrier.heading_deg * AD_RAD_PER_DEG,
        .wind_mps = settings->wind.speed_mps,
        .wind_towards_rad = settings->wind.towards_deg * AD_RAD_PER_DEG,
        .limits = {uav->min_speed_mps, uav->max_speed_mps, uav->max_gamma_rad,
                   uav->max_acceleration_mps2, uav->max_gamma_rate_radps, uav->max_psi_rate_radps},
        .obstacles = settings->obstacles,
        .start = settings->start,
        .capture = settings->capture,
    };
    prepare_guidance(settings, assets->policy, model);
    AD_TRY(prepare_hazard(settings, model, error));
    AD_TRY(prepare_realism(settings, model, error));
    return ad_prepare_pilot(settings, model, error);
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

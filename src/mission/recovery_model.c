// The checks that turn the recovery mission's settings into a model.
#include "mission/recovery.h"

#include "core/error.h"
#include "mission/episode.h"
#include "mission/recovery_drogue.h"
#include "mission/recovery_hazard.h"
#include "mission/recovery_piloting.h"

#include <math.h>

// A breach is judged on a fine outline. Repulsion needs no more than a coarse one, and searches
// it over a long reach at every step. Both are for a hazard of the paper's width.
static const float paper_half_width_m = 30;
static const float judged_tolerance_m = 0.01f;
static const float steered_tolerance_m = 0.25f;

// Long enough to hide the cost of refilling lanes, short beside an episode.
enum { BLOCK_STEPS = 50 };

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

ad_status ad_prepare_recovery(const ad_recovery_settings *settings, const ad_policy *policy,
                              ad_recovery_model *model, ad_error *error) {
    const ad_recovery_uav *uav = &settings->uav;
    const float radius_m = settings->carrier.turn_radius_m;
    AD_TRY(check_carrier(settings, error));
    AD_TRY(check_start(settings, error));
    AD_TRY(check_capture(&settings->capture, error));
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
    prepare_guidance(settings, policy, model);
    AD_TRY(prepare_hazard(settings, model, error));
    AD_TRY(prepare_realism(settings, model, error));
    return ad_prepare_pilot(settings, model, error);
}

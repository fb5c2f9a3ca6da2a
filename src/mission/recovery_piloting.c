#include "mission/recovery_piloting.h"

#include "core/error.h"
#include "design/keep_out_design.h"
#include "mission/episode.h"
#include "mission/obstacle_settings.h"

static const float period_s = 0.1f;

// A gust moves the UAV before its controls can answer.
static float margin_for(const ad_recovery_model *model, float clearance_m) {
    const ad_recovery_realism *realism = &model->realism;
    const float gust_mps = realism->gusts.point_count > 0 ? realism->gusts.dryden.sigma_mps[2] : 0;
    const float buffet_mps2 = gust_mps * model->carrier.speed_mps * realism->lift_per_m;
    const float answer_s = model->pilot.pursuit.lag_s + AD_REACTION_S + AD_YIELDING_S;
    return fminf(fminf(1, 0.1f * clearance_m) + 1.5f * buffet_mps2 * square(answer_s),
                 0.6f * clearance_m);
}

static ad_status prepare_zones(const ad_recovery_settings *settings, ad_recovery_model *model,
                               ad_error *error) {
    AD_TRY(ad_check_obstacles(&settings->obstacles, error));
    const float clearance_m = least_clearance(&settings->obstacles, vec3_splat(model->drogue_m),
                                              model->drogue_clearance_m);
    if (clearance_m <= 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "obstacles: the drogue, at (%g, %g, %g), is inside one",
                       model->drogue_m[0], model->drogue_m[1], model->drogue_m[2]);
    }
    const float stated_m = settings->safety.margin_m;
    const float error_m = settings->sensor.carrier_error_m;
    const float margin_m = (isnan(stated_m) ? margin_for(model, clearance_m) : stated_m) + error_m;
    const ad_zones_brief brief = {&model->hazard, &settings->obstacles, model->drogue_m, margin_m,
                                  track_curvature(&model->pilot.pursuit)};
    const bool has_way = ad_design_zones(&brief, &model->pilot.keep_out);
    if (settings->safety.filter && margin_m + error_m >= clearance_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s: safety.margin_m and twice sensor.carrier_error_m come to %g m, which "
                       "would keep the UAV from a drogue that is %.2f m clear",
                       error_m > 0 ? "sensor.carrier_error_m" : "safety.margin_m",
                       margin_m + error_m, clearance_m);
    }
    if (settings->safety.filter && !has_way) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "safety.filter: the drogue is in too narrow a hollow of the hazard for the "
                       "filter to let the UAV in; move the drogue farther out");
    }
    return AD_OK;
}

static ad_drogue_capture capture_for(const ad_recovery_settings *settings, float outwards) {
    const ad_recovery_capture *rule = &settings->capture;
    const ad_recovery_closing *closing = &settings->guidance.closing;
    const float speed_mps = isnan(closing->speed_mps)
                                ? 0.5f * (rule->min_closing_mps + rule->max_closing_mps)
                                : closing->speed_mps;
    // Room to reach the closing speed and settle at it.
    const float run_up_m = speed_mps * (2 + 5 * settings->uav.control_lag_s +
                                        2 * speed_mps / settings->uav.max_acceleration_mps2);
    const float standoff_m = isnan(closing->standoff_m) ? run_up_m : closing->standoff_m;
    return (ad_drogue_capture){
        .entry_m = {-3 * standoff_m, 0, outwards * standoff_m},
        .standoff_m = standoff_m,
        .closing_mps = speed_mps,
        .tolerance_m = closing->tolerance * rule->distance_m,
        .closing_slack_mps = 0.5f * (rule->max_closing_mps - rule->min_closing_mps),
        .bandwidth_radps = closing->bandwidth_radps,
    };
}

ad_status ad_prepare_pilot(const ad_recovery_settings *settings, ad_recovery_model *model,
                           ad_error *error) {
    const ad_recovery_capture *rule = &settings->capture;
    const float closing_mps = settings->guidance.closing.speed_mps;
    ad_recovery_pilot *pilot = &model->pilot;
    pilot->pursuit = (ad_pursuit){model->limits, model->carrier, settings->uav.control_lag_s};
    pilot->period_steps = steps_in(period_s, settings->step_s);
    pilot->min_time = (ad_min_time){(float)pilot->period_steps * settings->step_s,
                                    1 - settings->guidance.reserve};
    pilot->filters = settings->safety.filter;
    pilot->captures = rule->rule == AD_CAPTURE_PROBE && settings->guidance.closing.enabled;
    if (pilot->captures &&
        (closing_mps <= rule->min_closing_mps || closing_mps >= rule->max_closing_mps)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "guidance.closing.speed_mps: %g is not between capture.min_closing_mps and "
                       "capture.max_closing_mps, %g and %g",
                       closing_mps, rule->min_closing_mps, rule->max_closing_mps);
    }
    AD_TRY(prepare_zones(settings, model, error));
    pilot->capture = capture_for(settings, pilot->keep_out.outwards);
    return AD_OK;
}

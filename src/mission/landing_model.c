// The checks that turn a landing's settings into a model.
#include "mission/episode.h"
#include "mission/landing.h"

static ad_status prepare_platform(const ad_landing_settings *settings, ad_landing_model *model,
                                  ad_error *error) {
    const ad_landing_carrier *carrier = &settings->carrier;
    const ad_multirotor_design *design = &carrier->design;
    const float load_kg = settings->uav.design.mass_kg * (1 + settings->uav.design.spread.mass);
    AD_TRY(ad_prepare_piloted("carrier", design, load_kg, &carrier->control, settings->step_s,
                              &model->platform, error));
    const float speed = carrier->speed_mps;
    const float rate = carrier->turn_radius_m == 0 ? 0 : speed / carrier->turn_radius_m;
    model->circuit = (ad_circuit){speed, rate};
    const ad_autopilot *pilot = &model->platform.pilot;
    const float drag =
        speed * (design->rotor_drag_per_s + speed * pilot->frame.body_drag / design->mass_kg);
    const float lean = hypotf(drag, speed * rate) / AD_GRAVITY_MPS2;
    if (lean > pilot->max_lean) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s: to fly %g m/s%s the platform would tilt about %.0f degrees, and its "
                       "thrust and carrier.control.max_tilt_deg allow %.0f",
                       fabsf(speed * rate) > drag ? "carrier.turn_radius_m" : "carrier.speed_mps",
                       speed, rate == 0 ? "" : " in this turn", atanf(lean) / AD_RAD_PER_DEG,
                       atanf(pilot->max_lean) / AD_RAD_PER_DEG);
    }
    return AD_OK;
}

// The UAV standing at the deck's centre, turned by `heading`.
static deck_view parked(const ad_deck *deck, float heading) {
    const rigid_body platform = {.attitude = quat_of_heading(0)};
    const rigid_body uav = {.position.z = deck->height_m + deck->leg_m,
                            .attitude = quat_of_heading(heading)};
    return view_from_deck(deck, &platform, &uav);
}

static ad_status prepare_deck(const ad_landing_settings *settings, ad_landing_model *model,
                              ad_error *error) {
    const ad_landing_deck *deck = &settings->deck;
    const ad_landing_uav *uav = &settings->uav;
    const ad_airframe *platform = &model->platform.pilot.frame;
    model->deck = (ad_deck){deck->radius_m,
                            deck->height_m,
                            deck->friction,
                            {uav->foot_offset_m[0], uav->foot_offset_m[1]},
                            uav->leg_m};
    const float zone_m = platform->rotor_radius_m + deck->keep_out_margin_m;
    model->zones = (ad_keep_out){zone_m, deck->keep_out_height_m, INFINITY};
    for (int i = 0; i < platform->rotor_count; i++) {
        const float arm_m =
            sqrtf(square(platform->rotors[i].x_m) + square(platform->rotors[i].y_m));
        model->zones.zones_from_m = fminf(model->zones.zones_from_m, arm_m - zone_m);
    }
    if (deck->pad_size_m > 2 * deck->radius_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "deck.pad_size_m: a pad %g m across does not fit within deck.radius_m, %g",
                       deck->pad_size_m, deck->radius_m);
    }
    for (int degrees = 0; degrees < 360; degrees += 5) {
        const deck_view view = parked(&model->deck, degrees * AD_RAD_PER_DEG);
        if (!every_foot_on_deck(&model->deck, &view)) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "uav.foot_offset_m: the feet do not fit within deck.radius_m, %g",
                           deck->radius_m);
        }
        if (uav_breaches(&model->zones, platform, &model->uav.pilot.frame, &model->deck, &view)) {
            return AD_FAIL(
                error, AD_BAD_INPUT,
                "deck.height_m: even at the deck's centre the UAV is in the keep-out zone "
                "of a platform rotor; expected a higher deck, or a longer carrier.arm_m "
                "or uav.leg_m");
        }
    }
    return AD_OK;
}

static ad_delay_line line_for(float rate_hz, int32_t latency_steps, float step_s) {
    const double per_tick = fmin(1, (double)rate_hz * step_s);
    return (ad_delay_line){(int32_t)round(per_tick * AD_CLOCK_UNITS),
                           (int)floor(latency_steps * per_tick + 1e-3) + 1};
}

static ad_status prepare_links(const ad_landing_settings *settings, ad_landing_model *model,
                               ad_error *error) {
    const ad_camera_settings *camera = &settings->camera;
    const float step_s = settings->step_s;
    const float latest_s = camera->latency_s + camera->latency_spread_s;
    const int32_t latest = steps_in(latest_s, step_s);
    if (latest >= AD_HISTORY_TICKS) {
        return AD_FAIL(
            error, AD_BAD_INPUT,
            "camera.latency_s: with camera.latency_spread_s, frames are up to %g s late; "
            "expected at most %d steps of step_s, %g s",
            latest_s, AD_HISTORY_TICKS - 1, (AD_HISTORY_TICKS - 1) * step_s);
    }
    model->frames = line_for(camera->rate_hz, latest, step_s);
    model->lander.filter.depth = latest + 1;
    model->report_latency_steps = steps_in(settings->sensors.report_latency_s, step_s);
    model->reports =
        line_for(settings->sensors.report_rate_hz, model->report_latency_steps, step_s);
    if (model->reports.slots > AD_MAX_IN_TRANSIT) {
        return AD_FAIL(
            error, AD_BAD_INPUT,
            "sensors.report_latency_s: at sensors.report_rate_hz, %d reports would be on "
            "their way at once; expected at most %d",
            model->reports.slots, AD_MAX_IN_TRANSIT);
    }
    return AD_OK;
}

static ad_pad_camera camera_of(const ad_camera_settings *camera, float pad_size_m) {
    const turn half = turn_of(0.5f * camera->view_deg * AD_RAD_PER_DEG);
    const float focal_px = 0.5f * camera->width_px * half.cos / half.sin;
    return (ad_pad_camera){
        .half_width = 0.5f * camera->width_px / focal_px,
        .half_height = 0.5f * camera->height_px / focal_px,
        .max_range_m = focal_px * pad_size_m / camera->min_pad_px,
        .bearing_noise = camera->centre_noise_px / focal_px,
        .range_noise = camera->range_noise,
    };
}

static void prepare_filter(const ad_landing_settings *settings, ad_pad_filter *filter) {
    const ad_landing_sensors *sensors = &settings->sensors;
    filter->step_s = settings->step_s;
    filter->camera_below_m = settings->uav.leg_m - settings->camera.above_feet_m;
    filter->velocity_sigma_mps = fmaxf(0.01f, sensors->velocity_noise_mps);
    filter->attitude_sigma_rad =
        sqrtf(square(sensors->attitude_noise_deg) + square(sensors->attitude_bias_deg)) *
        AD_RAD_PER_DEG;
    filter->gnss_sigma_m = fmaxf(0.02f, sensors->gnss_noise_m);
    for (int axis = 0; axis < 3; axis++) {
        filter->disagreement_sigma_m[axis] = 0.1f + sensors->gnss_disagreement_m[axis] / sqrtf(3);
    }
    filter->jostle_m2ps3 = 0.002f;
    filter->manoeuvre_m2ps5 = 0.006f;
    filter->drift_m2ps = 0.003f;
}

// The pad is in view from heights between the one that takes in the GNSS error and the one at which
// it is too small. If the height's own error spans more than those, the UAV has to search.
static ad_landing_plan plan_of(const ad_landing_settings *settings, const ad_landing_model *model) {
    const ad_landing_approach *stated = &settings->approach;
    const float *error_m = settings->sensors.gnss_disagreement_m;
    const float level_error_m = sqrtf(square(error_m[0]) + square(error_m[1]));
    const float lowest_m =
        1 + level_error_m / fminf(model->camera.half_width, model->camera.half_height);
    const float highest_m = 0.9f * model->camera.max_range_m;
    const float best_m =
        fmaxf(error_m[2] + 1.5f, fminf(lowest_m + error_m[2], 0.5f * (lowest_m + highest_m)));
    const float height_m =
        isnan(stated->rendezvous_height_m) ? best_m : stated->rendezvous_height_m;
    return (ad_landing_plan){
        .rendezvous_height_m = height_m,
        .search_up_m = fmaxf(1, lowest_m + error_m[2] - height_m),
        .search_down_m = fmaxf(0, height_m - error_m[2] - 1),
        .search_radius_m = level_error_m,
        .keep_away_m = model->platform.pilot.frame.reach_m + model->uav.pilot.frame.reach_m +
                       settings->deck.keep_out_margin_m + 0.5f,
        .gate_height_m = stated->gate_height_m,
        .gate_radius_m = stated->gate_radius_m,
        .go_around_height_m = stated->gate_height_m + 1.5f,
        .speed_mps = stated->speed_mps,
        .descent_mps = stated->descent_mps,
        .touchdown_mps = stated->touchdown_mps,
        .lost_after_s = 0.4f + 3 / settings->camera.rate_hz,
    };
}

ad_status ad_prepare_landing(const ad_landing_settings *settings, ad_landing_model *model,
                             ad_error *error) {
    const float step_s = settings->step_s;
    *model = (ad_landing_model){
        .settings = *settings,
        .step_limit = steps_in(settings->time_limit_s, step_s),
        // Whole blocks keep the lanes' frames and reports on the same ticks, at the usual rates.
        .block_steps = steps_in(0.5f, step_s),
        .hold_steps = steps_in(settings->touchdown.hold_s, step_s),
        .wind = ad_low_wind_at(&settings->wind, settings->carrier.altitude_m, step_s),
        .camera = camera_of(&settings->camera, settings->deck.pad_size_m),
    };
    AD_TRY(ad_prepare_piloted("uav", &settings->uav.design, 0, &settings->control, step_s,
                              &model->uav, error));
    AD_TRY(prepare_platform(settings, model, error));
    AD_TRY(prepare_deck(settings, model, error));
    AD_TRY(prepare_links(settings, model, error));
    ad_lander *lander = &model->lander;
    prepare_filter(settings, &lander->filter);
    lander->plan = plan_of(settings, model);
    lander->leg_m = settings->uav.leg_m;
    lander->acceleration_mps2 = fminf(2, ad_path_acceleration_mps2(&model->uav.pilot));
    lander->path_gain = fminf(1.2f, 0.15f * model->uav.pilot.attitude.rate_per_angle[0]);
    lander->fade_s = 0.2f;
    return AD_OK;
}

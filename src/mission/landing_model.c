// The checks that turn a landing's settings into a model.
#include "mission/episode.h"
#include "mission/landing.h"

static ad_status prepare_platform(const ad_landing_settings *settings, ad_landing_model *model,
                                  ad_error *error) {
    const ad_landing_carrier *carrier = &settings->carrier;
    const ad_multirotor_design *design = &carrier->design;
    const float load_kg = (float)settings->fleet.count * settings->uav.design.mass_kg *
                          (1 + settings->uav.design.spread.mass);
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

// The UAV standing on a pad, turned by `heading`.
static deck_view parked(const ad_deck *deck, const float pad_m[3], float heading) {
    const rigid_body platform = {.attitude = quat_of_heading(0)};
    const rigid_body uav = {.position = {pad_m[0], pad_m[1], deck->height_m + deck->leg_m},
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
    model->uav_size_m =
        fmaxf(model->uav.pilot.frame.reach_m,
              norm((vec3){uav->foot_offset_m[0], uav->foot_offset_m[1], uav->leg_m}));
    if (deck->pad_size_m > 2 * (deck->radius_m - deck->pad_ring_m)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "deck.pad_size_m: a pad %g m across does not fit within deck.radius_m, %g%s",
                       deck->pad_size_m, deck->radius_m,
                       deck->pad_ring_m > 0 ? ", at deck.pad_ring_m from its centre" : "");
    }
    for (int degrees = 0; degrees < 360 * settings->fleet.count; degrees += 5) {
        const deck_view view =
            parked(&model->deck, model->pads_m[degrees / 360], degrees * AD_RAD_PER_DEG);
        if (!every_foot_on_deck(&model->deck, &view)) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "uav.foot_offset_m: the feet do not fit within deck.radius_m, %g",
                           deck->radius_m);
        }
        if (uav_breaches(&model->zones, platform, &model->uav.pilot.frame, &model->deck, &view)) {
            return AD_FAIL(
                error, AD_BAD_INPUT,
                "deck.height_m: even at its pad's centre the UAV is in the keep-out zone "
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
    model->frames = line_for(camera->rate_hz, latest + model->frame_delay_steps, step_s);
    if (model->frames.slots > AD_MAX_IN_TRANSIT) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "faults.frame_delay_s: at camera.rate_hz, %d frames would be on their way "
                       "at once; expected at most %d",
                       model->frames.slots, AD_MAX_IN_TRANSIT);
    }
    model->lander.filter.depth = latest + 1;
    model->report_latency_steps = steps_in(settings->sensors.report_latency_s, step_s);
    model->reports = line_for(settings->sensors.report_rate_hz,
                              model->report_latency_steps + model->report_delay_steps, step_s);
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

float ad_pad_spacing_m(const ad_landing_model *model) {
    const int count = model->settings.fleet.count;
    return count == 1 ? INFINITY
                      : 2 * model->settings.deck.pad_ring_m * turn_of(AD_PI / (float)count).sin;
}

static ad_status check_fleet(const ad_landing_model *model, ad_error *error) {
    const ad_landing_settings *settings = &model->settings;
    const ad_landing_fleet *fleet = &settings->fleet;
    const float needed_m =
        fmaxf(2 * model->uav.pilot.frame.reach_m + settings->approach.gate_radius_m,
              settings->deck.pad_size_m);
    if (fleet->count > 1 && !fleet->take_off) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "fleet.count: a fleet starts on the deck; expected fleet.take_off: true");
    }
    if (fleet->traced > fleet->count) {
        return AD_FAIL(error, AD_BAD_INPUT, "fleet.traced: expected at most fleet.count, %d",
                       fleet->count);
    }
    if (ad_pad_spacing_m(model) < needed_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "deck.pad_ring_m: %d pads would be %.2f m apart; expected at least %.2f m, "
                       "for the pads and the UAVs' rotors",
                       fleet->count, ad_pad_spacing_m(model), needed_m);
    }
    if (settings->camera.mode == AD_CAMERA_RENDERED && settings->deck.pad_ring_m > 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "camera.mode: a rendered deck has one pad, at its centre; expected model, "
                       "or deck.pad_ring_m: 0");
    }
    return AD_OK;
}

// The first pad is forward, and each UAV's station is out beyond its pad.
static void place_pads(ad_landing_model *model) {
    const ad_landing_settings *settings = &model->settings;
    for (int i = 0; i < settings->fleet.count; i++) {
        const turn bearing = turn_of(2 * AD_PI * (float)i / (float)settings->fleet.count);
        model->pads_m[i][0] = settings->deck.pad_ring_m * bearing.cos;
        model->pads_m[i][1] = settings->deck.pad_ring_m * bearing.sin;
        model->stations_m[i][0] = (settings->fleet.distance_m + 1.5f) * bearing.cos;
        model->stations_m[i][1] = (settings->fleet.distance_m + 1.5f) * bearing.sin;
    }
}

static ad_status prepare_queue(ad_landing_model *model, ad_error *error) {
    const ad_landing_fleet *fleet = &model->settings.fleet;
    const float clear_m = model->lander.plan.keep_away_m + model->lander.zones.traffic.radius_m + 2;
    if (fleet->take_off && fleet->distance_m < clear_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "fleet.distance_m: expected at least %.1f, to leave the deck clear",
                       ceilf(10 * clear_m) / 10);
    }
    model->queue = (ad_deck_queue){fleet->count, clear_m, fleet->distance_m + 1};
    for (int i = 0; i < fleet->count; i++) {
        model->stations_m[i][2] = model->lander.plan.rendezvous_height_m;
    }
    return AD_OK;
}

static void prepare_faults(const ad_landing_settings *settings, ad_landing_model *model) {
    const ad_landing_faults *faults = &settings->faults;
    const float most_hz = 1 / settings->step_s;
    const turn mount = turn_of(faults->camera_turn_deg * AD_RAD_PER_DEG);
    model->mount_sin = mount.sin;
    model->mount_cos = mount.cos;
    model->frame_loss = ad_spells_of(faults->frame_loss,
                                     faults->burst_s * fminf(most_hz, settings->camera.rate_hz), 1);
    model->report_loss = ad_spells_of(
        faults->report_loss, faults->burst_s * fminf(most_hz, settings->sensors.report_rate_hz), 1);
    model->frame_delay_steps =
        (int32_t)roundf((faults->frame_delay_s + faults->frame_delay_spread_s) * most_hz);
    model->report_delay_steps = (int32_t)roundf(faults->report_delay_s * most_hz);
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
    AD_TRY(check_fleet(model, error));
    place_pads(model);
    AD_TRY(prepare_deck(settings, model, error));
    AD_TRY(ad_check_obstacles(&settings->obstacles, error));
    prepare_faults(settings, model);
    AD_TRY(prepare_links(settings, model, error));
    ad_design_lander(model);
    return prepare_queue(model, error);
}

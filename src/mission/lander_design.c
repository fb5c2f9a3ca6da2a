// Sets up landing guidance from a scenario and the vehicles in it. It reads nothing of `faults`.
#include "mission/landing.h"

#include <math.h>

static void design_filter(const ad_landing_model *model, ad_pad_filter *filter) {
    const ad_landing_settings *settings = &model->settings;
    const ad_landing_sensors *sensors = &settings->sensors;
    filter->step_s = settings->step_s;
    filter->camera_below_m = settings->uav.leg_m - settings->camera.above_feet_m;
    filter->max_range_m = 3 * model->camera.max_range_m;
    filter->velocity_sigma_mps = fmaxf(0.01f, sensors->velocity_noise_mps);
    filter->attitude_sigma_rad =
        sqrtf(square(sensors->attitude_noise_deg) + square(sensors->attitude_bias_deg)) *
        AD_RAD_PER_DEG;
    filter->gnss_sigma_m = fmaxf(0.02f, sensors->gnss_noise_m);
    for (int axis = 0; axis < 3; axis++) {
        filter->disagreement_sigma_m[axis] = 0.1f + sensors->gnss_disagreement_m[axis] / sqrtf(3);
    }
    filter->latency_sigma_s = 0.15f;
    filter->jostle_m2ps3 = 0.002f;
    filter->manoeuvre_m2ps5 = 0.006f;
    filter->drift_m2ps = 0.003f;
    filter->bias_sigma_mps = 0.1f;
    filter->wander_m2ps3 = 2e-5f;
}

static float level_error_m(const ad_landing_settings *settings) {
    const float *error_m = settings->sensors.gnss_disagreement_m;
    return sqrtf(square(error_m[0]) + square(error_m[1]));
}

// The pad is in view from heights between the one that takes in the GNSS error and the one at which
// it is too small. If the height's own error spans more than those, the UAV has to search.
static void design_rendezvous(const ad_landing_model *model, ad_landing_plan *plan) {
    const ad_landing_approach *stated = &model->settings.approach;
    const float level_m = level_error_m(&model->settings);
    const float error_m = model->settings.sensors.gnss_disagreement_m[2];
    const float half_view = fminf(model->camera.half_width, model->camera.half_height);
    const float lowest_m = 1 + level_m / half_view;
    const float highest_m = 0.9f * model->camera.max_range_m;
    const float best_m = fmaxf(fmaxf(error_m + 1.5f, plan->check_from_m),
                               fminf(lowest_m + error_m, 0.5f * (lowest_m + highest_m)));
    const float height_m =
        isnan(stated->rendezvous_height_m) ? best_m : stated->rendezvous_height_m;
    plan->rendezvous_height_m = height_m;
    plan->search = (ad_search_pattern){
        .up_m = fmaxf(fmaxf(1, 0.5f * error_m), lowest_m + error_m - height_m),
        .down_m = fmaxf(0, height_m - error_m - 1),
        .near_radius_m = level_m,
        .radius_m = stated->search_radius_m,
        .pitch_m = fmaxf(1, 1.7f * half_view * (height_m - error_m)),
        .speed_mps = fminf(2.5f, 0.5f * stated->speed_mps),
    };
}

static ad_landing_plan plan_of(const ad_landing_model *model) {
    const ad_landing_settings *settings = &model->settings;
    const ad_landing_approach *stated = &settings->approach;
    const float unchecked_m = fmaxf(1.2f, stated->gate_height_m + 0.5f);
    const float check_from_m = fminf(unchecked_m + 2.3f, 0.8f * model->camera.max_range_m);
    ad_landing_plan plan = {
        .keep_away_m = model->lander.zones.platform.radius_m + 0.5f,
        .check_from_m = check_from_m,
        .check_until_m = fminf(unchecked_m, 0.6f * check_from_m),
        .gate_height_m = stated->gate_height_m,
        .gate_radius_m = stated->gate_radius_m,
        .go_around_height_m = stated->gate_height_m + 1.5f,
        .speed_mps = stated->speed_mps,
        .descent_mps = stated->descent_mps,
        .touchdown_mps = stated->touchdown_mps,
        .blind_after_s = 0.15f + 3 / settings->camera.rate_hz,
        .lost_after_s = 0.9f + 3 / settings->camera.rate_hz,
        .silent_after_s = 0.05f + 2 / settings->sensors.report_rate_hz,
        .link_lost_after_s = 0.7f + 3 / settings->sensors.report_rate_hz,
    };
    design_rendezvous(model, &plan);
    return plan;
}

static float foot_reach_m(const ad_deck *deck) {
    return sqrtf(square(deck->foot_offset_m[0]) + square(deck->foot_offset_m[1]));
}

// In the shaft the feet are over the deck, and the rotors clear of a neighbour's.
static ad_platform_zone platform_zone_of(const ad_landing_model *model) {
    const ad_landing_settings *settings = &model->settings;
    const ad_landing_deck *deck = &settings->deck;
    const float reach_m = model->uav.pilot.frame.reach_m;

    const bool neighbours = settings->fleet.count > 1;
    const float rim_m =
        fmaxf(deck->radius_m, model->platform.pilot.frame.reach_m + deck->keep_out_margin_m) +
        deck->pad_ring_m;
    const float on_deck_m =
        fminf(deck->radius_m,
              fmaxf(model->zones.zones_from_m,
                    deck->height_m > deck->keep_out_height_m ? deck->radius_m : 0)) -
        deck->pad_ring_m - foot_reach_m(&model->deck);
    const float highest_m =
        fmaxf(deck->keep_out_height_m - deck->height_m, neighbours ? model->deck.leg_m : 0);
    return (ad_platform_zone){
        .radius_m = rim_m + model->uav_size_m + 0.1f,
        .top_m = highest_m + 0.1f,
        .bottom_m = deck->height_m + deck->keep_out_height_m + model->deck.leg_m + reach_m,
        .rim_m = rim_m,
        .shaft_radius_m = fminf(on_deck_m, ad_pad_spacing_m(model) - 2 * reach_m),
        .level_doubt_m = level_error_m(settings) + 0.3f,
        .height_doubt_m = settings->sensors.gnss_disagreement_m[2] + 0.3f,
    };
}

static ad_landing_zones zones_of(const ad_landing_model *model) {
    const ad_landing_settings *settings = &model->settings;
    const float margin_m = settings->safety.margin_m;
    // Ten motor diagonals down, the wash has less than half the speed that it starts with.
    const float wash_m = 20 * model->uav.pilot.frame.arm_m;
    const float gnss_m =
        sqrtf(square(level_error_m(settings)) + square(settings->sensors.gnss_disagreement_m[2]));
    return (ad_landing_zones){
        .platform = platform_zone_of(model),
        .traffic_count = settings->fleet.count - 1,
        // Each UAV gives its position from its own pad.
        .traffic = {.size_m = {0, 0, 2 * wash_m},
                    .radius_m = 2 * (model->uav_size_m + settings->deck.pad_ring_m) + margin_m},
        .traffic_memory_s = 1.5f + 5 / settings->sensors.report_rate_hz,
        .obstacles = settings->obstacles,
        .obstacle_margin_m = model->uav_size_m + margin_m + 0.5f * gnss_m,
    };
}

// The floor keeps the wind observable on a vehicle that is said to have no drag.
static ad_drag_lean drag_lean_of(const ad_multirotor_design *design, const ad_airframe *frame) {
    return (ad_drag_lean){fmaxf(0.05f, design->rotor_drag_per_s) / AD_GRAVITY_MPS2,
                          frame->body_drag / (frame->mass_kg * AD_GRAVITY_MPS2)};
}

void ad_design_lander(ad_landing_model *model) {
    const ad_landing_settings *settings = &model->settings;
    const ad_autopilot *pilot = &model->uav.pilot;
    ad_lander *lander = &model->lander;
    design_filter(model, &lander->filter);
    lander->leans =
        (ad_lean_model){drag_lean_of(&settings->uav.design, &pilot->frame),
                        drag_lean_of(&settings->carrier.design, &model->platform.pilot.frame)};
    lander->zones = zones_of(model);
    lander->plan = plan_of(model);
    lander->envelope = (ad_landing_envelope){
        .uav_lean = 0.95f * pilot->max_lean,
        // Its last sway takes out more than these two degrees.
        .mismatch = (settings->touchdown.tilt_deg + 2) * AD_RAD_PER_DEG,
        .gust = 0.22f * lander->zones.platform.shaft_radius_m,
        // A platform at its greatest tilt is thrown by the UAV's downwash, however the feet grip.
        .grip = fminf(settings->deck.friction, 0.92f * model->platform.pilot.max_lean),
    };
    lander->guarded = settings->safety.filter;
    lander->checks_camera = settings->safety.camera_check;
    lander->starts_on_deck = settings->fleet.take_off;
    lander->leg_m = settings->uav.leg_m;
    lander->foot_m = foot_reach_m(&model->deck);
    lander->acceleration_mps2 = fminf(2, ad_path_acceleration_mps2(pilot));
    lander->path_gain = fminf(1.2f, 0.15f * pilot->attitude.rate_per_angle[0]);
    lander->guard = (ad_guard){
        .braking_mps2 = lander->acceleration_mps2,
        .lag_s = 1 / pilot->geometric.level.velocity_gain + 1 / pilot->attitude.rate_per_angle[0],
        .gain_per_s = 1.5f * lander->path_gain,
        .escape_mps = fmaxf(1, settings->approach.descent_mps),
    };
    lander->fade_s = 0.2f;
    lander->spool_s = 0.3f + 3 * pilot->frame.lag_up_s;
}

#include "mission/scene.h"

#include "mission/landing.h"
#include "mission/recovery.h"
#include "mission/tracking.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// Appends to the last part if it has this name, and otherwise starts one.
static void add_numbers(ad_replay_scene *scene, const char *name, const float *values, int count) {
    assert(scene->part_count < AD_SCENE_PARTS && scene->value_count + count <= AD_SCENE_VALUES);
    if (scene->part_count == 0 || strcmp(scene->parts[scene->part_count - 1].name, name) != 0) {
        scene->parts[scene->part_count++] = (ad_scene_part){name, scene->value_count, 0};
    }
    memcpy(scene->values + scene->value_count, values, count * sizeof *values);
    scene->parts[scene->part_count - 1].count += count;
    scene->value_count += count;
}

#define ADD(scene, name, ...)                                                                      \
    add_numbers(scene, name, (const float[]){__VA_ARGS__},                                         \
                sizeof((const float[]){__VA_ARGS__}) / sizeof(float))

static void add_limit(ad_replay_scene *scene, const char *column, float low, float high) {
    assert(scene->limit_count < AD_SCENE_LIMITS);
    scene->limits[scene->limit_count++] = (ad_limit){column, low, high};
}

static void add_obstacles(ad_replay_scene *scene, const ad_obstacles *obstacles) {
    for (int i = 0; i < obstacles->count; i++) {
        const ad_obstacle *each = &obstacles->list[i];
        add_numbers(scene, "obstacles", each->centre_m, 3);
        add_numbers(scene, "obstacles", each->size_m, 3);
        ADD(scene, "obstacles", each->radius_m);
    }
}

static void add_recovery_limits(const ad_recovery_model *model, ad_replay_scene *scene) {
    const ad_point_mass_limits *uav = &model->limits;
    const ad_recovery_capture *capture = &model->capture;
    add_limit(scene, "speed_mps", uav->min_speed_mps, uav->max_speed_mps);
    add_limit(scene, "gamma_rad", -uav->max_gamma_rad, uav->max_gamma_rad);
    add_limit(scene, "u1_mps2", -uav->max_acceleration_mps2, uav->max_acceleration_mps2);
    add_limit(scene, "u2_radps", -uav->max_gamma_rate_radps, uav->max_gamma_rate_radps);
    add_limit(scene, "u3_radps", -uav->max_psi_rate_radps, uav->max_psi_rate_radps);
    add_limit(scene, "clearance_m", 0, NAN);
    add_limit(scene, "min_clearance_m", 0, NAN);
    add_limit(scene, "position_error_m", NAN, capture->distance_m);
    if (capture->rule == AD_CAPTURE_RENDEZVOUS) {
        add_limit(scene, "velocity_error_mps", NAN, capture->speed_mps);
    }
}

void ad_recovery_scene(const void *any_settings, const void *any_model, ad_replay_scene *scene) {
    const ad_recovery_settings *settings = any_settings;
    const ad_recovery_model *model = any_model;
    const ad_carrier_shape *carrier = &model->realism.wake.airframe;
    const ad_prism *hazard = &model->hazard;
    scene->pose_size = 1 + 3 * model->realism.cable.tow.link_count;
    ADD(scene, "carrier", carrier->span_m, carrier->nose_x_m, carrier->tail_x_m,
        carrier->fuselage_radius_m, carrier->axis_z_m);
    ADD(scene, "motion", model->carrier.speed_mps, model->carrier.turn_rate_radps);
    ADD(scene, "uav", settings->uav.span_m);
    ADD(scene, "drogue", settings->drogue.radius_m);
    ADD(scene, "contact_radius", model->capture.distance_m);
    ADD(scene, "hazard", hazard->half_width, hazard->curvature);
    for (const ad_prism_run *run = hazard->runs; run < hazard->runs + hazard->run_count; run++) {
        for (int i = 0; i < run->edge_count; i++) {
            ADD(scene, "outline", run->edges[i].x, run->edges[i].z);
        }
    }
    add_obstacles(scene, &model->obstacles);
    add_recovery_limits(model, scene);
}

static void add_rotors(ad_replay_scene *scene, const char *name, const ad_airframe *frame) {
    for (int i = 0; i < frame->rotor_count; i++) {
        ADD(scene, name, frame->rotors[i].x_m, frame->rotors[i].y_m, frame->rotor_radius_m);
    }
}

static void add_multirotor(ad_replay_scene *scene, const ad_autopilot *pilot) {
    const float tilt_rad = atanf(pilot->max_lean);
    add_rotors(scene, "rotors", &pilot->frame);
    add_limit(scene, "roll_rad", -tilt_rad, tilt_rad);
    add_limit(scene, "throttle", 0, 1);
}

void ad_landing_scene(const void *any_settings, const void *any_model, ad_replay_scene *scene) {
    const ad_landing_settings *settings = any_settings;
    const ad_landing_model *model = any_model;
    const ad_landing_limits *limits = &settings->touchdown;
    const ad_deck *deck = &model->deck;
    scene->pose_size = AD_FLYER_POSE_SIZE * settings->fleet.count;
    add_multirotor(scene, &model->uav.pilot);
    add_rotors(scene, "carrier_rotors", &model->platform.pilot.frame);
    ADD(scene, "feet", deck->foot_offset_m[0], deck->foot_offset_m[1], deck->leg_m);
    ADD(scene, "deck", deck->radius_m, deck->height_m, settings->deck.pad_size_m);
    ADD(scene, "keep_out", model->zones.zone_radius_m, model->zones.zone_half_height_m);
    ADD(scene, "contact_radius", limits->distance_m);
    ADD(scene, "traced", (float)settings->fleet.traced - 1);
    for (int i = 0; i < settings->fleet.count; i++) {
        add_numbers(scene, "pads", model->pads_m[i], 2);
    }
    add_obstacles(scene, &settings->obstacles);
    add_limit(scene, "touchdown_error_m", NAN, limits->distance_m);
    add_limit(scene, "rest_error_m", NAN, limits->distance_m);
    add_limit(scene, "sink_mps", NAN, limits->sink_mps);
    add_limit(scene, "slide_mps", NAN, limits->slide_mps);
    add_limit(scene, "tilt_rad", NAN, limits->tilt_deg * AD_RAD_PER_DEG);
    add_limit(scene, "clearance_m", 0, NAN);
    add_limit(scene, "min_clearance_m", 0, NAN);
}

void ad_tracking_scene(const void *any_settings, const void *any_model, ad_replay_scene *scene) {
    const ad_tracking_settings *settings = any_settings;
    const ad_tracking_model *model = any_model;
    add_multirotor(scene, &model->uav.pilot);
    add_limit(scene, "max_error_m", NAN, settings->score.lost_at_m);
}

#include "check.h"
#include "mission/landing_flight.h"

static ad_landing_model model;
static landing_state state;
static flyer *const first = &state.flyers[0];

static void start(ad_landing_settings settings) {
    assert_int_equal(ad_prepare_landing(&settings, &model, &(ad_error){0}), AD_OK);
    landing_reset(&model, &state, 7, 0);
}

static ad_outcome fly(const landing_eye *eye) {
    while (!landing_fly_block(&model, &state, eye, NULL)) {
    }
    return state.record.outcome;
}

static void fly_until(ad_landing_phase phase) {
    while (first->lander.phase != (int)phase) {
        assert_false(landing_fly_block(&model, &state, NULL, NULL));
    }
}

TEST(the_platform_takes_the_uavs_weight_and_it_does_not_creep) {
    ad_landing_settings settings = ad_landing_defaults();
    settings.touchdown.hold_s = 90;
    start(settings);
    const float empty_n = state.platform.craft.thrust;
    const float weight_n = AD_GRAVITY_MPS2 / first->uav.craft.inverse_mass;
    while (first->stopped_steps < 200) {
        assert_false(landing_fly_block(&model, &state, NULL, NULL));
    }
    const vec3 landed = first->view.position;
    double contact_n = 0, thrust_n = 0, count = 0;
    model.block_steps = 1;
    for (; !landing_fly_block(&model, &state, NULL, NULL); count++) {
        contact_n += first->contact.force.z;
        thrust_n += state.platform.craft.thrust;
    }
    assert_int_equal(state.record.outcome, AD_SUCCESS);
    assert_near(contact_n / count, weight_n, 0.01 * weight_n);
    assert_near(thrust_n / count - empty_n, weight_n, 0.03 * weight_n);
    assert_near(norm(sub(first->view.position, landed)), 0, 0.003);
}

// How far a UAV slides in half a second on a deck that is held at a tilt.
static double slide(double tilt, float friction) {
    start(ad_landing_defaults());
    multirotor *platform = &state.platform.craft, *uav = &first->uav.craft;
    const rigid_body held = {.attitude = {cos(tilt / 2), {0, sin(tilt / 2), 0}}};
    uav->body = held;
    uav->body.position = scale(up_of(held.attitude), model.deck.height_m + model.deck.leg_m);
    platform->body = held;
    platform->inverse_mass = 0;
    platform->inverse_inertia = vec3_zero();
    ad_airframe dead = model.uav.pilot.frame;
    dead.thrust_coefficient = dead.torque_coefficient = dead.body_drag = dead.rotor_drag = 0;
    model.deck.radius_m = 10;
    model.deck.friction = friction;
    update_view(&model, &state, 0);
    for (int step = 0; step < 50; step++) {
        surroundings on_platform = only_wind(vec3_zero()), on_uav = on_platform;
        add_contact_loads(&model.deck, &first->view, first->contact.force, first->contact.torque,
                          &on_platform, &on_uav);
        multirotor_step(&dead, 0.01f, uav, first->uav.pilot.mixer.throttle, &on_uav);
        landing_touch(&model, &state);
    }
    return first->view.position.x;
}

TEST(feet_grip_and_slide_by_coulombs_law) {
    assert_near(slide(0.4, 0.8f), 0, 0.002);
    assert_near(slide(0.4, 0.2f), 0.5 * AD_GRAVITY_MPS2 * (sin(0.4) - 0.2 * cos(0.4)) * 0.25,
                0.005);
}

static bool breaches_at(float x, float y, float z) {
    const rigid_body platform = {.attitude = quat_of_heading(0)};
    const rigid_body uav = {.position = {x, y, z}, .attitude = quat_of_heading(0)};
    const deck_view view = view_from_deck(&model.deck, &platform, &uav);
    return uav_breaches(&model.zones, &model.platform.pilot.frame, &model.uav.pilot.frame,
                        &model.deck, &view);
}

// One platform rotor is at (0, 1). Its zone has a radius of 0.46 and reaches 0.3 up and down.
TEST(keep_out_zones_hold_feet_and_rotor_discs) {
    start(ad_landing_defaults());
    assert_false(breaches_at(0, 0.25f, 0.4f));
    assert_false(breaches_at(0, 1, 0.46f));
    assert_true(breaches_at(0, 1, 0.44f));  // the feet, from above
    assert_true(breaches_at(0, 1, -0.29f)); // the discs, from below
    assert_false(breaches_at(0, 1, -0.31f));
    assert_true(breaches_at(0, 1.7f, 0)); // the discs, from the side
    assert_false(breaches_at(0, 1.75f, 0));
    assert_true(breaches_at(0, 0, -0.1f)); // the hull
}

static pad_sighting see_nothing(__attribute__((unused)) void *context,
                                __attribute__((unused)) const landing_state *flight,
                                __attribute__((unused)) const deck_view *view) {
    return (pad_sighting){0};
}

TEST(it_never_descends_to_a_pad_that_it_cannot_see) {
    start(ad_landing_defaults());
    assert_int_equal(fly(&(landing_eye){see_nothing, NULL}), AD_TIMEOUT);
    assert_int_equal(first->lander.phase, AD_RENDEZVOUS);
    assert_true(isnan(state.record.touch.time_s));
}

TEST(it_goes_around_when_it_loses_the_pad_and_then_lands) {
    start(ad_landing_defaults());
    fly_until(AD_DESCEND);
    for (int block = 0; block < 3; block++) {
        landing_fly_block(&model, &state, &(landing_eye){see_nothing, NULL}, NULL);
    }
    assert_int_equal(fly(NULL), AD_SUCCESS);
    assert_int_equal(state.record.go_arounds, 1);
}

// At 6 m/s, a filter that took a report of 0.5 s ago for a new one would be 3 m off.
TEST(the_filter_allows_for_the_age_of_measurements) {
    ad_landing_settings settings = ad_landing_defaults();
    settings.carrier.speed_mps = 6;
    settings.camera.latency_s = 0.25f;
    settings.sensors.report_latency_s = 0.5f;
    settings.sensors.attitude_bias_deg = 0;
    settings.sensors.gnss_disagreement_m[0] = settings.sensors.gnss_disagreement_m[1] = 0;
    start(settings);
    double worst = 0;
    for (int block = 0; !landing_fly_block(&model, &state, NULL, NULL); block++) {
        const deck_view view = first->view;
        const vec3 truth = sub(pad_position(&model, &view, 0), first->uav.craft.body.position);
        const real error = level_norm(sub(pad_state(&first->lander.estimate, PAD_OFFSET), truth));
        worst = block < 6 ? 0 : fmax(worst, error); // once the platform has settled to its speed
    }
    assert_between(worst, 0.001, 0.25);
    assert_int_equal(state.record.outcome, AD_SUCCESS);
}

TEST(a_state_that_is_not_a_number_has_diverged) {
    start(ad_landing_defaults());
    fly_until(AD_DESCEND);
    first->uav.pilot.observer.disturbance.x = NAN;
    assert_int_equal(fly(NULL), AD_DIVERGED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_platform_takes_the_uavs_weight_and_it_does_not_creep),
        cmocka_unit_test(feet_grip_and_slide_by_coulombs_law),
        cmocka_unit_test(keep_out_zones_hold_feet_and_rotor_discs),
        cmocka_unit_test(it_never_descends_to_a_pad_that_it_cannot_see),
        cmocka_unit_test(it_goes_around_when_it_loses_the_pad_and_then_lands),
        cmocka_unit_test(the_filter_allows_for_the_age_of_measurements),
        cmocka_unit_test(a_state_that_is_not_a_number_has_diverged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

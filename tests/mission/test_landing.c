#include "check.h"
#include "mission/landing_flight.h"

static ad_landing_model model;
static landing_state state;
static flyer *const first = &state.flyers[0];

static void start(ad_landing_settings settings) {
    assert_int_equal(ad_prepare_landing(&settings, &model, &(ad_error){}), AD_OK);
    landing_reset(&model, &state, 7, 0);
}

__attribute__((noinline)) static bool fly_block(const landing_eye *eye) {
    return landing_fly_block(&model, &state, eye, nullptr);
}

static ad_outcome fly(const landing_eye *eye) {
    while (!fly_block(eye)) {
    }
    return state.record.outcome;
}

static void fly_until(ad_landing_phase phase) {
    while (first->lander.phase != (int)phase) {
        assert_false(fly_block(nullptr));
    }
}

TEST(the_platform_takes_the_uavs_weight_and_it_does_not_creep) {
    ad_landing_settings settings = ad_landing_defaults();
    settings.touchdown.hold_s = 90;
    start(settings);
    const float empty_n = state.platform.craft.thrust;
    const float weight_n = AD_GRAVITY_MPS2 / first->uav.craft.inverse_mass;
    while (first->stopped_steps < 200) {
        assert_false(fly_block(nullptr));
    }
    const vec3 landed = first->view.position;
    double contact_n = 0, thrust_n = 0, count = 0;
    model.block_steps = 1;
    for (; !fly_block(nullptr); count++) {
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

static pad_sighting see_nothing([[maybe_unused]] void *context,
                                [[maybe_unused]] const landing_state *flight,
                                [[maybe_unused]] const deck_view *view) {
    return (pad_sighting){};
}

TEST(it_never_descends_to_a_pad_that_it_cannot_see) {
    start(ad_landing_defaults());
    assert_int_equal(fly(&(landing_eye){see_nothing, nullptr}), AD_TIMEOUT);
    assert_int_equal(first->lander.phase, AD_RENDEZVOUS);
    assert_true(isnan(state.record.touch.time_s));
}

TEST(it_goes_around_when_it_loses_the_pad_and_then_lands) {
    start(ad_landing_defaults());
    fly_until(AD_DESCEND);
    for (int block = 0; block < 3; block++) {
        fly_block(&(landing_eye){see_nothing, nullptr});
    }
    assert_int_equal(fly(nullptr), AD_SUCCESS);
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
    for (int block = 0; !fly_block(nullptr); block++) {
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
    assert_int_equal(fly(nullptr), AD_DIVERGED);
}

// Orders the UAV to a point inside one of the platform's rotors. Returns the breaches.
static int fly_at_a_rotor(ad_control_law law, bool filter) {
    enum { EPISODES = 12 };
    ad_landing_settings settings = ad_landing_defaults();
    settings.time_limit_s = 40;
    settings.control.law = law;
    settings.safety.filter = filter;
    settings.carrier.heading_deg = 0;
    settings.start.offset_m[2] = 0;
    settings.start.offset_spread_m[2] = 8;
    settings.sensors.gnss_disagreement_m[0] = settings.sensors.gnss_disagreement_m[1] = 0.5f;
    settings.sensors.gnss_disagreement_m[2] = 0.3f;
    start(settings);
    int breaches = 0;
    for (int episode = 0; episode < EPISODES; episode++) {
        landing_reset(&model, &state, 7, (uint64_t)episode);
        first->orders = (landing_orders){true, {0, 1, -0.3f}};
        breaches += fly(nullptr) == AD_BREACH;
    }
    return breaches;
}

TEST(the_filter_holds_off_a_uav_that_is_sent_into_a_rotor_under_every_law) {
    for (ad_control_law law = AD_LAW_PID; law <= AD_LAW_GEOMETRIC; law++) {
        assert_int_equal(fly_at_a_rotor(law, true), 0);
        assert_in_range(fly_at_a_rotor(law, false), 10, 12);
    }
}

TEST(a_uav_finds_its_way_round_the_platform_to_a_station_beyond_it) {
    ad_landing_settings settings = ad_landing_defaults();
    settings.time_limit_s = 40;
    settings.carrier.heading_deg = 0;
    settings.start = (ad_multirotor_start){.offset_m = {20, 0, 0}};
    start(settings);
    first->orders = (landing_orders){true, {20, 0, 0}};
    assert_int_equal(fly(nullptr), AD_TIMEOUT);
    assert_true(state.record.guarded_steps > 0);
    assert_near(first->lander.now.position.x, 20, 0.3);
}

// The least level distance between two UAVs in flight, when one's station is above the other's.
static float stack_two_uavs(bool filter) {
    ad_landing_settings settings = ad_landing_defaults();
    settings.time_limit_s = 60;
    settings.fleet =
        (ad_landing_fleet){.count = 2, .take_off = true, .distance_m = 99, .traced = 1};
    settings.carrier.design.arm_m = 1.4f;
    settings.deck.radius_m = 0.85f;
    settings.deck.pad_ring_m = 0.5f;
    settings.safety.filter = filter;
    start(settings);
    flyer *second = &state.flyers[1];
    first->orders.station = (vec3){20, 0, 6};
    second->orders.station = (vec3){20, 0, 8};
    float least = INFINITY;
    while (!fly_block(nullptr)) {
        const vec3 apart = sub(first->uav.craft.body.position, second->uav.craft.body.position);
        if (second->lander.phase == AD_STAND_OFF && fabsf(apart.z) < 4) {
            least = fminf(least, level_norm(apart));
        }
    }
    assert_int_equal(state.record.outcome, AD_TIMEOUT);
    return least;
}

TEST(the_filter_keeps_uavs_out_of_each_others_wash) {
    assert_between(stack_two_uavs(true), 1.5, 10);
    assert_between(stack_two_uavs(false), 0, 1.2); // their pads are 1 m apart
}

TEST(uavs_collide_where_their_rotor_discs_overlap) {
    start(ad_landing_defaults());
    const axes level = axes_of(quat_of_heading(0));
    const deck_view here = {.attitude = level};
    const ad_airframe *frame = &model.uav.pilot.frame;
    // Side by side, the hubs of an X frame are 0.157 m out, and the discs 0.127 m more.
    const struct {
        vec3 there;
        bool collide;
    } cases[] = {{{0.56f, 0, 0}, true},
                 {{0.58f, 0, 0}, false},
                 {{0, 0, 0.14f}, true},
                 {{0, 0, 0.16f}, false}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const deck_view there = {.position = cases[i].there, .attitude = level};
        assert_int_equal(uavs_collide(frame, &model.deck, &here, &there), cases[i].collide);
    }
}

// Field fault: it climbs to the wrong height on an abort, because an origin is 4 m off.
TEST(a_go_around_climbs_to_its_height_over_the_pad_whatever_gnss_says) {
    for (int sign = -1; sign <= 1; sign += 2) {
        ad_landing_settings settings = ad_landing_defaults();
        settings.faults.gnss_jump_m[2] = 4.0f * (float)sign;
        settings.faults.blind_s = 12;
        settings.approach.search_radius_m = 0;
        start(settings);
        fly_until(AD_GO_AROUND);
        while (first->lander.now.searching_s < 2) {
            assert_false(fly_block(nullptr));
            assert_true(first->view.position.z > 0.5f);
        }
        const float estimated_m = first->lander.now.position.z + model.deck.leg_m;
        assert_near(first->view.position.z, estimated_m, 0.3);
        assert_between(first->view.position.z, 3, model.lander.plan.rendezvous_height_m + 0.5);
        assert_int_equal(fly(nullptr), AD_SUCCESS);
    }
}

// Field fault: the pad's pose flips directly overhead.
TEST(a_hover_on_the_pads_axis_is_steady) {
    ad_landing_settings settings = ad_landing_defaults();
    settings.carrier.speed_mps = 0;
    start(settings);
    fly_until(AD_DESCEND);
    first->orders = (landing_orders){true, {0, 0, 2}};
    for (int block = 0; block < 80; block++) {
        assert_false(fly_block(nullptr));
        assert_true(block < 30 || level_norm(first->view.position) < 0.12f);
    }
    first->orders.away = false;
    assert_int_equal(fly(nullptr), AD_SUCCESS);
}

// Field fault: absurd values. Each word of each input in turn is spoilt, for one tick.
TEST(no_absurd_input_disturbs_the_setpoint) {
    start(ad_landing_defaults());
    fly_until(AD_DESCEND);
    model.lander.zones.traffic_count = model.lander.zones.obstacles.count = 1;
    model.lander.zones.obstacles.list[0] = (ad_obstacle){.centre_m = {500, 0, 0}, .radius_m = 1};
    lander_state before = first->lander;
    before.place = (vec3){0, 0, 30};
    const lander_input sound = {
        .own = before.own,
        .place = before.place,
        .report = {true, 0, before.track.offset, before.track.velocity},
        .sighting = {true, 0, pad_from_camera(&model, &first->view, 0), 0.002f, 0.2f},
        .traffic = {{true, 0, {50, 0, 0}, {0, 0, 0}, 0.1f}}};
    const float absurd[] = {NAN, INFINITY, -1e30f, 3e6f};
    for (size_t word_at = 0; word_at < offsetof(lander_input, orders); word_at += sizeof(float)) {
        for (size_t i = 0; i < sizeof absurd / sizeof absurd[0]; i++) {
            lander_input input = sound;
            memcpy((char *)&input + word_at, &absurd[i], sizeof(float));
            lander_state lander = before;
            lander_step(&model.lander, &lander, &input);
            const setpoint wanted = lander_step(&model.lander, &lander, &sound);
            assert_between(norm(sub(wanted.velocity, before.last_velocity)), 0, 0.3);
            assert_between(norm(wanted.position_error), 0, 0.5);
            assert_between(norm(wanted.acceleration), 0, 4);
        }
    }
}

TEST(the_filter_finds_the_nearest_velocity_that_meets_two_bounds) {
    const speed_bound bounds[] = {{{1, 0, 0}, 1}, {{0.6f, 0.8f, 0}, 2}};
    // The second alone settles it: projecting on each in turn would overshoot to (1.84, 1.12).
    const vec3 one = nearest_allowed(bounds, 2, (vec3){0, 0, 5});
    assert_near(norm(sub(one, (vec3){1.2f, 1.6f, 5})), 0, 1e-3);
    const vec3 corner = nearest_allowed(bounds, 2, (vec3){-2, 0, 0});
    assert_near(norm(sub(corner, (vec3){1, 1.75f, 0})), 0, 5e-3);
}

TEST(dropouts_lose_their_share_in_bursts_of_their_length) {
    const ad_spells chain = ad_spells_of(0.1f, 6, 1);
    double lost = 0, bursts = 0;
    mask dropping = false;
    for (int tick = 0; tick < 400000; tick++) {
        const mask next =
            spell_after(chain, dropping, true, draw_uniforms(episode_keys(1, 0), tick, 0).first);
        bursts += next && !dropping;
        lost += next;
        dropping = next;
    }
    assert_near(lost / 400000, 0.1, 0.005);
    assert_near(lost / bursts, 6, 0.3);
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
        cmocka_unit_test(the_filter_holds_off_a_uav_that_is_sent_into_a_rotor_under_every_law),
        cmocka_unit_test(a_uav_finds_its_way_round_the_platform_to_a_station_beyond_it),
        cmocka_unit_test(the_filter_keeps_uavs_out_of_each_others_wash),
        cmocka_unit_test(uavs_collide_where_their_rotor_discs_overlap),
        cmocka_unit_test(a_go_around_climbs_to_its_height_over_the_pad_whatever_gnss_says),
        cmocka_unit_test(a_hover_on_the_pads_axis_is_steady),
        cmocka_unit_test(no_absurd_input_disturbs_the_setpoint),
        cmocka_unit_test(the_filter_finds_the_nearest_velocity_that_meets_two_bounds),
        cmocka_unit_test(dropouts_lose_their_share_in_bursts_of_their_length),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

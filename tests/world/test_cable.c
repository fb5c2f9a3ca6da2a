#include "check.h"
#include "world/cable_rest.h"
#include "world/position_sensor.h"

static ad_tow tow_in(float density, float speed_mps, float diameter_m, float mass_kgpm,
                     float drag_coefficient) {
    return (ad_tow){.carrier = {speed_mps, 0},
                    .link_count = 10,
                    .mass_kgpm = mass_kgpm,
                    .normal_drag_kgpm2 = 0.5f * density * diameter_m * drag_coefficient,
                    .friction_kgpm2 = 0.5f * density * diameter_m * AD_PI * 0.005f,
                    .drogue_mass_kg = 29.5f,
                    .drogue_drag_kgpm = 0.5f * density * 0.8f * AD_PI * square(0.305f)};
}

static vec3 testbed_rest(float density, float length_m, float drag_coefficient) {
    const ad_tow tow = tow_in(density, 120, 0.0672f, 4.1f, drag_coefficient);
    ad_cable cable;
    ad_hang_cable(&tow, length_m, nullptr, &cable);
    const vec3 rest = vec3_splat(cable.rest_m[10]);
    print_message("density %.3f, %.2f m, Cd %.3f: %.2f m aft, %.2f m down\n", density, length_m,
                  drag_coefficient, -rest.x, -rest.z);
    return rest;
}

// RflySimAAR's hose has a drag coefficient of 1.2 only up to a Reynolds number of 4e5. At 120 m/s
// it is past that, where the testbed takes 0.002128 Re^0.3522.
TEST(the_hose_rests_where_the_refuelling_testbeds_does) {
    const float density = ad_standard_air(3000).density_kgpm3;
    const float drag_coefficient = 0.002128f * powf(120 * 0.0672f / 1.7894e-5f, 0.3522f);
    const vec3 rest = testbed_rest(density, 15, drag_coefficient);
    assert_near(rest.x, -14.35, 1.435);
    assert_near(rest.z, -5.12, 0.512);
    // With the testbed's own air density, and the length that its rest position implies.
    const vec3 closer = testbed_rest(0.8443f, 15.24f, drag_coefficient);
    assert_near(closer.x, -14.35, 0.15);
    assert_near(closer.z, -5.12, 0.15);
    assert_near(testbed_rest(density, 15, 1.2f).z, -3.59, 0.15); // another model's figure at 1.2
}

TEST(a_long_cable_lies_at_its_critical_angle_and_a_light_one_by_eq_6) {
    ad_tow tow = tow_in(0.66f, 161, 0.008f, 0.25f, 1.2f);
    ad_cable cable;
    ad_hang_cable(&tow, 2000, nullptr, &cable);
    const double sine = -cable.rest_m[1][2] / cable.link_m;
    assert_near(tow.normal_drag_kgpm2 * square(161) * sine * sine / sqrt(1 - sine * sine),
                0.25 * 9.80665, 0.01);
    tow = tow_in(0.66f, 161, 0, 1e-5f, 0);
    ad_hang_cable(&tow, 50, nullptr, &cable);
    assert_near(cable.rest_m[10][2] / cable.rest_m[10][0],
                29.5 * 9.80665 / (tow.drogue_drag_kgpm * square(161)), 1e-4);
}

TEST(the_rest_shape_stays_at_rest_in_a_wake_and_a_turn) {
    const ad_wake wake = ad_wake_of(ad_carrier_shape_of(40, NAN, NAN, NAN), 65000, 161,
                                    ad_standard_air(6000), (ad_wake_settings){0, NAN, NAN});
    ad_tow tow = tow_in(0.66f, 161, 0.008f, 0.25f, 1.2f);
    tow.tow_point_m[2] = -3.3f;
    ad_cable still;
    ad_hang_cable(&tow, 120, nullptr, &still);
    tow.carrier.turn_rate_radps = 0.02f;
    ad_cable cable;
    ad_hang_cable(&tow, 120, &wake, &cable);
    assert_true(cable.rest_m[10][2] < still.rest_m[10][2] + 0.5f);
    assert_true(cable.rest_m[10][1] < -1); // thrown outwards
    cable_state state;
    rest_cable(&cable, &state);
    for (int step = 0; step < 3000; step++) {
        advance_cable(&cable, &state, &(gust_line){}, 0.01f);
        assert_near(norm(sub(state.position[10], vec3_splat(cable.rest_m[10]))), 0, 0.01);
    }
}

TEST(without_air_it_swings_as_a_pendulum) {
    ad_cable cable = {.tow = {.link_count = 4, .mass_kgpm = 0.01f, .drogue_mass_kg = 100},
                      .link_m = 2.5f};
    for (int i = 0; i <= 4; i++) {
        cable.rest_m[i][1] = 2.5f * (float)i * sinf(0.1f);
        cable.rest_m[i][2] = -2.5f * (float)i * cosf(0.1f);
    }
    cable_state state;
    rest_cable(&cable, &state);
    const double period_s = 2 * M_PI * sqrt(10 / 9.80665) * (1 + 0.01 / 16);
    for (int step = 0; step < (int)(period_s * 1.25 / 0.002); step++) {
        advance_cable(&cable, &state, &(gust_line){}, 0.002f);
    }
    assert_near(state.position[4].y, 0, 0.01);
    assert_near(state.velocity[4].y, -sqrt(2 * 9.80665 * 10 * (1 - cos(0.1))), 0.01);
}

TEST(random_cables_keep_their_length_in_severe_turbulence_at_their_step_limit) {
    for (int trial = 0; trial < 150; trial++) {
        const random_key key = episode_keys(3, trial);
        const float speed_mps = draw_start(key, 10, 130, 100);
        ad_tow tow = tow_in(0.9f, speed_mps, exponential(draw_start(key, 11, -4.3f, 1.5f)),
                            exponential(draw_start(key, 12, -0.5f, 2)), 1.2f);
        tow.link_count = 1 + trial % AD_MAX_LINKS;
        ad_cable cable;
        ad_hang_cable(&tow, exponential(draw_start(key, 13, 4.2f, 1.7f)), nullptr, &cable);
        const float dt = lesser(0.05f, ad_cable_step_limit(&cable));
        const ad_gust_line line = {ad_dryden_at(3000, AD_TURBULENCE_SEVERE), tow.link_count + 1,
                                   cable.link_m, speed_mps * dt / cable.link_m};
        cable_state state;
        gust_line gusts;
        rest_cable(&cable, &state);
        start_gust_line(&line, &gusts, key, 0);
        for (int step = 0; step < 5000; step++) {
            advance_gust_line(&line, &gusts, key, step, 0);
            advance_cable(&cable, &state, &gusts, dt);
        }
        for (int i = 0; i < tow.link_count; i++) {
            assert_near(norm(sub(state.position[i + 1], state.position[i])) / cable.link_m, 1,
                        0.02);
        }
    }
}

TEST(a_gust_reaches_each_point_in_turn) {
    const ad_gust_line line = {ad_dryden_at(6000, AD_TURBULENCE_LIGHT), 11, 12, 0.125f};
    const random_key key = episode_keys(1, 0);
    gust_line gusts;
    start_gust_line(&line, &gusts, key, 0);
    float at_first[300];
    for (int step = 0; step < 300; step++) {
        advance_gust_line(&line, &gusts, key, step, 0);
        at_first[step] = gust_at(&gusts, 0).z;
        if (step >= 80) {
            assert_near(gust_at(&gusts, 10).z, at_first[step - 80], 1e-6);
        }
    }
    assert_true(at_first[0] != at_first[299]);
}

TEST(the_sensor_keeps_its_rate_latency_and_noise) {
    for (int latency = 0; latency < 14; latency++) {
        const ad_position_sensor model = {5, latency, 0.03f};
        position_sensor sensor;
        start_sensor(&sensor, vec3_zero());
        int fixes = 0;
        double squares = 0;
        for (int step = 1; step <= 10020; step++) {
            const position_fix fix = sense_position(&model, &sensor, (vec3){(float)step, 0, 0},
                                                    episode_keys(2, latency), step, 0);
            if (fix.is_new && step > 20) {
                assert_near(fix.position.x, step - latency, 0.2);
                squares += square(fix.position.y) + square(fix.position.z);
                fixes++;
            }
        }
        assert_int_equal(fixes, 2000);
        assert_near(sqrt(squares / (2 * fixes)), 0.03, 0.0015);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hose_rests_where_the_refuelling_testbeds_does),
        cmocka_unit_test(a_long_cable_lies_at_its_critical_angle_and_a_light_one_by_eq_6),
        cmocka_unit_test(the_rest_shape_stays_at_rest_in_a_wake_and_a_turn),
        cmocka_unit_test(without_air_it_swings_as_a_pendulum),
        cmocka_unit_test(random_cables_keep_their_length_in_severe_turbulence_at_their_step_limit),
        cmocka_unit_test(a_gust_reaches_each_point_in_turn),
        cmocka_unit_test(the_sensor_keeps_its_rate_latency_and_noise),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "check.h"
#include "mission/piloted.h"

enum { STATE_SIZE = 13 };
static const float step_s = 0.01f;
static const build_factors as_designed = {1, 1, 1};

static ad_piloted prepared(ad_multirotor_design design) {
    const ad_autopilot_design control = ad_autopilot_defaults();
    ad_piloted model;
    assert_int_equal(ad_prepare_piloted("uav", &design, 0, &control, step_s, &model, &(ad_error){}),
                     AD_OK);
    return model;
}

// The largest difference in position, velocity, quaternion or rate after the 3 s of tumbling flight
// that rotorpy_flight.py gives RotorPy. That has no gyroscopic torque from its rotors.
static double distance_from(const double expected[STATE_SIZE], float rotor_drag_per_s,
                            int rhythms) {
    ad_multirotor_design design = ad_mission_quad();
    design.rotor_inertia_kgm2 = 0;
    design.rotor_drag_per_s = rotor_drag_per_s;
    const ad_piloted model = prepared(design);
    piloted quad;
    piloted_reset(&model, &quad, as_designed, 0, vec3_zero());
    quad.craft.body.rate = (vec3){0.5f, -0.3f, 0};
    const double hover = quad.craft.rotor_speed[0];
    const surroundings outside = only_wind((vec3){2, -1, 0.5f});
    for (int step = 0; step < 300; step++) {
        for (int i = 0; i < 4; i++) {
            const double speed =
                hover + 40 * cos((5 + 2 * (i % rhythms)) * step * 0.01) + 10 * (i % 2);
            quad.pilot.mixer.throttle[i] = throttle_for_speed(&model.pilot.frame, speed);
        }
        piloted_move(&model, &quad, &outside);
    }
    const union {
        rigid_body body;
        float numbers[STATE_SIZE];
    } ours = {quad.craft.body};
    assert_true(body_is_finite(&ours.body));
    double worst = 0;
    for (int i = 0; i < STATE_SIZE; i++) {
        worst = fmax(worst, fabs(ours.numbers[i] - expected[i]));
    }
    print_message("differs from RotorPy by at most %.2g\n", worst);
    return worst;
}

static const double rotorpy[2][STATE_SIZE] = {
    {-10.100562, -22.987376, -16.533984, -5.642137, -15.851112, -14.203138, 0.368226, 0.602161,
     -0.507970, 0.493739, 1.836892, 0.293083, 0.690049},
    {-5.270730, -18.235159, -6.380692, -1.986569, -15.523323, -7.772524, 0.609082, 0.626553,
     -0.285619, 0.393539, 0.577498, 0.080597, 0.393475},
};

TEST(open_loop_flight_matches_rotorpy) {
    assert_between(distance_from(rotorpy[0], 0, 4), 0, 1e-3);
}

// RotorPy applies it at each hub, which adds a yaw torque unless opposite rotors turn alike, as
// here.
TEST(rotor_drag_matches_rotorpy) {
    assert_between(distance_from(rotorpy[1], 0.15f, 2), 0, 1e-3);
}

static vec3 angular_momentum(const ad_airframe *frame, const multirotor *craft) {
    vec3 in_body = per_axis(craft->inertia, craft->body.rate);
    for (int i = 0; i < frame->rotor_count; i++) {
        in_body.z += frame->rotor_inertia_kgm2 * frame->rotors[i].spin * craft->rotor_speed[i];
    }
    const axes body = axes_of(craft->body.attitude);
    return to_world(&body, in_body);
}

static double spin_energy(const multirotor *craft) {
    return 0.5 * dot(craft->body.rate, per_axis(craft->inertia, craft->body.rate));
}

static double flight_energy(const multirotor *craft) {
    const rigid_body *body = &craft->body;
    return 0.5 * dot(body->velocity, body->velocity) + AD_GRAVITY_MPS2 * body->position.z;
}

// In a vacuum, with one pair of rotors much faster than the other, so that they act as a gyroscope.
TEST(free_flight_keeps_energy_and_angular_momentum) {
    ad_multirotor_design design = ad_mission_quad();
    design.inertia_kgm2[1] = 0.013f;
    design.rotor_inertia_kgm2 = 3e-5f;
    ad_piloted model = prepared(design);
    ad_airframe *frame = &model.pilot.frame;
    piloted quad;
    piloted_reset(&model, &quad, as_designed, 0.3f, (vec3){3, -2, 50});
    frame->thrust_coefficient = frame->torque_coefficient = frame->body_drag = frame->rotor_drag =
        0;
    for (int i = 0; i < 4; i++) {
        quad.pilot.mixer.throttle[i] = i % 2 ? 0.2f : 0.8f;
        quad.craft.rotor_speed[i] = throttle_line(frame, quad.pilot.mixer.throttle[i]);
    }
    quad.craft.body.rate = (vec3){2, 4, -1};
    const multirotor before = quad.craft;
    const surroundings still = only_wind(vec3_zero());
    for (int step = 0; step < 1000; step++) {
        piloted_move(&model, &quad, &still);
    }
    const vec3 momentum = angular_momentum(frame, &before);
    const double drifts[] = {
        flight_energy(&quad.craft) / flight_energy(&before) - 1,
        spin_energy(&quad.craft) / spin_energy(&before) - 1,
        norm(sub(angular_momentum(frame, &quad.craft), momentum)) / norm(momentum),
    };
    print_message("drifts in 10 s: %.2g, %.2g, %.2g\n", drifts[0], drifts[1], drifts[2]);
    for (int i = 0; i < 3; i++) {
        assert_near(drifts[i], 0, 1e-4);
    }
}

TEST(motors_follow_the_throttle_line_with_their_lag) {
    ad_multirotor_design design = ad_mission_quad();
    design.motor_lag_s = 0.05f;
    design.motor_lag_down_s = 0.1f;
    const ad_piloted model = prepared(design);
    piloted quad;
    piloted_reset(&model, &quad, as_designed, 0, vec3_zero());
    const double hover = quad.craft.rotor_speed[0];
    const double fast = (80.584 * 70 + 976.2) * M_PI / 30;
    quad.pilot.mixer.throttle[0] = 0.7f;
    quad.pilot.mixer.throttle[1] = 0.049f; // cut off
    const surroundings still = only_wind(vec3_zero());
    for (int step = 0; step < 10; step++) {
        piloted_move(&model, &quad, &still);
    }
    assert_near(quad.craft.rotor_speed[0], fast + (hover - fast) * exp(-2), 0.01);
    assert_near(quad.craft.rotor_speed[1], hover * exp(-1), 0.01);
}

// What the mixer asks for is what the rotors give, on a layout with no symmetry.
TEST(mixer_inverts_any_layout) {
    ad_multirotor_design design = ad_mission_quad();
    const ad_rotor_place places[] = {{0.2f, 0.1f, AD_CLOCKWISE},
                                     {0.15f, -0.25f, AD_ANTICLOCKWISE},
                                     {-0.1f, -0.2f, AD_CLOCKWISE},
                                     {-0.3f, 0.05f, AD_ANTICLOCKWISE},
                                     {0, 0.3f, AD_ANTICLOCKWISE}};
    for (; design.listed_rotors < 5; design.listed_rotors++) {
        design.rotors[design.listed_rotors] = places[design.listed_rotors];
    }
    const ad_autopilot pilot = prepared(design).pilot;
    mixer_state mixer;
    mixer_reset(&pilot.mixer, &pilot.frame, &mixer);
    for (int step = 0; step < 100; step++) {
        mix(&pilot.mixer, &pilot.frame, &mixer, 12, (vec3){0.1f, -0.2f, 0.02f}, 1);
    }
    rotor_loads sums = {};
    for (int i = 0; i < 5; i++) {
        add_rotor(&sums, &pilot.frame.rotors[i], steady_speed(&pilot.frame, mixer.throttle[i]));
    }
    const rotor_loads loads = loads_of_sums(&pilot.frame, sums, 1);
    assert_near(loads.thrust, 12, 1e-3);
    assert_near(norm(sub(loads.torque, (vec3){0.1f, -0.2f, 0.02f})), 0, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_loop_flight_matches_rotorpy),
        cmocka_unit_test(rotor_drag_matches_rotorpy),
        cmocka_unit_test(free_flight_keeps_energy_and_angular_momentum),
        cmocka_unit_test(motors_follow_the_throttle_line_with_their_lag),
        cmocka_unit_test(mixer_inverts_any_layout),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

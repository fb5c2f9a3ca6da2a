// Properties of geometry and frames, on seeded random inputs.
#include "check.h"
#include "design/axes.h"
#include "link/earth.h"
#include "math/flight_path.h"
#include "math/obstacle.h"
#include "math/turning_frame.h"
#include "vision/dice.h"
#include "vision/lens.h"

#include <stdio.h>

enum { CASES = 2000 };

#define assert_close(a, b, tolerance) assert_near(norm(sub(a, b)), 0, tolerance)

static vec3 any_vector(dice *d, float reach) {
    const float x = roll(d, -reach, reach), y = roll(d, -reach, reach);
    return (vec3){x, y, roll(d, -reach, reach)};
}

static quat any_attitude(dice *d) {
    const float w = roll(d, -1, 1);
    return quat_unit((quat){w, any_vector(d, 1)});
}

TEST(an_attitude_is_a_rotation) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        const quat q = any_attitude(&d);
        const axes body = axes_of(q);
        const vec3 a = any_vector(&d, 1), b = any_vector(&d, 1);
        const vec3 twice = scale(cross(q.v, a), 2);
        assert_close(to_world(&body, a), add(add_scaled(a, twice, q.w), cross(q.v, twice)), 1e-5);
        assert_close(to_body(&body, to_world(&body, a)), a, 1e-5);
        assert_close(to_world(&body, cross(a, b)), cross(to_world(&body, a), to_world(&body, b)),
                     1e-5);
    }
}

TEST(a_nudge_turns_a_body_about_its_own_axes) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        const quat q = any_attitude(&d);
        const vec3 angle = any_vector(&d, 0.01f), a = any_vector(&d, 1);
        const axes before = axes_of(q), after = axes_of(quat_nudged(q, angle));
        assert_close(to_world(&after, a), to_world(&before, add(a, cross(angle, a))), 3e-4);
    }
}

TEST(euler_angles_give_the_attitude_back) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        const quat q = any_attitude(&d);
        const vec3 e = euler_angles(q);
        const axes body = axes_of(q);
        assert_close(body.x, ((vec3){cosf(e.y) * cosf(e.z), cosf(e.y) * sinf(e.z), -sinf(e.y)}),
                     1e-4);
        assert_near(body.y.z, cosf(e.y) * sinf(e.x), 1e-4);
        assert_near(body.z.z, cosf(e.y) * cosf(e.x), 1e-4);
    }
}

TEST(a_vector_turns_alike_in_our_axes_and_in_mavlinks) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        const quat q = any_attitude(&d);
        const vec3 a = any_vector(&d, 1);
        const axes ours = axes_of(q), theirs = axes_of(swap_attitude(q));
        assert_close(to_world(&theirs, swap_body_axes(a)), swap_level_axes(to_world(&ours, a)),
                     1e-5);
        assert_near(fabsf(quat_dot(swap_attitude(swap_attitude(q)), q)), 1, 1e-5);
    }
}

TEST(an_offset_survives_becoming_a_place_even_across_the_date_line) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        const double longitude_deg = roll_chance(&d, 0.5f) ? 179.9999 : roll(&d, -180, 180);
        const ad_geodetic from = {roll(&d, -85, 85), longitude_deg, 500};
        const vec3 offset = any_vector(&d, 500);
        ad_geodetic to = place_beside(from, offset);
        to.longitude_deg = remainder(to.longitude_deg, 360);
        assert_close(offset_between(from, to), offset, 1e-3);
    }
}

TEST(a_point_beside_a_curved_track_is_found_where_it_was_put) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        const double radius = (roll_chance(&d, 0.5f) ? 1 : -1) * roll_scale(&d, 300, 1e6f);
        const vec3 wanted = {roll(&d, -900, 900), roll(&d, -100, 100), 7};
        const double angle = wanted.x / radius, arm = radius - wanted.y;
        const vec3 point = {(float)(arm * sin(angle)), (float)(radius - arm * cos(angle)), 7};
        const track_position found = along_track(point, (float)(1 / radius));
        assert_close(found.straightened, wanted, 5e-3);
        assert_near(found.heading.sin, sin(angle), 1e-5);
    }
}

TEST(controls_and_accelerations_are_each_others_inverse) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        const turn gamma = turn_of(roll(&d, -1.2f, 1.2f)), psi = turn_of(roll_angle(&d));
        const flight_path path = {roll(&d, 5, 300), gamma, psi};
        const path_axes triad = path_axes_of(path);
        const vec3 wanted = any_vector(&d, 30);
        assert_close(acceleration_by(&triad, rates_for(path, wanted)), wanted, 1e-4);
    }
}

// These two make it the distance: a step of that length lands on the surface, and none is shorter.
TEST(clearance_from_an_obstacle_is_the_distance_to_it) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        ad_obstacle box = {.radius_m = roll(&d, 0.1f, 3)};
        for (int k = 0; k < 3; k++) {
            box.centre_m[k] = roll(&d, -5, 5);
            box.size_m[k] = roll_chance(&d, 0.3f) ? 0 : roll(&d, 0, 10);
        }
        const vec3 a = any_vector(&d, 20), b = any_vector(&d, 20);
        const vec3 away = obstacle_offset(&box, a);
        const float clearance = obstacle_clearance(&box, a);
        assert_between(fabsf(clearance - obstacle_clearance(&box, b)), 0, norm(sub(a, b)) + 1e-4);
        if (clearance > 0) {
            assert_near(obstacle_clearance(&box, add_scaled(a, away, -clearance / norm(away))), 0,
                        1e-4);
        }
    }
}

TEST(a_pixel_survives_becoming_a_ray) {
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        ad_lens lens = ideal_lens(640, 480, roll(&d, 0.3f, 1.5f));
        bend_lens(&lens, roll(&d, -0.3f, 0.15f));
        lens.p1 = roll(&d, -0.003f, 0.003f);
        lens.p2 = roll(&d, -0.003f, 0.003f);
        const float x = roll(&d, 0, 640), y = roll(&d, 0, 480);
        const vec2 back = pixel_of_ray(&lens, ray_of_pixel(&lens, (vec2){x, y}));
        assert_near(hypotf(back.x - x, back.y - y), 0, 0.01);
    }
}

TEST(of_all_ways_to_state_axes_the_48_that_span_space_are_read_and_named_again) {
    static const char *const words[] = {"forward", "aft", "left", "right", "up", "down"};
    int accepted = 0;
    for (int i = 0; i < 6 * 6 * 6; i++) {
        char text[24], again[24];
        snprintf(text, sizeof text, "%s,%s,%s", words[i % 6], words[i / 6 % 6], words[i / 36]);
        ad_axes read;
        ad_error error;
        if (ad_parse_axes(text, &read, &error) == AD_OK) {
            accepted++;
            ad_name_axes(&read, again, sizeof again);
            assert_string_equal(again, text);
            float x[3] = {1, 0, 0};
            ad_turn(&read, x);
            assert_near(x[i % 6 / 2], i % 2 ? -1 : 1, 0);
        }
    }
    assert_int_equal(accepted, 48);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_attitude_is_a_rotation),
        cmocka_unit_test(a_nudge_turns_a_body_about_its_own_axes),
        cmocka_unit_test(euler_angles_give_the_attitude_back),
        cmocka_unit_test(a_vector_turns_alike_in_our_axes_and_in_mavlinks),
        cmocka_unit_test(an_offset_survives_becoming_a_place_even_across_the_date_line),
        cmocka_unit_test(a_point_beside_a_curved_track_is_found_where_it_was_put),
        cmocka_unit_test(controls_and_accelerations_are_each_others_inverse),
        cmocka_unit_test(clearance_from_an_obstacle_is_the_distance_to_it),
        cmocka_unit_test(a_pixel_survives_becoming_a_ray),
        cmocka_unit_test(of_all_ways_to_state_axes_the_48_that_span_space_are_read_and_named_again),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

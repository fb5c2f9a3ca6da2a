// What both safety filters promise, on seeded random states.
#include "check.h"
#include "design/boundary.h"
#include "design/keep_out_design.h"
#include "flight/recovery_filter.h"
#include "flight/setpoint_guard.h"
#include "vision/dice.h"

enum { CASES = 2000 };

static const ad_guard guard = {.braking_mps2 = 2, .lag_s = 0.3f, .gain_per_s = 1, .escape_mps = 2};

static vec3 any_vector(dice *d, float reach) {
    const float x = roll(d, -reach, reach), y = roll(d, -reach, reach);
    return (vec3){x, y, roll(d, -reach, reach)};
}

static vec3 any_direction(dice *d) {
    const vec3 a = any_vector(d, 1);
    return scale(a, 1 / norm(a));
}

// Each bound leaves `safe` allowed, so they can all be met.
static int draw_bounds(dice *d, vec3 safe, speed_bound bounds[AD_MAX_BOUNDS]) {
    const int count = 1 + roll_index(d, 5);
    for (int i = 0; i < count; i++) {
        const vec3 normal = any_direction(d);
        bounds[i] = (speed_bound){normal, dot(normal, safe) - roll(d, 0, 3)};
    }
    return count;
}

TEST(a_setpoint_is_changed_only_if_it_breaks_a_bound_and_no_more_than_it_must_be) {
    int changed = 0;
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(1, i, 0);
        speed_bound bounds[AD_MAX_BOUNDS];
        const vec3 safe = any_vector(&d, 2);
        const int count = draw_bounds(&d, safe, bounds);
        setpoint wanted = {.velocity = any_vector(&d, 3)};
        wanted.position_error = any_vector(&d, 1);
        const vec3 before = demanded_velocity(&guard, &wanted);
        const bool acted = guard_setpoint(&guard, bounds, count, true, vec3_zero(), &wanted);
        const vec3 after = demanded_velocity(&guard, &wanted);
        float worst_before = 0, worst_after = 0;
        for (int k = 0; k < count; k++) {
            worst_before = fmaxf(worst_before, shortfall_at(bounds[k], before));
            worst_after = fmaxf(worst_after, shortfall_at(bounds[k], after));
        }
        assert_true(acted == (worst_before > 0));
        assert_between(shortfall_at(bounds[count - 1], after), -INFINITY, 1e-4);
        assert_between(worst_after, 0, 0.2 * worst_before + 1e-4);
        assert_between(norm(sub(after, before)), 0, acted ? norm(sub(safe, before)) + 1e-4 : 0);
        changed += acted;
    }
    assert_between(changed, 0.2 * CASES, 0.9 * CASES);
}

// The UAV follows its setpoint with the lag that the filter allows for.
TEST(a_uav_that_is_sent_through_a_moving_wall_stays_before_it) {
    const float step_s = 0.01f;
    for (int i = 0; i < CASES / 10; i++) {
        dice d = dice_for(2, i, 0);
        const vec3 normal = any_direction(&d), wall_velocity = any_vector(&d, 5);
        const vec3 through = add_scaled(wall_velocity, normal, -roll(&d, 1, 15));
        vec3 velocity = wall_velocity;
        float distance_m = roll(&d, 0.2f, 20);
        for (int tick = 0; tick < 3000; tick++) {
            const speed_bound bound = bound_at(&guard, normal, distance_m, wall_velocity, velocity);
            setpoint wanted = {.velocity = through};
            guard_setpoint(&guard, &bound, 1, true, vec3_zero(), &wanted);
            velocity = add_scaled(velocity, sub(demanded_velocity(&guard, &wanted), velocity),
                                  step_s / guard.lag_s);
            distance_m += step_s * dot(normal, sub(velocity, wall_velocity));
            assert_between(distance_m, -1e-3, 20);
        }
        assert_between(distance_m, -1e-3, 0.05); // nor is it held farther off than it need be
    }
}

TEST(the_recovery_filter_asks_only_for_what_the_aircraft_can_do) {
    static ad_prism hazard;
    static ad_zones zones;
    const ad_pursuit pursuit = {.limits = {60, 200, 0.5f, 5, 0.1f, 0.1f}, .carrier = {161, 0}};
    const ad_boundary boundary = ad_paper_boundary();
    ad_error error;
    assert_int_equal(ad_boundary_prism(&boundary, 0.01f, &hazard, &error), AD_OK);
    const ad_zones_brief brief = {&hazard, &(ad_obstacles){}, (float[]){-15, 0, -15}, 0.5f, 0};
    assert_true(ad_design_zones(&brief, &zones));
    int changed = 0;
    for (int i = 0; i < CASES; i++) {
        dice d = dice_for(3, i, 0);
        own_state own = {.position = any_vector(&d, 60)};
        own.gamma = roll(&d, -0.3f, 0.3f);
        own.path.speed = roll(&d, 120, 200);
        own.path.gamma = turn_of(own.gamma);
        own.path.psi = turn_of(roll(&d, -0.5f, 0.5f));
        const vec3 share = any_vector(&d, 1);
        const path_rates asked = {5 * share.x, 0.1f * share.y, 0.1f * share.z};
        path_rates rates = asked;
        recovery_filter filter;
        start_filter(&zones, &filter);
        const bool acted = filter_command(&zones, &pursuit, &filter, &own, true, &rates);
        assert_near(rates.speed, acted ? 0 : asked.speed, acted ? 5.001 : 0);
        assert_near(rates.gamma, acted ? 0 : asked.gamma, acted ? 0.1001 : 0);
        assert_near(rates.psi, acted ? 0 : asked.psi, acted ? 0.1001 : 0);
        changed += acted;
    }
    assert_between(changed, 0.05 * CASES, 0.9 * CASES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_setpoint_is_changed_only_if_it_breaks_a_bound_and_no_more_than_it_must_be),
        cmocka_unit_test(a_uav_that_is_sent_through_a_moving_wall_stays_before_it),
        cmocka_unit_test(the_recovery_filter_asks_only_for_what_the_aircraft_can_do),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

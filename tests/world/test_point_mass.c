#include "check.h"
#include "world/point_mass.h"

// Eq. 1 over the ground in double precision, against the model in a turning carrier's frame.
TEST(a_climbing_turn_matches_integration_over_the_ground) {
    const ad_carrier_motion carrier = {161, 0.02f};
    const path_rates rates = {1, 0.005f, -0.03f};
    const double duration_s = 40;
    point_mass uav = point_mass_at((vec3){900, -400, 300}, 100, -0.1f, 0.5f);
    for (int step = 0; step < 4000; step++) {
        advance_point_mass(&uav, rates, carrier, 0.01f);
    }
    double ground[3] = {900, -400, 300};
    for (int step = 0; step < 40000; step++) {
        const double t = (step + 0.5) * 1e-3;
        const double flown = (100 + rates.speed * t) * 1e-3;
        const double gamma = -0.1 + rates.gamma * t;
        const double psi = 0.5 + rates.psi * t;
        ground[0] += flown * cos(gamma) * cos(psi);
        ground[1] += flown * cos(gamma) * sin(psi);
        ground[2] += flown * sin(gamma);
    }
    const double heading = carrier.turn_rate_radps * duration_s;
    const double radius = (double)carrier.speed_mps / carrier.turn_rate_radps;
    const double east = ground[0] - radius * sin(heading);
    const double north = ground[1] - radius * (1 - cos(heading));
    // After 5 km of flight. Rounding in 4,000 single-precision sums accounts for the tolerance.
    assert_near(uav.position.x, east * cos(heading) + north * sin(heading), 0.5);
    assert_near(uav.position.y, north * cos(heading) - east * sin(heading), 0.5);
    assert_near(uav.position.z, ground[2], 0.1);
}

TEST(no_command_takes_the_aircraft_past_its_limits) {
    const ad_point_mass_limits limits = {60, 200, 0.5f, 5, 0.1f, 0.1f};
    point_mass uav = point_mass_at(vec3_zero(), 190, 0, 0);
    for (int step = 0; step < 5000; step++) {
        const float push = step < 1000 ? 1e3f : -1e3f;
        const path_rates rates =
            achievable_rates(&limits, &uav, (path_rates){push, push, push}, 0.01f);
        assert_between(rates.speed, -5, 5);
        assert_between(rates.gamma, -0.1f, 0.1f);
        assert_between(rates.psi, -0.1f, 0.1f);
        advance_point_mass(&uav, rates, (ad_carrier_motion){161, 0}, 0.01f);
        assert_between(uav.path.speed, 60, 200);
        assert_between(uav.gamma, -0.5f, 0.5f);
    }
    assert_near(uav.path.speed, 60, 1e-4);
    assert_near(uav.gamma, -0.5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_climbing_turn_matches_integration_over_the_ground),
        cmocka_unit_test(no_command_takes_the_aircraft_past_its_limits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

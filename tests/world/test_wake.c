#include "check.h"
#include "world/wake.h"

static ad_wake paper_wake(ad_vortex_core core, float decay_time_s) {
    return ad_wake_of(ad_carrier_shape_of(40, NAN, NAN, NAN), 65000, 161.11f, ad_standard_air(6000),
                      (ad_wake_settings){core, NAN, decay_time_s});
}

TEST(the_papers_carrier_has_its_circulation_and_sink_rate) {
    const ad_wake wake = paper_wake(AD_CORE_RANKINE, NAN);
    assert_near(wake.pair.circulation_m2ps, 190.79, 0.01);
    assert_near(wake.pair.spacing_m, 31.416, 0.001);
    assert_near(wake_sink_mps(&wake), 0.966, 0.001);
}

TEST(each_core_peaks_at_its_radius_and_is_a_free_vortex_far_out) {
    const double peak_share[] = {0.5, 0.7153, 1};
    for (ad_vortex_core core = AD_CORE_BURNHAM_HALLOCK; core <= AD_CORE_RANKINE; core++) {
        const float peak = 2 * vortex_swirl(core, 2, 4);
        assert_near(2 * peak, peak_share[core], 1e-3);
        assert_true(1.9f * vortex_swirl(core, 2, square(1.9f)) < peak);
        assert_true(2.1f * vortex_swirl(core, 2, square(2.1f)) < peak);
        assert_near(1e4 * vortex_swirl(core, 2, 1e4f), 1, 1e-3);
        assert_true(isfinite(vortex_swirl(core, 2, 0)));
    }
}

TEST(far_behind_it_is_a_sunken_weakened_vortex_pair) {
    const ad_wake wake = paper_wake(AD_CORE_RANKINE, 100);
    const double vigour = exp(-0.5);
    const float x = -50 * 161.11f;
    const float z = (float)(-0.9666 * 100 * (1 - vigour));
    const double strength = vigour * 190.79 / (2 * M_PI);
    assert_near(wake_velocity(&wake, (vec3){x, 0, z}).z, -2 * strength / 15.708, 0.005);
    assert_near(wake_velocity(&wake, (vec3){x, 25.708f, z}).z, strength * (0.1 - 1 / 41.416),
                0.005);
    assert_true(wake_velocity(&wake, (vec3){x, 15.708f, z + 5}).y < -3); // inwards above the tip
}

TEST(the_wing_has_upwash_ahead_and_faster_air_above) {
    const ad_wake wake = paper_wake(AD_CORE_BURNHAM_HALLOCK, NAN);
    assert_true(horseshoe_velocity(&wake, (vec3){10, 5, 0}).z > 0.5f);
    assert_true(horseshoe_velocity(&wake, (vec3){0, 5, 8}).x < -2);
    assert_true(fuselage_velocity(&wake, (vec3){20, 0, -1}).x > 1); // air is pushed ahead
}

// Compressible flow at small disturbance: (1 - M^2) du/dx + dv/dy + dw/dz = 0.
TEST(the_model_conserves_mass) {
    const ad_wake wake = paper_wake(AD_CORE_RANKINE, 3600);
    for (int i = 0; i < 12; i++) {
        const vec3 at = {25 - 6 * (float)i, 9, -8};
        const float h = 0.05f;
        const float du = wake_velocity(&wake, add(at, (vec3){h, 0, 0})).x -
                         wake_velocity(&wake, sub(at, (vec3){h, 0, 0})).x;
        const float dv = wake_velocity(&wake, add(at, (vec3){0, h, 0})).y -
                         wake_velocity(&wake, sub(at, (vec3){0, h, 0})).y;
        const float dw = wake_velocity(&wake, add(at, (vec3){0, 0, h})).z -
                         wake_velocity(&wake, sub(at, (vec3){0, 0, h})).z;
        assert_near((du / square(wake.stretch) + dv + dw) / (2 * h), 0, 2e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_papers_carrier_has_its_circulation_and_sink_rate),
        cmocka_unit_test(each_core_peaks_at_its_radius_and_is_a_free_vortex_far_out),
        cmocka_unit_test(far_behind_it_is_a_sunken_weakened_vortex_pair),
        cmocka_unit_test(the_wing_has_upwash_ahead_and_faster_air_above),
        cmocka_unit_test(the_model_conserves_mass),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

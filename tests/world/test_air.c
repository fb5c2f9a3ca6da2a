#include "check.h"
#include "world/atmosphere.h"
#include "world/dryden.h"

TEST(the_atmosphere_matches_the_standard_tables) {
    const ad_air cruise = ad_standard_air(6000);
    assert_near(cruise.temperature_k, 249.187, 0.005);
    assert_near(cruise.pressure_pa, 47217.5, 1);
    assert_near(cruise.density_kgpm3, 0.6601, 1e-4);
    assert_near(161.11 / cruise.sound_speed_mps, 0.51, 0.005);
    assert_near(ad_standard_air(0).density_kgpm3, 1.225, 1e-4);
    assert_near(ad_standard_air(15000).density_kgpm3, 0.19476, 1e-4);
}

TEST(intensity_and_scale_at_6_km) {
    const double sigma_mps[] = {0, 1.13, 2.24, 6.44};
    for (ad_turbulence level = AD_TURBULENCE_NONE; level <= AD_TURBULENCE_SEVERE; level++) {
        const ad_dryden dryden = ad_dryden_at(6000, level);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(dryden.sigma_mps[axis], sigma_mps[level], 0.005);
            assert_near(dryden.scale_m[axis], 533.4, 0.01);
        }
    }
}

TEST(near_the_ground_level_gusts_are_stronger_and_longer) {
    const ad_dryden dryden = ad_dryden_at(30.48f, AD_TURBULENCE_LIGHT);
    assert_near(dryden.sigma_mps[2], 0.7717, 1e-3);
    assert_near(dryden.sigma_mps[0], 0.7717 / pow(0.2593, 0.4), 1e-3);
    assert_near(dryden.scale_m[2], 30.48, 1e-3);
    assert_near(dryden.scale_m[1], 30.48 / pow(0.2593, 1.2), 0.01);
    assert_near(ad_dryden_at(457.2f, AD_TURBULENCE_LIGHT).scale_m[0], (304.8 + 533.4) / 2, 0.1);
}

static float axis_of(vec3 v, int axis) {
    return (const float[]){v.x, v.y, v.z}[axis];
}

TEST(gusts_have_their_variance_from_the_start_and_keep_it) {
    enum { EPISODES = 8000 };
    const ad_dryden dryden = ad_dryden_at(30, AD_TURBULENCE_MODERATE);
    double at_start[3] = {};
    double later[3] = {};
    for (int episode = 0; episode < EPISODES; episode++) {
        const random_key key = episode_keys(5, episode);
        gust_state gusts = draw_gusts(key, 0);
        const vec3 first = gust_velocity(&dryden, &gusts);
        for (int tick = 0; tick < 40; tick++) {
            advance_gusts(&dryden, &gusts, 8, key, tick, 0);
        }
        for (int axis = 0; axis < 3; axis++) {
            at_start[axis] += square(axis_of(first, axis)) / EPISODES;
            later[axis] += square(axis_of(gust_velocity(&dryden, &gusts), axis)) / EPISODES;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        assert_near(sqrt(at_start[axis]) / dryden.sigma_mps[axis], 1, 0.03);
        assert_near(sqrt(later[axis]) / dryden.sigma_mps[axis], 1, 0.03);
    }
}

// One-sided, per rad/m, for a scale and variance of one.
static double dryden_spectrum(int axis, double wavenumber) {
    const double k2 = wavenumber * wavenumber;
    return (axis == 0 ? 2 / (1 + k2) : (1 + 3 * k2) / ((1 + k2) * (1 + k2))) / M_PI;
}

// Averages the periodograms of Hann-windowed records, 64 scales long.
TEST(gusts_have_the_dryden_spectrum) {
    enum { RECORDS = 600, SAMPLES = 2048, BANDS = 4 };
    const ad_dryden dryden = ad_dryden_at(6000, AD_TURBULENCE_LIGHT);
    const float step = 1.0f / 32;
    const float wavenumbers[BANDS] = {0.2f, 1, 4, 16};
    double power[3][BANDS] = {{}};
    for (int record = 0; record < RECORDS; record++) {
        const random_key key = episode_keys(9, record);
        gust_state gusts = draw_gusts(key, 0);
        vec3 sines[BANDS] = {{}};
        vec3 cosines[BANDS] = {{}};
        for (int i = 0; i < SAMPLES; i++) {
            advance_gusts(&dryden, &gusts, step * dryden.scale_m[0], key, i, 0);
            const float window = 1 - turn_of(2 * AD_PI * (float)i / SAMPLES).cos;
            const vec3 gust = scale(gust_velocity(&dryden, &gusts), window / dryden.sigma_mps[0]);
            for (int band = 0; band < BANDS; band++) {
                const turn phase = turn_of(wavenumbers[band] * step * (float)i);
                sines[band] = add_scaled(sines[band], gust, phase.sin);
                cosines[band] = add_scaled(cosines[band], gust, phase.cos);
            }
        }
        for (int i = 0; i < 3 * BANDS; i++) {
            power[i % 3][i / 3] +=
                square(axis_of(sines[i / 3], i % 3)) + square(axis_of(cosines[i / 3], i % 3));
        }
    }
    for (int i = 0; i < 3 * BANDS; i++) {
        const double measured = power[i % 3][i / 3] * step / (M_PI * 1.5 * SAMPLES * RECORDS);
        assert_near(measured / dryden_spectrum(i % 3, wavenumbers[i / 3]), 1, 0.13);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_atmosphere_matches_the_standard_tables),
        cmocka_unit_test(intensity_and_scale_at_6_km),
        cmocka_unit_test(near_the_ground_level_gusts_are_stronger_and_longer),
        cmocka_unit_test(gusts_have_their_variance_from_the_start_and_keep_it),
        cmocka_unit_test(gusts_have_the_dryden_spectrum),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

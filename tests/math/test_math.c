#include "check.h"
#include "math/random.h"
#include "math/vec3.h"

TEST(sine_and_cosine_match_libm) {
    for (int i = -20000; i <= 20000; i++) {
        const float angle = (float)i * 0.0137f;
        assert_near(turn_of(angle).sin, sin((double)angle), 2e-7);
        assert_near(turn_of(angle).cos, cos((double)angle), 2e-7);
    }
}

TEST(exponential_and_logarithm_match_libm) {
    for (int i = -7900; i <= 7900; i++) {
        const double x = (float)i * 0.01f;
        const double power = exponential((float)x);
        assert_near(power / exp(x), 1, 3e-7);
        assert_near(logarithm((float)power), log(power), 2e-7 * (1 + fabs(x)));
        assert_near(hyperbolic_tangent((float)x), tanh(x), 2e-7);
    }
}

TEST(angles_match_libm_in_every_quadrant) {
    for (int x = -40; x <= 40; x++) {
        for (int y = -40; y <= 40; y++) {
            assert_near(angle_of((float)y, (float)x), atan2(y, x), 5e-7);
        }
    }
    assert_near(wrap_angle(7), 7 - 2 * M_PI, 1e-6);
}

TEST(clamp_keeps_nan) {
    assert_false(is_finite(clamp(NAN, -1, 1)));
    assert_near(clamp(3, -1, 1), 1, 0);
}

TEST(threefry_gives_the_published_vectors) {
    const word_pair zeros = threefry((random_key){0, 0}, (word_pair){0, 0});
    assert_int_equal(zeros.first, 0x6b200159U);
    assert_int_equal(zeros.second, 0x99ba4efeU);
    const word_pair pi =
        threefry((random_key){0x13198a2eU, 0x03707344U}, (word_pair){0x243f6a88U, 0x85a308d3U});
    assert_int_equal(pi.first, 0xc4923a9cU);
    assert_int_equal(pi.second, 0x483df7a0U);
}

TEST(normal_draws_have_the_right_moments) {
    enum { DRAWS = 200000 };
    double mean = 0;
    double variance = 0;
    double kurtosis = 0;
    double correlation = 0;
    for (int tick = 0; tick < DRAWS; tick++) {
        const real_pair draw = draw_normals(episode_keys(3, 5), tick, 0);
        mean += draw.first / DRAWS;
        variance += pow(draw.first, 2) / DRAWS;
        kurtosis += pow(draw.second, 4) / DRAWS;
        correlation += draw.first * draw.second / DRAWS;
    }
    assert_near(mean, 0, 0.01);
    assert_near(variance, 1, 0.02);
    assert_near(kurtosis, 3, 0.1);
    assert_near(correlation, 0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_match_libm),
        cmocka_unit_test(exponential_and_logarithm_match_libm),
        cmocka_unit_test(angles_match_libm_in_every_quadrant),
        cmocka_unit_test(clamp_keeps_nan),
        cmocka_unit_test(threefry_gives_the_published_vectors),
        cmocka_unit_test(normal_draws_have_the_right_moments),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

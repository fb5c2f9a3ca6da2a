#include "check.h"

#include "learn/pendulum.h"

// Gymnasium 1.4.0's Pendulum-v1 from the same state and torques. The speed limit is reached.
TEST(the_pendulum_moves_as_gymnasiums_does) {
    pendulum p;
    pendulum_place(&p, 0.5, 1);
    double total = 0;
    for (int step = 0; step < 100; step++) {
        total += pendulum_step(&p, step < 60 ? 1 : -0.5f);
    }
    assert_near(total, -712.7078, 1e-3);
    assert_near(p.observation[0], -0.484957, 1e-5);
    assert_near(p.observation[1], -0.874538, 1e-5);
    assert_near(p.observation[2], -8.000000, 1e-5);
}

// A policy that cannot swing up scores below -1000, and a fully trained one about -145.
TEST(sac_swings_the_pendulum_up_in_each_precision) {
    const ad_precision precisions[] = {AD_PRECISION_FP32, AD_PRECISION_BF16};
    for (int i = 0; i <= ad_has_bf16(); i++) {
        ad_sac_settings settings = pendulum_settings(0, precisions[i]);
        settings.hidden = 64;
        settings.batch = 128;
        ad_sac *sac = nullptr;
        ad_error error;
        assert_int_equal(ad_sac_create(&settings, &sac, &error), AD_OK);
        assert_between(pendulum_score(sac), -2000, -1000);
        assert_int_equal(pendulum_train(sac, &(pendulum){.random = {1, 2, 3}}, 0, 10000, &error),
                         AD_OK);
        assert_between(pendulum_score(sac), -200, -100);
        ad_sac_destroy(sac);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pendulum_moves_as_gymnasiums_does),
        cmocka_unit_test(sac_swings_the_pendulum_up_in_each_precision),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "check.h"

#include "learn/pendulum.h"

// RL Baselines3 Zoo reports -157 after 20,000 steps; an untrained policy scores about -1200.
// Narrower networks than the Zoo's keep the test short.
static void learn_in(ad_precision precision) {
    ad_sac_settings settings = pendulum_settings(1, precision);
    settings.hidden = 64;
    ad_sac *sac = NULL;
    ad_error error;
    assert_int_equal(ad_sac_create(&settings, &sac, &error), AD_OK);
    assert_between(pendulum_score(sac), -2000, -900);
    assert_int_equal(pendulum_train(sac, &(pendulum){0}, 0, 12000, &error), AD_OK);
    assert_between(pendulum_score(sac), -170, -120);
    ad_sac_destroy(sac);
}

TEST(swings_up_in_fp32) {
    learn_in(AD_PRECISION_FP32);
}

TEST(swings_up_in_bf16) {
    if (!ad_has_bf16()) {
        skip();
    }
    learn_in(AD_PRECISION_BF16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swings_up_in_fp32),
        cmocka_unit_test(swings_up_in_bf16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "check.h"

#include "learn/sac_agent.h"

#include <stdlib.h>
#include <string.h>

enum { OBSERVATIONS = 3, ACTIONS = 2, HIDDEN = 16, MANY = 300 };

static ad_error error;

// Two shards, and a replay small enough to wrap around.
static ad_sac_settings small(void) {
    ad_sac_settings settings = ad_sac_defaults(OBSERVATIONS, ACTIONS);
    settings.hidden = HIDDEN;
    settings.batch = 256;
    settings.replay_capacity = 40;
    settings.initial_temperature = 0.3f;
    settings.precision = AD_PRECISION_FP32;
    return settings;
}

static ad_sac *create(ad_sac_settings settings) {
    ad_sac *sac = nullptr;
    assert_int_equal(ad_sac_create(&settings, &sac, &error), AD_OK);
    return sac;
}

static void observe(int step, float *observation) {
    for (int i = 0; i < OBSERVATIONS; i++) {
        observation[i] = sinf(step * (i + 1.7f));
    }
}

static ad_sac_report train(ad_sac *sac, int first, int end) {
    ad_sac_report report = {};
    for (int step = first; step < end; step++) {
        float now[OBSERVATIONS];
        float next[OBSERVATIONS];
        float action[ACTIONS];
        observe(step, now);
        observe(step + 1, next);
        ad_sac_act(sac, now, 1, true, action);
        const float reward = now[0] * action[0] - action[1];
        const ad_experience seen = {1, now, action, &reward, next, &(bool){step % 5 == 0}};
        assert_int_equal(ad_sac_remember(sac, &seen, &error), AD_OK);
        assert_int_equal(ad_sac_update(sac, 1, &report, &error), AD_OK);
    }
    return report;
}

// Both halves of the next update, without changing the agent. Gives the mean losses.
static ad_sac_shard losses_of(ad_sac *sac) {
    ad_sac_refresh(sac);
    ad_sac_shard mean = {};
    for (int i = 0; i < sac->shard_count; i++) {
        ad_sac_critic_gradients(sac, i, 0);
        ad_sac_actor_gradient(sac, i, 0);
        mean.critic_loss += sac->shards[i].critic_loss / sac->settings.batch;
        mean.actor_loss += sac->shards[i].actor_loss / sac->settings.batch;
        mean.log_probability += sac->shards[i].log_probability / sac->settings.batch;
    }
    return mean;
}

static double critic_loss(ad_sac *sac) {
    return losses_of(sac).critic_loss;
}

static double actor_loss(ad_sac *sac) {
    return losses_of(sac).actor_loss;
}

// The loss's slopes over a small nudge each way. They differ if a ReLU's corner lies that near.
static void slopes_of(double (*loss)(ad_sac *), ad_sac *sac, float *parameter, double slopes[2]) {
    const float centre = *parameter;
    for (int side = 0; side < 2; side++) {
        const float nudged = centre + (side ? 2e-4f : -2e-4f);
        *parameter = nudged;
        const double there = loss(sac);
        *parameter = centre;
        slopes[side] = (there - loss(sac)) / (nudged - centre);
    }
}

static double gradient_at(const ad_sac_learner *learner, size_t i) {
    return (double)learner->gradients[0][i] + learner->gradients[1][i];
}

static void check_gradient(double (*loss)(ad_sac *), ad_sac *sac, const ad_sac_learner *learner) {
    float *parameters = learner->net.parameters;
    const ad_mlp_layers l = ad_mlp_layers_of(learner->net.shape, parameters);
    float *starts[] = {l.w0, l.b0, l.w1, l.b1, l.w2, l.b2, l.b2 + learner->net.shape.outputs};
    for (int layer = 0; layer < 6; layer++) {
        double miss = 0;
        double size = 0;
        for (float *p = starts[layer]; p < starts[layer + 1]; p++) {
            double slopes[2];
            slopes_of(loss, sac, p, slopes);
            const double gradient = gradient_at(learner, p - parameters);
            miss = hypot(miss, fmin(fabs(gradient - slopes[0]), fabs(gradient - slopes[1])));
            size = hypot(size, gradient);
        }
        assert_between(miss / size, 0, 0.01);
    }
}

TEST(critic_gradients_match_finite_differences) {
    ad_sac *sac = create(small());
    train(sac, 0, 40);
    check_gradient(critic_loss, sac, &sac->critics[0]);
    check_gradient(critic_loss, sac, &sac->critics[1]);
    ad_sac_destroy(sac);
}

TEST(the_actors_gradient_matches_finite_differences) {
    ad_sac *sac = create(small());
    train(sac, 0, 40);
    check_gradient(actor_loss, sac, &sac->actor);
    ad_sac_destroy(sac);
}

static double temperature_loss(ad_sac *sac) {
    return -sac->temperature.logarithm *
           (losses_of(sac).log_probability + sac->settings.target_entropy);
}

TEST(the_temperatures_gradient_matches_finite_differences) {
    ad_sac *sac = create(small());
    assert_between(train(sac, 0, 40).temperature, 0.28, 0.295); // entropy is above its target
    double slopes[2];
    slopes_of(temperature_loss, sac, &sac->temperature.logarithm, slopes);
    assert_near(ad_sac_temperature_gradient(sac), slopes[0], 0.005);
    ad_sac_destroy(sac);
}

TEST(bf16_gradients_stay_close_to_fp32) {
    if (!ad_has_bf16()) {
        skip();
    }
    ad_sac_settings settings = small();
    settings.actor_rate = settings.critic_rate = 0;
    ad_sac *exact = create(settings);
    settings.precision = AD_PRECISION_BF16;
    ad_sac *rounded = create(settings);
    train(exact, 0, 40);
    train(rounded, 0, 40);
    double miss = 0;
    double size = 0;
    for (size_t i = 0; i < ad_mlp_parameter_count(exact->critics[0].net.shape); i++) {
        miss = hypot(miss, gradient_at(exact->critics, i) - gradient_at(rounded->critics, i));
        size = hypot(size, gradient_at(exact->critics, i));
    }
    assert_between(miss / size, 1e-5, 0.03);
    ad_sac_destroy(exact);
    ad_sac_destroy(rounded);
}

// Makes the policy the same Gaussian everywhere.
static void fix_policy(ad_sac *sac, float mean, float log_deviation) {
    const ad_mlp_layers layers = ad_mlp_layers_of(sac->actor.net.shape, sac->actor.net.parameters);
    memset(layers.w2, 0, sizeof(float) * 2 * ACTIONS * HIDDEN);
    for (int i = 0; i < ACTIONS; i++) {
        layers.b2[i] = i % 2 ? -mean : mean;
        layers.b2[ACTIONS + i] = log_deviation;
    }
}

TEST(entropy_matches_an_integral_over_the_squashed_gaussian) {
    ad_sac_settings settings = small();
    settings.batch = 32768;
    ad_sac *sac = create(settings);
    fix_policy(sac, 0.8f, -0.5f);
    double entropy = 0.5 * log(2 * M_PI * M_E) - 0.5;
    for (int i = -600; i <= 600; i++) {
        const double z = 0.01 * i;
        const double weight = 0.01 * exp(-z * z / 2) / sqrt(2 * M_PI);
        entropy += weight * log(1 - pow(tanh(0.8 + exp(-0.5) * z), 2));
    }
    assert_near(train(sac, 0, 1).entropy, ACTIONS * entropy, 0.03);
    ad_sac_destroy(sac);
}

TEST(a_saturated_tanh_gives_finite_losses_and_is_pulled_back) {
    const float log_deviations[] = {-1000, 0, 1000};
    for (int i = 0; i < 3; i++) {
        ad_sac *sac = create(small());
        fix_policy(sac, 500, log_deviations[i]);
        const ad_sac_report first = train(sac, 0, 1);
        assert_between(first.entropy, -2100, -1900); // about -2 |u| for each action
        assert_between(train(sac, 1, 200).entropy, first.entropy + 5, 2);
        ad_sac_destroy(sac);
    }
}

static double value_of_a_loop(bool terminal) {
    ad_sac_settings settings = small();
    settings.discount = 0.5f;
    settings.tau = 0.1f;
    settings.initial_temperature = 1e-6f;
    ad_sac *sac = create(settings);
    const float state[OBSERVATIONS] = {};
    float action[ACTIONS];
    for (int step = 0; step < 800; step++) {
        ad_sac_act(sac, state, 1, true, action);
        const ad_experience seen = {1, state, action, &(float){1}, state, &terminal};
        assert_int_equal(ad_sac_remember(sac, &seen, &error), AD_OK);
        assert_int_equal(ad_sac_update(sac, 1, &(ad_sac_report){}, &error), AD_OK);
    }
    float value = 0;
    ad_sac_value(sac, state, action, 1, &value);
    ad_sac_destroy(sac);
    return value;
}

TEST(only_a_terminal_step_ends_the_sum_of_rewards) {
    assert_near(value_of_a_loop(true), 1, 0.03);
    assert_near(value_of_a_loop(false), 2, 0.03);
}

typedef struct saved {
    char *bytes;
    size_t size;
} saved;

static saved save_and_destroy(ad_sac *sac) {
    ad_tensor tensors[AD_SAC_STATE_COUNT];
    ad_sac_state(sac, tensors);
    saved file = {};
    FILE *stream = open_memstream(&file.bytes, &file.size);
    assert_int_equal(ad_safetensors_write(stream, tensors, AD_SAC_STATE_COUNT, nullptr, 0, &error),
                     AD_OK);
    fclose(stream);
    ad_sac_destroy(sac);
    return file;
}

static saved trained(ad_sac_settings settings, int steps) {
    ad_sac *sac = create(settings);
    train(sac, 0, steps);
    return save_and_destroy(sac);
}

static ad_status restore(ad_sac *sac, saved from) {
    ad_safetensors file;
    assert_int_equal(ad_safetensors_parse(from.bytes, from.size, &file, &error), AD_OK);
    const ad_status status = ad_sac_restore(sac, &file, &error);
    ad_safetensors_free(&file);
    free(from.bytes);
    return status;
}

static bool same(saved a, saved b) {
    const bool equal = a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
    free(a.bytes);
    free(b.bytes);
    return equal;
}

TEST(a_restored_agent_continues_exactly) {
    ad_sac_settings settings = small();
    for (settings.precision = AD_PRECISION_AUTO; settings.precision <= AD_PRECISION_FP32;
         settings.precision++) {
        for (int stop = 0; stop <= 50; stop += 25) { // replay empty, filling and wrapped
            ad_sac_settings reseeded = settings;
            reseeded.seed = 99;
            ad_sac *sac = create(reseeded);
            assert_int_equal(restore(sac, trained(settings, stop)), AD_OK);
            assert_int_equal(ad_sac_update_count(sac), stop);
            train(sac, stop, 70);
            assert_true(same(save_and_destroy(sac), trained(settings, 70)));
        }
    }
}

TEST(a_checkpoint_of_other_sizes_is_refused_and_changes_nothing) {
    ad_sac_settings others[] = {small(), small()};
    others[0].hidden = 32;
    others[1].replay_capacity = 20;
    ad_sac *sac = create(small());
    for (int i = 0; i < 2; i++) {
        assert_int_equal(restore(sac, trained(others[i], 30)), AD_BAD_INPUT);
        assert_non_null(strstr(error.message, "does not fit"));
    }
    assert_true(same(save_and_destroy(sac), trained(small(), 0)));
}

TEST(the_seed_changes_the_result_and_the_thread_count_does_not) {
    ad_sac_settings settings = ad_sac_defaults(OBSERVATIONS, ACTIONS);
    ad_sac_settings other = settings;
    for (other.threads = 2; other.threads <= 3; other.threads++) {
        assert_true(same(trained(settings, 10), trained(other, 10)));
    }
    other.seed = 1;
    assert_false(same(trained(settings, 10), trained(other, 10)));
}

static void apply_layer(const float *weights, const float *biases, const double *in, int inputs,
                        double *out, int outputs, double floor) {
    for (int o = 0; o < outputs; o++) {
        out[o] = biases[o];
        for (int i = 0; i < inputs; i++) {
            out[o] += weights[o * inputs + i] * in[i];
        }
        out[o] = fmax(floor, out[o]);
    }
}

TEST(the_copied_actor_takes_the_deterministic_actions) {
    ad_sac *sac = create(small());
    train(sac, 0, 40);
    float w[3][HIDDEN * HIDDEN];
    float b[3][HIDDEN];
    ad_sac_copy_actor(sac, &(ad_sac_actor){{w[0], w[1], w[2]}, {b[0], b[1], b[2]}});
    float observations[MANY][OBSERVATIONS];
    float actions[MANY][ACTIONS];
    for (int row = 0; row < MANY; row++) {
        observe(row, observations[row]);
    }
    ad_sac_act(sac, (float *)observations, MANY, false, (float *)actions);
    for (int row = 0; row < MANY; row++) {
        double x[4][HIDDEN] = {{observations[row][0], observations[row][1], observations[row][2]}};
        apply_layer(w[0], b[0], x[0], OBSERVATIONS, x[1], HIDDEN, 0);
        apply_layer(w[1], b[1], x[1], HIDDEN, x[2], HIDDEN, 0);
        apply_layer(w[2], b[2], x[2], HIDDEN, x[3], ACTIONS, -INFINITY);
        assert_near(actions[row][0], tanh(x[3][0]), 1e-6);
        assert_near(actions[row][1], tanh(x[3][1]), 1e-6);
    }
    assert_true(same(save_and_destroy(sac), trained(small(), 40)));
}

TEST(bad_settings_and_bad_experience_are_refused) {
    ad_sac_settings bad[] = {small(), small(), small(), small()};
    bad[0].hidden = 100;
    bad[1].batch = 0;
    bad[2].discount = NAN;
    bad[3].initial_temperature = 0;
    for (int i = 0; i < 4; i++) {
        assert_int_equal(ad_sac_create(&bad[i], &(ad_sac *){nullptr}, &error), AD_BAD_INPUT);
    }
    ad_sac *sac = create(small());
    const float x[2 * OBSERVATIONS] = {};
    const bool ends[2] = {};
    const ad_experience broken = {2, x, x, (float[]){0, NAN}, x, ends};
    assert_int_equal(ad_sac_remember(sac, &broken, &error), AD_BAD_INPUT);
    assert_int_equal(ad_sac_update(sac, 1, &(ad_sac_report){}, &error), AD_FAILED);
    const ad_experience huge = {1, x, x, &(float){1e30f}, x, ends};
    assert_int_equal(ad_sac_remember(sac, &huge, &error), AD_OK);
    assert_int_equal(ad_sac_update(sac, 1, &(ad_sac_report){}, &error), AD_FAILED);
    assert_non_null(strstr(error.message, "diverged"));
    ad_sac_destroy(sac);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critic_gradients_match_finite_differences),
        cmocka_unit_test(the_actors_gradient_matches_finite_differences),
        cmocka_unit_test(the_temperatures_gradient_matches_finite_differences),
        cmocka_unit_test(bf16_gradients_stay_close_to_fp32),
        cmocka_unit_test(entropy_matches_an_integral_over_the_squashed_gaussian),
        cmocka_unit_test(a_saturated_tanh_gives_finite_losses_and_is_pulled_back),
        cmocka_unit_test(only_a_terminal_step_ends_the_sum_of_rewards),
        cmocka_unit_test(a_restored_agent_continues_exactly),
        cmocka_unit_test(a_checkpoint_of_other_sizes_is_refused_and_changes_nothing),
        cmocka_unit_test(the_seed_changes_the_result_and_the_thread_count_does_not),
        cmocka_unit_test(the_copied_actor_takes_the_deterministic_actions),
        cmocka_unit_test(bad_settings_and_bad_experience_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

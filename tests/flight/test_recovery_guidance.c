#include "check.h"
#include "flight/recovery_guidance.h"
#include "math/random.h"

static const ad_field_gains gains = {
    {1, 2, 3}, {0.1f, 0.2f, 0.3f}, {0.3f, 0.2f, 0.5f}, {20, 30, 25}};

// Eq. 8, with the drogue and the hazard's nearest point held still.
static double repulsive_potential(const double uav[3], const double drogue[3],
                                  const double hazard[3]) {
    double weighted = 0;
    double nearness = 0;
    for (int axis = 0; axis < 3; axis++) {
        weighted += gains.repulsion_per_s[axis] * pow(drogue[axis] - uav[axis], 2);
        nearness += pow((uav[axis] - hazard[axis]) / gains.repulsion_range_m[axis], 2);
    }
    return 0.5 * weighted * exp(1 - nearness);
}

TEST(repulsion_runs_down_the_slope_of_its_potential) {
    const double drogue[3] = {-15, 0, -15};
    const double hazard[3] = {-40, 10, 12};
    const vec3 gradient = repulsive_gradient(&gains, (vec3){30, -18, -40}, (vec3){-5, 8, 13});
    const float found[3] = {gradient.x, gradient.y, gradient.z};
    for (int axis = 0; axis < 3; axis++) {
        double ahead[3] = {-45, 18, 25};
        double behind[3] = {-45, 18, 25};
        ahead[axis] += 1e-4;
        behind[axis] -= 1e-4;
        const double fall = repulsive_potential(behind, drogue, hazard) -
                            repulsive_potential(ahead, drogue, hazard);
        assert_near(found[axis], fall / 2e-4, 1e-4);
    }
    assert_between(gradient.z, 1, 1e3); // up and away, though the drogue is below
}

TEST(controls_give_the_commanded_acceleration) {
    const float dt = 1e-2f;
    const vec3 wanted = {1.5f, -4, 2.5f};
    const path_rates rates = rates_for((flight_path){140, turn_of(0.3f), turn_of(-2)}, wanted);
    vec3 velocities[2];
    for (int i = 0; i < 2; i++) {
        const float t = i ? dt : -dt;
        velocities[i] = path_velocity((flight_path){
            140 + rates.speed * t, turn_of(0.3f + rates.gamma * t), turn_of(-2 + rates.psi * t)});
    }
    const vec3 achieved = scale(sub(velocities[1], velocities[0]), 0.5f / dt);
    assert_near(norm(sub(achieved, wanted)), 0, 5e-3);
}

static void fill(float *values, int count, uint32_t channel) {
    for (int i = 0; i < count; i++) {
        values[i] = 0.1f * draw_normals((random_key){1, 2}, i, channel).first;
    }
}

static void apply_layer(const float *weights, const float *bias, const double *inputs, int columns,
                        int rows, double floor, double *outputs) {
    for (int row = 0; row < rows; row++) {
        double sum = bias[row];
        for (int i = 0; i < columns; i++) {
            sum += weights[row * columns + i] * inputs[i];
        }
        outputs[row] = fmax(floor, sum);
    }
}

TEST(the_policy_is_the_network_that_its_file_describes) {
    enum { HIDDEN = AD_POLICY_HIDDEN };
    static ad_policy policy;
    fill(policy.weights1, HIDDEN * AD_POLICY_INPUTS, 0);
    fill(policy.weights2, HIDDEN * HIDDEN, 1);
    fill(policy.weights3, AD_AXIS_GAINS * HIDDEN, 2);
    fill(policy.bias1, HIDDEN, 3);
    fill(policy.bias2, HIDDEN, 4);
    fill(policy.bias3, AD_AXIS_GAINS, 5);
    const float state[AD_POLICY_STATES] = {-700, 0.2f, 90, 40, -3, 0};
    // Then the gap after braking at 5 m/s^2, and the rate of closing.
    const double features[AD_POLICY_FEATURES] = {
        -700, 0.2, 90, 40, -3, 0, -540, -0.7, 90, 28000.0 / 490004, 0.6 / 4.04, 0};
    double inputs[AD_POLICY_INPUTS];
    for (int i = 0; i < AD_POLICY_STATES; i++) {
        policy.interface.span[i] = 500;
        policy.interface.braking_mps2[i / 2] = 5;
        inputs[i] = state[i] / 500.0;
    }
    for (int i = 0; i < AD_POLICY_FEATURES; i++) {
        policy.interface.knee[i] = 2;
        policy.interface.log_weight[i] = 0.5f;
        inputs[AD_POLICY_STATES + i] = copysign(0.5 * log1p(fabs(features[i] / 2)), features[i]);
    }
    double first[HIDDEN];
    double second[HIDDEN];
    double sums[AD_AXIS_GAINS];
    apply_layer(policy.weights1, policy.bias1, inputs, AD_POLICY_INPUTS, HIDDEN, 0, first);
    apply_layer(policy.weights2, policy.bias2, first, HIDDEN, HIDDEN, 0, second);
    apply_layer(policy.weights3, policy.bias3, second, HIDDEN, AD_AXIS_GAINS, -INFINITY, sums);
    float actions[AD_AXIS_GAINS];
    float mirrored[AD_AXIS_GAINS];
    policy_actions(&policy, (docking_error){vec3_splat(state), vec3_splat(state + 3)}, actions);
    policy_actions(&policy, (docking_error){{-700, -0.2f, 90}, {40, 3, 0}}, mirrored);
    for (int i = 0; i < AD_AXIS_GAINS; i++) {
        assert_near(actions[i], tanh(sums[i]), 1e-5);
        assert_near(mirrored[i], actions[i], 0);
    }
}

TEST(two_gains_act_on_all_three_axes) {
    const ad_policy_interface interface = {.action_count = AD_TWO_GAINS,
                                           .log_range = {2, 2, 2, 3, 3, 3}};
    const field_scales scales = scales_for_actions(&interface, (float[AD_AXIS_GAINS]){0.5f, -1});
    assert_near(scales.attraction.x, exp(1), 1e-5);
    assert_near(scales.attraction.z, exp(1), 1e-5);
    assert_near(scales.repulsion.y, exp(-3), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repulsion_runs_down_the_slope_of_its_potential),
        cmocka_unit_test(controls_give_the_commanded_acceleration),
        cmocka_unit_test(the_policy_is_the_network_that_its_file_describes),
        cmocka_unit_test(two_gains_act_on_all_three_axes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

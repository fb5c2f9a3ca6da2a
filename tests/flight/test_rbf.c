#include "check.h"
#include "flight/pid.h"
#include "flight/rbf.h"

#include <stdlib.h>

static float draw(double low, double high) {
    return low + (high - low) * drand48();
}

// The output's slope along `*x`, which is one of the parameters or inputs.
static double slope_along(float *x, int basis, const rbf_values *parameters, const float *input) {
    const float kept = *x, by = 0.005f;
    rbf_response above, below;
    *x = kept + by;
    rbf_respond(basis, parameters, input, &above);
    *x = kept - by;
    rbf_respond(basis, parameters, input, &below);
    *x = kept;
    return ((double)above.output - below.output) / (2 * by);
}

TEST(gradients_match_finite_differences) {
    double worst = 0;
    for (int trial = 0; trial < 20 * AD_RBF_BASIS_COUNT; trial++) {
        const int basis = trial % AD_RBF_BASIS_COUNT;
        float input[AD_RBF_INPUTS] = {draw(-1, 1), draw(-1, 1), draw(-1, 1)};
        rbf_values parameters;
        for (int node = 0; node < AD_RBF_NODES; node++) {
            for (int i = 0; i < AD_RBF_PARAMETERS; i++) {
                parameters.of[node][i] = i == AD_RBF_WIDTH ? draw(1.5, 3) : draw(-1, 1);
            }
        }
        rbf_response response;
        rbf_respond(basis, &parameters, input, &response);
        assert_near(response.jacobian, slope_along(input, basis, &parameters, input), 1e-3);
        for (int node = 0; node < AD_RBF_NODES; node++) {
            for (int i = 0; i < AD_RBF_PARAMETERS; i++) {
                const double slope =
                    slope_along(&parameters.of[node][i], basis, &parameters, input);
                assert_near(response.gradient.of[node][i], slope, 1e-3);
                worst = fmax(worst, fabs(response.gradient.of[node][i] - slope));
            }
        }
    }
    print_message("largest difference %.2g\n", worst);
}

TEST(every_basis_learns_a_plants_jacobian) {
    for (int basis = 0; basis < AD_RBF_BASIS_COUNT; basis++) {
        const ad_rbf rbf = {basis, 0.25f, {0.05f, 0.01f}};
        rbf_network network;
        rbf_response response;
        rbf_reset(&network);
        for (int step = 0; step < 20000; step++) {
            const float x[AD_RBF_INPUTS] = {draw(-1, 1), draw(-1, 1), draw(-1, 1)};
            rbf_respond(basis, &network.now, x, &response);
            rbf_learn(&rbf, &network, &response, 0.3f * x[0] + 0.8f * x[1] - 0.2f * x[2]);
        }
        rbf_respond(basis, &network.now, (float[AD_RBF_INPUTS]){}, &response);
        assert_near(response.jacobian, 0.3, 0.1);
    }
}

TEST(incremental_pid_sums_to_the_positional_one) {
    const ad_pid pid = {{0.6f, 0.01f, 0.2f}, 0.4f, -10, 10};
    pid_state state;
    pid_reset(&pid, &state);
    double sum = 0, last = 0;
    for (int step = 0; step < 200; step++) {
        const float error = draw(-1, 1);
        sum += error;
        assert_near(pid_step(&pid, &state, error),
                    0.4 + 0.6 * error + 0.01 * sum + 0.2 * (error - last), 1e-5);
        last = error;
    }
}

TEST(pid_does_not_wind_up_at_its_limit) {
    const ad_pid pid = {{0.6f, 0.01f, 0}, 0, -0.5f, 0.5f};
    pid_state state;
    pid_reset(&pid, &state);
    for (int step = 0; step < 1000; step++) {
        assert_near(pid_step(&pid, &state, 2), 0.5, 0);
    }
    assert_near(pid_step(&pid, &state, 0), 0, 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(every_basis_learns_a_plants_jacobian),
        cmocka_unit_test(incremental_pid_sums_to_the_positional_one),
        cmocka_unit_test(pid_does_not_wind_up_at_its_limit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// The PRL policy: a network that sets the potential field's gains from the docking error.
#ifndef AD_FLIGHT_POLICY_H
#define AD_FLIGHT_POLICY_H

#include "flight/potential_field.h"

enum {
    AD_POLICY_STATES = 6,
    // The states, then for each axis the gap left after full braking, then the share of the gap
    // that closes in a second. Time-optimal flight switches on the first, and the second is the
    // attraction that would hold the present speed.
    AD_POLICY_FEATURES = AD_POLICY_STATES + 6,
    AD_POLICY_INPUTS = AD_POLICY_STATES + AD_POLICY_FEATURES,
    AD_POLICY_HIDDEN = 256,
    AD_TWO_GAINS = 2,  // the paper's action: attraction, repulsion
    AD_AXIS_GAINS = 6, // attraction in x, y and z, then repulsion in x, y and z
};

// Everything around the network that gives its inputs and outputs their meaning.
typedef struct ad_policy_interface {
    int action_count;
    float decision_interval_s;
    // The network sees each state as x / span, which resolves it far away, and each feature as
    // log_weight * sign(x) ln(1 + |x| / knee), which resolves it at the drogue.
    float span[AD_POLICY_STATES], knee[AD_POLICY_FEATURES], log_weight[AD_POLICY_FEATURES];
    float braking_mps2[3];
    // An action a, between -1 and 1, multiplies its gain in `field` by exp(a * log_range).
    float log_range[AD_AXIS_GAINS];
    ad_field_gains field;
} ad_policy_interface;

// Weights are row-major, [output][input]. Rows past action_count are zero.
typedef struct ad_policy {
    ad_policy_interface interface;
    float weights1[AD_POLICY_HIDDEN * AD_POLICY_INPUTS], bias1[AD_POLICY_HIDDEN];
    float weights2[AD_POLICY_HIDDEN * AD_POLICY_HIDDEN], bias2[AD_POLICY_HIDDEN];
    float weights3[AD_AXIS_GAINS * AD_POLICY_HIDDEN], bias3[AD_AXIS_GAINS];
} ad_policy;

AD_INLINE real compressed(const ad_policy_interface *interface, int feature, real x) {
    const real size = logarithm(1.0f + absolute(x) / interface->knee[feature]);
    return with_sign(size * interface->log_weight[feature], x);
}

static inline void policy_inputs(const ad_policy_interface *interface, docking_error error,
                                 real inputs[AD_POLICY_INPUTS]) {
    // The task is the same in a mirror, so the network always sees the drogue to its left.
    const real side = with_sign(splat(1), error.position.y);
    real features[AD_POLICY_FEATURES] = {error.position.x,        side * error.position.y,
                                         error.position.z,        error.velocity.x,
                                         side * error.velocity.y, error.velocity.z};
    for (int axis = 0; axis < 3; axis++) {
        const real gap = features[axis];
        const real opening = features[3 + axis];
        features[6 + axis] =
            gap + opening * absolute(opening) * (0.5f / interface->braking_mps2[axis]);
        features[9 + axis] = -opening * gap / (square(gap) + square(splat(interface->knee[axis])));
    }
    for (int i = 0; i < AD_POLICY_STATES; i++) {
        inputs[i] = features[i] / interface->span[i];
    }
    for (int i = 0; i < AD_POLICY_FEATURES; i++) {
        inputs[AD_POLICY_STATES + i] = compressed(interface, i, features[i]);
    }
}

// `rows` outputs of a layer. Each sums in input order, so that every width gives the same bits;
// several at once keep the adders busy.
AD_INLINE void weigh_inputs(const float *weights, const float *bias, const real *inputs,
                            int input_count, int rows, real *outputs) {
    real sums[8];
#pragma GCC unroll 8
    for (int row = 0; row < rows; row++) {
        sums[row] = splat(bias[row]);
    }
    for (int i = 0; i < input_count; i++) {
#pragma GCC unroll 8
        for (int row = 0; row < rows; row++) {
            sums[row] += weights[row * input_count + i] * inputs[i];
        }
    }
#pragma GCC unroll 8
    for (int row = 0; row < rows; row++) {
        outputs[row] = sums[row];
    }
}

AD_INLINE void hidden_layer(const float *weights, const float *bias, const real *inputs,
                            int input_count, real outputs[AD_POLICY_HIDDEN]) {
    for (int row = 0; row < AD_POLICY_HIDDEN; row += 8) {
        weigh_inputs(&weights[row * input_count], &bias[row], inputs, input_count, 8,
                     &outputs[row]);
    }
    for (int row = 0; row < AD_POLICY_HIDDEN; row++) {
        outputs[row] = greater(splat(0), outputs[row]);
    }
}

// The mean of eq. 14, squashed to between -1 and 1.
static inline void policy_actions(const ad_policy *policy, docking_error error,
                                  real actions[AD_AXIS_GAINS]) {
    real inputs[AD_POLICY_INPUTS];
    real first[AD_POLICY_HIDDEN];
    real second[AD_POLICY_HIDDEN];
    policy_inputs(&policy->interface, error, inputs);
    hidden_layer(policy->weights1, policy->bias1, inputs, AD_POLICY_INPUTS, first);
    hidden_layer(policy->weights2, policy->bias2, first, AD_POLICY_HIDDEN, second);
    weigh_inputs(policy->weights3, policy->bias3, second, AD_POLICY_HIDDEN, AD_AXIS_GAINS, actions);
    for (int i = 0; i < AD_AXIS_GAINS; i++) {
        actions[i] = hyperbolic_tangent(actions[i]);
    }
}

static inline field_scales scales_for_actions(const ad_policy_interface *interface,
                                              const real actions[AD_AXIS_GAINS]) {
    real factors[AD_AXIS_GAINS];
    for (int gain = 0; gain < AD_AXIS_GAINS; gain++) {
        const int action = interface->action_count == AD_TWO_GAINS ? gain / 3 : gain;
        factors[gain] = exponential(actions[action] * interface->log_range[gain]);
    }
    return (field_scales){{factors[0], factors[1], factors[2]},
                          {factors[3], factors[4], factors[5]}};
}

#endif

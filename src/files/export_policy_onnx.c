// flight/policy.h as an ONNX graph, in the same order of operations.
#include "files/export.h"

#include "core/number.h"
#include "files/onnx.h"

#include <string.h>

static ad_onnx_value row_of(ad_onnx *model, const float *values, int count) {
    return ad_onnx_floats(model, AD_INTS(count), values);
}

static ad_onnx_value by_row(ad_onnx *model, const char *operation, ad_onnx_value x,
                            const float *values, int count) {
    return AD_NODE(model, operation, x, row_of(model, values, count));
}

static ad_onnx_value mirrored(ad_onnx *model, ad_onnx_value state) {
    static const float flipped[AD_POLICY_STATES] = {0, 1, 0, 0, 1, 0};
    static const float kept[AD_POLICY_STATES] = {1, 0, 1, 1, 0, 1};
    // The sign of 0 is 0, but its reciprocal has the sign bit that with_sign() reads.
    const ad_onnx_value y = ad_onnx_slice(model, state, 1, 1, 2);
    const ad_onnx_value side = AD_NODE(model, "Sign", AD_NODE(model, "Reciprocal", y));
    const ad_onnx_value flips = by_row(model, "Mul", side, flipped, AD_POLICY_STATES);
    return AD_NODE(model, "Mul", state, by_row(model, "Add", flips, kept, AD_POLICY_STATES));
}

static ad_onnx_value features_of(ad_onnx *model, const ad_policy_interface *interface,
                                 ad_onnx_value state) {
    float per_braking[3], knee_squared[3];
    for (int axis = 0; axis < 3; axis++) {
        per_braking[axis] = 0.5f / interface->braking_mps2[axis];
        knee_squared[axis] = square(interface->knee[axis]);
    }
    const ad_onnx_value gap = ad_onnx_slice(model, state, 1, 0, 3);
    const ad_onnx_value opening = ad_onnx_slice(model, state, 1, 3, 6);
    const ad_onnx_value squared = AD_NODE(model, "Mul", opening, AD_NODE(model, "Abs", opening));
    const ad_onnx_value left =
        AD_NODE(model, "Add", gap, by_row(model, "Mul", squared, per_braking, 3));
    const ad_onnx_value closing = AD_NODE(model, "Mul", AD_NODE(model, "Neg", opening), gap);
    const ad_onnx_value softened =
        by_row(model, "Add", AD_NODE(model, "Mul", gap, gap), knee_squared, 3);
    const ad_onnx_value share = AD_NODE(model, "Div", closing, softened);
    return ad_onnx_concat(model, AD_INPUTS(state, left, share), 1);
}

static ad_onnx_value inputs_of(ad_onnx *model, const ad_policy_interface *interface,
                               ad_onnx_value raw_state) {
    const ad_onnx_value state = mirrored(model, raw_state);
    const ad_onnx_value features = features_of(model, interface, state);
    ad_onnx_value x = AD_NODE(model, "Abs", features);
    x = by_row(model, "Div", x, interface->knee, AD_POLICY_FEATURES);
    x = AD_NODE(model, "Log", AD_NODE(model, "Add", x, ad_onnx_scalar(model, 1)));
    x = by_row(model, "Mul", x, interface->log_weight, AD_POLICY_FEATURES);
    x = AD_NODE(model, "Mul", x, AD_NODE(model, "Sign", features));
    const ad_onnx_value spanned = by_row(model, "Div", state, interface->span, AD_POLICY_STATES);
    return ad_onnx_concat(model, AD_INPUTS(spanned, x), 1);
}

static ad_onnx_value layer(ad_onnx *model, ad_onnx_value x, const float *weights, const float *bias,
                           ad_onnx_list shape, const char *activation) {
    const ad_onnx_value matrix = ad_onnx_floats(model, shape, weights);
    const ad_onnx_value offsets = row_of(model, bias, shape.items[0]);
    x = ad_onnx_node(model, "Gemm", AD_INPUTS(x, matrix, offsets),
                     AD_ATTRIBUTES({"transB", .whole = 1}));
    return AD_NODE(model, activation, x);
}

static ad_onnx_value gains_of(ad_onnx *model, const ad_policy_interface *interface,
                              ad_onnx_value actions) {
    if (interface->action_count == AD_TWO_GAINS) {
        static const int64_t action_of[AD_AXIS_GAINS] = {0, 0, 0, 1, 1, 1};
        const ad_onnx_value places = ad_onnx_wholes(model, action_of, AD_AXIS_GAINS);
        actions = ad_onnx_node(model, "Gather", AD_INPUTS(actions, places),
                               AD_ATTRIBUTES({"axis", .whole = 1}));
    }
    float nominal[AD_AXIS_GAINS];
    memcpy(nominal, interface->field.attraction_per_s, sizeof(float[3]));
    memcpy(nominal + 3, interface->field.repulsion_per_s, sizeof(float[3]));
    const ad_onnx_value scales =
        AD_NODE(model, "Exp", by_row(model, "Mul", actions, interface->log_range, AD_AXIS_GAINS));
    return by_row(model, "Mul", scales, nominal, AD_AXIS_GAINS);
}

static void describe_axes(ad_onnx *model, const char *key, const float values[3]) {
    char text[4 * AD_NUMBER_SIZE];
    snprintf(text, sizeof text, "[%s, %s, %s]", ad_shortest(values[0]).text,
             ad_shortest(values[1]).text, ad_shortest(values[2]).text);
    ad_onnx_describe(model, (ad_metadata){key, text});
}

ad_status ad_export_policy_onnx(const ad_policy *policy, const char *path, ad_error *error) {
    enum { HIDDEN = AD_POLICY_HIDDEN };
    const ad_policy_interface *interface = &policy->interface;
    const int actions = interface->action_count;
    ad_onnx model = {};
    ad_onnx_value x = ad_onnx_input(&model, "state", AD_INTS(AD_ONNX_BATCH, AD_POLICY_STATES));
    x = inputs_of(&model, interface, x);
    x = layer(&model, x, policy->weights1, policy->bias1, AD_INTS(HIDDEN, AD_POLICY_INPUTS),
              "Relu");
    x = layer(&model, x, policy->weights2, policy->bias2, AD_INTS(HIDDEN, HIDDEN), "Relu");
    x = layer(&model, x, policy->weights3, policy->bias3, AD_INTS(actions, HIDDEN), "Tanh");
    ad_onnx_output(&model, "gains", AD_INTS(AD_ONNX_BATCH, AD_AXIS_GAINS),
                   gains_of(&model, interface, x));
    ad_onnx_output(&model, "actions", AD_INTS(AD_ONNX_BATCH, actions), x);
    const ad_number_text interval = ad_shortest(interface->decision_interval_s);
    ad_onnx_describe(&model, (ad_metadata){"decision_interval_s", interval.text});
    describe_axes(&model, "damping_per_s", interface->field.damping_per_s);
    describe_axes(&model, "repulsion_range_m", interface->field.repulsion_range_m);
    return ad_onnx_save(&model, "policy", path, error);
}

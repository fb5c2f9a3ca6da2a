#include "nn/mlp.h"

#include "core/error.h"
#include "core/memory.h"
#include "math/random.h"
#include "nn/kernels.h"

#include <stdlib.h>
#include <sys/param.h>

size_t ad_mlp_parameter_count(ad_mlp_shape shape) {
    return (size_t)shape.hidden * (shape.inputs + 1 + shape.hidden + 1 + shape.outputs) +
           shape.outputs;
}

ad_mlp_layers ad_mlp_layers_of(ad_mlp_shape shape, float *flat) {
    const size_t hidden = shape.hidden;
    ad_mlp_layers layers;
    layers.w0 = flat;
    layers.b0 = layers.w0 + hidden * shape.inputs;
    layers.w1 = layers.b0 + hidden;
    layers.b1 = layers.w1 + hidden * hidden;
    layers.w2 = layers.b1 + hidden;
    layers.b2 = layers.w2 + hidden * shape.outputs;
    return layers;
}

static ad_status plan_dense_products(ad_mlp_workspace *work, int hidden, ad_error *error) {
    const ad_matmul_shape layer = {work->rows, hidden, hidden, .precision = work->precision};
    const ad_matmul_shape weights = {hidden, hidden, work->rows, .a_transposed = true,
                                     .precision = work->precision};
    AD_TRY(ad_matmul_create(&layer, &work->layer, error));
    AD_TRY(ad_matmul_create(&weights, &work->weight_gradient, error));
    for (int i = 0; i < 2; i++) {
        work->rooms[i] = ad_new_vector_memory(sizeof(uint16_t) * MAX(work->rows, hidden) * hidden);
    }
    return work->rooms[0] && work->rooms[1] ? AD_OK : AD_OUT_OF_MEMORY(error);
}

ad_status ad_mlp_workspace_init(ad_mlp_workspace *work, int rows, int hidden,
                                ad_precision precision, bool sparse, ad_error *error) {
    *work = (ad_mlp_workspace){
        rows, precision, .first_gradient = ad_new_vector_memory(sizeof(float) * rows * hidden)};
    if (!work->first_gradient) {
        return AD_OUT_OF_MEMORY(error);
    }
    if (!sparse) {
        return plan_dense_products(work, hidden, error);
    }
    if (precision == AD_PRECISION_BF16) {
        return AD_OK;
    }
    work->turned[0] = ad_new_floats((size_t)rows * hidden);
    work->turned[1] = ad_new_floats((size_t)hidden * hidden);
    work->usual = ad_new_floats(hidden);
    work->usual_share = ad_new_floats(hidden);
    return work->turned[0] && work->turned[1] && work->usual && work->usual_share
               ? AD_OK
               : AD_OUT_OF_MEMORY(error);
}

void ad_mlp_workspace_free(ad_mlp_workspace *work) {
    ad_matmul_destroy(work->layer);
    ad_matmul_destroy(work->weight_gradient);
    free(work->first_gradient);
    free(work->turned[0]);
    free(work->turned[1]);
    free(work->usual);
    free(work->usual_share);
    free(work->rooms[0]);
    free(work->rooms[1]);
}

ad_status ad_mlp_workspace_check(const ad_mlp_workspace *work, ad_error *error) {
    if (!work->layer) {
        return AD_OK;
    }
    AD_TRY(ad_matmul_check(work->layer, error));
    return ad_matmul_check(work->weight_gradient, error);
}

ad_status ad_mlp_init(ad_mlp *net, ad_mlp_shape shape, uint64_t seed, uint64_t stream,
                      ad_error *error) {
    const size_t count = ad_mlp_parameter_count(shape);
    *net = (ad_mlp){
        .shape = shape,
        .parameters = ad_new_vector_memory(sizeof(float) * count),
        .w1_transposed = ad_new_vector_memory(sizeof(float) * shape.hidden * shape.hidden),
    };
    if (!net->parameters || !net->w1_transposed) {
        return AD_OUT_OF_MEMORY(error);
    }
    const random_key key = episode_keys(seed, stream);
    const size_t first_layer = (size_t)shape.hidden * (shape.inputs + 1);
    for (size_t i = 0; i < count; i++) {
        const float layer_inputs = i < first_layer ? shape.inputs : shape.hidden;
        net->parameters[i] = draw_start(key, i, 0, 1 / root(layer_inputs));
    }
    ad_mlp_refresh(net);
    return AD_OK;
}

void ad_mlp_free(ad_mlp *net) {
    free(net->parameters);
    free(net->w1_transposed);
}

static ad_mlp_layers layers_of(const ad_mlp *net) {
    return ad_mlp_layers_of(net->shape, net->parameters);
}

ad_mlp_slice ad_mlp_slice_of(ad_mlp_shape shape, int number, int count) {
    const int bands = shape.hidden / AD_COLUMN_MULTIPLE;
    const int first_row = bands * number / count * AD_COLUMN_MULTIPLE;
    const int end_row = bands * (number + 1) / count * AD_COLUMN_MULTIPLE;
    const size_t hidden = shape.hidden;
    const size_t w1 = hidden * (shape.inputs + 1);
    const size_t first = number == 0 ? 0 : w1 + first_row * hidden;
    const size_t end = number + 1 == count ? ad_mlp_parameter_count(shape) : w1 + end_row * hidden;
    return (ad_mlp_slice){first, end - first, first_row, end_row - first_row};
}

void ad_mlp_refresh_slice(ad_mlp *net, ad_mlp_slice slice) {
    const size_t hidden = net->shape.hidden;
    ad_transpose(net->w1_transposed + slice.first_row, hidden,
                 layers_of(net).w1 + slice.first_row * hidden, hidden, slice.rows,
                 net->shape.hidden);
}

void ad_mlp_refresh(ad_mlp *net) {
    ad_mlp_refresh_slice(net, ad_mlp_slice_of(net->shape, 0, 1));
}

// One of the large products: dense if it has a plan, and otherwise sparse.
static void multiply(const ad_mlp_workspace *work, ad_matmul *plan, const ad_row_mix *mix) {
    if (!plan) {
        ad_mix_sparse_rows(mix, work->precision);
        return;
    }
    const size_t depth = mix->depth;
    ad_matmul_run(plan, ad_matmul_operand(plan, mix->a, mix->rows * depth, work->rooms[0]),
                  ad_matmul_operand(plan, mix->b, depth * mix->columns, work->rooms[1]), mix->c);
    ad_finish_rows(mix);
}

static void first_layer(const ad_mlp *net, const float *inputs, int rows, size_t step,
                        ad_mlp_trace trace) {
    const ad_mlp_layers layers = layers_of(net);
    ad_mix_rows(&(ad_row_mix){rows, net->shape.inputs, net->shape.hidden, .a = inputs,
                              .row_step = 1, .depth_step = step, .b = layers.w0, .bias = layers.b0,
                              .relu = true, .c = trace.first});
}

static ad_row_mix second_layer(const ad_mlp *net, ad_mlp_trace trace, int rows) {
    const ad_mlp_layers layers = layers_of(net);
    const int hidden = net->shape.hidden;
    return (ad_row_mix){rows,
                        hidden,
                        hidden,
                        .a = trace.first,
                        .row_step = hidden,
                        .depth_step = 1,
                        .b = layers.w1,
                        .bias = layers.b1,
                        .relu = true,
                        .c = trace.second};
}

static void last_layer(const ad_mlp *net, ad_mlp_trace trace, int rows, size_t step,
                       float *outputs) {
    const ad_mlp_layers layers = layers_of(net);
    ad_dot_rows(&(ad_row_dots){rows, net->shape.outputs, net->shape.hidden, .a = trace.second,
                               .b = layers.w2, .bias = layers.b2, .c = outputs, .c_step = step});
}

void ad_mlp_forward(const ad_mlp *net, ad_mlp_workspace *work, const float *inputs,
                    ad_mlp_trace trace, float *outputs) {
    first_layer(net, inputs, work->rows, work->rows, trace);
    const ad_row_mix second = second_layer(net, trace, work->rows);
    multiply(work, work->layer, &second);
    last_layer(net, trace, work->rows, work->rows, outputs);
}

void ad_mlp_evaluate(const ad_mlp *net, const float *inputs, int rows, size_t step,
                     ad_mlp_trace trace, float *outputs) {
    first_layer(net, inputs, rows, step, trace);
    const ad_row_mix second = second_layer(net, trace, rows);
    if (ad_sparse_is_faster(AD_PRECISION_FP32)) {
        ad_mix_sparse_rows(&second, AD_PRECISION_FP32);
    } else {
        ad_mix_rows(&second);
    }
    last_layer(net, trace, rows, step, outputs);
}

// sums[f] = the sum over rows r of thin[f][r] wide[r]
static void weighted_sums(const float *thin, int features, const float *wide, int rows, int columns,
                          float *sums) {
    ad_mix_rows(&(ad_row_mix){features, rows, columns, .a = thin, .row_step = rows, .depth_step = 1,
                              .b = wide, .c = sums});
}

static void column_sums(const float *wide, int rows, int columns, float *sums) {
    ad_mix_rows(&(ad_row_mix){1, rows, columns, .a = &(float){1}, .b = wide, .c = sums});
}

// Not in bf16, whose rounding would swamp the difference of the two parts.
static bool splits_gradient(const ad_mlp *net, const ad_mlp_workspace *work) {
    return work->usual && net->shape.outputs == 1;
}

// Leaves the gradients ahead of the two ReLUs in `trace.second` and `work->first_gradient`. Where
// the second's is split, only its remainder is there.
static void propagate_back(const ad_mlp *net, ad_mlp_workspace *work, ad_mlp_trace trace,
                           const float *output_gradient) {
    const int hidden = net->shape.hidden;
    const float *w2 = layers_of(net).w2;
    ad_row_mix back = {work->rows,
                       hidden,
                       hidden,
                       .a = trace.second,
                       .row_step = hidden,
                       .depth_step = 1,
                       .b = net->w1_transposed,
                       .gate = trace.first,
                       .c = work->first_gradient};
    if (splits_gradient(net, work)) {
        ad_split_gradient(trace.second, work->rows, hidden, output_gradient, w2, work->usual);
        weighted_sums(work->usual, 1, back.b, hidden, hidden, work->usual_share);
        back.bias = work->usual_share;
        back.bias_scales = output_gradient;
    } else {
        ad_mix_rows(&(ad_row_mix){work->rows, net->shape.outputs, hidden, .a = output_gradient,
                                  .row_step = 1, .depth_step = work->rows, .b = w2,
                                  .gate = trace.second, .c = trace.second});
    }
    multiply(work, work->layer, &back);
}

// w1[from][to] = the sum over rows r of first[r][from] second[r][to]
static void weight_gradient(const ad_mlp *net, ad_mlp_workspace *work, ad_mlp_trace trace,
                            const float *output_gradient, float *w1) {
    const int rows = work->rows;
    const int hidden = net->shape.hidden;
    if (!work->turned[0]) {
        multiply(work, work->weight_gradient,
                 &(ad_row_mix){hidden, rows, hidden, .a = trace.first, .row_step = 1,
                               .depth_step = hidden, .b = trace.second, .c = w1});
        return;
    }
    // Training leaves more zeros in the second layer than in the first: enough to pay for turning
    // the product round.
    ad_row_mix turned = {hidden,           rows,
                         hidden,           .a = work->turned[0],
                         .row_step = rows, .depth_step = 1,
                         .b = trace.first, .c = work->turned[1]};
    if (splits_gradient(net, work)) {
        weighted_sums(output_gradient, 1, trace.first, rows, hidden, work->usual_share);
        turned.bias = work->usual_share;
        turned.bias_scales = work->usual;
    }
    ad_transpose(work->turned[0], rows, trace.second, hidden, rows, hidden);
    multiply(work, nullptr, &turned);
    ad_transpose(w1, hidden, work->turned[1], hidden, hidden, hidden);
}

void ad_mlp_parameter_gradient(const ad_mlp *net, ad_mlp_workspace *work, const float *inputs,
                               ad_mlp_trace trace, const float *output_gradient, float *gradient) {
    const ad_mlp_shape shape = net->shape;
    const ad_mlp_layers out = ad_mlp_layers_of(shape, gradient);
    const int rows = work->rows;
    for (int output = 0; output < shape.outputs; output++) {
        float sum = 0;
        for (int row = 0; row < rows; row++) {
            sum += output_gradient[output * rows + row];
        }
        out.b2[output] = sum;
    }
    weighted_sums(output_gradient, shape.outputs, trace.second, rows, shape.hidden, out.w2);
    propagate_back(net, work, trace, output_gradient);
    weighted_sums(inputs, shape.inputs, work->first_gradient, rows, shape.hidden, out.w0);
    column_sums(work->first_gradient, rows, shape.hidden, out.b0);
    column_sums(trace.second, rows, shape.hidden, out.b1);
    if (splits_gradient(net, work)) {
        ad_blend(out.b1, 1, work->usual, out.b2[0], shape.hidden);
    }
    weight_gradient(net, work, trace, output_gradient, out.w1);
}

void ad_mlp_input_gradient(const ad_mlp *net, ad_mlp_workspace *work, ad_mlp_trace trace,
                           const float *output_gradient, int first, float *gradient) {
    const ad_mlp_shape shape = net->shape;
    propagate_back(net, work, trace, output_gradient);
    ad_dot_rows(&(ad_row_dots){work->rows, shape.inputs - first, shape.hidden,
                               .a = work->first_gradient,
                               .b = layers_of(net).w0 + (size_t)first * shape.hidden, .c = gradient,
                               .c_step = work->rows});
}

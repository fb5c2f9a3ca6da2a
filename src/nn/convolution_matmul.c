// Convolution as matrix products: each output pixel's window is unfolded into a row. Always float.
#include "nn/convolution_method.h"

#include "core/error.h"
#include "nn/kernels.h"
#include "nn/matmul.h"

#include <stdlib.h>
#include <string.h>

// Products cover one image and one group at a time. A window's values are ordered [row][column]
// [channel], so that unfolding copies runs of channels.
typedef struct unfolder {
    ad_convolution_shape shape;
    int pixels, taps, inputs, outputs, depth; // of one image and group; depth is taps * inputs
    bool depthwise; // one channel a group, going only forward: too thin for products
    ad_matmul *forward, *to_source, *to_weights;
    float *weights; // [group][depth][output], or [tap][group] if depthwise
    float *biases, *ones, *windows, *results, *weight_gradient;
} unfolder;

static ad_status plan_product(ad_matmul **made, ad_matmul_shape shape, ad_error *error) {
    shape.precision = AD_PRECISION_FP32;
    return ad_matmul_create(&shape, made, error);
}

static const float *weights_of(const unfolder *p, int group) {
    return p->weights + (size_t)group * p->depth * p->outputs;
}

static ad_status plan_products(unfolder *p, ad_error *error) {
    const ad_convolution_shape *s = &p->shape;
    const ad_matmul_shape forward = {.rows = p->pixels, .columns = p->outputs, .depth = p->depth};
    const ad_matmul_shape to_source = {
        .rows = p->pixels, .columns = p->depth, .depth = p->outputs, .b_transposed = true};
    const ad_matmul_shape to_weights = {
        .rows = p->depth, .columns = p->outputs, .depth = p->pixels, .a_transposed = true};
    AD_TRY(plan_product(&p->forward, forward, error));
    if (s->from_gradient) {
        AD_TRY(plan_product(&p->to_source, to_source, error));
    }
    return s->training ? plan_product(&p->to_weights, to_weights, error) : AD_OK;
}

static ad_status create(const ad_convolution_shape *shape, void **created, ad_error *error) {
    unfolder *p = *created = calloc(1, sizeof *p);
    if (!p) {
        return AD_OUT_OF_MEMORY(error);
    }
    p->shape = *shape;
    p->pixels = shape->to.height * shape->to.width;
    p->taps = shape->window.size * shape->window.size;
    p->inputs = shape->from.channels / shape->groups;
    p->outputs = shape->to.channels / shape->groups;
    p->depth = p->taps * p->inputs;
    p->depthwise = p->inputs == 1 && p->outputs == 1 && !shape->training;
    p->weights = ad_new_floats((size_t)p->depth * shape->to.channels);
    p->biases = ad_new_floats(shape->to.channels);
    p->ones = ad_new_floats(shape->to.channels);
    p->windows = ad_new_floats((size_t)p->pixels * p->depth);
    p->results = ad_new_floats((size_t)p->pixels * p->outputs);
    p->weight_gradient = ad_new_floats((size_t)(shape->training ? p->depth : 0) * p->outputs);
    if (!p->weights || !p->biases || !p->ones || !p->windows || !p->results ||
        !p->weight_gradient) {
        return AD_OUT_OF_MEMORY(error);
    }
    for (int channel = 0; channel < shape->to.channels; channel++) {
        p->ones[channel] = 1;
    }
    return plan_products(p, error);
}

static void destroy(void *opaque) {
    unfolder *plan = opaque;
    ad_matmul_destroy(plan->forward);
    ad_matmul_destroy(plan->to_source);
    ad_matmul_destroy(plan->to_weights);
    free(plan->weights);
    free(plan->biases);
    free(plan->ones);
    free(plan->windows);
    free(plan->results);
    free(plan->weight_gradient);
    free(plan);
}

// Where element `at` of a group's [depth][output] matrix lies among the caller's weights.
static size_t callers_index(const unfolder *p, int group, size_t at) {
    const size_t row = at / p->outputs;
    const size_t output = (size_t)group * p->outputs + at % p->outputs;
    return output * p->depth + row % p->inputs * p->taps + row / p->inputs;
}

static void set_weights(void *opaque, const float *weights, const float *biases) {
    unfolder *plan = opaque;
    const int groups = plan->shape.groups;
    const size_t count = (size_t)plan->depth * plan->outputs;
    for (int group = 0; group < groups; group++) {
        for (size_t at = 0; at < count; at++) {
            plan->weights[plan->depthwise ? at * groups + group : group * count + at] =
                weights[callers_index(plan, group, at)];
        }
    }
    if (biases) {
        memcpy(plan->biases, biases, plan->shape.to.channels * sizeof *biases);
    }
}

typedef enum visit { UNFOLD, FOLD, WEIGH } visit;

// Visits each tap of one output pixel's window. `image` points at the first channel of interest.
static inline void visit_window(const unfolder *p, visit job, float *restrict image, int pixel,
                                float *restrict window) {
    const ad_convolution_shape *s = &p->shape;
    const int top = pixel / s->to.width * s->window.stride - s->window.padding;
    const int left = pixel % s->to.width * s->window.stride - s->window.padding;
    const int run = job == WEIGH ? s->groups : p->inputs;
    for (int row = top, at = 0; row < top + s->window.size; row++) {
        for (int column = left; column < left + s->window.size; column++, at += run) {
            if (row < 0 || row >= s->from.height || column < 0 || column >= s->from.width) {
                continue;
            }
            float *values = image + ((size_t)row * s->from.width + column) * s->from.channels;
#pragma omp simd
            for (int i = 0; i < run; i++) {
                if (job == UNFOLD) {
                    window[at + i] = values[i];
                } else if (job == FOLD) {
                    values[i] += window[at + i];
                } else {
                    window[i] += p->weights[at + i] * values[i];
                }
            }
        }
    }
}

static float *group_in(const unfolder *p, const ad_map *map, const void *values, int image,
                       int group) {
    return (float *)values + image * (ad_map_count(map) / map->images) +
           group * (map->channels / p->shape.groups);
}

static void unfold(unfolder *p, float *image) {
    memset(p->windows, 0, (size_t)p->pixels * p->depth * sizeof(float));
    for (int pixel = 0; pixel < p->pixels; pixel++) {
        visit_window(p, UNFOLD, image, pixel, p->windows + (size_t)pixel * p->depth);
    }
}

// Copies one group's outputs for every pixel.
static void copy_outputs(const unfolder *p, const float *from, size_t from_step, float *to,
                         size_t to_step) {
    for (int pixel = 0; pixel < p->pixels; pixel++) {
        memcpy(to + pixel * to_step, from + pixel * from_step, p->outputs * sizeof *to);
    }
}

static void forward_image(unfolder *p, const void *from, void *to, int image) {
    const ad_convolution_shape *s = &p->shape;
    if (p->depthwise) {
        float *out = group_in(p, &s->to, to, image, 0);
        memset(out, 0, (size_t)p->pixels * s->groups * sizeof *out);
        for (int pixel = 0; pixel < p->pixels; pixel++, out += s->groups) {
            visit_window(p, WEIGH, group_in(p, &s->from, from, image, 0), pixel, out);
        }
        return;
    }
    for (int group = 0; group < s->groups; group++) {
        unfold(p, group_in(p, &s->from, from, image, group));
        ad_matmul_run(p->forward, p->windows, weights_of(p, group), p->results);
        copy_outputs(p, p->results, p->outputs, group_in(p, &s->to, to, image, group),
                     s->to.channels);
    }
}

static void go_forward(void *opaque, const void *from, void *to) {
    unfolder *plan = opaque;
    for (int image = 0; image < plan->shape.to.images; image++) {
        forward_image(plan, from, to, image);
    }
    if (!plan->shape.training) {
        ad_map result = plan->shape.to;
        result.values = to;
        const ad_activation activation = {plan->ones, plan->biases, plan->shape.slope};
        ad_best_map_kernels()->activate(result, activation, result);
    }
}

// Both of these start from the gradient of one image and group, in `results`.
static void add_weight_gradient(unfolder *p, float *image, int group, float *gradient) {
    unfold(p, image);
    ad_matmul_run(p->to_weights, p->windows, p->results, p->weight_gradient);
    for (size_t at = 0; at < (size_t)p->depth * p->outputs; at++) {
        gradient[callers_index(p, group, at)] += p->weight_gradient[at];
    }
}

static void add_source_gradient(unfolder *p, int group, float *gradient) {
    ad_matmul_run(p->to_source, p->results, weights_of(p, group), p->windows);
    for (int pixel = 0; pixel < p->pixels; pixel++) {
        visit_window(p, FOLD, gradient, pixel, p->windows + (size_t)pixel * p->depth);
    }
}

static void backward(void *opaque, const void *from, const void *to_gradient,
                     float *weight_gradient, void *from_gradient) {
    unfolder *plan = opaque;
    const ad_convolution_shape *s = &plan->shape;
    memset(weight_gradient, 0, (size_t)plan->depth * s->to.channels * sizeof(float));
    if (s->from_gradient) {
        memset(from_gradient, 0, ad_map_bytes(&s->from));
    }
    for (int image = 0; image < s->to.images; image++) {
        for (int group = 0; group < s->groups; group++) {
            copy_outputs(plan, group_in(plan, &s->to, to_gradient, image, group), s->to.channels,
                         plan->results, plan->outputs);
            add_weight_gradient(plan, group_in(plan, &s->from, from, image, group), group,
                                weight_gradient);
            if (s->from_gradient) {
                add_source_gradient(plan, group,
                                    group_in(plan, &s->from, from_gradient, image, group));
            }
        }
    }
}

static ad_status check(const void *opaque, ad_error *error) {
    const unfolder *plan = opaque;
    return ad_matmul_check(plan->forward, error);
}

const ad_convolution_method ad_library_convolution = {
    nullptr, create, destroy, set_weights, go_forward, backward, check,
};

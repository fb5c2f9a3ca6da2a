#include "nn/convolution_method.h"

#include "core/error.h"
#include "core/memory.h"
#include "nn/kernels.h"
#include "nn/onednn.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 4 };

// A primitive. Each call points its arguments at the caller's buffers; the last is its scratch.
typedef struct operation {
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t arguments[MOST_ARGUMENTS + 1];
    int count;
} operation;

typedef enum direction { FORWARD, TO_SOURCE, TO_WEIGHTS, DIRECTIONS } direction;

// One direction's convolution, with weights (or their gradient) in the order that it likes best.
typedef struct pass {
    operation convolve, rearrange;
    void *weights;
} pass;

typedef struct convolver {
    dnnl_status_t status; // the first failure
    ad_convolution_shape shape;
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    pass passes[DIRECTIONS];
    float *biases;
} convolver;

typedef struct problem {
    layout from, weights, biases, to;
    dnnl_dims_t strides, padding;
    dnnl_prop_kind_t kind;
    const_dnnl_primitive_attr_t options;
    const_dnnl_primitive_desc_t forward; // which the ways back take as a hint
} problem;

#if DNNL_VERSION_MAJOR >= 3
#define APPEND_LEAKY(steps, slope) dnnl_post_ops_append_eltwise(steps, dnnl_eltwise_relu, slope, 0)

static dnnl_status_t describe_pass(dnnl_primitive_desc_t *out, dnnl_engine_t engine, direction way,
                                   const problem *p) {
    if (way == FORWARD) {
        return dnnl_convolution_forward_primitive_desc_create(
            out, engine, p->kind, dnnl_convolution_direct, p->from, p->weights, p->biases, p->to,
            p->strides, nullptr, p->padding, p->padding, p->options);
    }
    if (way == TO_SOURCE) {
        return dnnl_convolution_backward_data_primitive_desc_create(
            out, engine, dnnl_convolution_direct, p->from, p->weights, p->to, p->strides, nullptr,
            p->padding, p->padding, p->forward, p->options);
    }
    return dnnl_convolution_backward_weights_primitive_desc_create(
        out, engine, dnnl_convolution_direct, p->from, p->weights, nullptr, p->to, p->strides,
        nullptr, p->padding, p->padding, p->forward, p->options);
}
#else
#define APPEND_LEAKY(steps, slope)                                                                 \
    dnnl_post_ops_append_eltwise(steps, 1, dnnl_eltwise_relu, slope, 0)

static dnnl_status_t describe_pass(dnnl_primitive_desc_t *out, dnnl_engine_t engine, direction way,
                                   const problem *p) {
    dnnl_convolution_desc_t wanted;
    dnnl_status_t status;
    if (way == FORWARD) {
        status = dnnl_convolution_forward_desc_init(&wanted, p->kind, dnnl_convolution_direct,
                                                    p->from, p->weights, p->biases, p->to,
                                                    p->strides, p->padding, p->padding);
    } else if (way == TO_SOURCE) {
        status = dnnl_convolution_backward_data_desc_init(&wanted, dnnl_convolution_direct, p->from,
                                                          p->weights, p->to, p->strides, p->padding,
                                                          p->padding);
    } else {
        status = dnnl_convolution_backward_weights_desc_init(&wanted, dnnl_convolution_direct,
                                                             p->from, p->weights, nullptr, p->to,
                                                             p->strides, p->padding, p->padding);
    }
    return status ? status
                  : dnnl_primitive_desc_create(out, &wanted, p->options, engine, p->forward);
}
#endif

static dnnl_data_type_t type_of(const ad_map *map) {
    return map->bf16 ? dnnl_bf16 : dnnl_f32;
}

static owned_layout describe_map(convolver *plan, const ad_map *map) {
    owned_layout described = {};
    const dnnl_dims_t sizes = {map->images, map->channels, map->height, map->width};
    STEP(plan, DESCRIBE_LAYOUT(&described, 4, sizes, type_of(map), dnnl_nhwc));
    return described;
}

// In the caller's order, or else in whichever oneDNN chooses.
static owned_layout describe_weights(convolver *plan, dnnl_data_type_t type, bool plain) {
    const ad_convolution_shape *s = &plan->shape;
    const dnnl_dim_t sizes[DNNL_MAX_NDIMS + 1] = {s->groups, s->to.channels / s->groups,
                                                  s->from.channels / s->groups, s->window.size,
                                                  s->window.size};
    const bool grouped = s->groups > 1;
    const dnnl_format_tag_t order = grouped ? dnnl_goihw : dnnl_oihw;
    owned_layout described = {};
    STEP(plan, DESCRIBE_LAYOUT(&described, grouped ? 5 : 4, grouped ? sizes : sizes + 1, type,
                               plain ? order : dnnl_format_tag_any));
    return described;
}

// oneDNN's own scratch space would tie the plan to the thread that made it.
static dnnl_primitive_attr_t new_options(convolver *plan, float slope) {
    dnnl_primitive_attr_t options = nullptr;
    STEP(plan, dnnl_primitive_attr_create(&options));
    STEP(plan, dnnl_primitive_attr_set_scratchpad_mode(options, dnnl_scratchpad_mode_user));
    if (slope != 1) {
        dnnl_post_ops_t steps = nullptr;
        STEP(plan, dnnl_post_ops_create(&steps));
        STEP(plan, APPEND_LEAKY(steps, slope));
        STEP(plan, dnnl_primitive_attr_set_post_ops(options, steps));
        dnnl_post_ops_destroy(steps);
    }
    return options;
}

static layout layout_for(const_dnnl_primitive_desc_t described, int role) {
    return dnnl_primitive_desc_query_md(described, dnnl_query_exec_arg_md, role);
}

static void make_operation(convolver *plan, operation *made, const_dnnl_primitive_desc_t described,
                           const int *roles, int count) {
    STEP(plan, dnnl_primitive_create(&made->primitive, described));
    made->count = count;
    for (int i = 0; i <= count; i++) {
        dnnl_exec_arg_t *argument = &made->arguments[i];
        argument->arg = i < count ? roles[i] : DNNL_ARG_SCRATCHPAD;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): oneDNN's own constant
        void *buffer = i < count ? DNNL_MEMORY_NONE : DNNL_MEMORY_ALLOCATE;
        STEP(plan, dnnl_memory_create(&argument->memory, layout_for(described, argument->arg),
                                      plan->engine, buffer));
    }
}

static void plan_rearranging(convolver *plan, direction way, layout liked) {
    owned_layout plain = describe_weights(plan, dnnl_f32, true);
    dnnl_primitive_attr_t options = new_options(plan, 1);
    dnnl_primitive_desc_t described = nullptr;
    STEP(plan, dnnl_reorder_primitive_desc_create(
                   &described, way == TO_WEIGHTS ? liked : LAYOUT_OF(plain), plan->engine,
                   way == TO_WEIGHTS ? LAYOUT_OF(plain) : liked, plan->engine, options));
    make_operation(plan, &plan->passes[way].rearrange, described,
                   (const int[]){DNNL_ARG_FROM, DNNL_ARG_TO}, 2);
    plan->passes[way].weights = ad_new_vector_memory(dnnl_memory_desc_get_size(liked));
    STEP(plan, plan->passes[way].weights ? dnnl_success : dnnl_out_of_memory);
    dnnl_primitive_desc_destroy(described);
    dnnl_primitive_attr_destroy(options);
    FREE_LAYOUT(plain);
}

// The caller destroys the description that this returns.
static dnnl_primitive_desc_t plan_pass(convolver *plan, direction way, problem p) {
    static const int roles[DIRECTIONS][MOST_ARGUMENTS] = {
        [FORWARD] = {DNNL_ARG_WEIGHTS, DNNL_ARG_SRC, DNNL_ARG_DST, DNNL_ARG_BIAS},
        [TO_SOURCE] = {DNNL_ARG_WEIGHTS, DNNL_ARG_DIFF_SRC, DNNL_ARG_DIFF_DST},
        [TO_WEIGHTS] = {DNNL_ARG_DIFF_WEIGHTS, DNNL_ARG_SRC, DNNL_ARG_DIFF_DST},
    };
    owned_layout weights =
        describe_weights(plan, way == TO_WEIGHTS ? dnnl_f32 : type_of(&plan->shape.from), false);
    p.weights = LAYOUT_OF(weights);
    dnnl_primitive_desc_t described = nullptr;
    STEP(plan, describe_pass(&described, plan->engine, way, &p));
    make_operation(plan, &plan->passes[way].convolve, described, roles[way], p.biases ? 4 : 3);
    if (plan->status == dnnl_success) {
        plan_rearranging(plan, way, layout_for(described, roles[way][0]));
    }
    FREE_LAYOUT(weights);
    return described;
}

static void plan_passes(convolver *plan) {
    const ad_convolution_shape *s = &plan->shape;
    owned_layout from = describe_map(plan, &s->from);
    owned_layout to = describe_map(plan, &s->to);
    owned_layout biases = {};
    STEP(plan, DESCRIBE_LAYOUT(&biases, 1, (dnnl_dims_t){s->to.channels}, dnnl_f32, dnnl_a));
    dnnl_primitive_attr_t options = new_options(plan, s->training ? 1 : s->slope);
    problem p = {
        .from = LAYOUT_OF(from),
        .biases = s->training ? nullptr : LAYOUT_OF(biases),
        .to = LAYOUT_OF(to),
        .strides = {s->window.stride, s->window.stride},
        .padding = {s->window.padding, s->window.padding},
        .kind = s->training ? dnnl_forward_training : dnnl_forward_inference,
        .options = options,
    };
    dnnl_primitive_desc_t forward = plan_pass(plan, FORWARD, p);
    p.forward = forward;
    if (s->training) {
        dnnl_primitive_desc_destroy(plan_pass(plan, TO_WEIGHTS, p));
    }
    if (s->from_gradient) {
        dnnl_primitive_desc_destroy(plan_pass(plan, TO_SOURCE, p));
    }
    dnnl_primitive_desc_destroy(forward);
    dnnl_primitive_attr_destroy(options);
    FREE_LAYOUT(from);
    FREE_LAYOUT(to);
    FREE_LAYOUT(biases);
}

static ad_status check(const void *opaque, ad_error *error) {
    const convolver *plan = opaque;
    if (plan->status != dnnl_success) {
        return AD_FAIL(error, AD_FAILED, "oneDNN could not convolve: %s",
                       dnnl_status2str(plan->status));
    }
    return AD_OK;
}

static ad_status create(const ad_convolution_shape *shape, void **created, ad_error *error) {
    convolver *plan = *created = calloc(1, sizeof *plan);
    if (!plan) {
        return AD_OUT_OF_MEMORY(error);
    }
    plan->shape = *shape;
    plan->biases = ad_new_vector_memory(shape->to.channels * sizeof(float));
    STEP(plan, plan->biases ? dnnl_success : dnnl_out_of_memory);
    const int threads = swap_thread_count(1);
    STEP(plan, dnnl_engine_create(&plan->engine, dnnl_cpu, 0));
    STEP(plan, dnnl_stream_create(&plan->stream, plan->engine, dnnl_stream_default_flags));
    plan_passes(plan);
    swap_thread_count(threads);
    return check(plan, error);
}

static void destroy_operation(operation *made) {
    for (int i = 0; i <= made->count; i++) {
        dnnl_memory_destroy(made->arguments[i].memory);
    }
    dnnl_primitive_destroy(made->primitive);
}

static void destroy(void *opaque) {
    convolver *plan = opaque;
    for (int way = 0; way < DIRECTIONS; way++) {
        destroy_operation(&plan->passes[way].convolve);
        destroy_operation(&plan->passes[way].rearrange);
        free(plan->passes[way].weights);
    }
    dnnl_stream_destroy(plan->stream);
    dnnl_engine_destroy(plan->engine);
    free(plan->biases);
    free(plan);
}

typedef struct buffers {
    const void *at[MOST_ARGUMENTS];
} buffers;

// Does nothing if the operation was not planned.
static void run(convolver *plan, const operation *made, buffers given) {
    if (!made->primitive) {
        return;
    }
    for (int i = 0; i < made->count; i++) {
        STEP(plan, dnnl_memory_set_data_handle(made->arguments[i].memory, (void *)given.at[i]));
    }
    const int threads = swap_thread_count(1);
    STEP(plan,
         dnnl_primitive_execute(made->primitive, plan->stream, made->count + 1, made->arguments));
    STEP(plan, dnnl_stream_wait(plan->stream));
    swap_thread_count(threads);
}

static void set_weights(void *opaque, const float *weights, const float *biases) {
    convolver *plan = opaque;
    for (int way = FORWARD; way <= TO_SOURCE; way++) {
        run(plan, &plan->passes[way].rearrange, (buffers){{weights, plan->passes[way].weights}});
    }
    if (biases) {
        memcpy(plan->biases, biases, plan->shape.to.channels * sizeof *biases);
    }
}

static void go_forward(void *opaque, const void *from, void *to) {
    convolver *plan = opaque;
    const pass *forward = &plan->passes[FORWARD];
    run(plan, &forward->convolve, (buffers){{forward->weights, from, to, plan->biases}});
}

// NOLINTBEGIN(readability-non-const-parameter): oneDNN writes through the list of buffers
static void backward(void *opaque, const void *from, const void *to_gradient,
                     float *weight_gradient, void *from_gradient) {
    convolver *plan = opaque;
    const pass *to_weights = &plan->passes[TO_WEIGHTS];
    const pass *to_source = &plan->passes[TO_SOURCE];
    run(plan, &to_weights->convolve, (buffers){{to_weights->weights, from, to_gradient}});
    run(plan, &to_weights->rearrange, (buffers){{to_weights->weights, weight_gradient}});
    run(plan, &to_source->convolve, (buffers){{to_source->weights, from_gradient, to_gradient}});
}
// NOLINTEND(readability-non-const-parameter)

const ad_convolution_method ad_library_convolution = {
    nullptr, create, destroy, set_weights, go_forward, backward, check,
};

#include "nn/matmul.h"

#include "core/error.h"
#include "nn/onednn.h"

#include <immintrin.h>
#include <stdlib.h>

// A memory object with no buffer of its own is pointed at the caller's for each call.
struct ad_matmul {
    dnnl_status_t status; // the first failure
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    dnnl_primitive_t multiply;
    dnnl_memory_t a, b, c, scratch;
    ad_precision precision;
};

// oneDNN 3 dropped the operation descriptor.
#if DNNL_VERSION_MAJOR >= 3
#define DESCRIBE_PRODUCT(out, engine, a, b, c, options)                                            \
    dnnl_matmul_primitive_desc_create(out, engine, a, b, nullptr, c, options)
#else
static dnnl_status_t DESCRIBE_PRODUCT(dnnl_primitive_desc_t *out, dnnl_engine_t engine, layout a,
                                      layout b, layout c, const_dnnl_primitive_attr_t options) {
    dnnl_matmul_desc_t product;
    const dnnl_status_t status = dnnl_matmul_desc_init(&product, a, b, nullptr, c);
    return status ? status : dnnl_primitive_desc_create(out, &product, options, engine, nullptr);
}
#endif

bool ad_has_bf16(void) {
    return __builtin_cpu_supports("avx512bf16");
}

static owned_layout describe(ad_matmul *plan, int rows, int columns, dnnl_data_type_t type,
                             dnnl_format_tag_t order) {
    owned_layout described = {};
    STEP(plan, DESCRIBE_LAYOUT(&described, 2, (dnnl_dims_t){rows, columns}, type, order));
    return described;
}

static void create_memory(ad_matmul *plan, dnnl_memory_t *memory, dnnl_primitive_desc_t of,
                          dnnl_query_t which) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): oneDNN's own constant
    void *buffer = which == dnnl_query_scratchpad_md ? DNNL_MEMORY_ALLOCATE : DNNL_MEMORY_NONE;
    STEP(plan, dnnl_memory_create(memory, dnnl_primitive_desc_query_md(of, which, 0), plan->engine,
                                  buffer));
}

// B keeps its plain layout: the product rearranges it ten times as fast as oneDNN's reorder does.
static void plan_product(ad_matmul *plan, const ad_matmul_shape *shape,
                         const_dnnl_primitive_attr_t options) {
    const dnnl_data_type_t type = shape->precision == AD_PRECISION_BF16 ? dnnl_bf16 : dnnl_f32;
    owned_layout a =
        describe(plan, shape->rows, shape->depth, type, shape->a_transposed ? dnnl_ba : dnnl_ab);
    owned_layout b =
        describe(plan, shape->depth, shape->columns, type, shape->b_transposed ? dnnl_ba : dnnl_ab);
    owned_layout c = describe(plan, shape->rows, shape->columns, dnnl_f32, dnnl_ab);
    dnnl_primitive_desc_t product = nullptr;
    STEP(plan, DESCRIBE_PRODUCT(&product, plan->engine, LAYOUT_OF(a), LAYOUT_OF(b), LAYOUT_OF(c),
                                options));
    STEP(plan, dnnl_primitive_create(&plan->multiply, product));
    create_memory(plan, &plan->a, product, dnnl_query_src_md);
    create_memory(plan, &plan->b, product, dnnl_query_weights_md);
    create_memory(plan, &plan->c, product, dnnl_query_dst_md);
    create_memory(plan, &plan->scratch, product, dnnl_query_scratchpad_md);
    dnnl_primitive_desc_destroy(product);
    FREE_LAYOUT(a);
    FREE_LAYOUT(b);
    FREE_LAYOUT(c);
}

ad_status ad_matmul_create(const ad_matmul_shape *shape, ad_matmul **created, ad_error *error) {
    ad_matmul *plan = calloc(1, sizeof *plan);
    if (!plan) {
        return AD_OUT_OF_MEMORY(error);
    }
    plan->precision = shape->precision;
    const int threads = swap_thread_count(1);
    dnnl_primitive_attr_t options = nullptr;
    STEP(plan, dnnl_engine_create(&plan->engine, dnnl_cpu, 0));
    STEP(plan, dnnl_stream_create(&plan->stream, plan->engine, dnnl_stream_default_flags));
    STEP(plan, dnnl_primitive_attr_create(&options));
    // oneDNN's own scratch space would tie the plan to the thread that made it.
    STEP(plan, dnnl_primitive_attr_set_scratchpad_mode(options, dnnl_scratchpad_mode_user));
    plan_product(plan, shape, options);
    dnnl_primitive_attr_destroy(options);
    swap_thread_count(threads);
    const ad_status status = ad_matmul_check(plan, error);
    if (status != AD_OK) {
        ad_matmul_destroy(plan);
        return status;
    }
    *created = plan;
    return AD_OK;
}

void ad_matmul_destroy(ad_matmul *plan) {
    if (!plan) {
        return;
    }
    dnnl_memory_destroy(plan->a);
    dnnl_memory_destroy(plan->b);
    dnnl_memory_destroy(plan->c);
    dnnl_memory_destroy(plan->scratch);
    dnnl_primitive_destroy(plan->multiply);
    dnnl_stream_destroy(plan->stream);
    dnnl_engine_destroy(plan->engine);
    free(plan);
}

__attribute__((target("avx512bf16,avx512bw"))) static void
round_to_bf16(uint16_t *to, const float *from, size_t count) {
    size_t at = 0;
    for (; at + 32 <= count; at += 32) {
        const __m512bh rounded =
            _mm512_cvtne2ps_pbh(_mm512_loadu_ps(from + at + 16), _mm512_loadu_ps(from + at));
        _mm512_storeu_si512(to + at, (__m512i)rounded);
    }
    for (; at < count; at++) {
        const __m512 value = _mm512_set1_ps(from[at]);
        _mm512_mask_storeu_epi16(to + at, 1, (__m512i)_mm512_cvtne2ps_pbh(value, value));
    }
}

const void *ad_matmul_operand(const ad_matmul *plan, const float *values, size_t count,
                              void *room) {
    if (plan->precision != AD_PRECISION_BF16) {
        return values;
    }
    round_to_bf16(room, values, count);
    return room;
}

static dnnl_exec_arg_t argument(ad_matmul *plan, int role, dnnl_memory_t memory, const void *data) {
    STEP(plan, dnnl_memory_set_data_handle(memory, (void *)data));
    return (dnnl_exec_arg_t){role, memory};
}

void ad_matmul_run(ad_matmul *plan, const void *a, const void *b, float *c) {
    const dnnl_exec_arg_t arguments[] = {
        argument(plan, DNNL_ARG_SRC, plan->a, a),
        argument(plan, DNNL_ARG_WEIGHTS, plan->b, b),
        argument(plan, DNNL_ARG_DST, plan->c, c),
        {DNNL_ARG_SCRATCHPAD, plan->scratch},
    };
    const int threads = swap_thread_count(1);
    STEP(plan, dnnl_primitive_execute(plan->multiply, plan->stream, 4, arguments));
    STEP(plan, dnnl_stream_wait(plan->stream));
    swap_thread_count(threads);
}

ad_status ad_matmul_check(const ad_matmul *plan, ad_error *error) {
    if (plan->status != dnnl_success) {
        return AD_FAIL(error, AD_FAILED, "oneDNN could not multiply matrices: %s",
                       dnnl_status2str(plan->status));
    }
    return AD_OK;
}

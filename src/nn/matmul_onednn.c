#include "nn/matmul.h"

#include "core/error.h"
#include "nn/kernels.h"

#include <dnnl.h>
#include <dnnl_debug.h>
#include <omp.h>
#include <stdlib.h>

// A memory object with no buffer of its own is pointed at the caller's for each call.
struct ad_matmul {
    dnnl_status_t status; // the first failure
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    dnnl_primitive_t multiply, pack;
    dnnl_memory_t a, b, packed, c, multiply_scratch, pack_scratch;
    size_t a_count, packed_size;
    uint16_t *rounded_a; // NULL in fp32
};

// Makes `call` unless the plan has already failed.
#define STEP(plan, call) ((plan)->status = (plan)->status == dnnl_success ? (call) : (plan)->status)

// oneDNN 3 made descriptors opaque and dropped the operation descriptor.
#if DNNL_VERSION_MAJOR >= 3
typedef const_dnnl_memory_desc_t layout;
typedef dnnl_memory_desc_t owned_layout;
#define LAYOUT_OF(owned) (owned)
#define DESCRIBE_LAYOUT dnnl_memory_desc_create_with_tag
#define FREE_LAYOUT(owned) dnnl_memory_desc_destroy(owned)
#define DESCRIBE_PRODUCT(out, engine, a, b, c, options)                                            \
    dnnl_matmul_primitive_desc_create(out, engine, a, b, NULL, c, options)
#else
typedef const dnnl_memory_desc_t *layout;
typedef dnnl_memory_desc_t owned_layout;
#define LAYOUT_OF(owned) (&(owned))
#define DESCRIBE_LAYOUT dnnl_memory_desc_init_by_tag
#define FREE_LAYOUT(owned) (void)(owned)
static dnnl_status_t DESCRIBE_PRODUCT(dnnl_primitive_desc_t *out, dnnl_engine_t engine, layout a,
                                      layout b, layout c, const_dnnl_primitive_attr_t options) {
    dnnl_matmul_desc_t product;
    const dnnl_status_t status = dnnl_matmul_desc_init(&product, a, b, NULL, c);
    return status ? status : dnnl_primitive_desc_create(out, &product, options, engine, NULL);
}
#endif

bool ad_has_bf16(void) {
    return __builtin_cpu_supports("avx512bf16");
}

// oneDNN takes its thread count from OpenMP, both when it plans and when it runs.
static int swap_thread_count(int threads) {
    const int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    return before;
}

static owned_layout describe(ad_matmul *plan, int rows, int columns, dnnl_data_type_t type,
                             dnnl_format_tag_t order) {
    owned_layout described = {0};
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

static void plan_packing(ad_matmul *plan, const ad_matmul_shape *shape, layout packed,
                         const_dnnl_primitive_attr_t options) {
    owned_layout b = describe(plan, shape->depth, shape->columns, dnnl_f32,
                              shape->b_transposed ? dnnl_ba : dnnl_ab);
    dnnl_primitive_desc_t packing = NULL;
    STEP(plan, dnnl_reorder_primitive_desc_create(&packing, LAYOUT_OF(b), plan->engine, packed,
                                                  plan->engine, options));
    STEP(plan, dnnl_primitive_create(&plan->pack, packing));
    create_memory(plan, &plan->b, packing, dnnl_query_src_md);
    create_memory(plan, &plan->packed, packing, dnnl_query_dst_md);
    create_memory(plan, &plan->pack_scratch, packing, dnnl_query_scratchpad_md);
    plan->packed_size = dnnl_memory_desc_get_size(packed);
    dnnl_primitive_desc_destroy(packing);
    FREE_LAYOUT(b);
}

static void plan_product(ad_matmul *plan, const ad_matmul_shape *shape,
                         const_dnnl_primitive_attr_t options) {
    const dnnl_data_type_t type = shape->precision == AD_PRECISION_BF16 ? dnnl_bf16 : dnnl_f32;
    owned_layout a =
        describe(plan, shape->rows, shape->depth, type, shape->a_transposed ? dnnl_ba : dnnl_ab);
    owned_layout b = describe(plan, shape->depth, shape->columns, type, dnnl_format_tag_any);
    owned_layout c = describe(plan, shape->rows, shape->columns, dnnl_f32, dnnl_ab);
    dnnl_primitive_desc_t product = NULL;
    STEP(plan, DESCRIBE_PRODUCT(&product, plan->engine, LAYOUT_OF(a), LAYOUT_OF(b), LAYOUT_OF(c),
                                options));
    STEP(plan, dnnl_primitive_create(&plan->multiply, product));
    create_memory(plan, &plan->a, product, dnnl_query_src_md);
    create_memory(plan, &plan->c, product, dnnl_query_dst_md);
    create_memory(plan, &plan->multiply_scratch, product, dnnl_query_scratchpad_md);
    if (plan->status == dnnl_success) {
        plan_packing(plan, shape, dnnl_primitive_desc_query_md(product, dnnl_query_weights_md, 0),
                     options);
    }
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
    plan->a_count = (size_t)shape->rows * shape->depth;
    if (shape->precision == AD_PRECISION_BF16) {
        plan->rounded_a = ad_new_aligned(plan->a_count * sizeof *plan->rounded_a);
        plan->status = plan->rounded_a ? dnnl_success : dnnl_out_of_memory;
    }
    const int threads = swap_thread_count(1);
    dnnl_primitive_attr_t options = NULL;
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
    dnnl_memory_destroy(plan->packed);
    dnnl_memory_destroy(plan->c);
    dnnl_memory_destroy(plan->multiply_scratch);
    dnnl_memory_destroy(plan->pack_scratch);
    dnnl_primitive_destroy(plan->multiply);
    dnnl_primitive_destroy(plan->pack);
    dnnl_stream_destroy(plan->stream);
    dnnl_engine_destroy(plan->engine);
    free(plan->rounded_a);
    free(plan);
}

size_t ad_matmul_packed_size(const ad_matmul *plan) {
    return plan->packed_size;
}

static dnnl_exec_arg_t argument(ad_matmul *plan, int role, dnnl_memory_t memory, const void *data) {
    STEP(plan, dnnl_memory_set_data_handle(memory, (void *)data));
    return (dnnl_exec_arg_t){role, memory};
}

static void execute(ad_matmul *plan, dnnl_primitive_t primitive, const dnnl_exec_arg_t *arguments,
                    int count) {
    const int threads = swap_thread_count(1);
    STEP(plan, dnnl_primitive_execute(primitive, plan->stream, count, arguments));
    STEP(plan, dnnl_stream_wait(plan->stream));
    swap_thread_count(threads);
}

void ad_matmul_pack(ad_matmul *plan, const float *b, void *packed) {
    const dnnl_exec_arg_t arguments[] = {
        argument(plan, DNNL_ARG_FROM, plan->b, b),
        argument(plan, DNNL_ARG_TO, plan->packed, packed),
        {DNNL_ARG_SCRATCHPAD, plan->pack_scratch},
    };
    execute(plan, plan->pack, arguments, 3);
}

void ad_matmul_run(ad_matmul *plan, const float *a, const void *packed_b, float *c) {
    if (plan->rounded_a) {
        ad_round_to_bf16(plan->rounded_a, a, plan->a_count);
    }
    const dnnl_exec_arg_t arguments[] = {
        argument(plan, DNNL_ARG_SRC, plan->a, plan->rounded_a ? (void *)plan->rounded_a : a),
        argument(plan, DNNL_ARG_WEIGHTS, plan->packed, packed_b),
        argument(plan, DNNL_ARG_DST, plan->c, c),
        {DNNL_ARG_SCRATCHPAD, plan->multiply_scratch},
    };
    execute(plan, plan->multiply, arguments, 4);
}

ad_status ad_matmul_check(const ad_matmul *plan, ad_error *error) {
    if (plan->status != dnnl_success) {
        return AD_FAIL(error, AD_FAILED, "oneDNN could not multiply matrices: %s",
                       dnnl_status2str(plan->status));
    }
    return AD_OK;
}

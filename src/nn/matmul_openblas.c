#include "nn/matmul.h"

#include "core/error.h"

#include <cblas.h>
#include <stdlib.h>

struct ad_matmul {
    ad_matmul_shape shape;
};

bool ad_has_bf16(void) {
    return false;
}

ad_status ad_matmul_create(const ad_matmul_shape *shape, ad_matmul **created, ad_error *error) {
    *created = malloc(sizeof **created);
    if (!*created) {
        return AD_OUT_OF_MEMORY(error);
    }
    (*created)->shape = *shape;
    openblas_set_num_threads(1);
    return AD_OK;
}

void ad_matmul_destroy(ad_matmul *plan) {
    free(plan);
}

const void *ad_matmul_operand(const ad_matmul *plan, const float *values, size_t count,
                              void *room) {
    (void)plan, (void)count, (void)room; // the precision is always fp32
    return values;
}

void ad_matmul_run(ad_matmul *plan, const void *a, const void *b, float *c) {
    const ad_matmul_shape *s = &plan->shape;
    cblas_sgemm(CblasRowMajor, s->a_transposed ? CblasTrans : CblasNoTrans,
                s->b_transposed ? CblasTrans : CblasNoTrans, s->rows, s->columns, s->depth, 1, a,
                s->a_transposed ? s->rows : s->depth, b, s->b_transposed ? s->depth : s->columns, 0,
                c, s->columns);
}

ad_status ad_matmul_check(const ad_matmul *plan, ad_error *error) {
    (void)plan; // BLAS has no failure to report
    (void)error;
    return AD_OK;
}

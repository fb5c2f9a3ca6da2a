#include "nn/matmul.h"

#include "core/error.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

struct ad_matmul {
    ad_matmul_shape shape;
};

bool ad_has_bf16(void) {
    return false;
}

ad_status ad_matmul_create(const ad_matmul_shape *shape, ad_matmul **plan, ad_error *error) {
    *plan = malloc(sizeof **plan);
    if (!*plan) {
        return AD_OUT_OF_MEMORY(error);
    }
    (*plan)->shape = *shape;
    openblas_set_num_threads(1);
    return AD_OK;
}

void ad_matmul_destroy(ad_matmul *plan) {
    free(plan);
}

size_t ad_matmul_packed_size(const ad_matmul *plan) {
    return sizeof(float) * plan->shape.depth * plan->shape.columns;
}

// BLAS rearranges B inside each product, so a copy is all that can be done ahead.
void ad_matmul_pack(ad_matmul *plan, const float *b, void *packed) {
    memcpy(packed, b, ad_matmul_packed_size(plan));
}

void ad_matmul_run(ad_matmul *plan, const float *a, const void *packed_b, float *c) {
    const ad_matmul_shape *s = &plan->shape;
    cblas_sgemm(CblasRowMajor, s->a_transposed ? CblasTrans : CblasNoTrans,
                s->b_transposed ? CblasTrans : CblasNoTrans, s->rows, s->columns, s->depth, 1, a,
                s->a_transposed ? s->rows : s->depth, packed_b,
                s->b_transposed ? s->depth : s->columns, 0, c, s->columns);
}

ad_status ad_matmul_check(const ad_matmul *plan, ad_error *error) {
    (void)plan; // BLAS has no failure to report
    (void)error;
    return AD_OK;
}

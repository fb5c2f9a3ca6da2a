// The one entry point for dense matrix products: oneDNN on x86-64, OpenBLAS elsewhere.
//
// C[rows][columns] = A[rows][depth] B[depth][columns], all dense and row-major. A product runs
// on the calling thread, so that the caller decides how work is divided and summed.
#ifndef AD_NN_MATMUL_H
#define AD_NN_MATMUL_H

#include "aerodock/status.h"

#include <stddef.h>

typedef enum ad_precision {
    AD_PRECISION_AUTO, // bf16 if the CPU has it, fp32 otherwise
    AD_PRECISION_FP32,
    AD_PRECISION_BF16, // A and B are rounded to bfloat16; the sums and C stay float
} ad_precision;

typedef struct ad_matmul_shape {
    int rows, columns, depth;
    bool a_transposed;      // A is stored [depth][rows]
    bool b_transposed;      // B is stored [columns][depth]
    ad_precision precision; // not AUTO
} ad_matmul_shape;

// A plan for products of one shape. One thread may use it at a time.
typedef struct ad_matmul ad_matmul;

// Whether the CPU multiplies bfloat16 itself. Emulating it is slower than fp32, so is not offered.
bool ad_has_bf16(void);

ad_status ad_matmul_create(const ad_matmul_shape *shape, ad_matmul **created, ad_error *error);
void ad_matmul_destroy(ad_matmul *plan);

// Gives `values` as an operand for products of the plan's precision, whatever their shape: the
// values themselves in fp32, or their rounding into `room`, which has two bytes for each.
const void *ad_matmul_operand(const ad_matmul *plan, const float *values, size_t count, void *room);

void ad_matmul_run(ad_matmul *plan, const void *a, const void *b, float *c);

// Whether every product so far has worked: one check after many.
ad_status ad_matmul_check(const ad_matmul *plan, ad_error *error);

#endif

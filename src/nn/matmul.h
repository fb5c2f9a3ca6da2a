// The one entry point for large matrix products: oneDNN on x86-64, OpenBLAS elsewhere.
//
// C[rows][columns] = A[rows][depth] B[depth][columns], all dense, row-major float. A product runs
// on the calling thread, so that the caller decides how work is divided and summed.
#ifndef AD_NN_MATMUL_H
#define AD_NN_MATMUL_H

#include "aerodock/status.h"

#include <stdbool.h>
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

ad_status ad_matmul_create(const ad_matmul_shape *shape, ad_matmul **plan, ad_error *error);
void ad_matmul_destroy(ad_matmul *plan);

// B is packed before use, so that weights which serve many products are rearranged only once.
// Any plan of the same shape can read the result, which takes this many bytes.
size_t ad_matmul_packed_size(const ad_matmul *plan);
void ad_matmul_pack(ad_matmul *plan, const float *b, void *packed);

void ad_matmul_run(ad_matmul *plan, const float *a, const void *packed_b, float *c);

// Whether every pack and run so far has worked: one check after many products.
ad_status ad_matmul_check(const ad_matmul *plan, ad_error *error);

#endif

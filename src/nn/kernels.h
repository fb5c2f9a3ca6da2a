// What a matrix library does not serve: element-wise steps, layers with one thin side, and products
// with many zeros. Each call runs at the widest lanes that the CPU has.
#ifndef AD_NN_KERNELS_H
#define AD_NN_KERNELS_H

#include "nn/matmul.h"

#include <stddef.h>
#include <stdint.h>

// Every `columns` below is a multiple of this. A `count` may be anything.
enum { AD_COLUMN_MULTIPLE = 16 };

// Zeroed and aligned for any lanes; nullptr without memory. Use free().
float *ad_new_floats(size_t count);

// c[r] = bias + the sum over d of a(r, d) b[d], where c[r] and b[d] are rows of `columns`.
typedef struct ad_row_mix {
    int rows, depth, columns;
    const float *a; // a(r, d) is a[r * row_step + d * depth_step]
    size_t row_step, depth_step;
    const float *b;
    const float *bias; // or nullptr
    bool relu;
    const float
        *gate; // or nullptr; c is zero where this is not positive: the way back through a ReLU
    float *c;
    const float *bias_scales; // or nullptr; a factor on the bias for each row, in a sparse mix
} ad_row_mix;

// c[o * c_step + r] = bias[o] + a[r] . b[o], where a[r] and b[o] are rows of `columns`.
typedef struct ad_row_dots {
    int rows, outputs, columns;
    const float *a, *b;
    const float *bias; // or nullptr
    float *c;
    size_t c_step;
} ad_row_dots;

void ad_mix_rows(const ad_row_mix *mix);
void ad_dot_rows(const ad_row_dots *dots);

// A mix that takes no time for the zeros in `a`. `depth_step` is 1, or in bf16 either step is.
// The count along which `a` is contiguous is a multiple of AD_COLUMN_MULTIPLE, and `gate` is not
// `c`.
void ad_mix_sparse_rows(const ad_row_mix *mix, ad_precision precision);

// Whether that mix beats this CPU's matrix library on what a ReLU leaves.
bool ad_sparse_is_faster(ad_precision precision);

// The way back from one output through a ReLU layer is slopes[r] weights[u] where unit u fired in
// row r. This splits that into slopes[r] usual[u] and a remainder, which replaces `layer`.
// usual[u] is weights[u] for a unit that mostly fires, so the remainder is zero wherever a unit
// does as it usually does. That leaves a sparse mix far less to multiply.
void ad_split_gradient(float *layer, int rows, int columns, const float *slopes,
                       const float *weights, float *usual);

// Applies the bias, and the gate or ReLU, to sums that are already in `c`.
void ad_finish_rows(const ad_row_mix *mix);

// to[c][r] = from[r][c], where a step is the distance between the rows of an array.
void ad_transpose(float *to, size_t to_step, const float *from, size_t from_step, int rows,
                  int columns);

// to = keep * to + take * from
void ad_blend(float *to, float keep, const float *from, float take, size_t count);

// Adam (Kingma and Ba, 2015) with their default decay rates and epsilon.
typedef struct ad_adam {
    float *parameters;
    float *mean, *mean_square; // of the gradient; both start at zero
} ad_adam;

// A gradient as the arrays that threads computed for it, which are summed in order.
typedef struct ad_gradient_parts {
    float *const *parts;
    int count;
} ad_gradient_parts;

// `step` counts from 1.
void ad_adam_step(ad_adam adam, ad_gradient_parts gradient, size_t count, float rate,
                  uint64_t step);

#endif

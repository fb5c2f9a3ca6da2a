// The work between large products: element-wise steps and layers with one thin side. Each call
// runs at the widest lanes that the CPU has.
#ifndef AD_NN_KERNELS_H
#define AD_NN_KERNELS_H

#include <stddef.h>
#include <stdint.h>

// Every `columns` below is a multiple of this. A `count` may be anything.
enum { AD_COLUMN_MULTIPLE = 16 };

// Zeroed and aligned for any lanes; NULL without memory. Use free().
void *ad_new_aligned(size_t bytes);

typedef enum ad_finish {
    AD_FINISH_PLAIN,
    AD_FINISH_RELU,
    AD_FINISH_GATE, // zero where `c` held no positive value: the way back through a ReLU
} ad_finish;

// c[r] = finish(bias + the sum over d of a(r, d) b[d]), where c[r] and b[d] are rows of `columns`.
typedef struct ad_row_mix {
    int rows, depth, columns;
    const float *a; // a(r, d) is a[r * row_step + d * depth_step]
    size_t row_step, depth_step;
    const float *b;
    const float *bias; // or NULL
    ad_finish finish;
    float *c;
} ad_row_mix;

// c[o * c_step + r] = bias[o] + a[r] . b[o], where a[r] and b[o] are rows of `columns`.
typedef struct ad_row_dots {
    int rows, outputs, columns;
    const float *a, *b;
    const float *bias; // or NULL
    float *c;
    size_t c_step;
} ad_row_dots;

void ad_mix_rows(const ad_row_mix *mix);
void ad_dot_rows(const ad_row_dots *dots);

// x[r] = max(0, x[r] + bias)
void ad_bias_relu(float *x, const float *bias, int rows, int columns);

// Zeroes `gradient` where `activation` is not positive.
void ad_relu_backward(float *gradient, const float *activation, size_t count);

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

#include "nn/kernels.h"

#include "core/widths.h"
#include "nn/kernel_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

AD_DECLARE_WIDTHS(ad_kernel_table, ad_nn_kernels);

static const ad_kernel_table *widest(void) {
    static const ad_kernel_table *const tables[] = AD_WIDTHS(ad_nn_kernels);
    return tables[ad_width_index(0)];
}

void *ad_new_aligned(size_t bytes) {
    const size_t alignment = AD_COLUMN_MULTIPLE * sizeof(float);
    const size_t size = (bytes / alignment + 1) * alignment;
    void *memory = aligned_alloc(alignment, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void ad_mix_rows(const ad_row_mix *mix) {
    widest()->mix_rows(mix);
}

void ad_dot_rows(const ad_row_dots *dots) {
    widest()->dot_rows(dots);
}

void ad_bias_relu(float *x, const float *bias, int rows, int columns) {
    widest()->bias_relu(x, bias, rows, columns);
}

void ad_relu_backward(float *gradient, const float *activation, size_t count) {
    widest()->relu_backward(gradient, activation, count);
}

void ad_blend(float *to, float keep, const float *from, float take, size_t count) {
    widest()->blend(to, keep, from, take, count);
}

void ad_adam_step(ad_adam adam, ad_gradient_parts gradient, size_t count, float rate,
                  uint64_t step) {
    // Both bias corrections are folded into the rate and epsilon.
    const double mean_decay = 0.9;
    const double square_decay = 0.999;
    const double root_correction = sqrt(1 - pow(square_decay, (double)step));
    const ad_adam_factors factors = {
        .mean_decay = mean_decay,
        .square_decay = square_decay,
        .rate = rate * root_correction / (1 - pow(mean_decay, (double)step)),
        .epsilon = 1e-8 * root_correction,
    };
    widest()->adam_step(adam, gradient, count, factors);
}

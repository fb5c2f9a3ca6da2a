#include "nn/kernels.h"

#include "core/memory.h"
#include "core/widths.h"
#include "nn/kernel_table.h"
#include "nn/quads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

AD_DECLARE_WIDTHS(ad_kernel_table, ad_nn_kernels);
AD_DECLARE_WIDTHS(ad_sparse_kernel, ad_nn_sparse);

#ifdef __x86_64__
extern const ad_sparse_kernel ad_nn_sparse_bf16;
#define SPARSE_BF16 (&ad_nn_sparse_bf16)

// Intel's CPUs with bf16 have matrix units, which oneDNN uses.
bool ad_sparse_is_faster(ad_precision precision) {
    return precision != AD_PRECISION_BF16 || __builtin_cpu_is("amd");
}
#else
#define SPARSE_BF16 (&ad_nn_sparse_x4) // never asked for, as ad_has_bf16() is false

// The sparse mix needs a load for each multiply-add, and Arm's cores have fewer.
bool ad_sparse_is_faster([[maybe_unused]] ad_precision precision) {
    return false;
}
#endif

static const ad_kernel_table *widest(void) {
    static const ad_kernel_table *const tables[] = AD_WIDTHS(ad_nn_kernels);
    return tables[ad_width_index(0)];
}

float *ad_new_floats(size_t count) {
    return ad_new_vector_memory(count * sizeof(float));
}

void ad_mix_rows(const ad_row_mix *mix) {
    widest()->mix_rows(mix);
}

void ad_dot_rows(const ad_row_dots *dots) {
    widest()->dot_rows(dots);
}

void ad_mix_sparse_rows(const ad_row_mix *mix, ad_precision precision) {
    static const ad_sparse_kernel *const kernels[] = AD_WIDTHS(ad_nn_sparse);
    (precision == AD_PRECISION_BF16 ? SPARSE_BF16 : kernels[ad_width_index(0)])->mix_rows(mix);
}

enum { TILE = 16 }; // floats in a cache line

[[gnu::always_inline]] static inline void transpose_part(float *to, size_t to_step,
                                                         const float *from, size_t from_step,
                                                         size_t rows, size_t columns) {
    size_t column = 0;
    for (; rows % 4 == 0 && column + 4 <= columns; column += 4) {
#pragma GCC unroll 4
        for (size_t row = 0; row < rows; row += 4) {
            transpose_quads(to + column * to_step + row, to_step, from + row * from_step + column,
                            from_step);
        }
    }
    for (; column < columns; column++) {
        for (size_t row = 0; row < rows; row++) {
            to[column * to_step + row] = from[row * from_step + column];
        }
    }
}

// By way of the stack, since stores that hop between the lines of `to` are slow.
static void transpose_tile(float *to, size_t to_step, const float *from, size_t from_step) {
    alignas(64) float tile[TILE * TILE];
    transpose_part(tile, TILE, from, from_step, TILE, TILE);
    for (size_t row = 0; row < TILE; row++) {
        __builtin_prefetch(to + row * to_step + 2 * TILE, 1);
        memcpy(to + row * to_step, tile + row * TILE, TILE * sizeof *to);
    }
}

void ad_transpose(float *to, size_t to_step, const float *from, size_t from_step, int rows,
                  int columns) {
    for (int column = 0; column < columns; column += TILE) {
        for (int row = 0; row < rows; row += TILE) {
            float *corner = to + column * to_step + row;
            const float *source = from + row * from_step + column;
            if (row + TILE <= rows && column + TILE <= columns) {
                transpose_tile(corner, to_step, source, from_step);
            } else {
                transpose_part(corner, to_step, source, from_step, MIN(TILE, rows - row),
                               MIN(TILE, columns - column));
            }
        }
    }
}

void ad_finish_rows(const ad_row_mix *mix) {
    widest()->finish_rows(mix);
}

void ad_split_gradient(float *layer, int rows, int columns, const float *slopes,
                       const float *weights, float *usual) {
    widest()->split_gradient(layer, rows, columns, slopes, weights, usual);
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

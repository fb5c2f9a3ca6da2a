#include "nn/finish.h"
#include "nn/kernel_table.h"
#include "nn/quads.h"

// A tile's sums must fit in registers: AVX-512 has 32 and the others 16.
enum { TILE_ROWS = AD_LANES == 16 ? 4 : 6, TILE_VECTORS = AD_LANES == 16 ? 4 : 2 };
enum { THIN_VECTORS = AD_LANES == 16 ? 4 : 8, DOT_ROWS = 8 }; // for a tile of one row

AD_INLINE void mix_tile(const ad_row_mix *m, int row, int rows, int column, int vectors) {
    real sums[TILE_ROWS][THIN_VECTORS];
    UNROLLED for (int i = 0; i < rows * vectors; i++) {
        const int v = i % vectors;
        sums[i / vectors][v] = m->bias ? load(m->bias + column + v * AD_LANES) : splat(0);
    }
    const float *a = m->a + row * m->row_step;
    const float *b = m->b + column;
    for (int d = 0; d < m->depth; d++, a += m->depth_step, b += m->columns) {
        UNROLLED for (int i = 0; i < rows * vectors; i++) {
            const int r = i / vectors;
            const int v = i % vectors;
            sums[r][v] += a[r * m->row_step] * load(b + v * AD_LANES);
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) {
        const size_t at = (size_t)(row + r) * m->columns + column;
        finish_vectors(m->c + at, sums[r], vectors, m->relu, m->gate ? m->gate + at : nullptr);
    }
}

AD_INLINE void mix_band(const ad_row_mix *m, int row, int rows, int vectors) {
    int column = 0;
    for (; column + vectors * AD_LANES <= m->columns; column += vectors * AD_LANES) {
        mix_tile(m, row, rows, column, vectors);
    }
    for (; column < m->columns; column += AD_LANES) {
        mix_tile(m, row, rows, column, 1);
    }
}

static void mix_rows(const ad_row_mix *mix) {
    const ad_row_mix m = *mix; // a copy cannot alias the output, so it stays in registers
    int row = 0;
    for (; row + TILE_ROWS <= m.rows; row += TILE_ROWS) {
        mix_band(&m, row, TILE_ROWS, TILE_VECTORS);
    }
    for (; row < m.rows; row++) {
        mix_band(&m, row, 1, THIN_VECTORS);
    }
}

// Adds halves together until one lane is left.
AD_INLINE float sum_of_lanes(real x) {
#if AD_LANES > 1
    union {
        real all;
        quad quads[AD_LANES / 4];
    } view = {x};
    quad sum = view.quads[0];
    UNROLLED for (int i = 1; i < AD_LANES / 4; i++) {
        sum += view.quads[i];
    }
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
#else
    return x;
#endif
}

AD_INLINE void dot_band(const ad_row_dots *d, int row, int rows) {
    const float *a = d->a + (size_t)row * d->columns;
    for (int output = 0; output < d->outputs; output++) {
        const float *b = d->b + (size_t)output * d->columns;
        real sums[DOT_ROWS] = {};
        for (int column = 0; column < d->columns; column += AD_LANES) {
            UNROLLED for (int r = 0; r < rows; r++) {
                sums[r] += load(a + r * d->columns + column) * load(b + column);
            }
        }
        const float bias = d->bias ? d->bias[output] : 0;
        UNROLLED for (int r = 0; r < rows; r++) {
            d->c[output * d->c_step + row + r] = bias + sum_of_lanes(sums[r]);
        }
    }
}

static void dot_rows(const ad_row_dots *dots) {
    const ad_row_dots d = *dots;
    int row = 0;
    for (; row + DOT_ROWS <= d.rows; row += DOT_ROWS) {
        dot_band(&d, row, DOT_ROWS);
    }
    for (; row < d.rows; row++) {
        dot_band(&d, row, 1);
    }
}

static void finish_rows(const ad_row_mix *mix) {
    const ad_row_mix m = *mix;
    for (size_t row = 0; row < (size_t)m.rows; row++) {
        for (int column = 0; column < m.columns; column += AD_LANES) {
            const size_t at = row * m.columns + column;
            const real sum = load(m.c + at) + (m.bias ? load(m.bias + column) : splat(0));
            finish_vectors(m.c + at, &sum, 1, m.relu, m.gate ? m.gate + at : nullptr);
        }
    }
}

static void split_gradient(float *layer, int rows, int columns, const float *slopes,
                           const float *weights, float *usual) {
    enum { SAMPLE = AD_COLUMN_MULTIPLE }; // a wrong guess costs only time
    for (int at = 0; at < columns; at += AD_LANES) {
        whole fired = {};
        for (size_t row = 0; row < SAMPLE; row++) {
            fired += count_of(load(layer + row * columns + at) > 0.0f);
        }
        store(usual + at, pick(fired > (int)SAMPLE / 2, load(weights + at), splat(0)));
    }
    for (int row = 0; row < rows; row++, layer += columns) {
        const float slope = slopes[row];
        for (int at = 0; at < columns; at += AD_LANES) {
            const real gated = pick(load(layer + at) > 0.0f, load(weights + at), splat(0));
            store(layer + at, slope * (gated - load(usual + at)));
        }
    }
}

AD_INLINE void blend_vector(size_t at, size_t n, float *to, float keep, const float *from,
                            float take) {
    store_some(to + at, keep * load_some(to + at, n) + take * load_some(from + at, n), n);
}

static void blend(float *to, float keep, const float *from, float take, size_t count) {
    FOR_EACH_VECTOR(count, blend_vector, to, keep, from, take);
}

// The moments of a unit that no longer fires decay towards subnormal numbers, which are slow.
AD_INLINE real flushed(real x) {
    return pick(absolute(x) < 1e-30f, splat(0), x);
}

AD_INLINE void adam_vector(size_t at, size_t n, ad_adam adam, ad_gradient_parts gradient,
                           ad_adam_factors f) {
    real slope = splat(0);
    for (int part = 0; part < gradient.count; part++) {
        slope += load_some(gradient.parts[part] + at, n);
    }
    const real mean =
        flushed(f.mean_decay * load_some(adam.mean + at, n) + (1 - f.mean_decay) * slope);
    const real mean_square = flushed(f.square_decay * load_some(adam.mean_square + at, n) +
                                     (1 - f.square_decay) * square(slope));
    const real change = f.rate * mean / (root(mean_square) + f.epsilon);
    store_some(adam.mean + at, mean, n);
    store_some(adam.mean_square + at, mean_square, n);
    store_some(adam.parameters + at, load_some(adam.parameters + at, n) - change, n);
}

static void adam_step(ad_adam adam, ad_gradient_parts gradient, size_t count,
                      ad_adam_factors factors) {
    FOR_EACH_VECTOR(count, adam_vector, adam, gradient, factors);
}

const ad_kernel_table AD_WIDE(ad_nn_kernels) = {
    mix_rows, dot_rows, finish_rows, split_gradient, blend, adam_step,
};

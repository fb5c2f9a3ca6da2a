// The transforms of Winograd's F(4x4, 3x3), with a channel in each lane. A tile's outputs are
// gather_output() of the products, point by point, of spread_input() and spread_filter(). On the
// way back, spread_output() and gather_filter() are the transposes of the first and the last.
//
// The points are 0, +-A, +-B and infinity. With A B = 1 they round far less than the usual 1 and 2.
#ifndef AD_NN_TILE_TRANSFORMS_H
#define AD_NN_TILE_TRANSFORMS_H

#include "nn/panel_avx2.h"

#include <stddef.h>

enum { SIDE = 4, SPAN = SIDE + 2, POINTS = SPAN * SPAN, TAPS = 9 };

static const float A = 2 / 3.0, A2 = 4 / 9.0, A3 = 8 / 27.0, B = 1.5, B2 = 2.25, B3 = 3.375;
// One over the product of a point's distances to the other finite ones.
static const float A_SHARE = -81 / 130.0, B_SHARE = 8 / 65.0;

// A square of SPAN x SPAN vectors, of which only those with a bit in `inside` exist.
typedef struct grid {
    float *values;
    ptrdiff_t corner, row_step, column_step;
    uint64_t inside;
} grid;

AD_INLINE bool has_cell(grid g, int row, int column) {
    return g.inside >> (row * SPAN + column) & 1;
}

AD_INLINE float *cell(grid g, int row, int column) {
    return g.values + (g.corner + row * g.row_step + column * g.column_step);
}

// Turns the first few of SPAN values into the first few of SPAN others.
typedef void line_transform(real *x);

AD_INLINE void input_to_points(real *x) {
    const real a_even = x[4] - B2 * x[2], a_odd = x[3] - B2 * x[1];
    const real b_even = x[4] - A2 * x[2], b_odd = x[3] - A2 * x[1];
    x[0] = x[0] + x[4] - (A2 + B2) * x[2];
    x[5] = x[1] + x[5] - (A2 + B2) * x[3];
    x[1] = a_even + A * a_odd;
    x[2] = a_even - A * a_odd;
    x[3] = b_even + B * b_odd;
    x[4] = b_even - B * b_odd;
}

AD_INLINE void filter_to_points(real *x) {
    const real a_even = A_SHARE * x[0] + A_SHARE * A2 * x[2];
    const real b_even = B_SHARE * x[0] + B_SHARE * B2 * x[2], middle = x[1];
    x[5] = x[2];
    x[1] = a_even + A_SHARE * A * middle;
    x[2] = a_even - A_SHARE * A * middle;
    x[3] = b_even + B_SHARE * B * middle;
    x[4] = b_even - B_SHARE * B * middle;
}

AD_INLINE void points_to_filter(real *x) {
    const real a_sum = A_SHARE * (x[1] + x[2]), b_sum = B_SHARE * (x[3] + x[4]);
    x[0] += a_sum + b_sum;
    x[1] = A_SHARE * A * (x[1] - x[2]) + B_SHARE * B * (x[3] - x[4]);
    x[2] = x[5] + A2 * a_sum + B2 * b_sum;
}

AD_INLINE void points_to_output(real *x) {
    const real a_sum = x[1] + x[2], a_gap = x[1] - x[2], b_sum = x[3] + x[4], b_gap = x[3] - x[4];
    x[0] += a_sum + b_sum;
    x[1] = A * a_gap + B * b_gap;
    x[2] = A2 * a_sum + B2 * b_sum;
    x[3] = x[5] + A3 * a_gap + B3 * b_gap;
}

AD_INLINE void output_to_points(real *x) {
    const real a_even = x[0] + A2 * x[2], a_odd = x[1] + A2 * x[3];
    const real b_even = x[0] + B2 * x[2], b_odd = x[1] + B2 * x[3];
    x[5] = x[3];
    x[1] = a_even + A * a_odd;
    x[2] = a_even - A * a_odd;
    x[3] = b_even + B * b_odd;
    x[4] = b_even - B * b_odd;
}

typedef struct lines {
    real at[SPAN][SPAN];
} lines;

// The first half of a transform: along each row of `from`, less a border of `margin` cells.
AD_INLINE void transform_rows(line_transform *transform, grid from, int margin, int size,
                              lines *half_done) {
    UNROLLED for (int row = 0; row < size; row++) {
        real x[SPAN] = {};
        UNROLLED for (int column = 0; column < size; column++) {
            if (__builtin_expect(has_cell(from, row + margin, column + margin), true)) {
                x[column] = load(cell(from, row + margin, column + margin));
            }
        }
        transform(x);
        UNROLLED for (int column = 0; column < SPAN; column++) {
            half_done->at[column][row] = x[column];
        }
    }
}

AD_INLINE void spread_square(line_transform *transform, grid from, int margin, int size, grid to) {
    lines half_done;
    transform_rows(transform, from, margin, size, &half_done);
    UNROLLED for (int column = 0; column < SPAN; column++) {
        transform(half_done.at[column]);
        UNROLLED for (int row = 0; row < SPAN; row++) {
            store(cell(to, row, column), half_done.at[column][row]);
        }
    }
}

// The CPU's own prefetcher does not keep up with several short rows at once.
AD_INLINE void fetch_next_tile(grid pixels, int margin, int rows) {
    UNROLLED for (int row = margin; row < margin + rows; row++) {
        UNROLLED for (int column = SPAN - margin - SIDE; column < SPAN - margin; column++) {
            __builtin_prefetch(cell(pixels, row, column + SIDE));
        }
    }
}

AD_INLINE void spread_input(grid pixels, grid points) {
    fetch_next_tile(pixels, 0, SPAN);
    spread_square(input_to_points, pixels, 0, SPAN, points);
}

AD_INLINE void spread_output(grid pixels, grid points) {
    fetch_next_tile(pixels, 1, SIDE);
    spread_square(output_to_points, pixels, 1, SIDE, points);
}

AD_INLINE void spread_filter(const float *taps, size_t step, grid points) {
    spread_square(filter_to_points, (grid){(float *)taps, 0, 3 * step, step, UINT64_MAX}, 0, 3,
                  points);
}

AD_INLINE void gather_output(grid points, real bias, float slope, grid pixels) {
    fetch_next_tile(pixels, 1, SIDE);
    lines half_done;
    transform_rows(points_to_output, points, 0, SPAN, &half_done);
    UNROLLED for (int column = 0; column < SIDE; column++) {
        points_to_output(half_done.at[column]);
        UNROLLED for (int row = 0; row < SIDE; row++) {
            if (__builtin_expect(has_cell(pixels, row + 1, column + 1), true)) {
                store(cell(pixels, row + 1, column + 1),
                      leaky(half_done.at[column][row] + bias, slope));
            }
        }
    }
}

AD_INLINE void gather_filter(grid points, real *taps) {
    lines half_done;
    transform_rows(points_to_filter, points, 0, SPAN, &half_done);
    UNROLLED for (int column = 0; column < 3; column++) {
        points_to_filter(half_done.at[column]);
        UNROLLED for (int row = 0; row < 3; row++) {
            taps[3 * row + column] = half_done.at[column][row];
        }
    }
}

#endif

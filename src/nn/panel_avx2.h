// The matrix product inside the AVX2 convolutions. It reads its operands where they lie, which a
// library's product cannot do for windows that overlap, and costs nothing to call.
#ifndef AD_NN_PANEL_AVX2_H
#define AD_NN_PANEL_AVX2_H

#define AD_LANES 8
#include "nn/finish.h"

// Twelve sums, two vectors of `b` and one value of `a` leave one register free.
enum { PANEL_VECTORS = 2, PANEL = PANEL_VECTORS * AD_LANES, MOST_PANEL_ROWS = 6 };

// Row r of `c` has PANEL columns: the sum, over every part and depth d, of a(r, d) times row d of
// b.
typedef struct panel_product {
    int rows, depth, parts;
    const float *a; // a(r, d) is a[r * row_step + d * depth_step + part * a_part]
    size_t row_step, depth_step, a_part;
    const float *b;
    size_t b_step, b_part;
    float *c;
    size_t c_step;
    bool adds;           // to what `c` holds
    const float *biases; // if not nullptr, these are added and the result is leaky(sum, slope)
    float slope;
} panel_product;

AD_INLINE real leaky(real x, float slope) {
    return greater(x, slope * x);
}

AD_INLINE void multiply_rows(panel_product p, int rows) {
    real sums[MOST_PANEL_ROWS * PANEL_VECTORS] = {};
    for (int part = 0; part < p.parts; part++) {
        const float *a = p.a + part * p.a_part, *b = p.b + part * p.b_part;
#pragma GCC unroll 2
        for (int d = 0; d < p.depth; d++, a += p.depth_step, b += p.b_step) {
            UNROLLED for (int i = 0; i < rows * PANEL_VECTORS; i++) {
                sums[i] +=
                    a[i / PANEL_VECTORS * p.row_step] * load(b + i % PANEL_VECTORS * AD_LANES);
            }
        }
    }
    UNROLLED for (int i = 0; i < rows * PANEL_VECTORS; i++) {
        const int column = i % PANEL_VECTORS * AD_LANES;
        float *c = p.c + i / PANEL_VECTORS * p.c_step + column;
        const real sum = p.adds ? sums[i] + load(c) : sums[i];
        store(c, p.biases ? leaky(sum + load(p.biases + column), p.slope) : sum);
    }
}

// Fewer than four rows cannot hide the latency of a multiply-add, so the last are shared out.
AD_INLINE int rows_to_take(int left) {
    if (left >= 14 || left % 6 == 0) {
        return 6;
    }
    return left == 4 || left == 7 || left == 8 ? 4 : left >= 5 ? 5 : 1;
}

AD_INLINE void multiply_panel(panel_product p) {
    for (int left = p.rows; left > 0;) {
        const int rows = rows_to_take(left);
        if (rows == 6) {
            multiply_rows(p, 6);
        } else if (rows == 5) {
            multiply_rows(p, 5);
        } else if (rows == 4) {
            multiply_rows(p, 4);
        } else {
            multiply_rows(p, 1);
        }
        left -= rows;
        p.a += rows * p.row_step;
        p.c += rows * p.c_step;
    }
}

#endif

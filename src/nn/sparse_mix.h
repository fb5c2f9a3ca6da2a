// A row mix that skips the zeros in `a`. A ReLU leaves about half of its outputs at zero: enough to
// beat a dense product, and too few to pay for a sparse library's formats.
//
// Every multiply-add reads a vector of `b`, so `b` is taken in panels that stay in the first-level
// cache. Each row of `a` has one word for a panel, whose bits say which of its depths count.
//
// Each precision includes this once, after it has defined PANEL_VECTORS, the type panel_row,
// pack_row() and add_products().
#ifndef AD_NN_SPARSE_MIX_H
#define AD_NN_SPARSE_MIX_H

#include "nn/finish.h"
#include "nn/kernel_table.h"

#include <sys/param.h>

enum { PANEL_DEPTH = 64, BAND_ROWS = 256, LINE_FLOATS = 16 };

// The part of a mix that one set of words covers.
typedef struct block {
    int row, rows, first, depth;
    uint64_t nonzero[BAND_ROWS];
} block;

// Where each row of `a` is contiguous.
static void mark_along_rows(const ad_row_mix *m, block *k) {
    for (int r = 0; r < k->rows; r++) {
        const float *a = m->a + (k->row + r) * m->row_step + k->first;
        uint64_t bits = 0;
        for (int d = 0; d < k->depth; d += AD_LANES) {
            bits |= (uint64_t)lane_bits(load(a + d) != 0.0f) << d;
        }
        k->nonzero[r] = bits;
    }
}

// Where each depth of `a` is contiguous. A lane gathers its row's word in two halves.
static void mark_across_rows(const ad_row_mix *m, block *k) {
    for (int r = 0; r < k->rows; r += AD_LANES) {
        const float *a = m->a + k->row + r + k->first * m->depth_step;
        whole halves_of[2] = {};
        UNROLLED for (int half = 0; half < 2; half++) {
            for (int d = MIN(k->depth, 32 * half + 32) - 1; d >= 32 * half; d--) {
                const whole bit = count_of(load(a + d * m->depth_step) != 0.0f);
                halves_of[half] = (whole)((word)halves_of[half] << 1) | bit;
            }
        }
        for (int lane = 0; lane < AD_LANES; lane++) {
            k->nonzero[r + lane] = (uint64_t)(uint32_t)whole_lane_of(halves_of[1], lane) << 32 |
                                   (uint32_t)whole_lane_of(halves_of[0], lane);
        }
    }
}

AD_INLINE void fetch(const float *first, int count) {
    UNROLLED for (int at = 0; at < count; at += LINE_FLOATS) {
        __builtin_prefetch(first + at);
    }
}

// Below 16 lanes a panel's rows are too short for the CPU's own prefetcher. So each row of a block
// fetches the sums of a later row, and half a row of the next panel.
AD_INLINE void fetch_ahead(int r, const float *c, const float *next_panel, size_t columns) {
    enum { HALF = PANEL_VECTORS * AD_LANES / 2 };
    if (AD_LANES < 16) {
        fetch(c + 2 * columns, 2 * HALF);
        fetch(next_panel + r / 2 % PANEL_DEPTH * columns + r % 2 * HALF, HALF);
    }
}

AD_INLINE void mix_panel(const ad_row_mix *m, const block *k, int column, int vectors) {
    panel_row panel[PANEL_DEPTH];
    for (int d = 0; d < k->depth; d++) {
        pack_row(&panel[d], m->b + (size_t)(k->first + d) * m->columns + column, vectors);
    }
    static const float zeros[PANEL_VECTORS * AD_LANES];
    const size_t columns = m->columns;
    const size_t corner = k->row * columns + column;
    const bool last = k->first + k->depth == m->depth;
    const bool rectify = last && m->relu;
    const float *gate = last && m->gate ? m->gate + corner : nullptr;
    const float *bias = m->bias ? m->bias + column : zeros;
    const float *a = m->a + k->row * m->row_step + k->first * m->depth_step;
    float *c = m->c + corner;
    const float *start = k->first == 0 ? bias : c;
    const size_t start_step = k->first == 0 ? 0 : columns;
    const float *scales = k->first == 0 && m->bias_scales ? m->bias_scales + k->row : nullptr;
    const size_t end = column + vectors * AD_LANES;
    const float *next_panel =
        m->b + k->first * columns + (end < columns ? end : PANEL_DEPTH * columns);
    for (int r = 0; r < k->rows; r++, a += m->row_step, start += start_step, c += columns) {
        if (!k->nonzero[r] && k->first > 0 && !rectify && !gate) {
            continue;
        }
        real sums[PANEL_VECTORS];
        UNROLLED for (int v = 0; v < vectors; v++) {
            sums[v] = load(start + v * AD_LANES);
        }
        if (scales) {
            UNROLLED for (int v = 0; v < vectors; v++) {
                sums[v] *= scales[r];
            }
        }
        // The next row's weights. Where rows are adjacent, they share this row's cache lines.
        fetch(a + m->row_step, PANEL_DEPTH);
        fetch_ahead(r, c, next_panel, columns);
        add_products(sums, vectors, k->nonzero[r], a, m->depth_step, panel);
        finish_vectors(c, sums, vectors, rectify, gate ? gate + r * columns : nullptr);
    }
}

// Takes as many panels of this width as fit, and gives the first column left over.
AD_INLINE int mix_panels(const ad_row_mix *m, const block *k, int column, int vectors) {
    for (; column + vectors * AD_LANES <= m->columns; column += vectors * AD_LANES) {
        mix_panel(m, k, column, vectors);
    }
    return column;
}

static void mix_block(const ad_row_mix *mix, const block *k) {
    const ad_row_mix m = *mix; // a copy cannot alias the output, so it stays in registers
    int column = mix_panels(&m, k, 0, PANEL_VECTORS);
    column = mix_panels(&m, k, column, PANEL_VECTORS / 2);
    column = mix_panels(&m, k, column, PANEL_VECTORS / 4);
    mix_panels(&m, k, column, 1);
}

static void mix_sparse_rows(const ad_row_mix *m) {
    block k;
    for (k.row = 0; k.row < m->rows; k.row += BAND_ROWS) {
        k.rows = MIN(BAND_ROWS, m->rows - k.row);
        for (k.first = 0; k.first < m->depth; k.first += PANEL_DEPTH) {
            k.depth = MIN(PANEL_DEPTH, m->depth - k.first);
            (m->depth_step == 1 ? mark_along_rows : mark_across_rows)(m, &k);
            mix_block(m, &k);
        }
    }
}

#endif

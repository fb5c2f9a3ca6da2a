// The sparse mix in fp32.
#include "nn/finish.h"

enum { PANEL_VECTORS = 8 }; // enough sums to hide the latency of a multiply-add

typedef struct panel_row {
    real vectors[PANEL_VECTORS];
} panel_row;

AD_INLINE void pack_row(panel_row *row, const float *b, int vectors) {
    UNROLLED for (int v = 0; v < vectors; v++) {
        row->vectors[v] = load(b + v * AD_LANES);
    }
}

// Adds a[d] times row d of the panel, for each bit d of `depths`. In fp32 `step` is 1.
AD_INLINE void add_products(real *sums, int vectors, uint64_t depths, const float *a,
                            [[maybe_unused]] size_t step, const panel_row *panel) {
    for (; depths; depths &= depths - 1) {
        const size_t d = (unsigned)__builtin_ctzll(depths);
        const float weight = a[d];
        UNROLLED for (int v = 0; v < vectors; v++) {
            sums[v] += weight * panel[d].vectors[v];
        }
    }
}

#include "nn/sparse_mix.h"

const ad_sparse_kernel AD_WIDE(ad_nn_sparse) = {mix_sparse_rows};

// The sparse mix with AVX-512's bf16 instruction, which multiplies two depths at once and sums in
// fp32. Any two depths can go together, because their rows are interleaved only as they are read.
#ifdef __AVX512BF16__

#define AD_LANES 16
#include "nn/finish.h"

enum { PANEL_VECTORS = 16 };

typedef struct panel_row {
    __m512i pairs[PANEL_VECTORS / 2]; // each holds two vectors
} panel_row;

AD_INLINE void pack_row(panel_row *row, const float *b, int vectors) {
    // Interleaving works within 128 bits, so each such part needs four columns of both vectors.
    const __m512i order = _mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7);
    UNROLLED for (int v = 0; v < vectors; v += 2) {
        const real low = load(b + v * AD_LANES);
        const real high = vectors > 1 ? load(b + (v + 1) * AD_LANES) : low;
        row->pairs[v / 2] =
            _mm512_permutexvar_epi64(order, (__m512i)_mm512_cvtne2ps_pbh(high, low));
    }
}

AD_INLINE size_t take_lowest(uint64_t *bits) {
    const size_t lowest = _tzcnt_u64(*bits);
    *bits &= *bits - 1;
    return lowest;
}

// Adds a[d * step] times row d of the panel, for each bit d of `depths`.
AD_INLINE void add_products(real *sums, int vectors, uint64_t depths, const float *a, size_t step,
                            const panel_row *panel) {
    const int pairs = (vectors + 1) / 2;
    depths |= depths + (__builtin_popcountll(depths) & 1); // a zero makes up the last pair
    for (int left = __builtin_popcountll(depths); left > 0; left -= 2) {
        const size_t d = take_lowest(&depths);
        const size_t e = take_lowest(&depths);
        const real both = _mm512_mask_blend_ps(0xaaaa, splat(a[d * step]), splat(a[e * step]));
        const __m512bh weights = _mm512_cvtne2ps_pbh(both, both);
        UNROLLED for (int i = 0; i < pairs; i++) {
            __m512i x = panel[d].pairs[i];
            __m512i y = panel[e].pairs[i];
            __asm__("" : "+v"(x), "+v"(y)); // or GCC loads each twice, and loads are the limit
            real *sum = sums + 2 * i;
            sum[0] = _mm512_dpbf16_ps(sum[0], weights, (__m512bh)_mm512_unpacklo_epi16(x, y));
            if (vectors > 1) {
                sum[1] = _mm512_dpbf16_ps(sum[1], weights, (__m512bh)_mm512_unpackhi_epi16(x, y));
            }
        }
    }
}

#include "nn/sparse_mix.h"

const ad_sparse_kernel ad_nn_sparse_bf16 = {mix_sparse_rows};

#endif

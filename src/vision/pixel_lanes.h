// Moving pixels between memory and lanes.
#ifndef AD_VISION_PIXEL_LANES_H
#define AD_VISION_PIXEL_LANES_H

#include "math/elementary.h"
#include "nn/arrays.h"

#include <string.h>

// Unlike clamp(), this turns NaN into `low`, which keeps an index in range.
AD_INLINE real held_within(real x, float low, float high) {
    return lesser(greater(x, splat(low)), splat(high));
}

// The nearest whole number, for 0 <= x < 2^22.
AD_INLINE word nearest_word(real x) {
    return bits_of(x + AD_ROUNDER) & 0x3fffffU;
}

AD_INLINE word gather_words(const uint32_t *table, word index) {
#if AD_LANES == 16 && defined(__x86_64__)
    return (word)_mm512_i32gather_epi32((__m512i)index, table, 4);
#elif AD_LANES == 8 && defined(__x86_64__)
    return (word)_mm256_i32gather_epi32((const int *)table, (__m256i)index, 4);
#else
    lane_view view = {.as_word = index};
    for (int lane = 0; lane < AD_LANES; lane++) {
        view.ints[lane] = (int32_t)table[view.ints[lane]];
    }
    return view.as_word;
#endif
}

// Stores the low byte of each lane.
AD_INLINE void store_bytes(uint8_t *to, word values) {
#if AD_LANES == 1
    *to = (uint8_t)values;
#else
    typedef uint8_t bytes __attribute__((vector_size(AD_LANES)));
    const bytes narrow = __builtin_convertvector(values, bytes);
    memcpy(to, &narrow, sizeof narrow);
#endif
}

#endif

// Moving lanes to and from feature maps of either type.
#ifndef AD_NN_MAP_LANES_H
#define AD_NN_MAP_LANES_H

#include "nn/arrays.h"
#include "nn/feature_map.h"

#if AD_LANES > 1
typedef uint8_t lane_bytes __attribute__((vector_size(AD_LANES)));
typedef uint16_t lane_halves __attribute__((vector_size(2 * AD_LANES)));
#define CONVERT_LANES(x, type) __builtin_convertvector(x, type)
#else
typedef uint8_t lane_bytes;
typedef uint16_t lane_halves;
#define CONVERT_LANES(x, type) ((type)(x))
#endif

// GCC changes a lane's size in pieces, where x86 has one instruction for it.
#if AD_LANES == 16 && defined(__x86_64__)
#define WIDEN_BYTES(x) ((word)_mm512_cvtepu8_epi32((__m128i)(x)))
#define WIDEN_HALVES(x) ((word)_mm512_cvtepu16_epi32((__m256i)(x)))
#define NARROW_WORDS(x) ((lane_halves)_mm512_cvtepi32_epi16((__m512i)(x)))
#else
#if AD_LANES == 8 && defined(__x86_64__)
#define WIDEN_BYTES(x) ((word)_mm256_cvtepu8_epi32(_mm_loadu_si64(&(x))))
#else
#define WIDEN_BYTES(x) CONVERT_LANES(CONVERT_LANES(x, lane_halves), word)
#endif
#define WIDEN_HALVES(x) CONVERT_LANES(x, word)
#define NARROW_WORDS(x) CONVERT_LANES(x, lane_halves)
#endif

AD_INLINE real load_bytes(const uint8_t *from, size_t count) {
    lane_bytes x = {};
    memcpy(&x, from, count);
    return to_real((whole)WIDEN_BYTES(x));
}

AD_INLINE real load_bf16(const uint16_t *from, size_t count) {
    lane_halves x = {};
    memcpy(&x, from, count * sizeof *from);
    return from_bits(WIDEN_HALVES(x) << 16);
}

// Rounds to nearest, ties to even.
AD_INLINE void store_bf16(uint16_t *to, real x, size_t count) {
    const word bits = bits_of(x);
    const lane_halves rounded = NARROW_WORDS((bits + 0x7fffU + ((bits >> 16) & 1U)) >> 16);
    memcpy(to, &rounded, count * sizeof *to);
}

AD_INLINE real get(ad_map map, size_t at, size_t n) {
    return map.bf16 ? load_bf16((const uint16_t *)map.values + at, n)
                    : load_some((const float *)map.values + at, n);
}

AD_INLINE void put(ad_map map, size_t at, size_t n, real x) {
    if (map.bf16) {
        store_bf16((uint16_t *)map.values + at, x, n);
    } else {
        store_some((float *)map.values + at, x, n);
    }
}

#endif

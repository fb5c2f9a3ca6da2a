// The lane types. Code written over them is compiled at 1, 4, 8 and 16 lanes and gives the same
// bits at each, because it uses only operations that IEEE 754 rounds exactly.
//
// Arithmetic and comparison operators work at every width, also between a lane value and a float.
// A true comparison is 1 at one lane and -1 at more, so a mask is combined with & and |, negated
// with none_of(), and read only through pick(), any() and their kin.
#ifndef AD_MATH_LANES_H
#define AD_MATH_LANES_H

#include <stdbool.h>
#include <stdint.h>

#ifndef AD_LANES
#define AD_LANES 1
#endif

// Gives each width's copy of an exported symbol its own name: name_x1, name_x4, ...
#define AD_WIDE(name) AD_WIDE_EXPAND(name, AD_LANES)
#define AD_WIDE_EXPAND(name, lanes) AD_WIDE_JOIN(name, lanes)
#define AD_WIDE_JOIN(name, lanes) name##_x##lanes

// For small functions, whose arguments would otherwise travel through memory.
#define AD_INLINE static inline __attribute__((always_inline, unused))

#if AD_LANES == 1
typedef float real;
typedef int32_t whole;
typedef uint32_t word;
#else
typedef float real __attribute__((vector_size(4 * AD_LANES)));
typedef int32_t whole __attribute__((vector_size(4 * AD_LANES)));
typedef uint32_t word __attribute__((vector_size(4 * AD_LANES)));
#endif
typedef whole mask;

typedef union lane_view {
    real as_real;
    word as_word;
    float floats[AD_LANES];
    int32_t ints[AD_LANES];
} lane_view;

AD_INLINE word bits_of(real x) {
    return (lane_view){.as_real = x}.as_word;
}

AD_INLINE real from_bits(word x) {
    return (lane_view){.as_word = x}.as_real;
}

AD_INLINE real splat(float x) {
    return x - (real){0}; // subtracting keeps the sign of -0
}

AD_INLINE whole splat_whole(int32_t x) {
    return x + (whole){0};
}

AD_INLINE word splat_word(uint32_t x) {
    return x + (word){0};
}

AD_INLINE float lane_of(real x, int lane) {
    return (lane_view){.as_real = x}.floats[lane];
}

AD_INLINE int32_t whole_lane_of(whole x, int lane) {
    return (lane_view){.as_word = (word)x}.ints[lane];
}

AD_INLINE real with_lane(real x, int lane, float value) {
    lane_view view = {.as_real = x};
    view.floats[lane] = value;
    return view.as_real;
}

// 0, 1, 2, ... across the lanes.
AD_INLINE word lane_numbers(void) {
    lane_view view;
    for (int lane = 0; lane < AD_LANES; lane++) {
        view.ints[lane] = lane;
    }
    return view.as_word;
}

// The few operations that C has no operator for: pick, pick_whole, to_real, lesser, greater, root
// and lane_bits.
#include "math/lanes_isa.h"

AD_INLINE mask none_of(mask m) {
    return m == 0;
}

AD_INLINE mask splat_mask(bool on) {
    return splat_whole(on) != 0;
}

AD_INLINE bool any(mask m) {
    return lane_bits(m) != 0;
}

AD_INLINE bool all(mask m) {
    return lane_bits(m) == (1U << AD_LANES) - 1;
}

// 1 where `m` holds and 0 elsewhere, for counting.
AD_INLINE whole count_of(mask m) {
    return m & 1;
}

AD_INLINE real absolute(real x) {
    return from_bits(bits_of(x) & 0x7fffffffU);
}

// `size` with the sign of `sign`.
AD_INLINE real with_sign(real size, real sign) {
    return from_bits(bits_of(absolute(size)) | (bits_of(sign) & 0x80000000U));
}

// NaN passes through, so that a mission can see it and record `diverged`.
AD_INLINE real clamp(real x, float low, float high) {
    return lesser(splat(high), greater(splat(low), x));
}

AD_INLINE real square(real x) {
    return x * x;
}

AD_INLINE mask is_finite(real x) {
    return absolute(x) < __builtin_inff();
}

#endif

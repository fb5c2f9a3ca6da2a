// The only code that differs between instruction sets. Include math/lanes.h, not this file.
//
// lesser(a, b) is `a < b ? a : b` and greater(a, b) is `a > b ? a : b`, as x86 defines them: both
// give b when either is NaN. lane_bits() sets bit i where lane i of the mask holds.
#ifndef AD_MATH_LANES_ISA_H
#define AD_MATH_LANES_ISA_H

#if AD_LANES == 1

AD_INLINE real pick(mask m, real yes, real no) {
    return m ? yes : no;
}

AD_INLINE whole pick_whole(mask m, whole yes, whole no) {
    return m ? yes : no;
}

AD_INLINE real to_real(whole x) {
    return (float)x;
}

#else

AD_INLINE whole pick_whole(mask m, whole yes, whole no) {
    return no ^ ((no ^ yes) & m);
}

AD_INLINE real pick(mask m, real yes, real no) {
    return (real)pick_whole(m, (whole)yes, (whole)no);
}

AD_INLINE real to_real(whole x) {
    return __builtin_convertvector(x, real);
}

#endif

#if AD_LANES > 1 && defined(__x86_64__)

#include <immintrin.h>

#if AD_LANES == 16
#define AD_X86(operation) _mm512_##operation##_ps
#elif AD_LANES == 8
#define AD_X86(operation) _mm256_##operation##_ps
#else
#define AD_X86(operation) _mm_##operation##_ps
#endif

AD_INLINE real lesser(real a, real b) {
    return AD_X86(min)(a, b);
}

AD_INLINE real greater(real a, real b) {
    return AD_X86(max)(a, b);
}

AD_INLINE real root(real x) {
    return AD_X86(sqrt)(x);
}

AD_INLINE uint32_t lane_bits(mask m) {
#if AD_LANES == 16
    return _mm512_movepi32_mask((__m512i)m);
#else
    return (uint32_t)AD_X86(movemask)((real)m);
#endif
}

#else

AD_INLINE real lesser(real a, real b) {
    return pick(a < b, a, b);
}

AD_INLINE real greater(real a, real b) {
    return pick(a > b, a, b);
}

// A loop of fixed length, which compilers turn into one vector instruction.
AD_INLINE real root(real x) {
    lane_view view = {.as_real = x};
    for (int lane = 0; lane < AD_LANES; lane++) {
        view.floats[lane] = __builtin_sqrtf(view.floats[lane]);
    }
    return view.as_real;
}

AD_INLINE uint32_t lane_bits(mask m) {
    uint32_t bits = 0;
    for (int lane = 0; lane < AD_LANES; lane++) {
        bits |= (uint32_t)(whole_lane_of(m, lane) & 1) << lane;
    }
    return bits;
}

#endif

#endif

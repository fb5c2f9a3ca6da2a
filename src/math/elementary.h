// Elementary functions from series, so that they give the same bits on every CPU and at every
// width, which libm does not promise. Each is good to a few units in the last place.
#ifndef AD_MATH_ELEMENTARY_H
#define AD_MATH_ELEMENTARY_H

#include "math/lanes.h"

#define AD_PI 3.14159265358979f
#define AD_RAD_PER_DEG (AD_PI / 180)
#define AD_GRAVITY_MPS2 9.80665f

// Adding 1.5 * 2^23 rounds to a whole number and leaves that number in the low bits.
#define AD_ROUNDER 12582912.0f

// For |x| < 2^22.
AD_INLINE real nearest_whole(real x) {
    return (x + AD_ROUNDER) - AD_ROUNDER;
}

// A direction in a plane.
typedef struct turn {
    real sin, cos;
} turn;

// For |angle| up to a few thousand radians.
AD_INLINE turn turn_of(real angle) {
    const real shifted = angle * (2 / AD_PI) + AD_ROUNDER;
    const word quadrant = bits_of(shifted);
    const real quarters = shifted - AD_ROUNDER;
    // pi/2 in three parts, the first two short enough that their products are exact
    const real x = ((angle - quarters * 1.5703125f) - quarters * 4.837512969970703e-4f) -
                   quarters * 7.549789954891882e-8f;
    const real x2 = x * x;
    const real x4 = x2 * x2;
    const real s =
        x + x * x2 * ((x2 * (1.0f / 120) - 1.0f / 6) + x4 * (x2 * (1.0f / 362880) - 1.0f / 5040));
    const real c =
        (1.0f - 0.5f * x2) + x4 * ((1.0f / 24 - x2 * (1.0f / 720)) + x4 * (1.0f / 40320));
    const mask swapped = (quadrant & 1U) != 0U;
    return (turn){
        .sin = from_bits(bits_of(pick(swapped, c, s)) ^ ((quadrant & 2U) << 30)),
        .cos = from_bits(bits_of(pick(swapped, s, c)) ^ (((quadrant + 1U) & 2U) << 30)),
    };
}

// The same direction, between -pi and pi.
AD_INLINE real wrap_angle(real angle) {
    return angle - (2 * AD_PI) * nearest_whole(angle * (0.5f / AD_PI));
}

// e^x, with x held within +-80 so that the result is always a normal number.
AD_INLINE real exponential(real x) {
    x = clamp(x, -80, 80);
    const real shifted = x * 1.44269504089f + AD_ROUNDER;
    const real doublings = shifted - AD_ROUNDER;
    const real r = (x - doublings * 0.693359375f) + doublings * 2.12194440055e-4f;
    const real r2 = r * r;
    const real tail = (1.0f / 24 + r * (1.0f / 120)) + r2 * (1.0f / 720 + r * (1.0f / 5040));
    const real series = 1.0f + (r + r2 * ((0.5f + r * (1.0f / 6)) + r2 * tail));
    return series * from_bits((bits_of(shifted) + 127U) << 23);
}

// ln x, for normal positive x.
AD_INLINE real logarithm(real x) {
    const uint32_t half_root_two = 0x3f3504f3U; // splits x into 2^n times 0.707 ... 1.414
    const word offset = bits_of(x) - half_root_two;
    const real doublings = to_real((whole)offset >> 23);
    const real mantissa = from_bits((offset & 0x007fffffU) + half_root_two);
    const real s = (mantissa - 1.0f) / (mantissa + 1.0f);
    const real s2 = s * s;
    const real series = s2 * (2.0f / 3 + s2 * (2.0f / 5 + s2 * (2.0f / 7 + s2 * (2.0f / 9))));
    return doublings * 0.69314718056f + (2.0f * s + s * series);
}

// tanh x, to an absolute error of 2e-7.
AD_INLINE real hyperbolic_tangent(real x) {
    return 1.0f - 2.0f / (exponential(2.0f * x) + 1.0f);
}

// atan2(y, x); 0 at the origin.
AD_INLINE real angle_of(real y, real x) {
    const real small = lesser(absolute(x), absolute(y));
    const real large = greater(splat(1e-30f), greater(absolute(x), absolute(y)));
    const mask past_eighth = small > 0.41421356f * large;
    const real t =
        pick(past_eighth, small - large, small) / pick(past_eighth, small + large, large);
    const real t2 = t * t;
    real series = splat(0);
    for (int power = 15; power >= 3; power -= 2) {
        series = t2 * (1.0f / (float)power - series);
    }
    real angle = (t - t * series) + pick(past_eighth, splat(AD_PI / 4), splat(0));
    angle = pick(absolute(y) > absolute(x), AD_PI / 2 - angle, angle);
    return with_sign(pick(x < 0.0f, AD_PI - angle, angle), y);
}

#endif

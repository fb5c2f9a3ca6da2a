// The horizontal part of a three-vector.
#ifndef AD_MATH_LEVEL_H
#define AD_MATH_LEVEL_H

#include "math/vec3.h"

AD_INLINE real level_square(vec3 a) {
    return a.x * a.x + a.y * a.y;
}

AD_INLINE real level_norm(vec3 a) {
    return root(level_square(a));
}

// x and y shortened together to at most `limit`, which is not negative; z stays.
AD_INLINE vec3 level_limited(vec3 a, real limit) {
    const real k = lesser(splat(1), limit / (level_norm(a) + 1e-12f));
    return (vec3){a.x * k, a.y * k, a.z};
}

#endif

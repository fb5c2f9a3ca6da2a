// The last few ticks of some signals, for whatever arrives late. A history is an array of
// AD_HISTORY_TICKS rows, newest first, of which only the first `depth` are kept. Rows are shifted,
// not kept in a ring, because lanes are at different ticks and could not share the ring's index.
#ifndef AD_MATH_HISTORY_H
#define AD_MATH_HISTORY_H

#include "math/vec3.h"

enum { AD_HISTORY_TICKS = 32 };

// Makes every row a copy of row 0.
AD_INLINE void history_fill(vec3 *rows, int depth) {
    for (int row = 1; row < depth; row++) {
        rows[row] = rows[0];
    }
}

AD_INLINE void history_push(vec3 *rows, int depth, vec3 newest) {
    for (int row = 0; row < depth; row++) {
        const vec3 older = rows[row];
        rows[row] = newest;
        newest = older;
    }
}

// The value `age` ticks ago, interpolated. `age` lies between 0 and depth - 1.
AD_INLINE vec3 history_at(const vec3 *rows, int depth, real age) {
    vec3 sum = vec3_zero();
    for (int row = 0; row < depth; row++) {
        sum = add_scaled(sum, rows[row], greater(splat(0), 1.0f - absolute(age - (float)row)));
    }
    return sum;
}

#endif

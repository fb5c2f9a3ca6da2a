// Moving lanes to and from arrays of floats.
#ifndef AD_NN_ARRAYS_H
#define AD_NN_ARRAYS_H

#include "math/lanes.h"

#include <string.h>

#define UNROLLED _Pragma("GCC unroll 16")

// The first `count` lanes; the others are zero.
AD_INLINE real load_some(const float *from, size_t count) {
    real x = {};
    memcpy(&x, from, count * sizeof(float));
    return x;
}

AD_INLINE void store_some(float *to, real x, size_t count) {
    memcpy(to, &x, count * sizeof(float));
}

AD_INLINE real load(const float *from) {
    return load_some(from, AD_LANES);
}

AD_INLINE void store(float *to, real x) {
    store_some(to, x, AD_LANES);
}

// Calls step(at, lanes, ...) for each full vector of `count` elements and then for the rest.
#define FOR_EACH_VECTOR(count, step, ...)                                                          \
    do {                                                                                           \
        size_t at_ = 0;                                                                            \
        for (; at_ + AD_LANES <= (count); at_ += AD_LANES) {                                       \
            step(at_, AD_LANES, __VA_ARGS__);                                                      \
        }                                                                                          \
        if (at_ < (count)) {                                                                       \
            step(at_, (count) - at_, __VA_ARGS__);                                                 \
        }                                                                                          \
    } while (0)

#endif

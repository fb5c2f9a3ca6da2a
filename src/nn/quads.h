// Transposing a square of four by four floats, in eight shuffles.
#ifndef AD_NN_QUADS_H
#define AD_NN_QUADS_H

#include <string.h>

typedef float quad __attribute__((vector_size(16)));

// A step is the distance between the rows of an array.
[[gnu::always_inline]] static inline void transpose_quads(float *to, size_t to_step,
                                                          const float *from, size_t from_step) {
    quad x[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        memcpy(&x[i], from + i * from_step, sizeof x[i]);
    }
#pragma GCC unroll 2
    for (int round = 0; round < 2; round++) {
        const quad a = x[0], b = x[1], c = x[2], d = x[3];
        x[0] = __builtin_shufflevector(a, c, 0, 4, 1, 5);
        x[1] = __builtin_shufflevector(a, c, 2, 6, 3, 7);
        x[2] = __builtin_shufflevector(b, d, 0, 4, 1, 5);
        x[3] = __builtin_shufflevector(b, d, 2, 6, 3, 7);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        memcpy(to + i * to_step, &x[i], sizeof x[i]);
    }
}

#endif

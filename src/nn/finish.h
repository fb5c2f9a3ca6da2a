// The last step of a row mix, for the *_lanes.c files that compute one.
#ifndef AD_NN_FINISH_H
#define AD_NN_FINISH_H

#include "nn/arrays.h"

AD_INLINE real relu(real x) {
    return greater(splat(0), x);
}

// Stores `count` vectors at `c`, after the gate, if there is one, or else a ReLU, if asked for.
AD_INLINE void finish_vectors(float *c, const real *sums, int count, bool rectify,
                              const float *gate) {
    if (gate) {
        UNROLLED for (int v = 0; v < count; v++) {
            store(c + v * AD_LANES, pick(load(gate + v * AD_LANES) > 0.0f, sums[v], splat(0)));
        }
    } else if (rectify) {
        UNROLLED for (int v = 0; v < count; v++) {
            store(c + v * AD_LANES, relu(sums[v]));
        }
    } else {
        UNROLLED for (int v = 0; v < count; v++) {
            store(c + v * AD_LANES, sums[v]);
        }
    }
}

#endif

// Muon (Jordan et al., 2024): momentum, made nearly orthogonal, as the step for a matrix of
// weights. Adam's steps are dominated by a few directions; this one moves as far along the rare
// ones.
#ifndef AD_NN_MUON_H
#define AD_NN_MUON_H

#include "nn/matmul.h"

typedef struct ad_muon {
    int rows, columns;
    ad_matmul *gram, *square, *apply;
    float *momentum, *step, *gram_matrix, *polynomial;
    void *step_room, *gram_room;
} ad_muon;

// Free it even after a failure.
ad_status ad_muon_init(ad_muon *muon, int rows, int columns, ad_error *error);
void ad_muon_free(ad_muon *muon);

// Multiplies the weights by `keep` and takes a step about as long as Adam's at the same rate. The
// gradient is the sum of `count` arrays.
ad_status ad_muon_step(ad_muon *muon, float *weights, float *const *gradients, int count,
                       float rate, float keep, ad_error *error);

#endif

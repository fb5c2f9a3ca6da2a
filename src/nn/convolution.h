// Two-dimensional convolution, by the fastest method for its shape and this CPU. Like a matrix
// product, it runs on the calling thread.
#ifndef AD_NN_CONVOLUTION_H
#define AD_NN_CONVOLUTION_H

#include "aerodock/status.h"
#include "nn/feature_map.h"

// Weights are [output channel][input channel of its group][row][column], as Darknet stores them.
typedef struct ad_convolution_shape {
    ad_map from, to; // their values are not used
    ad_net_window window;
    int groups;
    // A plan for training can go backward. Any other adds a bias and gives max(v, slope v).
    bool training;
    float slope;
    bool from_gradient; // whether the way back needs to reach `from`
} ad_convolution_shape;

// One thread may use a plan at a time.
typedef struct ad_convolution ad_convolution;

// Destroy the plan even if making it failed.
ad_status ad_convolution_create(const ad_convolution_shape *shape, ad_convolution **created,
                                ad_error *error);
void ad_convolution_destroy(ad_convolution *plan);

// Takes a copy. Biases stay zero if they are nullptr, and a plan for training has none.
void ad_convolution_set_weights(ad_convolution *plan, const float *weights, const float *biases);

void ad_convolution_forward(ad_convolution *plan, const void *from, void *to);

// Sets the gradient of the weights, summed over the images, and that of `from` if it was planned.
void ad_convolution_backward(ad_convolution *plan, const void *from, const void *to_gradient,
                             float *weight_gradient, void *from_gradient);

// Whether every call so far has worked.
ad_status ad_convolution_check(const ad_convolution *plan, ad_error *error);

#endif

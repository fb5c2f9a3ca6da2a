// The ways to compute a convolution. convolution.c gives each shape to the first that suits it.
#ifndef AD_NN_CONVOLUTION_METHOD_H
#define AD_NN_CONVOLUTION_METHOD_H

#include "nn/convolution.h"

// Each function does what its namesake in convolution.h does, with a plan of the method's own.
typedef struct ad_convolution_method {
    bool (*suits)(const ad_convolution_shape *shape); // nullptr if every shape does
    ad_status (*create)(const ad_convolution_shape *shape, void **created, ad_error *error);
    void (*destroy)(void *plan);
    void (*set_weights)(void *plan, const float *weights, const float *biases);
    void (*forward)(void *plan, const void *from, void *to);
    void (*backward)(void *plan, const void *from, const void *to_gradient, float *weight_gradient,
                     void *from_gradient);
    ad_status (*check)(const void *plan, ad_error *error); // nullptr if no call can fail
} ad_convolution_method;

// oneDNN's primitives on x86-64, and matrix products elsewhere.
extern const ad_convolution_method ad_library_convolution;
extern const ad_convolution_method ad_winograd_convolution;

#ifdef __x86_64__
// Only for CPUs with AVX2, where they beat oneDNN.
extern const ad_convolution_method ad_tiled_convolution, ad_direct_convolution;
#endif

#endif

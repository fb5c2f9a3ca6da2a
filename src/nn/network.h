// Running an architecture forward and, for training, backward. One thread may use a network at a
// time.
#ifndef AD_NN_NETWORK_H
#define AD_NN_NETWORK_H

#include "nn/architecture.h"
#include "nn/convolution.h"
#include "nn/matmul.h"

typedef struct ad_network_shape {
    int images, height, width;
    ad_precision precision;
    bool training; // normalises by each batch's own statistics, and keeps what the way back needs
} ad_network_shape;

// What a convolution keeps for the way back. Each array has a number for each channel.
typedef struct ad_layer_trace {
    void *sums; // the convolution's result, before bias, normalisation and activation
    float *mean, *variance, *gain, *offset;
    float *work[2];
} ad_layer_trace;

typedef struct ad_network {
    const ad_architecture *architecture;
    ad_network_shape shape; // its precision is not AUTO
    const float *parameters;
    bool fixed_statistics; // the caller may set this to train with the parameters' own
    // For each layer. Outside training only the YOLO layers' outputs outlast a pass.
    ad_map *outputs, *gradients;
    ad_convolution **convolutions;
    ad_layer_trace *traces;
    void *spare_gradient;
    void **buffers;
    int buffer_count;
} ad_network;

// The architecture must outlive the network. Free the network even if making it failed.
ad_status ad_network_init(ad_network *net, const ad_architecture *architecture,
                          ad_network_shape shape, ad_error *error);
void ad_network_free(ad_network *net);

// Call again after changing them. In training they must last until the pass is over.
ad_status ad_network_set_parameters(ad_network *net, const float *parameters, ad_error *error);

// `pixels` has the input's width, height and channels.
void ad_network_set_image(ad_network *net, int image, const uint8_t *pixels);

ad_status ad_network_forward(ad_network *net, ad_error *error);

// From the gradients that the caller has set for the YOLO layers, sets that of every parameter. In
// the places of the means and variances, which have none, it leaves those that the pass used. A
// failure shows at the next forward pass.
void ad_network_backward(ad_network *net, float *gradient);

// Moves the means and variances among `parameters` towards those in `gradient`, and zeroes those.
void ad_take_statistics(const ad_architecture *architecture, float *gradient, float share,
                        float *parameters);

#endif

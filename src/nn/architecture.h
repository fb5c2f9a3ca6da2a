// The layers of a YOLOv3 network, as a Darknet cfg file lists them, and where each keeps its
// parameters in one flat array, which has the order of a Darknet weights file.
#ifndef AD_NN_ARCHITECTURE_H
#define AD_NN_ARCHITECTURE_H

#include "aerodock/status.h"
#include "nn/feature_map.h"

enum {
    AD_MAX_NET_LAYERS = 1024,
    AD_MAX_SOURCES = 8,
    AD_MAX_ANCHORS = 32,
    AD_MAX_CLASSES = 4096,
    AD_MAX_INPUT_SIDE = 4096,
    AD_MAX_PARAMETERS = 1 << 28,
    AD_MAX_VALUES = 1 << 30, // in all layers together, for one image
};

// Added to a variance before its root is taken.
#define AD_VARIANCE_FLOOR 1e-6f

typedef enum ad_layer_kind {
    AD_LAYER_INPUT,
    AD_LAYER_CONVOLUTION,
    AD_LAYER_MAX_POOL,
    AD_LAYER_ROUTE,    // its sources' channels, one after another
    AD_LAYER_SHORTCUT, // the sum of its sources
    AD_LAYER_UPSAMPLE,
    AD_LAYER_YOLO, // its source as floats
} ad_layer_kind;

// For each anchor, a cell of a YOLO layer holds these logits and then one for each class.
enum { AD_YOLO_X, AD_YOLO_Y, AD_YOLO_WIDTH, AD_YOLO_HEIGHT, AD_YOLO_OBJECT, AD_YOLO_CLASSES };

typedef struct ad_yolo_head {
    int classes, anchor_count;
    float anchors_px[AD_MAX_ANCHORS][2]; // width and height, at the network's input
    float reach;                         // the side, in cells, of the square a centre can lie in
    float ignore_overlap; // in training, a box that overlaps an object more is not called wrong
    float assign_overlap; // an anchor whose shape overlaps an object's more also learns it
} ad_yolo_head;

typedef struct ad_net_layer {
    ad_layer_kind kind;
    int line; // in the cfg
    int source_count, sources[AD_MAX_SOURCES];
    int channels; // given for the input and for convolutions, and worked out for the others
    // A pool's padding is that of both sides together. An upsampling has only a stride.
    ad_net_window window;
    int groups;
    bool normalised; // has batch normalisation
    float slope;     // of the activation below zero: 1 is linear
    ad_yolo_head head;
    // Offsets among the parameters. The middle three are for normalised convolutions.
    size_t biases, scales, means, variances, weights, weight_count;
} ad_net_layer;

// Layer 0 is the input, so Darknet's layer n is our layer n + 1.
typedef struct ad_architecture {
    int width, height; // the input that it was made for
    int layer_count;
    ad_net_layer *layers;
    int classes;
    int stride; // the coarsest layer's, in input pixels
    size_t parameter_count;
} ad_architecture;

// Checks that the layers fit together, and works out their channels and offsets, and the last
// three members above. A message starts with the line of the layer at fault.
ad_status ad_complete_architecture(ad_architecture *net, ad_error *error);

// Gives each layer's output, without values, for an input like `maps[0]`.
ad_status ad_shape_layers(const ad_architecture *net, ad_map *maps, ad_error *error);

#endif

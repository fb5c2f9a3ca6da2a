// A network with two ReLU layers of equal width between a few inputs and a few linear outputs.
//
// Inputs, outputs and their gradients are stored [feature][row], so that code around the network
// can run across rows in lanes, and joining two inputs is placing one after the other.
#ifndef AD_NN_MLP_H
#define AD_NN_MLP_H

#include "nn/matmul.h"

#include <stdint.h>

typedef struct ad_mlp_shape {
    int inputs, hidden, outputs; // `hidden` is a multiple of AD_COLUMN_MULTIPLE
} ad_mlp_shape;

// Where each layer lies in one flat array of parameters or gradients. Every matrix has rows of
// `hidden` floats: w0 is [input][unit], w1 is [from][to] and w2 is [output][unit].
typedef struct ad_mlp_layers {
    float *w0, *b0, *w1, *b1, *w2, *b2;
} ad_mlp_layers;

typedef struct ad_mlp {
    ad_mlp_shape shape;
    float *parameters;
    float *w1_transposed; // for the way back; ad_mlp_refresh() renews it
} ad_mlp;

// What one thread needs for passes of `rows` rows through networks of one hidden width.
typedef struct ad_mlp_workspace {
    int rows;
    ad_precision precision;
    float *first_gradient;
    // For sparse products in fp32, and otherwise nullptr.
    float *turned[2];           // an operand and a result, transposed
    float *usual, *usual_share; // rows: see ad_split_gradient(), and its part in a product
    // For dense products, and nullptr where they are sparse.
    ad_matmul *layer, *weight_gradient;
    void *rooms[2]; // for two operands
} ad_mlp_workspace;

// The hidden layers' activations, each [row][unit], which a forward pass leaves for the way back.
typedef struct ad_mlp_trace {
    float *first, *second;
} ad_mlp_trace;

size_t ad_mlp_parameter_count(ad_mlp_shape shape);
ad_mlp_layers ad_mlp_layers_of(ad_mlp_shape shape, float *flat);

// Free a workspace or a network even if making it failed.
ad_status ad_mlp_workspace_init(ad_mlp_workspace *work, int rows, int hidden,
                                ad_precision precision, bool sparse, ad_error *error);
void ad_mlp_workspace_free(ad_mlp_workspace *work);
ad_status ad_mlp_workspace_check(const ad_mlp_workspace *work, ad_error *error);

// Draws each parameter uniformly within 1 / sqrt(its layer's inputs). Equal seeds and streams give
// equal networks.
ad_status ad_mlp_init(ad_mlp *net, ad_mlp_shape shape, uint64_t seed, uint64_t stream,
                      ad_error *error);
void ad_mlp_free(ad_mlp *net);

// One of `count` runs of parameters that threads can change side by side. Some may be empty.
typedef struct ad_mlp_slice {
    size_t first, count;
    int first_row, rows; // of w1
} ad_mlp_slice;

ad_mlp_slice ad_mlp_slice_of(ad_mlp_shape shape, int number, int count);

// Call between changing parameters and asking for a gradient.
void ad_mlp_refresh(ad_mlp *net);
void ad_mlp_refresh_slice(ad_mlp *net, ad_mlp_slice slice);

void ad_mlp_forward(const ad_mlp *net, ad_mlp_workspace *work, const float *inputs,
                    ad_mlp_trace trace, float *outputs);

// A forward pass in fp32 for the first `rows` rows of arrays whose features are `step` apart.
// A row's result does not depend on the others.
void ad_mlp_evaluate(const ad_mlp *net, const float *inputs, int rows, size_t step,
                     ad_mlp_trace trace, float *outputs);

// Each way back uses up the trace. This one sets the gradient of every parameter, summed over rows.
void ad_mlp_parameter_gradient(const ad_mlp *net, ad_mlp_workspace *work, const float *inputs,
                               ad_mlp_trace trace, const float *output_gradient, float *gradient);

// Sets the gradient of the inputs from number `first` on.
void ad_mlp_input_gradient(const ad_mlp *net, ad_mlp_workspace *work, ad_mlp_trace trace,
                           const float *output_gradient, int first, float *gradient);

#endif

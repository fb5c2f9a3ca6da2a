// Making a network: its buffers, plans and weights.
#include "nn/network.h"

#include "core/error.h"
#include "core/memory.h"
#include "nn/kernels.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BUFFERS_A_LAYER = 4, TRACE_ARRAYS = 6 };

// Thin grouped layers gain little from bf16, and their few terms do not average its rounding out.
static ad_precision best_precision(const ad_architecture *architecture) {
    for (int i = 1; i < architecture->layer_count; i++) {
        if (architecture->layers[i].groups > 1) {
            return AD_PRECISION_FP32;
        }
    }
    return ad_has_bf16() ? AD_PRECISION_BF16 : AD_PRECISION_FP32;
}

static ad_status new_buffer(ad_network *net, size_t bytes, void **buffer, ad_error *error) {
    *buffer = net->buffers[net->buffer_count++] = ad_new_vector_memory(bytes);
    return *buffer ? AD_OK : AD_OUT_OF_MEMORY(error);
}

static int last_reader(const ad_architecture *architecture, int index) {
    if (architecture->layers[index].kind == AD_LAYER_YOLO) {
        return architecture->layer_count;
    }
    int last = index;
    for (int i = index + 1; i < architecture->layer_count; i++) {
        for (int s = 0; s < architecture->layers[i].source_count; s++) {
            last = architecture->layers[i].sources[s] == index ? i : last;
        }
    }
    return last;
}

// An output takes over a buffer that nothing will read again, which is likely still in the cache.
static ad_status share_outputs(ad_network *net, ad_error *error) {
    struct {
        size_t bytes;
        int last_reader;
    } held[AD_MAX_NET_LAYERS] = {};
    for (int i = 0; i < net->architecture->layer_count; i++) {
        const size_t bytes = ad_map_bytes(&net->outputs[i]);
        int at = 0;
        while (at < net->buffer_count && (held[at].last_reader >= i || held[at].bytes < bytes)) {
            at++;
        }
        if (at == net->buffer_count) {
            AD_TRY(new_buffer(net, bytes, &net->outputs[i].values, error));
            held[at].bytes = bytes;
        }
        net->outputs[i].values = net->buffers[at];
        held[at].last_reader = last_reader(net->architecture, i);
    }
    return AD_OK;
}

static ad_status make_trace(ad_network *net, int index, ad_error *error) {
    ad_layer_trace *trace = &net->traces[index];
    const size_t channels = net->outputs[index].channels;
    void *arrays;
    AD_TRY(new_buffer(net, ad_map_bytes(&net->outputs[index]), &trace->sums, error));
    AD_TRY(new_buffer(net, TRACE_ARRAYS * channels * sizeof(float), &arrays, error));
    float **members[TRACE_ARRAYS] = {&trace->mean,   &trace->variance, &trace->gain,
                                     &trace->offset, &trace->work[0],  &trace->work[1]};
    for (int i = 0; i < TRACE_ARRAYS; i++) {
        *members[i] = (float *)arrays + i * channels;
    }
    return AD_OK;
}

static ad_status keep_outputs(ad_network *net, ad_error *error) {
    size_t largest = 0;
    for (int i = 0; i < net->architecture->layer_count; i++) {
        const size_t bytes = ad_map_bytes(&net->outputs[i]);
        largest = bytes > largest ? bytes : largest;
        net->gradients[i] = net->outputs[i];
        AD_TRY(new_buffer(net, bytes, &net->outputs[i].values, error));
        AD_TRY(new_buffer(net, bytes, &net->gradients[i].values, error));
        if (net->architecture->layers[i].kind == AD_LAYER_CONVOLUTION) {
            AD_TRY(make_trace(net, i, error));
        }
    }
    return new_buffer(net, largest, &net->spare_gradient, error);
}

static ad_status plan_convolutions(ad_network *net, ad_error *error) {
    for (int i = 1; i < net->architecture->layer_count; i++) {
        const ad_net_layer *layer = &net->architecture->layers[i];
        const ad_convolution_shape shape = {
            .from = net->outputs[layer->sources[0]],
            .to = net->outputs[i],
            .window = layer->window,
            .groups = layer->groups,
            .training = net->shape.training,
            .slope = layer->slope,
            .from_gradient = net->shape.training && layer->sources[0] > 0,
        };
        if (layer->kind == AD_LAYER_CONVOLUTION) {
            AD_TRY(ad_convolution_create(&shape, &net->convolutions[i], error));
        }
    }
    return AD_OK;
}

ad_status ad_network_init(ad_network *net, const ad_architecture *architecture,
                          ad_network_shape shape, ad_error *error) {
    if (shape.precision == AD_PRECISION_AUTO) {
        shape.precision = best_precision(architecture);
    }
    const size_t count = architecture->layer_count;
    *net = (ad_network){
        .architecture = architecture,
        .shape = shape,
        .outputs = calloc(count, sizeof(ad_map)),
        .gradients = calloc(count, sizeof(ad_map)),
        .convolutions = calloc(count, sizeof(ad_convolution *)),
        .traces = calloc(count, sizeof(ad_layer_trace)),
        .buffers = calloc(count * MOST_BUFFERS_A_LAYER, sizeof(void *)),
    };
    if (!net->outputs || !net->gradients || !net->convolutions || !net->traces || !net->buffers) {
        return AD_OUT_OF_MEMORY(error);
    }
    const bool bf16 = shape.precision == AD_PRECISION_BF16;
    if (bf16 && !ad_has_bf16()) {
        return AD_FAIL(error, AD_BAD_INPUT, "this CPU has no bf16 arithmetic; use fp32");
    }
    const int channels = architecture->layers[0].channels;
    net->outputs[0] = (ad_map){shape.images, shape.height, shape.width, channels, bf16, nullptr};
    AD_TRY(ad_shape_layers(architecture, net->outputs, error));
    AD_TRY(shape.training ? keep_outputs(net, error) : share_outputs(net, error));
    return plan_convolutions(net, error);
}

void ad_network_free(ad_network *net) {
    for (int i = 0; net->convolutions && i < net->architecture->layer_count; i++) {
        ad_convolution_destroy(net->convolutions[i]);
    }
    for (int i = 0; i < net->buffer_count; i++) {
        free(net->buffers[i]);
    }
    free(net->outputs);
    free(net->gradients);
    free(net->convolutions);
    free(net->traces);
    free(net->buffers);
    *net = (ad_network){};
}

static ad_status set_weights(ad_network *net, int index, const float *weights, const float *biases,
                             ad_error *error) {
    ad_convolution_set_weights(net->convolutions[index], weights,
                               net->shape.training ? nullptr : biases);
    return ad_convolution_check(net->convolutions[index], error);
}

// With fixed statistics, batch normalisation is a change of the weights and biases.
static ad_status set_folded(ad_network *net, int index, const float *parameters, ad_error *error) {
    const ad_net_layer *layer = &net->architecture->layers[index];
    float *weights = malloc((layer->weight_count + layer->channels) * sizeof *weights);
    if (!weights) {
        return AD_OUT_OF_MEMORY(error);
    }
    float *biases = weights + layer->weight_count;
    const size_t each = layer->weight_count / layer->channels;
    for (int c = 0; c < layer->channels; c++) {
        const float gain = parameters[layer->scales + c] /
                           sqrtf(parameters[layer->variances + c] + AD_VARIANCE_FLOOR);
        biases[c] = parameters[layer->biases + c] - gain * parameters[layer->means + c];
        for (size_t at = c * each; at < (c + 1) * each; at++) {
            weights[at] = gain * parameters[layer->weights + at];
        }
    }
    const ad_status status = set_weights(net, index, weights, biases, error);
    free(weights);
    return status;
}

ad_status ad_network_set_parameters(ad_network *net, const float *parameters, ad_error *error) {
    net->parameters = parameters;
    for (int i = 1; i < net->architecture->layer_count; i++) {
        const ad_net_layer *layer = &net->architecture->layers[i];
        if (layer->normalised && !net->shape.training) {
            AD_TRY(set_folded(net, i, parameters, error));
        } else if (layer->kind == AD_LAYER_CONVOLUTION) {
            AD_TRY(set_weights(net, i, parameters + layer->weights, parameters + layer->biases,
                               error));
        }
    }
    return AD_OK;
}

void ad_network_set_image(ad_network *net, int image, const uint8_t *pixels) {
    ad_best_map_kernels()->set_image(net->outputs[0], image, pixels);
}

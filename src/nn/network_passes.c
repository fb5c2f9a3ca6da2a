// The ways forward and back through a network's layers.
#include "nn/network.h"

#include "core/error.h"
#include "nn/kernels.h"

#include <math.h>
#include <string.h>

static ad_map with_values(ad_map map, void *values) {
    map.values = values;
    return map;
}

// Darknet puts the smaller half of a pool's padding before the map.
static ad_net_window pool_window(const ad_net_layer *layer) {
    return (ad_net_window){layer->window.size, layer->window.stride, layer->window.padding / 2};
}

static ad_activation activation_of(const ad_net_layer *layer, const ad_layer_trace *trace) {
    return (ad_activation){trace->gain, trace->offset, layer->slope};
}

static void find_statistics(const ad_network *net, const ad_net_layer *layer, ad_map sums,
                            const ad_layer_trace *trace) {
    if (net->fixed_statistics) {
        const size_t bytes = layer->channels * sizeof(float);
        memcpy(trace->mean, net->parameters + layer->means, bytes);
        memcpy(trace->variance, net->parameters + layer->variances, bytes);
        return;
    }
    const float pixels = ad_map_pixels(&sums);
    ad_best_map_kernels()->moments(sums, trace->mean, trace->variance);
    for (int c = 0; c < layer->channels; c++) {
        const float mean = trace->mean[c] / pixels;
        trace->mean[c] = mean;
        trace->variance[c] = fmaxf(trace->variance[c] / pixels - mean * mean, 0);
    }
}

// Batch normalisation (Ioffe and Szegedy, 2015), or only the bias, as a gain and an offset.
static void normalise(const ad_network *net, const ad_net_layer *layer, ad_map sums,
                      const ad_layer_trace *trace) {
    if (layer->normalised) {
        find_statistics(net, layer, sums, trace);
    }
    for (int c = 0; c < layer->channels; c++) {
        const float spread = sqrtf(trace->variance[c] + AD_VARIANCE_FLOOR);
        trace->gain[c] = layer->normalised ? net->parameters[layer->scales + c] / spread : 1;
        trace->offset[c] = net->parameters[layer->biases + c] - trace->gain[c] * trace->mean[c];
    }
}

static ad_status convolve(ad_network *net, int index, ad_error *error) {
    const ad_net_layer *layer = &net->architecture->layers[index];
    const ad_layer_trace *trace = &net->traces[index];
    const ad_map output = net->outputs[index];
    const ad_map sums = net->shape.training ? with_values(output, trace->sums) : output;
    ad_convolution_forward(net->convolutions[index], net->outputs[layer->sources[0]].values,
                           sums.values);
    if (net->shape.training) {
        normalise(net, layer, sums, trace);
        ad_best_map_kernels()->activate(sums, activation_of(layer, trace), output);
    }
    return ad_convolution_check(net->convolutions[index], error);
}

// Brings in one source of a layer other than a convolution. `channel` counts those before it.
static void take_source(const ad_net_layer *layer, ad_map from, int channel, ad_map to) {
    const ad_map_kernels *kernels = ad_best_map_kernels();
    if (layer->kind == AD_LAYER_MAX_POOL) {
        kernels->max_pool(from, pool_window(layer), to);
    } else if (layer->kind == AD_LAYER_UPSAMPLE) {
        ad_map_upsample(from, to);
    } else if (from.channels < to.channels) {
        ad_map_place(from, to, channel);
    } else if (channel > 0) {
        kernels->add(from, 0, to);
    } else {
        kernels->convert(from, to);
    }
}

ad_status ad_network_forward(ad_network *net, ad_error *error) {
    for (int i = 1; i < net->architecture->layer_count; i++) {
        const ad_net_layer *layer = &net->architecture->layers[i];
        if (layer->kind == AD_LAYER_CONVOLUTION) {
            AD_TRY(convolve(net, i, error));
            continue;
        }
        for (int s = 0, channel = 0; s < layer->source_count; s++) {
            take_source(layer, net->outputs[layer->sources[s]], channel, net->outputs[i]);
            channel += net->outputs[layer->sources[s]].channels;
        }
    }
    return AD_OK;
}

// Turns a convolution's gradient into that of its sums, and sets those of its biases and scales.
static void normalise_backward(const ad_network *net, int index, ad_map flowing, float *gradient) {
    const ad_net_layer *layer = &net->architecture->layers[index];
    const ad_layer_trace *trace = &net->traces[index];
    const ad_map sums = with_values(flowing, trace->sums);
    const float pixels = ad_map_pixels(&sums);
    const ad_activation_slope slope = {activation_of(layer, trace), trace->work[0], trace->work[1]};
    float *lean = trace->work[0];
    float *shift = trace->work[1];
    float *total = gradient + layer->biases;
    ad_best_map_kernels()->gradient_moments(sums, slope.activation, flowing, total, lean);
    for (int c = 0; c < layer->channels; c++) {
        const float product = lean[c];
        lean[c] = shift[c] = 0;
        if (!layer->normalised) {
            continue;
        }
        const float spread = sqrtf(trace->variance[c] + AD_VARIANCE_FLOOR);
        const float of_scale = (product - trace->mean[c] * total[c]) / spread;
        gradient[layer->scales + c] = of_scale;
        gradient[layer->means + c] = trace->mean[c];
        gradient[layer->variances + c] = trace->variance[c];
        if (!net->fixed_statistics) {
            lean[c] = -trace->gain[c] * of_scale / (spread * pixels);
            shift[c] = -trace->gain[c] * total[c] / pixels - lean[c] * trace->mean[c];
        }
    }
    ad_best_map_kernels()->activate_backward(sums, slope, flowing);
}

// A layer's gradient, ready to be added to. `begun` tells which hold something from this pass.
static ad_map gradient_so_far(const ad_network *net, bool *begun, int index) {
    if (!begun[index]) {
        memset(net->gradients[index].values, 0, ad_map_bytes(&net->gradients[index]));
        begun[index] = true;
    }
    return net->gradients[index];
}

static void convolve_backward(ad_network *net, bool *begun, int index, float *gradient) {
    const ad_net_layer *layer = &net->architecture->layers[index];
    const int source = layer->sources[0];
    const ad_map flowing = gradient_so_far(net, begun, index);
    const ad_map total = net->gradients[source];
    const ad_map part = begun[source] ? with_values(total, net->spare_gradient) : total;
    normalise_backward(net, index, flowing, gradient);
    ad_convolution_backward(net->convolutions[index], net->outputs[source].values, flowing.values,
                            gradient + layer->weights, part.values);
    if (begun[source]) {
        ad_best_map_kernels()->add(part, 0, total);
    }
    begun[source] = true;
}

static void pass_back(ad_network *net, bool *begun, int index) {
    const ad_map_kernels *kernels = ad_best_map_kernels();
    const ad_net_layer *layer = &net->architecture->layers[index];
    begun[index] |= layer->kind == AD_LAYER_YOLO;
    const ad_map flowing = gradient_so_far(net, begun, index);
    for (int s = 0, channel = 0; s < layer->source_count; s++) {
        const ad_map total = gradient_so_far(net, begun, layer->sources[s]);
        if (layer->kind == AD_LAYER_MAX_POOL) {
            kernels->max_pool_backward(net->outputs[layer->sources[s]], pool_window(layer),
                                       net->outputs[index], flowing, total);
        } else if (layer->kind == AD_LAYER_UPSAMPLE) {
            kernels->upsample_backward(flowing, total);
        } else {
            kernels->add(flowing, channel, total);
            channel += layer->kind == AD_LAYER_ROUTE ? total.channels : 0;
        }
    }
}

void ad_network_backward(ad_network *net, float *gradient) {
    bool begun[AD_MAX_NET_LAYERS] = {};
    for (int i = net->architecture->layer_count - 1; i > 0; i--) {
        if (net->architecture->layers[i].kind == AD_LAYER_CONVOLUTION) {
            convolve_backward(net, begun, i, gradient);
        } else {
            pass_back(net, begun, i);
        }
    }
}

void ad_take_statistics(const ad_architecture *architecture, float *gradient, float share,
                        float *parameters) {
    for (int i = 1; i < architecture->layer_count; i++) {
        const ad_net_layer *layer = &architecture->layers[i];
        const size_t count = layer->weights - layer->means; // the means, then the variances
        ad_blend(parameters + layer->means, 1 - share, gradient + layer->means, share, count);
        memset(gradient + layer->means, 0, count * sizeof *gradient);
    }
}

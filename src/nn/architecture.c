#include "nn/architecture.h"

#include "core/error.h"

#include <stdlib.h>

#define REFUSE(layer, error, format, ...)                                                          \
    AD_FAIL(error, AD_BAD_INPUT, "line %d: " format, (layer)->line, ##__VA_ARGS__)

static size_t claim(ad_architecture *net, size_t count) {
    net->parameter_count += count;
    return net->parameter_count - count;
}

static ad_status place_parameters(ad_architecture *net, ad_net_layer *layer, int inputs,
                                  ad_error *error) {
    if (inputs % layer->groups || layer->channels % layer->groups) {
        return REFUSE(layer, error, "%d groups do not divide %d inputs and %d filters",
                      layer->groups, inputs, layer->channels);
    }
    const size_t statistics = layer->normalised ? layer->channels : 0;
    layer->weight_count = (size_t)layer->channels * (inputs / layer->groups) * layer->window.size *
                          layer->window.size;
    layer->biases = claim(net, layer->channels);
    layer->scales = claim(net, statistics);
    layer->means = claim(net, statistics);
    layer->variances = claim(net, statistics);
    layer->weights = claim(net, layer->weight_count);
    if (net->parameter_count > AD_MAX_PARAMETERS) {
        return REFUSE(layer, error, "the network has more than the limit of %d parameters",
                      AD_MAX_PARAMETERS);
    }
    return AD_OK;
}

static ad_status check_head(ad_architecture *net, const ad_net_layer *layer, ad_error *error) {
    const ad_yolo_head *head = &layer->head;
    const int needed = head->anchor_count * (AD_YOLO_CLASSES + head->classes);
    if (layer->channels != needed) {
        return REFUSE(layer, error,
                      "%d anchors and %d classes need filters=%d in the layer before, not %d",
                      head->anchor_count, head->classes, needed, layer->channels);
    }
    if (net->classes && net->classes != head->classes) {
        return REFUSE(layer, error, "this [yolo] has %d classes, and an earlier one has %d",
                      head->classes, net->classes);
    }
    net->classes = head->classes;
    return AD_OK;
}

static ad_status connect_layer(ad_architecture *net, ad_net_layer *layer, ad_error *error) {
    const int first = net->layers[layer->sources[0]].channels;
    int64_t all = 0;
    for (int i = 0; i < layer->source_count; i++) {
        const ad_net_layer *source = &net->layers[layer->sources[i]];
        if (source->kind == AD_LAYER_YOLO) {
            return REFUSE(layer, error, "this layer reads a [yolo] layer; put a [route] between");
        }
        if (layer->kind == AD_LAYER_SHORTCUT && source->channels != first) {
            return REFUSE(layer, error, "this [shortcut] adds %d channels to %d", source->channels,
                          first);
        }
        all += source->channels;
    }
    if (all > AD_MAX_VALUES) {
        return REFUSE(layer, error, "this layer reads too many channels");
    }
    if (layer->kind == AD_LAYER_CONVOLUTION) {
        return place_parameters(net, layer, first, error);
    }
    layer->channels = layer->kind == AD_LAYER_ROUTE ? all : first;
    return layer->kind == AD_LAYER_YOLO ? check_head(net, layer, error) : AD_OK;
}

static int side_after(const ad_net_layer *layer, int side) {
    const ad_net_window w = layer->window;
    if (layer->kind == AD_LAYER_UPSAMPLE) {
        return side * w.stride;
    }
    if (layer->kind != AD_LAYER_CONVOLUTION && layer->kind != AD_LAYER_MAX_POOL) {
        return side;
    }
    const int padded = side + (layer->kind == AD_LAYER_CONVOLUTION ? 2 : 1) * w.padding;
    return padded < w.size ? 0 : (padded - w.size) / w.stride + 1;
}

static ad_status shape_layer(const ad_net_layer *layer, const ad_map *maps, ad_map *map,
                             ad_error *error) {
    const ad_map *first = &maps[layer->sources[0]];
    for (int i = 1; i < layer->source_count; i++) {
        const ad_map *other = &maps[layer->sources[i]];
        if (other->width != first->width || other->height != first->height) {
            return REFUSE(layer, error,
                          "this layer joins maps of %dx%d and %dx%d; are the input's sides "
                          "multiples of the network's stride, usually 32?",
                          first->width, first->height, other->width, other->height);
        }
    }
    *map = (ad_map){
        .images = first->images,
        .height = side_after(layer, first->height),
        .width = side_after(layer, first->width),
        .channels = layer->channels,
        .bf16 = first->bf16 && layer->kind != AD_LAYER_YOLO,
    };
    if (map->width < 1 || map->height < 1 || map->width > 2 * AD_MAX_INPUT_SIDE ||
        map->height > 2 * AD_MAX_INPUT_SIDE) {
        return REFUSE(layer, error, "this layer's output would be %dx%d", map->width, map->height);
    }
    return AD_OK;
}

ad_status ad_shape_layers(const ad_architecture *net, ad_map *maps, ad_error *error) {
    size_t values = 0;
    for (int i = 1; i < net->layer_count; i++) {
        AD_TRY(shape_layer(&net->layers[i], maps, &maps[i], error));
        values += ad_map_count(&maps[i]) / maps[i].images;
        if (values > AD_MAX_VALUES) {
            return REFUSE(&net->layers[i], error,
                          "the layers hold more than the limit of %d values", AD_MAX_VALUES);
        }
    }
    return AD_OK;
}

static ad_status find_stride(ad_architecture *net, ad_error *error) {
    ad_map *maps = calloc(net->layer_count, sizeof *maps);
    if (!maps) {
        return AD_OUT_OF_MEMORY(error);
    }
    maps[0] = (ad_map){1, net->height, net->width, net->layers[0].channels, false, nullptr};
    const ad_status status = ad_shape_layers(net, maps, error);
    net->stride = 1;
    for (int i = 1; status == AD_OK && i < net->layer_count; i++) {
        const int stride = net->width / maps[i].width;
        net->stride = stride > net->stride ? stride : net->stride;
    }
    free(maps);
    return status;
}

ad_status ad_complete_architecture(ad_architecture *net, ad_error *error) {
    net->parameter_count = 0;
    net->classes = 0;
    for (int i = 1; i < net->layer_count; i++) {
        AD_TRY(connect_layer(net, &net->layers[i], error));
    }
    if (!net->classes) {
        return AD_FAIL(error, AD_BAD_INPUT, "the network has no [yolo] layer, so finds no boxes");
    }
    return find_stride(net, error);
}

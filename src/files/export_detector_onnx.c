// A detector as an ONNX graph: its layers, and then the boxes that vision/yolo.h reads from them.
#include "files/export.h"

#include "core/error.h"
#include "core/number.h"
#include "files/onnx.h"
#include "vision/detector_model.h"

#include <jansson.h>
#include <stdlib.h>

typedef struct detector_graph {
    ad_onnx model;
    const ad_detector_model *detector;
    ad_map maps[AD_MAX_NET_LAYERS + 1];
    ad_onnx_value layers[AD_MAX_NET_LAYERS + 1];
    ad_onnx_value boxes[AD_MAX_NET_LAYERS + 1], scores[AD_MAX_NET_LAYERS + 1]; // of each head
    int head_count;
    int64_t slot_count;
} detector_graph;

static ad_onnx_value per_channel(detector_graph *graph, const ad_net_layer *layer, size_t offset) {
    return ad_onnx_floats(&graph->model, AD_INTS(layer->channels),
                          graph->detector->parameters + offset);
}

// Runtimes fold this into the convolution, as we do.
static ad_onnx_value normalised(detector_graph *graph, const ad_net_layer *layer, ad_onnx_value x,
                                ad_onnx_value biases) {
    const ad_onnx_value scales = per_channel(graph, layer, layer->scales);
    const ad_onnx_value means = per_channel(graph, layer, layer->means);
    const ad_onnx_value variances = per_channel(graph, layer, layer->variances);
    return ad_onnx_node(&graph->model, "BatchNormalization",
                        AD_INPUTS(x, scales, biases, means, variances),
                        AD_ATTRIBUTES({"epsilon", .number = AD_VARIANCE_FLOOR}));
}

static ad_onnx_value convolution(detector_graph *graph, const ad_net_layer *layer,
                                 ad_onnx_value x) {
    ad_onnx *model = &graph->model;
    const ad_net_window w = layer->window;
    const int inputs = graph->maps[layer->sources[0]].channels / layer->groups;
    const ad_onnx_value weights =
        ad_onnx_floats(model, AD_INTS(layer->channels, inputs, w.size, w.size),
                       graph->detector->parameters + layer->weights);
    const ad_onnx_value biases = per_channel(graph, layer, layer->biases);
    x = ad_onnx_node(
        model, "Conv", layer->normalised ? AD_INPUTS(x, weights) : AD_INPUTS(x, weights, biases),
        AD_ATTRIBUTES({"kernel_shape", .list = AD_INTS(w.size, w.size)},
                      {"strides", .list = AD_INTS(w.stride, w.stride)},
                      {"pads", .list = AD_INTS(w.padding, w.padding, w.padding, w.padding)},
                      {"group", .whole = layer->groups}));
    x = layer->normalised ? normalised(graph, layer, x, biases) : x;
    if (layer->slope == 0) {
        return AD_NODE(model, "Relu", x);
    }
    return layer->slope == 1 ? x
                             : ad_onnx_node(model, "LeakyRelu", AD_INPUTS(x),
                                            AD_ATTRIBUTES({"alpha", .number = layer->slope}));
}

static ad_onnx_value max_pool(ad_onnx *model, ad_net_window w, ad_onnx_value x) {
    const int before = w.padding / 2, after = w.padding - before;
    return ad_onnx_node(model, "MaxPool", AD_INPUTS(x),
                        AD_ATTRIBUTES({"kernel_shape", .list = AD_INTS(w.size, w.size)},
                                      {"strides", .list = AD_INTS(w.stride, w.stride)},
                                      {"pads", .list = AD_INTS(before, before, after, after)}));
}

static ad_onnx_value upsample(ad_onnx *model, float factor, ad_onnx_value x) {
    const ad_onnx_value no_region = ad_onnx_floats(model, AD_INTS(0), nullptr);
    const ad_onnx_value scales = ad_onnx_floats(model, AD_INTS(4), (float[]){1, 1, factor, factor});
    return ad_onnx_node(model, "Resize", AD_INPUTS(x, no_region, scales),
                        AD_ATTRIBUTES({"mode", .text = "nearest"},
                                      {"nearest_mode", .text = "floor"},
                                      {"coordinate_transformation_mode", .text = "asymmetric"}));
}

static ad_onnx_value layer_output(detector_graph *graph, const ad_net_layer *layer) {
    ad_onnx *model = &graph->model;
    ad_onnx_value sources[AD_MAX_SOURCES + 1] = {};
    for (int i = 0; i < layer->source_count; i++) {
        sources[i] = graph->layers[layer->sources[i]];
    }
    switch (layer->kind) {
    case AD_LAYER_CONVOLUTION:
        return convolution(graph, layer, sources[0]);
    case AD_LAYER_MAX_POOL:
        return max_pool(model, layer->window, sources[0]);
    case AD_LAYER_UPSAMPLE:
        return upsample(model, layer->window.stride, sources[0]);
    case AD_LAYER_SHORTCUT:
        for (int i = 1; i < layer->source_count; i++) {
            sources[0] = AD_NODE(model, "Add", sources[0], sources[i]);
        }
        return sources[0];
    default:
        return layer->source_count > 1 ? ad_onnx_concat(model, sources, 1) : sources[0];
    }
}

// For each slot: its centre when both logistics are 0, and its anchor. Use free().
static float *slot_table(const ad_yolo_head *head, const ad_map *map, const float cell_px[2]) {
    float *table = malloc(ad_map_pixels(map) * head->anchor_count * sizeof(float[4]));
    float *next = table;
    for (int row = 0; table && row < map->height; row++) {
        for (int column = 0; column < map->width; column++) {
            for (int anchor = 0; anchor < head->anchor_count; anchor++) {
                *next++ = (column + 0.5f - 0.5f * head->reach) * cell_px[0];
                *next++ = (row + 0.5f - 0.5f * head->reach) * cell_px[1];
                *next++ = head->anchors_px[anchor][0];
                *next++ = head->anchors_px[anchor][1];
            }
        }
    }
    return table;
}

static ad_onnx_value boxes_of(ad_onnx *model, ad_onnx_value logits, ad_onnx_value table,
                              const float reach_px[2]) {
    const float largest_logit = 10;
    ad_onnx_value centre = ad_onnx_slice(model, logits, 2, AD_YOLO_X, AD_YOLO_WIDTH);
    centre = AD_NODE(model, "Sigmoid", centre);
    centre = AD_NODE(model, "Mul", centre, ad_onnx_floats(model, AD_INTS(2), reach_px));
    centre = AD_NODE(model, "Add", centre, ad_onnx_slice(model, table, 1, 0, 2));
    ad_onnx_value size = ad_onnx_slice(model, logits, 2, AD_YOLO_WIDTH, AD_YOLO_OBJECT);
    size = AD_NODE(model, "Exp", AD_NODE(model, "Min", size, ad_onnx_scalar(model, largest_logit)));
    size = AD_NODE(model, "Mul", size, ad_onnx_slice(model, table, 1, 2, 4));
    return ad_onnx_concat(model, AD_INPUTS(centre, size), 2);
}

static ad_onnx_value scores_of(ad_onnx *model, ad_onnx_value logits, int slot_size) {
    const ad_onnx_value chances = AD_NODE(model, "Sigmoid", logits);
    const ad_onnx_value object = ad_onnx_slice(model, chances, 2, AD_YOLO_OBJECT, AD_YOLO_CLASSES);
    return AD_NODE(model, "Mul", object,
                   ad_onnx_slice(model, chances, 2, AD_YOLO_CLASSES, slot_size));
}

static void decode_head(detector_graph *graph, int index) {
    ad_onnx *model = &graph->model;
    const ad_yolo_head *head = &graph->detector->architecture.layers[index].head;
    const ad_map *map = &graph->maps[index];
    const int slots = (int)ad_map_pixels(map) * head->anchor_count;
    const int slot_size = AD_YOLO_CLASSES + head->classes;
    const float cell_px[2] = {(float)graph->maps[0].width / map->width,
                              (float)graph->maps[0].height / map->height};
    const float reach_px[2] = {head->reach * cell_px[0], head->reach * cell_px[1]};
    ad_onnx_value logits = ad_onnx_node(model, "Transpose", AD_INPUTS(graph->layers[index]),
                                        AD_ATTRIBUTES({"perm", .list = AD_INTS(0, 2, 3, 1)}));
    logits = AD_NODE(model, "Reshape", logits,
                     ad_onnx_wholes(model, (int64_t[]){-1, slots, slot_size}, 3));
    float *table = slot_table(head, map, cell_px);
    model->graph.failed |= !table;
    graph->boxes[graph->head_count] =
        boxes_of(model, logits, ad_onnx_floats(model, AD_INTS(slots, 4), table), reach_px);
    graph->scores[graph->head_count++] = scores_of(model, logits, slot_size);
    graph->slot_count += slots;
    free(table);
}

static ad_onnx_list shape_of(const ad_map *map) {
    return AD_INTS(AD_ONNX_BATCH, map->channels, map->height, map->width);
}

static void build(detector_graph *graph) {
    ad_onnx *model = &graph->model;
    const ad_architecture *net = &graph->detector->architecture;
    graph->layers[0] = ad_onnx_input(model, "image", shape_of(&graph->maps[0]));
    for (int i = 1; i < net->layer_count; i++) {
        graph->layers[i] = layer_output(graph, &net->layers[i]);
        if (net->layers[i].kind == AD_LAYER_YOLO) {
            char name[sizeof(ad_onnx_value)];
            snprintf(name, sizeof name, "yolo%d", graph->head_count);
            ad_onnx_output(model, name, shape_of(&graph->maps[i]), graph->layers[i]);
            decode_head(graph, i);
        }
    }
    ad_onnx_output(model, "boxes", AD_INTS(AD_ONNX_BATCH, graph->slot_count, 4),
                   ad_onnx_concat(model, graph->boxes, 1));
    ad_onnx_output(model, "scores", AD_INTS(AD_ONNX_BATCH, graph->slot_count, net->classes),
                   ad_onnx_concat(model, graph->scores, 1));
}

static void describe(ad_onnx *model, const ad_detector_model *detector) {
    const ad_detector_info *info = &detector->info;
    json_t *names = json_array();
    for (int i = 0; i < info->class_count; i++) {
        json_array_append_new(names, json_string(info->class_names[i]));
    }
    char *text = json_dumps(names, 0);
    model->metadata.failed |= !text;
    ad_onnx_describe(model, (ad_metadata){"classes", text ? text : ""});
    ad_onnx_describe(model, (ad_metadata){"threshold", ad_shortest(info->threshold).text});
    ad_onnx_describe(model, (ad_metadata){"resize", detector->stretches ? "bilinear" : "area"});
    free(text);
    json_decref(names);
}

ad_status ad_export_detector_onnx(const ad_detector_model *detector, int width, int height,
                                  const char *path, ad_error *error) {
    detector_graph *graph = calloc(1, sizeof *graph);
    if (!graph) {
        return AD_OUT_OF_MEMORY(error);
    }
    graph->detector = detector;
    graph->maps[0] = (ad_map){1, height, width, detector->info.channels, false, nullptr};
    ad_status status = ad_shape_layers(&detector->architecture, graph->maps, error);
    if (status == AD_OK) {
        build(graph);
        describe(&graph->model, detector);
        status = ad_onnx_save(&graph->model, "detector", path, error);
    } else {
        ad_set_error(error, "the network cannot take %dx%d images: cfg %s", width, height,
                     error->message);
    }
    free(graph);
    return status;
}

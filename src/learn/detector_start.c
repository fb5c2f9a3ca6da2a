// The parameters that a detector's training starts from.
#include "learn/detector_training.h"

#include "learn/detector_mosaic.h"

#include <math.h>
#include <string.h>

// Nearly every slot is empty, and starting from that saves the first steps from a huge gradient.
static const float EMPTY_LOGIT = -6;

static void draw_layer(const ad_net_layer *layer, dice *d, float *parameters) {
    // He's uniform range, narrowed: under normalisation, smaller weights turn faster.
    const float range = sqrtf((float)layer->channels / layer->weight_count);
    for (size_t i = 0; i < layer->weight_count; i++) {
        parameters[layer->weights + i] = roll(d, -range, range);
    }
    for (int c = 0; layer->normalised && c < layer->channels; c++) {
        parameters[layer->scales + c] = parameters[layer->variances + c] = 1;
    }
}

static void set_priors(const ad_net_layer *layer, const ad_yolo_head *head, float *parameters) {
    const int slot_size = AD_YOLO_CLASSES + head->classes;
    const float class_logit = -logf(head->classes - 0.99f);
    for (int c = 0; c < layer->channels; c++) {
        parameters[layer->biases + c] = c % slot_size == AD_YOLO_OBJECT  ? EMPTY_LOGIT
                                        : c % slot_size > AD_YOLO_OBJECT ? class_logit
                                                                         : 0;
    }
}

// Grey is the mean of the colours.
static void copy_across_colours(const float *from, size_t from_count, float *to, size_t to_count,
                                size_t taps) {
    const size_t colour_count = from_count > to_count ? from_count : to_count;
    memset(to, 0, to_count * sizeof *to);
    for (size_t at = 0; at < colour_count; at++) {
        const size_t grey = at / (3 * taps) * taps + at % taps;
        if (to_count == colour_count) {
            to[at] = from[grey] / 3;
        } else {
            to[grey] += from[at];
        }
    }
}

static void copy_layer(const ad_net_layer *from, const float *from_parameters,
                       const ad_net_layer *to, float *to_parameters) {
    const bool same_count = from->weight_count == to->weight_count;
    if (from->kind != to->kind || from->channels != to->channels ||
        from->normalised != to->normalised || from->window.size != to->window.size ||
        from->groups != to->groups || !(same_count || (from->sources[0] | to->sources[0]) == 0)) {
        return;
    }
    const size_t count = to->weights - to->biases + (same_count ? to->weight_count : 0);
    memcpy(to_parameters + to->biases, from_parameters + from->biases, count * sizeof(float));
    if (!same_count) {
        copy_across_colours(from_parameters + from->weights, from->weight_count,
                            to_parameters + to->weights, to->weight_count,
                            (size_t)to->window.size * to->window.size);
    }
}

void ad_start_detector(ad_detector_model *model, const ad_detector_model *start, uint64_t seed) {
    const ad_architecture *net = &model->architecture;
    for (int i = 1; i < net->layer_count; i++) {
        const ad_net_layer *layer = &net->layers[i];
        if (layer->kind != AD_LAYER_CONVOLUTION) {
            continue;
        }
        dice d = dice_for(seed, i, DICE_WEIGHTS);
        draw_layer(layer, &d, model->parameters);
        if (i + 1 < net->layer_count && layer[1].kind == AD_LAYER_YOLO) {
            set_priors(layer, &layer[1].head, model->parameters);
        }
        if (start && i < start->architecture.layer_count) {
            copy_layer(&start->architecture.layers[i], start->parameters, layer, model->parameters);
        }
    }
}

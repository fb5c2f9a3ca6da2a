#include "vision/detector_model.h"

#include "core/error.h"
#include "vision/resize.h"
#include "vision/yolo.h"

#include <stdlib.h>

// Only the best candidates meet suppression, which bounds its time at any threshold.
enum { MOST_CANDIDATES = 8192, MOST_DETECTIONS = 1000 };

// Darknet's default.
static const float SUPPRESSION_OVERLAP = 0.45f;

struct ad_detector {
    const ad_detector_model *model;
    ad_network net;
    ad_image resized, converted;
    int count;
    ad_detection candidates[2 * MOST_CANDIDATES];
};

static ad_status plan_network(ad_detector *detector, int width, int height, ad_error *error) {
    ad_network *net = &detector->net;
    if (net->shape.width == width && net->shape.height == height) {
        return AD_OK;
    }
    ad_network_free(net);
    const ad_network_shape shape = {.images = 1, .height = height, .width = width};
    ad_status status = ad_network_init(net, &detector->model->architecture, shape, error);
    if (status == AD_OK) {
        status = ad_network_set_parameters(net, detector->model->parameters, error);
    }
    if (status != AD_OK) {
        ad_network_free(net);
    }
    return status;
}

ad_status ad_detector_create(const ad_detector_model *model, ad_detector **detector,
                             ad_error *error) {
    ad_detector *made = calloc(1, sizeof *made);
    if (!made) {
        return AD_OUT_OF_MEMORY(error);
    }
    made->model = model;
    const ad_status status = plan_network(made, model->info.width, model->info.height, error);
    if (status != AD_OK) {
        ad_detector_destroy(made);
        return status;
    }
    *detector = made;
    return AD_OK;
}

void ad_detector_destroy(ad_detector *detector) {
    if (detector) {
        ad_network_free(&detector->net);
        ad_free_image(&detector->resized);
        ad_free_image(&detector->converted);
        free(detector);
    }
}

// The nearest multiple of the stride.
static int fitting_side(float side, int stride) {
    return stride * (int)fmaxf(roundf(fminf(side, AD_MAX_INPUT_SIDE) / stride), 1);
}

static ad_status set_input(ad_detector *detector, const ad_image *image, ad_error *error) {
    const ad_detector_model *model = detector->model;
    const ad_architecture *net = &model->architecture;
    int width = net->width, height = net->height;
    if (!model->stretches) {
        const float scale = sqrtf((float)width * height / image->width / image->height);
        width = fitting_side(scale * image->width, net->stride);
        height = fitting_side(scale * image->height, net->stride);
    }
    AD_TRY(plan_network(detector, width, height, error));
    const ad_resizing method = model->stretches ? AD_RESIZE_BILINEAR : AD_RESIZE_AVERAGE;
    if (image->width != width || image->height != height) {
        AD_TRY(ad_resize_image(image, width, height, method, &detector->resized, error));
        image = &detector->resized;
    }
    if (image->channels != model->info.channels) {
        AD_TRY(ad_convert_image(image, model->info.channels, &detector->converted, error));
        image = &detector->converted;
    }
    ad_network_set_image(&detector->net, 0, image->pixels);
    return AD_OK;
}

static int better_first(const void *first, const void *second) {
    const ad_detection *a = first, *b = second;
    return (a->score < b->score) - (a->score > b->score);
}

static void keep_best(ad_detector *detector) {
    qsort(detector->candidates, detector->count, sizeof(ad_detection), better_first);
    detector->count = detector->count < MOST_CANDIDATES ? detector->count : MOST_CANDIDATES;
}

// A slot proposes its likeliest class only.
static void collect(ad_detector *detector, const ad_yolo_grid *grid, float threshold) {
    const float least_logit = logf(threshold / (1 - threshold));
    for (int slot = 0; slot < grid->slots; slot++) {
        const float *logits = ad_slot_logits(grid, slot);
        if (!(logits[AD_YOLO_OBJECT] > least_logit)) {
            continue;
        }
        const float *classes = logits + AD_YOLO_CLASSES;
        int best = 0;
        for (int i = 1; i < grid->head->classes; i++) {
            best = classes[i] > classes[best] ? i : best;
        }
        const float score = ad_logistic(logits[AD_YOLO_OBJECT]) * ad_logistic(classes[best]);
        const ad_box box = ad_slot_box(grid, slot);
        if (score > threshold && isfinite(box.left + box.top)) {
            detector->candidates[detector->count++] = (ad_detection){best, score, box};
        }
        if (detector->count == 2 * MOST_CANDIDATES) {
            keep_best(detector);
        }
    }
}

// Greedy non-maximum suppression, in place. Returns how many are left.
static int suppress(ad_detection *sorted, int count) {
    int kept = 0;
    for (int i = 0; i < count && kept < MOST_DETECTIONS; i++) {
        bool beaten = false;
        for (int k = 0; k < kept && !beaten; k++) {
            beaten = sorted[k].class_index == sorted[i].class_index &&
                     ad_box_overlap(sorted[k].box_px, sorted[i].box_px) > SUPPRESSION_OVERLAP;
        }
        if (!beaten) {
            sorted[kept++] = sorted[i];
        }
    }
    return kept;
}

ad_status ad_detector_run(ad_detector *detector, const ad_image *image, float threshold,
                          ad_detections *found, ad_error *error) {
    const ad_network *net = &detector->net;
    AD_TRY(set_input(detector, image, error));
    AD_TRY(ad_network_forward(&detector->net, error));
    detector->count = 0;
    for (int i = 1; i < net->architecture->layer_count; i++) {
        if (net->architecture->layers[i].kind == AD_LAYER_YOLO) {
            const ad_yolo_grid grid = ad_grid_of(net, i, 0);
            collect(detector, &grid, fmaxf(threshold, 0));
        }
    }
    keep_best(detector);
    *found = (ad_detections){detector->candidates, suppress(detector->candidates, detector->count)};
    for (ad_detection *each = detector->candidates; each < found->items + found->count; each++) {
        each->box_px = ad_scaled_box(each->box_px, (float)image->width / net->shape.width,
                                     (float)image->height / net->shape.height);
    }
    return AD_OK;
}

#include "learn/detector_loss.h"

#include "vision/yolo.h"

#include <string.h>

// A box's errors are shares of the object's size, so that their sum is near to 1 - IoU. The loss is
// quadratic in each up to BOX_KNEE, and linear beyond.
static const float BOX_WEIGHT = 0.5f, BOX_KNEE = 0.1f;

// So much of an answer's objectness depends on how well its box fits, which lets the best box win.
static const float FIT_SHARE = 0.7f;

// To save time, a slot below the first of these is left alone, and only one above the second is
// compared with the objects.
static const float SETTLED_LOGIT = -9, EXCUSABLE_LOGIT = -3;

// The cross-entropy of a logit, whose gradient it sets.
static float cross_entropy(float logit, float target, float *gradient) {
    *gradient = ad_logistic(logit) - target;
    return fmaxf(logit, 0) - logit * target + log1pf(expf(-fabsf(logit)));
}

// `slope` is that of the error against the logit.
static float box_error(float error, float slope, float *gradient) {
    const float pull = fminf(fmaxf(error / BOX_KNEE, -1), 1);
    *gradient = BOX_WEIGHT * pull * slope;
    return BOX_WEIGHT * pull * (error - 0.5f * BOX_KNEE * pull);
}

// Whether a slot already has an object, and so a gradient for its box.
static bool is_answering(const float *gradient) {
    return gradient[AD_YOLO_WIDTH] != 0 || gradient[AD_YOLO_X] != 0;
}

static bool is_excused(const ad_yolo_grid *grid, int slot, const ad_object *objects, int count) {
    const ad_box box = ad_slot_box(grid, slot);
    for (const ad_object *object = objects; object < objects + count; object++) {
        const float inside = ad_box_area(ad_common_box(box, object->box_px));
        if (object->optional ? inside > 0.3f * ad_box_area(box)
                             : ad_box_overlap(box, object->box_px) > grid->head->ignore_overlap) {
            return true;
        }
    }
    return false;
}

// The two numbers of one axis: the centre's logit and the size's.
static float axis_loss(float start, float size, float true_start, float true_size, float logit,
                       float reach_px, float *centre_gradient, float *size_gradient) {
    const float miss = 2 * (start - true_start) + size - true_size;
    const float place = ad_logistic(logit);
    return box_error(miss / true_size, 2 * reach_px * place * (1 - place) / true_size,
                     centre_gradient) +
           box_error(logf(size / true_size), 1, size_gradient);
}

static float answer_loss(const ad_yolo_grid *grid, int slot, const ad_object *object,
                         float *gradient) {
    const float *logits = ad_slot_logits(grid, slot);
    const ad_box box = ad_slot_box(grid, slot), truth = object->box_px;
    const float reach = grid->head->reach;
    float loss =
        axis_loss(box.left, box.width, truth.left, truth.width, logits[AD_YOLO_X],
                  reach * grid->cell_width, &gradient[AD_YOLO_X], &gradient[AD_YOLO_WIDTH]);
    loss += axis_loss(box.top, box.height, truth.top, truth.height, logits[AD_YOLO_Y],
                      reach * grid->cell_height, &gradient[AD_YOLO_Y], &gradient[AD_YOLO_HEIGHT]);
    const float objectness = 1 - FIT_SHARE * (1 - ad_box_overlap(box, truth));
    loss += cross_entropy(logits[AD_YOLO_OBJECT], objectness, &gradient[AD_YOLO_OBJECT]);
    for (int i = AD_YOLO_CLASSES; i < grid->slot_size; i++) {
        loss += cross_entropy(logits[i], i - AD_YOLO_CLASSES == object->class_index, &gradient[i]);
    }
    return loss;
}

static float shape_overlap(const float anchor[2], ad_box box) {
    return ad_box_overlap((ad_box){0, 0, anchor[0], anchor[1]},
                          (ad_box){0, 0, box.width, box.height});
}

static float best_shape_overlap(const ad_architecture *architecture, ad_box box) {
    float best = 0;
    for (int i = 1; i < architecture->layer_count; i++) {
        const ad_yolo_head *head = &architecture->layers[i].head;
        for (int anchor = 0; anchor < head->anchor_count; anchor++) {
            best = fmaxf(best, shape_overlap(head->anchors_px[anchor], box));
        }
    }
    return best;
}

// The cells that can place a centre at `at`, which is in cells, without a saturated logit.
static void cells_in_reach(float at, float reach, int cells, int range[2]) {
    const float spare = fmaxf(0.42f * reach - 0.5f, 0);
    range[0] = fmaxf(floorf(at - spare), 0);
    range[1] = fminf(floorf(at + spare), cells - 1);
}

// An object is answered for by the anchors of about its shape, in the cells around its centre. Of
// two objects, a slot answers for the first.
static double object_loss(const ad_yolo_grid *grid, const ad_object *object, float best_overlap,
                          float *gradients) {
    const ad_yolo_head *head = grid->head;
    const ad_box box = object->box_px;
    int columns[2], rows[2];
    cells_in_reach((box.left + box.width / 2) / grid->cell_width, head->reach, grid->columns,
                   columns);
    cells_in_reach((box.top + box.height / 2) / grid->cell_height, head->reach, grid->rows, rows);
    double loss = 0;
    for (int anchor = 0; anchor < head->anchor_count; anchor++) {
        const float overlap = shape_overlap(head->anchors_px[anchor], box);
        if (overlap < best_overlap && overlap <= head->assign_overlap) {
            continue;
        }
        for (int row = rows[0]; row <= rows[1]; row++) {
            for (int column = columns[0]; column <= columns[1]; column++) {
                const int slot = (row * grid->columns + column) * head->anchor_count + anchor;
                float *gradient = gradients + (size_t)slot * grid->slot_size;
                loss += is_answering(gradient) ? 0 : answer_loss(grid, slot, object, gradient);
            }
        }
    }
    return loss;
}

// Every slot that answers for nothing should say so, unless its box happens to fit an object.
static double background_loss(const ad_yolo_grid *grid, const ad_object *objects, int count,
                              float *gradients) {
    double loss = 0;
    for (int slot = 0; slot < grid->slots; slot++) {
        const float logit = ad_slot_logits(grid, slot)[AD_YOLO_OBJECT];
        float *gradient = gradients + (size_t)slot * grid->slot_size;
        if (!(logit < SETTLED_LOGIT) && !is_answering(gradient) &&
            !(logit > EXCUSABLE_LOGIT && is_excused(grid, slot, objects, count))) {
            loss += cross_entropy(logit, 0, &gradient[AD_YOLO_OBJECT]);
        }
    }
    return loss;
}

double ad_detector_loss(ad_network *net, int image, const ad_object *objects, int count) {
    const ad_architecture *architecture = net->architecture;
    double loss = 0;
    for (int layer = 1; layer < architecture->layer_count; layer++) {
        if (architecture->layers[layer].kind != AD_LAYER_YOLO) {
            continue;
        }
        const ad_yolo_grid grid = ad_grid_of(net, layer, image);
        const size_t values = (size_t)grid.slots * grid.slot_size;
        float *gradients = (float *)net->gradients[layer].values + image * values;
        memset(gradients, 0, values * sizeof *gradients);
        for (const ad_object *object = objects; object < objects + count; object++) {
            if (!object->optional) {
                const float best = best_shape_overlap(architecture, object->box_px);
                loss += object_loss(&grid, object, best, gradients);
            }
        }
        loss += background_loss(&grid, objects, count, gradients);
    }
    return loss;
}

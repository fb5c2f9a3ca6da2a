// What the logits of a YOLO layer mean (Redmon and Farhadi, "YOLOv3", 2018, section 2.1).
#ifndef AD_VISION_YOLO_H
#define AD_VISION_YOLO_H

#include "core/image.h"
#include "nn/network.h"

#include <math.h>
#include <sys/param.h>

// One YOLO layer's output for one image. A slot is one anchor in one cell.
typedef struct ad_yolo_grid {
    const ad_yolo_head *head;
    int columns, rows, slots, slot_size;
    float cell_width, cell_height; // in the network's input
    const float *logits;
} ad_yolo_grid;

static inline ad_yolo_grid ad_grid_of(const ad_network *net, int layer, int image) {
    const ad_map *map = &net->outputs[layer];
    const ad_yolo_head *head = &net->architecture->layers[layer].head;
    return (ad_yolo_grid){
        .head = head,
        .columns = map->width,
        .rows = map->height,
        .slots = map->width * map->height * head->anchor_count,
        .slot_size = AD_YOLO_CLASSES + head->classes,
        .cell_width = (float)net->shape.width / map->width,
        .cell_height = (float)net->shape.height / map->height,
        .logits = (const float *)map->values + image * (ad_map_count(map) / map->images),
    };
}

static inline const float *ad_slot_logits(const ad_yolo_grid *grid, int slot) {
    return grid->logits + (size_t)slot * grid->slot_size;
}

static inline float ad_logistic(float x) {
    return 1 / (1 + expf(-x));
}

// In the network's input.
static inline ad_box ad_slot_box(const ad_yolo_grid *grid, int slot) {
    const float largest_logit = 10; // keeps a box finite
    const ad_yolo_head *head = grid->head;
    const float *logits = ad_slot_logits(grid, slot);
    const float *anchor = head->anchors_px[slot % head->anchor_count];
    const int cell = slot / head->anchor_count;
    const int column = cell % grid->columns, row = cell / grid->columns;
    const float x = column + 0.5f + head->reach * (ad_logistic(logits[AD_YOLO_X]) - 0.5f);
    const float y = row + 0.5f + head->reach * (ad_logistic(logits[AD_YOLO_Y]) - 0.5f);
    const float width = anchor[0] * expf(fminf(logits[AD_YOLO_WIDTH], largest_logit));
    const float height = anchor[1] * expf(fminf(logits[AD_YOLO_HEIGHT], largest_logit));
    return (ad_box){x * grid->cell_width - width / 2, y * grid->cell_height - height / 2, width,
                    height};
}

static inline float ad_box_area(ad_box box) {
    return box.width * box.height;
}

// The part that both cover, which has no area if they are apart.
static inline ad_box ad_common_box(ad_box a, ad_box b) {
    const float left = MAX(a.left, b.left), top = MAX(a.top, b.top);
    const float right = MIN(a.left + a.width, b.left + b.width);
    const float bottom = MIN(a.top + a.height, b.top + b.height);
    return (ad_box){left, top, MAX(right - left, 0), MAX(bottom - top, 0)};
}

// Intersection over union.
static inline float ad_box_overlap(ad_box a, ad_box b) {
    const float common = ad_box_area(ad_common_box(a, b));
    return common > 0 ? common / (ad_box_area(a) + ad_box_area(b) - common) : 0;
}

static inline ad_box ad_scaled_box(ad_box box, float across, float down) {
    return (ad_box){box.left * across, box.top * down, box.width * across, box.height * down};
}

#endif

#include "vision/detector_scope.h"

#include <math.h>
#include <stdlib.h>

// Training varies each photo's brightness and size by about this much.
static const float darker = 3, brighter = 2, smaller = 4, larger = 2;

static float mean_level(const ad_image *image) {
    enum { STRIDE = 37 }; // a prime, so that it meets every channel and column
    size_t sum = 0, count = 0;
    for (size_t i = 0; i < ad_image_bytes(image); i += STRIDE, count++) {
        sum += image->pixels[i];
    }
    return (float)sum / (float)count;
}

static float size_in(const ad_image *image, ad_box box) {
    return sqrtf(box.width / image->width * box.height / image->height);
}

static void widen(float range[2], float value) {
    range[0] = fminf(range[0], value);
    range[1] = fmaxf(range[1], value);
}

ad_detector_scope ad_scope_of(const ad_labelled_images *photos) {
    ad_detector_scope scope = {{255, 0}, {1, 0}};
    for (int i = 0; i < photos->count; i++) {
        const ad_labelled_image *photo = &photos->items[i];
        widen(scope.levels, mean_level(&photo->image));
        for (int k = 0; k < photo->object_count; k++) {
            widen(scope.sizes, size_in(&photo->image, photo->objects[k].box_px));
        }
    }
    return scope;
}

bool ad_has_colour(const ad_image *image) {
    enum { JPEG_NOISE = 4 };
    const uint8_t *end = image->pixels + ad_image_bytes(image);
    for (const uint8_t *at = image->pixels; image->channels == 3 && at < end; at += 3) {
        if (abs(at[0] - at[1]) > JPEG_NOISE || abs(at[2] - at[1]) > JPEG_NOISE) {
            return true;
        }
    }
    return false;
}

const char *ad_frame_outside_scope(const ad_detector_scope *scope, const ad_image *frame) {
    if (scope->levels[1] == 0) {
        return nullptr;
    }
    const float level = mean_level(frame);
    return level < scope->levels[0] / darker
               ? "the frame is much darker than any that it was trained on"
           : level > scope->levels[1] * brighter
               ? "the frame is much brighter than any that it was trained on"
               : nullptr;
}

const char *ad_box_outside_scope(const ad_detector_scope *scope, const ad_image *frame,
                                 ad_box box) {
    if (scope->sizes[1] == 0) {
        return nullptr;
    }
    const float size = size_in(frame, box);
    return size < scope->sizes[0] / smaller
               ? "a box is much smaller than any that it was trained on"
           : size > scope->sizes[1] * larger
               ? "a box is much larger than any that it was trained on"
               : nullptr;
}

// An 8-bit image in memory, and a rectangle in it. Pixel (0, 0) covers the square from (0, 0) to
// (1, 1), with x to the right and y down.
#ifndef AD_CORE_IMAGE_H
#define AD_CORE_IMAGE_H

#include "aerodock/status.h"

#include <stddef.h>
#include <stdint.h>

enum { AD_MAX_IMAGE_SIDE = 16384, AD_MAX_IMAGE_PIXELS = 1 << 27 };

// Vector loops may read, but never use, this many bytes past an image's last pixel.
enum { AD_IMAGE_SLACK = 64 };

typedef struct ad_image {
    int width, height;
    int channels;    // 1: grey; 3: red, green and blue, interleaved
    uint8_t *pixels; // rows from the top, with no padding between them
} ad_image;

typedef struct ad_box {
    float left, top, width, height; // in pixels
} ad_box;

static inline size_t ad_image_bytes(const ad_image *image) {
    return (size_t)image->width * image->height * image->channels;
}

// Gives `image`, which is zeroed or holds an earlier image, this shape. Its pixels are undefined.
ad_status ad_shape_image(ad_image *image, int width, int height, int channels, ad_error *error);

// Makes `to` a copy of `from` with 1 or 3 channels. Grey is luma by ITU-R BT.601.
ad_status ad_convert_image(const ad_image *from, int channels, ad_image *to, ad_error *error);

// Leaves it zeroed.
void ad_free_image(ad_image *image);

#endif

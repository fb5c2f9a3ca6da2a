// Changing an image's size, for a network's input.
#ifndef AD_VISION_RESIZE_H
#define AD_VISION_RESIZE_H

#include "core/image.h"

typedef enum ad_resizing {
    AD_RESIZE_BILINEAR, // one sample a pixel, as OpenCV's INTER_LINEAR takes
    AD_RESIZE_AVERAGE,  // over the area that the pixel covers, so that small things do not alias
} ad_resizing;

// `to` is zeroed or holds an earlier image, and gets the channels of `from`.
ad_status ad_resize_image(const ad_image *from, int width, int height, ad_resizing method,
                          ad_image *to, ad_error *error);

// Along one axis, value i of the result is the sum over the taps t of
// weights[t * count + i] times the source's value first[i] + t * step.
typedef struct ad_taps {
    int count, taps, step;
    int *first;
    float *weights;
} ad_taps;

// `row` has room for a row of `from` and one vector more. `across->count` is a whole number of
// vectors.
typedef struct ad_resize_kernel {
    void (*run)(const ad_image *from, const ad_taps *down, const ad_taps *across, float *row,
                const ad_image *to);
} ad_resize_kernel;

#endif

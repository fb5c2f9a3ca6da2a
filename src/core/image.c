#include "core/image.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

ad_status ad_shape_image(ad_image *image, int width, int height, int channels, ad_error *error) {
    if (width < 1 || height < 1 || width > AD_MAX_IMAGE_SIDE || height > AD_MAX_IMAGE_SIDE ||
        (int64_t)width * height > AD_MAX_IMAGE_PIXELS) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the image is %dx%d; a side may have 1 to %d pixels, and the whole %d",
                       width, height, AD_MAX_IMAGE_SIDE, AD_MAX_IMAGE_PIXELS);
    }
    const size_t bytes = (size_t)width * height * channels;
    if (!image->pixels || bytes != ad_image_bytes(image)) {
        uint8_t *pixels = realloc(image->pixels, bytes + AD_IMAGE_SLACK);
        if (!pixels) {
            return AD_OUT_OF_MEMORY(error);
        }
        memset(pixels + bytes, 0, AD_IMAGE_SLACK);
        image->pixels = pixels;
    }
    image->width = width;
    image->height = height;
    image->channels = channels;
    return AD_OK;
}

ad_status ad_convert_image(const ad_image *from, int channels, ad_image *to, ad_error *error) {
    AD_TRY(ad_shape_image(to, from->width, from->height, channels, error));
    const size_t count = (size_t)from->width * from->height;
    const uint8_t *restrict in = from->pixels;
    uint8_t *restrict out = to->pixels;
    if (channels == from->channels) {
        memcpy(out, in, count * channels);
    } else if (channels == 1) {
        for (size_t i = 0; i < count; i++) {
            out[i] = (77 * in[3 * i] + 150 * in[3 * i + 1] + 29 * in[3 * i + 2] + 128) >> 8;
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            out[3 * i] = out[3 * i + 1] = out[3 * i + 2] = in[i];
        }
    }
    return AD_OK;
}

void ad_free_image(ad_image *image) {
    free(image->pixels);
    *image = (ad_image){};
}

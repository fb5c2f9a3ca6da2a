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
    ad_image shaped = {width, height, channels, image->pixels};
    const size_t bytes = ad_image_bytes(&shaped);
    if (!image->pixels || bytes != ad_image_bytes(image)) {
        shaped.pixels = realloc(image->pixels, bytes + AD_IMAGE_SLACK);
        if (!shaped.pixels) {
            return AD_OUT_OF_MEMORY(error);
        }
        memset(shaped.pixels + bytes, 0, AD_IMAGE_SLACK);
    }
    *image = shaped;
    return AD_OK;
}

ad_status ad_convert_image(const ad_image *from, int channels, ad_image *to, ad_error *error) {
    if (from->pixels == to->pixels) {
        return AD_FAIL(error, AD_FAILED, "an image cannot be converted in place");
    }
    const ad_image source = *from;
    AD_TRY(ad_shape_image(to, source.width, source.height, channels, error));
    const size_t count = (size_t)source.width * source.height;
    const uint8_t *restrict in = source.pixels;
    uint8_t *restrict out = to->pixels;
    if (channels == source.channels) {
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
    *image = (ad_image){0};
}

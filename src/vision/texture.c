#include "vision/texture.h"

#include "core/error.h"
#include "vision/pad.h"

#include <stdlib.h>

static void pack_level(const uint8_t *texels, int side, uint32_t *corners) {
    for (int y = 0; y <= side; y++) {
        const uint8_t *above = texels + (size_t)(y > 0 ? y - 1 : 0) * side;
        const uint8_t *below = texels + (size_t)(y < side ? y : side - 1) * side;
        uint32_t left = above[0] | (uint32_t)below[0] << 16;
        for (int x = 0; x <= side; x++) {
            const uint32_t right = x < side ? above[x] | (uint32_t)below[x] << 16 : left;
            *corners++ = left | right << 8;
            left = right;
        }
    }
}

static void halve_in_place(uint8_t *texels, int side) {
    uint8_t *to = texels;
    for (int y = 0; y < side; y += 2) {
        const uint8_t *row = texels + (size_t)y * side;
        for (int x = 0; x < side; x += 2) {
            *to++ = (row[x] + row[x + 1] + row[side + x] + row[side + x + 1] + 2) / 4;
        }
    }
}

ad_status ad_make_texture(ad_image *canvas, ad_texture *texture, ad_error *error) {
    const size_t size = canvas->width;
    *texture = (ad_texture){canvas->width, calloc(2 * size * size, sizeof *texture->corners)};
    if (!texture->corners) {
        return AD_OUT_OF_MEMORY(error);
    }
    for (int side = canvas->width; side >= AD_SMALLEST_TEXTURE; side /= 2) {
        pack_level(canvas->pixels, side, texture->corners + 2 * (size * size - side * side));
        halve_in_place(canvas->pixels, side);
    }
    return AD_OK;
}

ad_status ad_make_pad_texture(int size, int tag_count, ad_texture *texture, ad_error *error) {
    ad_image canvas = {};
    AD_TRY(ad_paint_pad(size, tag_count, 0, &canvas, error));
    const ad_status status = ad_make_texture(&canvas, texture, error);
    ad_free_image(&canvas);
    return status;
}

#include "vision/pad.h"

#include "core/error.h"

#include <apriltag/apriltag.h>
#include <apriltag/tag36h11.h>
#include <string.h>

// Of the codes whose four middle cells are white, 111 looks least like itself when turned and
// blurred. The small tags leave the middle of each of its cells free, where a decoder reads them.
const ad_pad_tag ad_pad_tags[AD_PAD_TAG_COUNT] = {
    {111, 0, 0, 0.5f},
    {500, 0, 0, 3.0f / 64},
    {501, -0.25f, -0.25f, 1.0f / 32},
    {502, 0, -0.25f, 1.0f / 32},
    {503, 0.25f, -0.25f, 1.0f / 32},
    {504, -0.25f, 0, 1.0f / 32},
    {505, 0.25f, 0, 1.0f / 32},
    {506, -0.25f, 0.25f, 1.0f / 32},
    {507, 0, 0.25f, 1.0f / 32},
    {508, 0.25f, 0.25f, 1.0f / 32},
};

static ad_shape square_at(float u, float v, float half, float tone) {
    return (ad_shape){.u = u, .v = v, .half_u = half, .half_v = half, .tone = tone};
}

static int list_tag(const apriltag_family_t *family, const ad_pad_tag *tag, ad_shape *shapes) {
    const float cell = 2 * tag->half / family->width_at_border;
    int count = 0;
    if (tag != ad_pad_tags) { // the white disc is the large tag's margin
        shapes[count++] = square_at(tag->u, tag->v, tag->half + cell, 1);
    }
    shapes[count++] = square_at(tag->u, tag->v, tag->half, 0);
    for (uint32_t bit = 0; bit < family->nbits; bit++) {
        if (family->codes[tag->id] >> (family->nbits - 1 - bit) & 1) {
            shapes[count++] =
                square_at(tag->u - tag->half + (family->bit_x[bit] + 0.5f) * cell,
                          tag->v - tag->half + (family->bit_y[bit] + 0.5f) * cell, cell / 2, 1);
        }
    }
    return count;
}

int ad_pad_shapes(int tag_count, ad_shape shapes[AD_MAX_PAD_SHAPES]) {
    shapes[0] = (ad_shape){.round = true, .half_u = 1, .tone = 0};
    shapes[1] = (ad_shape){.round = true, .half_u = AD_RING_INNER_RADIUS, .tone = 1};
    shapes[2] = (ad_shape){.v = -0.88f, .half_u = 0.1875f, .half_v = 0.13f, .tone = 1};
    int count = 3;
    apriltag_family_t *family = tag36h11_create();
    for (int i = 0; i < tag_count; i++) {
        count += list_tag(family, &ad_pad_tags[i], shapes + count);
    }
    tag36h11_destroy(family);
    return count;
}

ad_status ad_paint_pad(int side, int tag_count, uint8_t corners, ad_image *canvas,
                       ad_error *error) {
    AD_TRY(ad_shape_image(canvas, side, side, 1, error));
    memset(canvas->pixels, corners, ad_image_bytes(canvas));
    ad_shape shapes[AD_MAX_PAD_SHAPES];
    const int count = ad_pad_shapes(tag_count, shapes);
    for (int i = 0; i < count; i++) {
        ad_paint_shape(canvas, &shapes[i]);
    }
    return AD_OK;
}

#include "vision/annotation.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

static const uint8_t colours[][3] = {{0, 230, 60},  {0, 170, 255}, {255, 200, 0},
                                     {255, 0, 220}, {0, 235, 220}, {255, 120, 0}};
static const uint8_t red[3] = {255, 30, 30};

static void draw_line(const ad_image *picture, vec2 from, vec2 to, const uint8_t colour[3]) {
    const int thickness = 1 + picture->width / 600;
    const int steps = (int)lesser(hypotf(to.x - from.x, to.y - from.y), 2 * AD_MAX_IMAGE_SIDE) + 1;
    for (int i = 0; i <= steps; i++) {
        const float left = from.x + (to.x - from.x) * i / steps - 0.5f * (thickness - 1);
        const float top = from.y + (to.y - from.y) * i / steps - 0.5f * (thickness - 1);
        for (int k = 0; k < thickness * thickness; k++) {
            const int column = k % thickness, row = k / thickness;
            const float x = left + column, y = top + row;
            if (x >= 0 && y >= 0 && x < picture->width && y < picture->height) {
                memcpy(picture->pixels + 3 * ((size_t)y * picture->width + (size_t)x), colour, 3);
            }
        }
    }
}

static void draw_pad(const ad_image *picture, const ad_found_pad *pad) {
    const ad_box box = pad->detection.box_px;
    const float left = greater(box.left, 0), top = greater(box.top, 0);
    const float right = lesser(box.left + box.width, picture->width - 1);
    const float bottom = lesser(box.top + box.height, picture->height - 1);
    const vec2 corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
    const uint8_t *colour =
        colours[pad->detection.class_index % (sizeof colours / sizeof *colours)];
    for (int i = 0; i < 4; i++) {
        draw_line(picture, corners[i], corners[(i + 1) % 4], colour);
    }
    const vec2 centre = {pad->pose.centre_px[0], pad->pose.centre_px[1]};
    const float size = greater(box.width, box.height), arm = 2 + 0.04f * size;
    if (pad->pose.oriented) {
        const turn forward = turn_of(pad->pose.heading_rad);
        draw_line(
            picture, centre,
            (vec2){centre.x + 0.65f * size * forward.sin, centre.y - 0.65f * size * forward.cos},
            red);
    }
    draw_line(picture, (vec2){centre.x - arm, centre.y}, (vec2){centre.x + arm, centre.y}, colour);
    draw_line(picture, (vec2){centre.x, centre.y - arm}, (vec2){centre.x, centre.y + arm}, colour);
}

ad_status ad_annotate(const ad_image *frame, ad_found_pads found, ad_image *picture,
                      ad_error *error) {
    AD_TRY(ad_convert_image(frame, 3, picture, error));
    for (int i = 0; i < found.count; i++) {
        draw_pad(picture, &found.items[i]);
    }
    return AD_OK;
}

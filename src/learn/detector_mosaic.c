#include "learn/detector_mosaic.h"

#include "vision/lens.h"
#include "vision/yolo.h"

#include <string.h>

// An object that a tile cuts is optional if less of it is left than this, and its centre is gone.
static const float LEAST_SHARE = 0.35f, LEAST_SIDE_PX = 3;

static const float DECOY_SHARE = 0.4f; // of the tiles cut from renders

// The tile's point p shows the source's point `centre` + m (p - the tile's centre).
typedef struct view {
    const ad_labelled_image *source;
    ad_box tile; // in whole pixels
    float m[2][2];
    vec2 centre;
} view;

typedef struct colouring {
    uint8_t levels[3][256];
    float saturation;
} colouring;

static vec2 centre_of(ad_box box) {
    return (vec2){box.left + box.width / 2, box.top + box.height / 2};
}

static vec2 in_source(const view *v, vec2 offset) {
    return (vec2){v->m[0][0] * offset.x + v->m[0][1] * offset.y,
                  v->m[1][0] * offset.x + v->m[1][1] * offset.y};
}

static float between(float value, float one_end, float other_end) {
    return clamp(value, fminf(one_end, other_end), fmaxf(one_end, other_end));
}

// Puts `subject` somewhere in the tile, and keeps as much of the tile filled as it can.
static void aim(view *v, ad_box subject, dice *d) {
    const float width = v->source->image.width, height = v->source->image.height;
    const vec2 target = centre_of(subject);
    const vec2 half = {v->tile.width / 2, v->tile.height / 2};
    const float across = roll(d, -half.x, half.x), down = roll(d, -half.y, half.y);
    const vec2 shift = in_source(v, (vec2){across, down});
    const float reach_x = hypotf(v->m[0][0] * half.x, v->m[0][1] * half.y);
    const float reach_y = hypotf(v->m[1][0] * half.x, v->m[1][1] * half.y);
    v->centre = (vec2){between(target.x + shift.x, reach_x, width - reach_x),
                       between(target.y + shift.y, reach_y, height - reach_y)};
}

// A turned box is taken as the one around the ellipse inside the original.
static ad_box in_mosaic(const view *v, ad_box box) {
    const float scale = 1 / (v->m[0][0] * v->m[1][1] - v->m[0][1] * v->m[1][0]);
    const float back[2][2] = {{scale * v->m[1][1], -scale * v->m[0][1]},
                              {-scale * v->m[1][0], scale * v->m[0][0]}};
    const vec2 from = {centre_of(box).x - v->centre.x, centre_of(box).y - v->centre.y};
    const float width = hypotf(back[0][0] * box.width, back[0][1] * box.height);
    const float height = hypotf(back[1][0] * box.width, back[1][1] * box.height);
    return (ad_box){centre_of(v->tile).x + back[0][0] * from.x + back[0][1] * from.y - width / 2,
                    centre_of(v->tile).y + back[1][0] * from.x + back[1][1] * from.y - height / 2,
                    width, height};
}

static void carry_labels(const view *v, ad_labelled_image *mosaic) {
    for (int i = 0; i < v->source->object_count && mosaic->object_count < AD_MAX_OBJECTS; i++) {
        const ad_object *object = &v->source->objects[i];
        const ad_box whole_box = in_mosaic(v, object->box_px);
        const ad_box box = ad_common_box(whole_box, v->tile);
        const bool centred = fabsf(centre_of(whole_box).x - centre_of(box).x) < box.width / 2 &&
                             fabsf(centre_of(whole_box).y - centre_of(box).y) < box.height / 2;
        const bool slight = !centred && ad_box_area(box) < LEAST_SHARE * ad_box_area(whole_box);
        if (ad_box_area(box) > 0) {
            mosaic->objects[mosaic->object_count++] = (ad_object){
                object->class_index, box, slight || fminf(box.width, box.height) < LEAST_SIDE_PX};
        }
    }
}

static uint8_t *pixel_at(const ad_image *image, int x, int y) {
    return image->pixels + ((size_t)y * image->width + x) * image->channels;
}

// The view only turns by quarters and mirrors, so whole pixels are copied, and stay sharp.
static void copy_render(view *v, const ad_image *to) {
    const ad_image *from = &v->source->image;
    const vec2 corner = in_source(v, (vec2){0.5f - v->tile.width / 2, 0.5f - v->tile.height / 2});
    const int left = (int)(v->centre.x + corner.x), top = (int)(v->centre.y + corner.y);
    v->centre = (vec2){left + 0.5f - corner.x, top + 0.5f - corner.y};
    const int channels = to->channels, count = (int)v->tile.width * channels;
    const ptrdiff_t across = (ptrdiff_t)(v->m[0][0] + v->m[1][0] * from->width) * channels;
    const ptrdiff_t down = (ptrdiff_t)(v->m[0][1] + v->m[1][1] * from->width) * channels;
    for (int y = 0; y < (int)v->tile.height; y++) {
        uint8_t *row = pixel_at(to, v->tile.left, (int)v->tile.top + y);
        for (int channel = 0; channel < channels; channel++) {
            const uint8_t *first = pixel_at(from, left, top) + y * down + channel;
            for (ptrdiff_t at = channel, offset = 0; at < count; at += channels, offset += across) {
                row[at] = first[offset];
            }
        }
    }
}

static ad_box anywhere_in(const ad_image *image, dice *d) {
    const float x = roll(d, 0, image->width), y = roll(d, 0, image->height);
    return (ad_box){x, y, 0, 0};
}

// Chooses the view's frame, and returns a pad or a decoy in it of a size that suits the tile: a
// whole mosaic is the only place for a large one.
static ad_box pick_subject(const ad_labelled_images *renders, view *v, dice *d) {
    const float least = v->tile.width == renders->items[0].image.width ? 0.3f : 0;
    const float most = least ? INFINITY : 0.8f;
    const bool decoy = roll_chance(d, DECOY_SHARE);
    for (int tries = least ? 5 : 12; tries > 0; tries--) {
        const ad_labelled_image *frame = v->source = &renders->items[roll_index(d, renders->count)];
        if (decoy ? frame->decoy_count : frame->object_count) {
            const ad_box box =
                decoy ? frame->decoys[roll_index(d, frame->decoy_count)] : frame->objects->box_px;
            const float span = fmaxf(box.width / v->tile.width, box.height / v->tile.height);
            if (span > least && span < most) {
                return box;
            }
        }
    }
    return anywhere_in(&v->source->image, d);
}

static void add_render(const ad_labelled_images *renders, ad_box tile, dice *d,
                       ad_labelled_image *mosaic) {
    const ad_image *frame = &renders->items[0].image;
    const int turned =
        tile.width <= frame->height && tile.height <= frame->width && roll_chance(d, 0.5f);
    view v = {.tile = tile};
    v.m[0][turned] = roll_chance(d, 0.5f) ? 1 : -1;
    v.m[1][!turned] = roll_chance(d, 0.5f) ? 1 : -1;
    aim(&v, pick_subject(renders, &v, d), d);
    copy_render(&v, &mosaic->image);
    carry_labels(&v, mosaic);
}

static colouring draw_colouring(dice *d) {
    colouring look = {.saturation = roll_chance(d, 0.15f) ? 0 : roll(d, 0.5f, 1.5f)};
    const float gain = roll_scale(d, 0.55f, 1.45f), gamma = roll_scale(d, 0.65f, 1.55f);
    const float haze = 50 * square(roll(d, 0, 1));
    float tints[3];
    for (int channel = 0; channel < 3; channel++) {
        tints[channel] = look.saturation ? roll_scale(d, 0.87f, 1.15f) : 1;
    }
    for (int level = 0; level < 256; level++) {
        const float light = gain * (255 - haze) * powf(level / 255.0f, gamma);
        for (int channel = 0; channel < 3; channel++) {
            look.levels[channel][level] = fminf(haze + tints[channel] * light, 255);
        }
    }
    return look;
}

// Bilinear, in a fixed point with 8 bits below it, and mid-grey outside the photo.
static inline void sample(const ad_image *photo, int x, int y, int rgb[3]) {
    if (x < 0 || y < 0 || x >> 8 >= photo->width - 1 || y >> 8 >= photo->height - 1) {
        rgb[0] = rgb[1] = rgb[2] = 128;
        return;
    }
    const int right = x & 255, down = y & 255, step = photo->channels;
    const uint8_t *above = pixel_at(photo, x >> 8, y >> 8), *below = above + photo->width * step;
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        const int at = step == 3 ? channel : 0;
        const int upper = above[at] * (256 - right) + above[at + step] * right;
        const int lower = below[at] * (256 - right) + below[at + step] * right;
        rgb[channel] = (upper * (256 - down) + lower * down + 32768) >> 16;
    }
}

static void paint_photo(const view *v, const colouring *look, const ad_image *to) {
    const ad_image photo = v->source->image;
    const int channels = to->channels;
    const int saturation = channels == 3 ? 256 * look->saturation : 0;
    const vec2 step = {256 * v->m[0][0], 256 * v->m[1][0]};
    for (int y = 0; y < (int)v->tile.height; y++) {
        const vec2 first =
            in_source(v, (vec2){0.5f - v->tile.width / 2, y + 0.5f - v->tile.height / 2});
        vec2 at = {256 * (v->centre.x + first.x - 0.5f), 256 * (v->centre.y + first.y - 0.5f)};
        uint8_t *restrict pixel = pixel_at(to, v->tile.left, (int)v->tile.top + y);
        for (int x = (int)v->tile.width; x > 0; x--, at.x += step.x, at.y += step.y) {
            int rgb[3];
            sample(&photo, at.x, at.y, rgb);
            const int grey = (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8;
            for (int channel = 0; channel < channels; channel++) {
                const int level = grey + (((rgb[channel] - grey) * saturation) >> 8);
                *pixel++ = look->levels[channel][level < 0 ? 0 : level > 255 ? 255 : level];
            }
        }
    }
}

static void add_photo(const ad_labelled_images *photos, ad_box tile, dice *d,
                      ad_labelled_image *mosaic) {
    view v = {.source = &photos->items[roll_index(d, photos->count)], .tile = tile};
    const ad_image *photo = &v.source->image;
    // At a step of 1 the photo fills the tile.
    const float step =
        roll_scale(d, 0.5f, 1.6f) * sqrtf((float)photo->width * photo->height / ad_box_area(tile));
    const float squeeze = roll_scale(d, 0.8f, 1.25f);
    const float across = (roll_chance(d, 0.5f) ? step : -step) * squeeze, down = step / squeeze;
    const float sway = roll_chance(d, 0.3f) ? AD_PI / 4 : 0.15f;
    const float quarters = roll_index(d, 4);
    const turn angle = turn_of(AD_PI / 2 * quarters + roll(d, -sway, sway));
    const float m[2][2] = {{across * angle.cos, -down * angle.sin},
                           {across * angle.sin, down * angle.cos}};
    memcpy(v.m, m, sizeof m);
    const int count = v.source->object_count;
    aim(&v,
        count && roll_chance(d, 0.9f) ? v.source->objects[roll_index(d, count)].box_px
                                      : anywhere_in(photo, d),
        d);
    const colouring look = draw_colouring(d);
    paint_photo(&v, &look, &mosaic->image);
    carry_labels(&v, mosaic);
}

// Where tile `index` of `count` starts.
static float draw_cut(dice *d, int index, int count, int side) {
    return index == count ? side : floorf((index + roll(d, -0.2f, 0.2f)) * side / count);
}

void ad_draw_mosaic(const ad_mosaic_sources *sources, dice *d, ad_labelled_image *mosaic) {
    static const int render_grids[] = {1, 1, 1, 1, 2, 2, 3, 4, 5, 5};
    static const int photo_grids[] = {1, 1, 1, 1, 2, 2, 2, 2, 2, 3};
    const bool rendered =
        sources->renders.count && (sources->photos.count == 0 || roll_chance(d, 0.6f));
    const int grid = (rendered ? render_grids : photo_grids)[roll_index(d, 10)];
    mosaic->object_count = 0;
    ad_box tile = {};
    for (int row = 1; row <= grid; row++, tile.top += tile.height) {
        tile.height = draw_cut(d, row, grid, mosaic->image.height) - tile.top;
        tile.left = 0;
        for (int column = 1; column <= grid; column++, tile.left += tile.width) {
            tile.width = draw_cut(d, column, grid, mosaic->image.width) - tile.left;
            if (rendered) {
                add_render(&sources->renders, tile, d, mosaic);
            } else {
                add_photo(&sources->photos, tile, d, mosaic);
            }
        }
    }
}

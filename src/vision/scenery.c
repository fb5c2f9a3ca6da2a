#include "vision/scenery.h"

#include "core/error.h"
#include "vision/dice.h"
#include "vision/pad.h"

#include <stdlib.h>
#include <string.h>

enum { DECOY_SIZE = 128 };

// Paints shapes in a turned and scaled square on the canvas, whose own coordinates are -1 to 1.
typedef struct stencil {
    ad_image *canvas;
    float u, v, half, angle_rad;
} stencil;

static void stamp(const stencil *s, ad_shape shape) {
    const turn by = turn_of(s->angle_rad);
    ad_shape placed = shape;
    placed.u = s->u + s->half * (by.cos * shape.u - by.sin * shape.v);
    placed.v = s->v + s->half * (by.sin * shape.u + by.cos * shape.v);
    placed.half_u *= s->half;
    placed.half_v *= s->half;
    placed.angle_rad += s->angle_rad;
    ad_paint_shape(s->canvas, &placed);
}

static void stamp_disc(const stencil *s, float radius, float tone) {
    stamp(s, (ad_shape){.round = true, .half_u = radius, .tone = tone});
}

static void stamp_bar(const stencil *s, float u, float v, float half_u, float half_v, float tone) {
    stamp(s, (ad_shape){.u = u, .v = v, .half_u = half_u, .half_v = half_v, .tone = tone});
}

// A letter or digit of a seven-segment display, `half` high each way. A third of them are an H.
static void stamp_glyph(const stencil *s, dice *d, float u, float half, float tone) {
    const int segments = roll_chance(d, 0.33f) ? 0x7a : 1 + roll_index(d, 127);
    const float stroke = half * roll(d, 0.08f, 0.2f), side = 0.55f * half;
    for (int i = 0; i < 3; i++) {
        if (segments >> i & 1) {
            stamp_bar(s, u, (i - 1) * half, side + stroke, stroke, tone);
        }
    }
    for (int i = 0; i < 4; i++) {
        if (segments >> (3 + i) & 1) {
            stamp_bar(s, u + (i & 1 ? side : -side), (i & 2 ? 0.5f : -0.5f) * half, stroke,
                      0.5f * half + stroke, tone);
        }
    }
}

static void stamp_text(const stencil *s, dice *d, float tone) {
    const int letters = 2 + roll_index(d, 6);
    for (int i = 0; i < letters; i++) {
        stamp_glyph(s, d, 0.8f * (2 * i + 1 - letters) / letters, 0.8f / letters, tone);
    }
}

// Random cells inside a border, like a fiducial tag or a QR code.
static void stamp_code(const stencil *s, dice *d, float half, float ink, float paper) {
    const int cells = 4 + roll_index(d, 7);
    const float cell = half / (cells + 2);
    stamp_bar(s, 0, 0, half, half, ink);
    for (int i = 0; i < cells * cells; i++) {
        const int column = i % cells, row = i / cells;
        if (roll_chance(d, 0.5f)) {
            stamp_bar(s, (2 * column + 1 - cells) * cell, (2 * row + 1 - cells) * cell, cell, cell,
                      paper);
        }
    }
}

// Something that a detector could take for the pad. It never has both a ring and a code.
static void stamp_marking(const stencil *s, dice *d) {
    const float dark = roll(d, 0, 0.2f), bright = roll(d, 0.5f, 1);
    const bool inverted = roll_chance(d, 0.3f);
    const float ink = inverted ? bright : dark, paper = inverted ? dark : bright;
    const int kind = roll_index(d, 7);
    if (kind < 4) {
        stamp_disc(s, 1, ink);
        stamp_disc(s, roll(d, 0.7f, 0.92f), paper);
    } else {
        stamp_bar(s, 0, 0, 1, 1, paper);
    }
    if (kind == 0 || kind == 4) {
        stamp_glyph(s, d, 0, roll(d, 0.35f, 0.55f), ink);
    } else if (kind == 1) {
        const float radius = roll(d, 0.2f, 0.6f);
        stamp_disc(s, radius, ink);
        stamp_disc(s, radius * roll(d, 0, 0.7f), paper);
    } else if (kind == 2) {
        const float thickness = roll(d, 0.05f, 0.45f);
        stamp_bar(s, 0, 0, 0.45f, thickness, ink);
        stamp_bar(s, 0, 0, thickness, 0.45f, ink);
    } else if (kind == 5 || (kind == 3 && inverted)) {
        stamp_text(s, d, ink);
    } else if (kind == 6) {
        stamp_code(s, d, roll(d, 0.6f, 0.85f), ink, paper);
    }
}

// Crops, roof tiles or parking bays.
static void stamp_stripes(const stencil *s, dice *d) {
    const int count = 4 + roll_index(d, 16);
    ad_shape stripe = {.half_u = 1, .half_v = roll(d, 0.1f, 0.6f) / count};
    stripe.tone = roll(d, 0, 1);
    stripe.clearness = roll(d, 0.2f, 0.8f);
    for (int i = 0; i < count; i++) {
        stripe.v = (2.0f * i + 1 - count) / count;
        stamp(s, stripe);
    }
}

// A field, a bush, a roof or a road, some with a shadow beside them.
static void stamp_patch(const stencil *s, dice *d, float built_up) {
    ad_shape patch = {.round = !roll_chance(d, built_up), .half_u = 1};
    patch.half_v = roll_scale(d, 0.04f, 1);
    patch.tone = square(roll(d, 0.1f, 1));
    patch.clearness = roll_chance(d, built_up) ? 0 : roll(d, 0.4f, 0.9f);
    if (roll_chance(d, 0.3f)) {
        ad_shape shadow = patch;
        shadow.u = shadow.v = 0.25f * patch.half_v;
        shadow.tone = 0;
        shadow.clearness = 0.35f;
        stamp(s, shadow);
    }
    stamp(s, patch);
}

// Adds value noise with cells `cell` pixels wide.
static void add_grain(ad_image *canvas, dice *d, int cell, float strength) {
    enum { PERIOD = 61 }; // prime, so that the octaves never repeat together
    float lattice[PERIOD + 1][PERIOD + 1];
    for (int i = 0; i < (PERIOD + 1) * (PERIOD + 1); i++) {
        const int row = i / (PERIOD + 1), column = i % (PERIOD + 1);
        lattice[row][column] = row == PERIOD      ? lattice[0][column]
                               : column == PERIOD ? lattice[row][0]
                                                  : roll(d, -strength, strength);
    }
    for (int y = 0; y < canvas->height; y++) {
        const float *above = lattice[y / cell % PERIOD], *below = above + PERIOD + 1;
        const float down = (float)(y % cell) / cell;
        uint8_t *pixel = canvas->pixels + (size_t)y * canvas->width;
        for (int x = 0, i = 0; x < canvas->width; x += cell, i = (i + 1) % PERIOD) {
            const float left = above[i] + down * (below[i] - above[i]);
            const float step = (above[i + 1] + down * (below[i + 1] - above[i + 1]) - left) / cell;
            for (int k = 0; k < cell; k++, pixel++) {
                *pixel = (uint8_t)lesser(255, *pixel * (1 + left + k * step) + 0.5f);
            }
        }
    }
}

// Shapes of every size laid over each other, the large ones first, have the statistics of natural
// images (the dead-leaves model).
static void paint_terrain(ad_image *canvas, dice *d, float built_up) {
    enum { THINGS = 2500 };
    memset(canvas->pixels, 80, ad_image_bytes(canvas));
    add_grain(canvas, d, 64, 0.7f);
    for (int i = 0; i < THINGS; i++) {
        stencil s = {.canvas = canvas, .half = 0.45f / root(i + 1.0f)};
        s.half *= roll(d, 0.3f, 1.3f);
        s.u = roll(d, -1, 1);
        s.v = roll(d, -1, 1);
        s.angle_rad = roll_chance(d, built_up) ? 0.3f + AD_PI / 2 * (i % 2) : roll_angle(d);
        const float kind = roll(d, 0, 1);
        if (kind < 0.1f * built_up && i > 30) {
            stamp_marking(&s, d);
        } else if (kind > 0.9f) {
            stamp_stripes(&s, d);
        } else {
            stamp_patch(&s, d, built_up);
        }
    }
    add_grain(canvas, d, 8, 0.45f - 0.4f * built_up);
    add_grain(canvas, d, 2, 0.5f - 0.4f * built_up);
}

static ad_status make_textures(uint64_t seed, ad_image *canvas, ad_scenery *scenery,
                               ad_error *error) {
    dice d = dice_for(seed, 0, DICE_SCENERY);
    AD_TRY(ad_shape_image(canvas, AD_LARGEST_TEXTURE, AD_LARGEST_TEXTURE, 1, error));
    for (int i = 0; i < AD_TERRAIN_COUNT; i++) {
        paint_terrain(canvas, &d, (i + 0.2f) / (AD_TERRAIN_COUNT - 0.5f));
        AD_TRY(ad_make_texture(canvas, &scenery->terrains[i], error));
    }
    AD_TRY(ad_shape_image(canvas, DECOY_SIZE, DECOY_SIZE, 1, error));
    for (int i = 0; i < AD_DECOY_COUNT; i++) {
        memset(canvas->pixels, roll_index(&d, 256), ad_image_bytes(canvas));
        stamp_marking(&(stencil){.canvas = canvas, .half = 1}, &d);
        AD_TRY(ad_make_texture(canvas, &scenery->decoys[i], error));
    }
    return ad_make_pad_texture(AD_LARGEST_TEXTURE, AD_PAD_TAG_COUNT, &scenery->pad, error);
}

ad_status ad_make_scenery(uint64_t seed, ad_scenery *scenery, ad_error *error) {
    *scenery = (ad_scenery){};
    ad_image canvas = {};
    const ad_status status = make_textures(seed, &canvas, scenery, error);
    ad_free_image(&canvas);
    return status;
}

void ad_free_scenery(ad_scenery *scenery) {
    free(scenery->pad.corners);
    for (int i = 0; i < AD_TERRAIN_COUNT; i++) {
        free(scenery->terrains[i].corners);
    }
    for (int i = 0; i < AD_DECOY_COUNT; i++) {
        free(scenery->decoys[i].corners);
    }
    *scenery = (ad_scenery){};
}

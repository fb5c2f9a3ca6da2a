#include "vision/pad_template.h"

#include "core/error.h"
#include "vision/pad.h"

#include <math.h>
#include <stdlib.h>

enum { SIZE = 512 };

// Each polar drawing has half the variance of the one before.
#define WIDEST_BLUR 0.11f

const ad_polar_drawing *ad_polar_drawing_for(const ad_pad_template *template, float blur) {
    const float level = 2 * log2f(WIDEST_BLUR / blur) + 0.5f;
    return &template->polar[(int)clamp(level, 0, AD_POLAR_BLURS - 1)];
}

// Turn k of a spot at angle a shows the drawing at a + k, where angles count from -pi.
static void sample_rings(const ad_patch *patch, float radius_px, ad_polar_drawing *polar) {
    const float middle = 0.5f * patch->rays.width;
    for (int i = 0; i < 2 * AD_TURNS; i++) {
        const turn direction = turn_of(i * (2 * AD_PI / AD_TURNS) - AD_PI);
        for (int ring = 0; ring < AD_RINGS; ring++) {
            const float reach = radius_px * ring / AD_RINGS;
            const int x = (int)(middle + reach * direction.cos);
            const int y = (int)(middle + reach * direction.sin);
            polar->rings[ring][i] = patch->drawing[y * patch->rays.width + x] - 0.5f;
        }
    }
}

static ad_status make_polar(ad_pad_template *template, ad_error *error) {
    enum { SIDE = AD_PATCH_SPAN + 2 * AD_PATCH_MARGIN };
    template->polar = malloc(AD_POLAR_BLURS * sizeof *template->polar);
    if (!template->polar) {
        return AD_OUT_OF_MEMORY(error);
    }
    ad_patch patch;
    AD_TRY(ad_make_patch(&patch, error));
    patch.lens = ideal_lens(SIDE, SIDE, 1);
    patch.rays.width = patch.rays.height = SIDE;
    ad_widest_raster_kernels()->cast(&patch.lens, 0, 0, &patch.rays);
    for (int level = 0; level < AD_POLAR_BLURS; level++) {
        const float blur = WIDEST_BLUR * exp2f(-0.5f * level);
        const float radius_px = lesser(0.5f * AD_PATCH_SPAN, 3 / blur);
        const ad_view view = {
            .to_rays = {{{radius_px, 0, 0}, {0, radius_px, 0}, {0, 0, patch.lens.focal_x}}},
            .outside = 0.25f,
            .blur = {.sigma_px = blur * radius_px}};
        ad_draw_in_patch(&patch, &template->pad, &view, &patch.drawing);
        sample_rings(&patch, radius_px, &template->polar[level]);
    }
    ad_free_patch(&patch);
    return AD_OK;
}

static void average_quarter_turns(uint8_t *pixels) {
    for (int y = 0; y < SIZE / 2; y++) {
        for (int x = 0; x < SIZE / 2; x++) {
            uint8_t *a = &pixels[y * SIZE + x], *b = &pixels[x * SIZE + SIZE - 1 - y];
            uint8_t *c = &pixels[SIZE * SIZE - 1 - y * SIZE - x];
            uint8_t *d = &pixels[(SIZE - 1 - x) * SIZE + y];
            *a = *b = *c = *d = (*a + *b + *c + *d + 2) / 4;
        }
    }
}

static ad_status make_plain(ad_image *canvas, ad_texture *plain, ad_error *error) {
    AD_TRY(ad_paint_pad(SIZE, AD_PAD_TAG_COUNT, 0, canvas, error));
    average_quarter_turns(canvas->pixels);
    return ad_make_texture(canvas, plain, error);
}

ad_status ad_make_pad_template(ad_pad_template *template, ad_error *error) {
    *template = (ad_pad_template){};
    AD_TRY(ad_make_pad_texture(SIZE, AD_PAD_TAG_COUNT, &template->pad, error));
    AD_TRY(ad_make_pad_texture(SIZE, 1, &template->bare, error));
    AD_TRY(make_polar(template, error));
    ad_image canvas = {};
    const ad_status status = make_plain(&canvas, &template->plain, error);
    ad_free_image(&canvas);
    return status;
}

void ad_free_pad_template(ad_pad_template *template) {
    free(template->pad.corners);
    free(template->plain.corners);
    free(template->bare.corners);
    free(template->polar);
    *template = (ad_pad_template){};
}

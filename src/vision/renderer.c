#include "vision/renderer.h"

#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = AD_MAX_BLUR_REACH };

void ad_add_surface(ad_scene *scene, const ad_homography *to_rays, ad_surface surface) {
    const ad_lens *lens = &scene->lens;
    const float radius = (surface.outline == AD_SQUARE ? 1.42f : 1) * (1 + surface.softness);
    const ad_box box =
        ad_disc_bounds(lens, to_rays, surface.outline == AD_ENDLESS ? 1e3f : radius, MARGIN);
    if (box.width == 0 || scene->surface_count == AD_MAX_SURFACES) {
        return;
    }
    const float slack = 2 + 0.02f * (box.width + box.height);
    surface.bounds = (ad_window){(int)(box.left + MARGIN - slack), (int)(box.top + MARGIN - slack),
                                 (int)(box.left + box.width + MARGIN + slack),
                                 (int)(box.top + box.height + MARGIN + slack)};
    ad_place_surface(&surface, to_rays, lens->focal_x);
    scene->surfaces[scene->surface_count++] = surface;
}

static ad_status fit_lens(ad_renderer *renderer, const ad_lens *lens, ad_error *error) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false "differs" only costs time
    if (memcmp(lens, &renderer->lens, sizeof *lens) == 0) {
        return AD_OK;
    }
    if (lens->width != renderer->lens.width || lens->height != renderer->lens.height) {
        ad_free_renderer(renderer);
        const int width = ad_round_to_grain(lens->width + 2 * MARGIN);
        const int height = lens->height + 2 * MARGIN;
        const size_t count = (size_t)width * (height + 1); // develop() reads past a row's end
        float *memory = ad_new_vector_memory(4 * count * sizeof *memory);
        if (!memory) {
            return AD_OUT_OF_MEMORY(error);
        }
        renderer->rays = (ad_rays){memory, memory + count, width, height};
        renderer->light = memory + 2 * count;
        renderer->spare = memory + 3 * count;
    }
    renderer->lens = *lens;
    ad_widest_raster_kernels()->cast(lens, -MARGIN, -MARGIN, &renderer->rays);
    return AD_OK;
}

// Photographs are taken to have a gamma of 2.
static void copy_photo_row(const ad_backdrop *backdrop, int left, int y, int count, float *light) {
    const ad_image *photo = backdrop->photo;
    const float row = clamp(backdrop->top + y * backdrop->step_y, 0, photo->height - 1.01f);
    const uint8_t *above = photo->pixels + (size_t)row * photo->width;
    const uint8_t *below = photo->height > 1 ? above + photo->width : above;
    const float down = row - (int)row;
    for (int i = 0; i < count; i++) {
        const float column =
            clamp(backdrop->left + (left + i) * backdrop->step_x, 0, photo->width - 1.01f);
        const int x = (int)column;
        const float first = above[x] + down * (below[x] - above[x]);
        const float second = above[x + 1] + down * (below[x + 1] - above[x + 1]);
        light[i] = backdrop->light * square((first + (column - x) * (second - first)) / 255);
    }
}

static void fill_backdrop(const ad_backdrop *backdrop, ad_window area, float *light) {
    const int width = area.right - area.left;
    for (int y = area.top; y < area.bottom; y++, light += width) {
        if (backdrop->photo) {
            copy_photo_row(backdrop, area.left - MARGIN, y - MARGIN, width, light);
        } else {
            ad_fill_plane(light, width, backdrop->light);
        }
    }
}

static void render_band(ad_renderer *renderer, const ad_scene *scene, ad_window band,
                        ad_image *frame) {
    const ad_raster_kernels *kernels = ad_widest_raster_kernels();
    const int reach = ad_blur_reach(&scene->blur);
    const ad_window area = {
        (band.left + MARGIN - reach) / AD_RASTER_GRAIN * AD_RASTER_GRAIN, band.top + MARGIN - reach,
        ad_round_to_grain(band.right + MARGIN + reach), band.bottom + MARGIN + reach};
    const int width = area.right - area.left;
    fill_backdrop(&scene->backdrop, area, renderer->light);
    kernels->paint(scene->surfaces, scene->surface_count, &renderer->rays, area, renderer->light);
    const float *light = ad_apply_blur(&scene->blur, renderer->light, renderer->spare, width,
                                       area.bottom - area.top);
    for (int y = band.top; y < band.bottom; y++) {
        kernels->develop(
            &scene->sensor, &renderer->rays,
            (size_t)(y + MARGIN) * renderer->rays.width + band.left + MARGIN,
            light + (size_t)(y + MARGIN - area.top) * width + band.left + MARGIN - area.left,
            band.right - band.left, frame->pixels + (size_t)y * frame->width + band.left);
    }
}

ad_status ad_render(ad_renderer *renderer, const ad_scene *scene, const ad_window *window,
                    ad_image *frame, ad_error *error) {
    const ad_lens *lens = &scene->lens;
    AD_TRY(ad_shape_image(frame, lens->width, lens->height, 1, error));
    AD_TRY(fit_lens(renderer, lens, error));
    render_band(renderer, scene, window ? *window : (ad_window){0, 0, lens->width, lens->height},
                frame);
    return AD_OK;
}

void ad_free_renderer(ad_renderer *renderer) {
    free(renderer->rays.x);
    *renderer = (ad_renderer){};
}

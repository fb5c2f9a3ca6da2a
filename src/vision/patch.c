#include "vision/patch.h"

#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = AD_PATCH_SPAN + 2 * AD_PATCH_MARGIN + AD_RASTER_GRAIN };
// Filters reach this far before and after a plane.
enum { GUARD = 8 * SIDE, PLANE = SIDE * SIDE + GUARD };

ad_status ad_make_patch(ad_patch *patch, ad_error *error) {
    float **planes[] = {&patch->rays.x,  &patch->rays.y, &patch->grey,   &patch->valid,
                        &patch->drawing, &patch->rival,  &patch->weight, &patch->gain,
                        &patch->energy,  &patch->spare};
    const size_t count = sizeof planes / sizeof *planes;
    const size_t bytes = (GUARD + count * PLANE) * sizeof(float);
    *patch = (ad_patch){.memory = ad_new_vector_memory(bytes)};
    if (!patch->memory) {
        return AD_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        *planes[i] = patch->memory + GUARD + i * PLANE;
    }
    return AD_OK;
}

void ad_free_patch(ad_patch *patch) {
    free(patch->memory);
    *patch = (ad_patch){};
}

static size_t plane_length(const ad_patch *patch) {
    return (size_t)patch->rays.width * patch->rays.height;
}

void ad_smooth_plane(const ad_patch *patch, float *plane, int octaves) {
    static const float weights[] = {0.25f, 0.5f, 0.25f};
    const ad_raster_kernels *kernels = ad_widest_raster_kernels();
    const size_t length = plane_length(patch);
    const int width = patch->rays.width;
    memset(plane + length, 0, (sizeof *plane << (octaves - 1)) * width);
    memset(patch->spare + length, 0, (sizeof *plane << (octaves - 1)) * width);
    for (int gap = 1; gap < 1 << octaves; gap *= 2) {
        kernels->convolve(plane, (int[]){-gap, 0, gap}, weights, 3, length, patch->spare);
        kernels->convolve(patch->spare, (int[]){-gap * width, 0, gap * width}, weights, 3, length,
                          plane);
    }
}

// Averages `count` squares of pixels, side by side from `corner` on.
static void bin_row(const uint8_t *corner, int stride, int step, int count, float *to) {
    uint16_t columns[AD_MAX_IMAGE_SIDE];
    const int length = count * step;
    memset(to, 0, count * sizeof *to);
    for (int first = 0; first < step; first += 256) { // as many rows as 16 bits can sum
        memset(columns, 0, length * sizeof *columns);
        for (int y = first; y < step && y < first + 256; y++) {
            const uint8_t *row = corner + (size_t)y * stride;
#pragma omp simd
            for (int x = 0; x < length; x++) {
                columns[x] += row[x];
            }
        }
        const float share = 1 / (255.0f * step * step);
        for (int i = 0; i < count; i++) {
            int sum = 0;
            for (int x = 0; x < step; x++) {
                sum += columns[i * step + x];
            }
            to[i] += share * sum;
        }
    }
}

static void copy_pixels(ad_patch *patch, const ad_image *frame) {
    const int step = patch->step, width = patch->rays.width;
    const int first = patch->left < 0 ? -patch->left : 0;
    const int end = (int)lesser(width, patch->lens.width - patch->left);
    memset(patch->grey, 0, plane_length(patch) * sizeof(float));
    memset(patch->valid, 0, plane_length(patch) * sizeof(float));
    for (int y = 0; y < patch->rays.height && first < end; y++) {
        const int row = patch->top + y;
        if (row < 0 || row >= patch->lens.height) {
            continue;
        }
        bin_row(frame->pixels + ((size_t)row * frame->width + patch->left + first) * step,
                frame->width, step, end - first, patch->grey + y * width + first);
        // Smoothing spoils the outermost pixels.
        if (row > 0 && row < patch->lens.height - 1 && y > 0 && y < patch->rays.height - 1) {
            for (int x = first + 1; x < end - 1; x++) {
                patch->valid[y * width + x] = 1;
            }
        }
    }
}

void ad_place_patch(ad_patch *patch, const ad_lens *lens, ad_box box, int span) {
    const float size = greater(box.width, box.height);
    const int step = (int)ceilf(size / span);
    patch->step = step;
    patch->span = (int)(size / step);
    patch->left = (int)(box.left / step) - AD_PATCH_MARGIN;
    patch->top = (int)(box.top / step) - AD_PATCH_MARGIN;
    patch->rays.width = ad_round_to_grain((int)(box.width / step) + 2 * AD_PATCH_MARGIN);
    patch->rays.height = (int)(box.height / step) + 2 * AD_PATCH_MARGIN + 1;
    patch->lens = *lens;
    patch->lens.width /= step;
    patch->lens.height /= step;
    patch->lens.focal_x /= step;
    patch->lens.focal_y /= step;
    patch->lens.centre_x /= step;
    patch->lens.centre_y /= step;
    ad_widest_raster_kernels()->cast(&patch->lens, patch->left, patch->top, &patch->rays);
}

ad_box ad_patch_in_frame(const ad_patch *patch) {
    const float step = (float)patch->step;
    return (ad_box){step * patch->left, step * patch->top, step * patch->rays.width,
                    step * patch->rays.height};
}

void ad_fill_patch(ad_patch *patch, const ad_image *frame) {
    copy_pixels(patch, frame);
    ad_smooth_plane(patch, patch->grey, 1);
}

void ad_draw_in_patch(ad_patch *patch, const ad_texture *texture, const ad_view *view,
                      float **plane) {
    const ad_window all = {0, 0, patch->rays.width, patch->rays.height};
    ad_surface surface = {
        .outline = AD_DISC, .opacity = 1, .texture_light = 1, .texture = texture, .bounds = all};
    ad_place_surface(&surface, &view->to_rays, patch->lens.focal_x);
    ad_fill_plane(*plane, plane_length(patch), view->outside);
    ad_widest_raster_kernels()->paint(&surface, 1, &patch->rays, all, *plane);
    float *blurred = ad_apply_blur(&view->blur, *plane, patch->spare, all.right, all.bottom);
    if (blurred != *plane) {
        patch->spare = *plane;
        *plane = blurred;
    }
}

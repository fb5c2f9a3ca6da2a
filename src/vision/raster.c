#include "vision/raster.h"

#include "core/widths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

AD_DECLARE_WIDTHS(ad_raster_kernels, ad_raster);

const ad_raster_kernels *ad_widest_raster_kernels(void) {
    static const ad_raster_kernels *const widths[] = AD_WIDTHS(ad_raster);
    return widths[ad_width_index(0)];
}

static float axis_length(const ad_homography *to_rays, int axis) {
    return sqrtf(square(to_rays->m[0][axis]) + square(to_rays->m[1][axis]) +
                 square(to_rays->m[2][axis]));
}

void ad_place_surface(ad_surface *surface, const ad_homography *to_rays, float focal_px) {
    surface->from_rays = ad_invert_homography(to_rays);
    surface->pixel_u = 1 / (focal_px * axis_length(to_rays, 0));
    surface->pixel_v = 1 / (focal_px * axis_length(to_rays, 1));
}

void ad_fill_plane(float *plane, size_t length, float value) {
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        plane[i] = value;
    }
}

enum { MAX_OPTICS_REACH = 8, MAX_STREAK_REACH = AD_MAX_BLUR_REACH - MAX_OPTICS_REACH };
enum { MAX_TAPS = 2 * (2 * MAX_STREAK_REACH + 1) };

typedef struct filter {
    int offsets[MAX_TAPS];
    float weights[MAX_TAPS];
    int taps;
} filter;

static int optics_reach(const ad_blur *blur) {
    return (int)lesser(2.5f * blur->sigma_px + 0.4f, MAX_OPTICS_REACH);
}

// Half the streak along the axis that it follows more closely.
static float half_streak(const ad_blur *blur) {
    return lesser(0.5f * greater(fabsf(blur->streak_x), fabsf(blur->streak_y)), MAX_STREAK_REACH);
}

static int streak_reach(const ad_blur *blur) {
    return (int)(half_streak(blur) + 0.499f);
}

int ad_blur_reach(const ad_blur *blur) {
    return optics_reach(blur) + streak_reach(blur);
}

static void add_tap(filter *f, int offset, float weight) {
    if (weight > 1e-3f) {
        f->offsets[f->taps] = offset;
        f->weights[f->taps++] = weight;
    }
}

static void list_gaussian(const ad_blur *blur, int stride, filter *f) {
    const int reach = optics_reach(blur);
    for (int i = -reach; i <= reach; i++) {
        add_tap(f, i * stride, i ? expf(-0.5f * square(i / blur->sigma_px)) : 1);
    }
}

// A line, one step at a time along its longer axis, shared between two pixels on the other.
static void list_streak(const ad_blur *blur, int width, filter *f) {
    const bool level = fabsf(blur->streak_x) > fabsf(blur->streak_y);
    const int along = level ? 1 : width, across = level ? width : 1;
    const float slope = level ? blur->streak_y / blur->streak_x : blur->streak_x / blur->streak_y;
    const int reach = streak_reach(blur);
    for (int i = -reach; i <= reach && reach > 0; i++) {
        const float weight = lesser(1, half_streak(blur) + 0.5f - fabsf((float)i));
        const float side = floorf(slope * i), part = slope * i - side;
        add_tap(f, i * along + (int)side * across, weight * (1 - part));
        add_tap(f, i * along + ((int)side + 1) * across, weight * part);
    }
}

// Treats the rows as one long line, and copies the ends that the taps would run past.
static void run_filter(filter *f, const float *from, size_t length, float *to) {
    float total = 0;
    int reach = 0;
    for (int k = 0; k < f->taps; k++) {
        total += f->weights[k];
        reach = abs(f->offsets[k]) > reach ? abs(f->offsets[k]) : reach;
    }
    for (int k = 0; k < f->taps; k++) {
        f->weights[k] /= total;
    }
    const size_t end = 2 * (size_t)reach + AD_RASTER_GRAIN <= length ? (size_t)reach : length;
    memcpy(to, from, end * sizeof *to);
    if (end == length) {
        return;
    }
    const ad_raster_kernels *kernels = ad_widest_raster_kernels();
    const size_t whole_grains = (length - 2 * end) / AD_RASTER_GRAIN * AD_RASTER_GRAIN;
    const size_t last_grain = length - end - AD_RASTER_GRAIN;
    kernels->convolve(from + end, f->offsets, f->weights, f->taps, whole_grains, to + end);
    kernels->convolve(from + last_grain, f->offsets, f->weights, f->taps, AD_RASTER_GRAIN,
                      to + last_grain);
    memcpy(to + length - end, from + length - end, end * sizeof *to);
}

float *ad_apply_blur(const ad_blur *blur, float *light, float *spare, int width, int height) {
    filter passes[3];
    passes[0].taps = passes[1].taps = passes[2].taps = 0;
    list_gaussian(blur, 1, &passes[0]);
    list_gaussian(blur, width, &passes[1]);
    list_streak(blur, width, &passes[2]);
    for (filter *pass = passes; pass < passes + 3; pass++) {
        if (pass->taps > 1) {
            float *blurred = spare;
            run_filter(pass, light, (size_t)width * height, blurred);
            spare = light;
            light = blurred;
        }
    }
    return light;
}

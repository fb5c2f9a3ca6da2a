#include "nn/winograd.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/widths.h"
#include "nn/convolution_method.h"
#include "nn/kernels.h"

#include <stdlib.h>
#include <string.h>

// Enough to use each weight many times, and few enough to stay in the cache.
enum { MOST_TILES_A_RUN = 96 };

// Input channels times output channels. Products in bf16 cost half as much, so less is saved.
enum { LEAST_PAIRS_FP32 = 2048, LEAST_PAIRS_BF16 = 8192 };

// On a smaller map the time goes into fetching weights, and this method has 16 for every 9.
enum { LEAST_PIXELS = 400 };

AD_DECLARE_WIDTHS(ad_winograd_kernels, ad_winograd_transforms);

static bool suits(const ad_convolution_shape *s) {
    const int64_t pairs = (int64_t)s->from.channels * s->to.channels;
    return s->to.width * s->to.height >= LEAST_PIXELS && !s->training && s->groups == 1 &&
           s->window.size == 3 && s->window.stride == 1 && s->window.padding == 1 &&
           s->from.channels % AD_COLUMN_MULTIPLE == 0 && s->to.channels % AD_COLUMN_MULTIPLE == 0 &&
           pairs >= (s->from.bf16 ? LEAST_PAIRS_BF16 : LEAST_PAIRS_FP32);
}

static ad_status create(const ad_convolution_shape *shape, void **created, ad_error *error) {
    ad_winograd *plan = *created = malloc(sizeof *plan);
    if (!plan) {
        return AD_OUT_OF_MEMORY(error);
    }
    const int columns = (shape->to.width + 1) / 2, rows = (shape->to.height + 1) / 2;
    const int tiles = columns * rows * shape->to.images;
    const int runs = (tiles + MOST_TILES_A_RUN - 1) / MOST_TILES_A_RUN;
    const int run = (tiles + runs - 1) / runs;
    *plan = (ad_winograd){
        .shape = *shape,
        .tile_columns = columns,
        .tile_rows = rows,
        .tiles = tiles,
        .spread = {1, 1, run, AD_TILE_POINTS * shape->from.channels, shape->from.bf16, nullptr},
        .products = {1, 1, run, AD_TILE_POINTS * shape->to.channels, false, nullptr},
        .biases = ad_new_vector_memory(shape->to.channels * sizeof(float)),
    };
    plan->spread.values = ad_new_vector_memory(ad_map_bytes(&plan->spread));
    plan->products.values = ad_new_vector_memory(ad_map_bytes(&plan->products));
    if (!plan->biases || !plan->spread.values || !plan->products.values) {
        return AD_OUT_OF_MEMORY(error);
    }
    const ad_convolution_shape products = {
        plan->spread, plan->products, {1, 1, 0}, AD_TILE_POINTS, .slope = 1};
    return ad_convolution_create(&products, &plan->multiply, error);
}

static void destroy(void *opaque) {
    ad_winograd *plan = opaque;
    ad_convolution_destroy(plan->multiply);
    free(plan->spread.values);
    free(plan->products.values);
    free(plan->biases);
    free(plan);
}

static inline void spread_taps(const float *taps, size_t step, float *points, size_t point_step) {
    const float ends = taps[0] + taps[2 * step];
    points[0] = taps[0];
    points[point_step] = 0.5f * (ends + taps[step]);
    points[2 * point_step] = 0.5f * (ends - taps[step]);
    points[3 * point_step] = taps[2 * step];
}

// A block of filters at a time, because 16 streams a power of two apart would evict each other.
static void spread_filters(const float *weights, size_t filters, float *spread) {
    enum { BLOCK = AD_COLUMN_MULTIPLE * AD_COLUMN_MULTIPLE };
    float block[AD_TILE_POINTS * BLOCK], half_done[4 * 3];
    for (size_t first = 0; first < filters; first += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            for (int column = 0; column < 3; column++) {
                spread_taps(weights + (first + i) * 9 + column, 3, half_done + column, 3);
            }
            for (int row = 0; row < 4; row++) {
                spread_taps(half_done + 3 * row, 1, block + 4 * row * BLOCK + i, BLOCK);
            }
        }
        for (size_t point = 0; point < AD_TILE_POINTS; point++) {
            memcpy(spread + point * filters + first, block + point * BLOCK, BLOCK * sizeof *block);
        }
    }
}

static void set_weights(void *opaque, const float *weights, const float *biases) {
    ad_winograd *plan = opaque;
    const size_t filters = (size_t)plan->shape.from.channels * plan->shape.to.channels;
    float *spread = malloc(AD_TILE_POINTS * filters * sizeof *spread);
    if (!spread) {
        plan->out_of_memory = true;
        return;
    }
    spread_filters(weights, filters, spread);
    ad_convolution_set_weights(plan->multiply, spread, nullptr);
    if (biases) {
        memcpy(plan->biases, biases, plan->shape.to.channels * sizeof *biases);
    }
    free(spread);
}

static void forward(void *opaque, const void *from, void *to) {
    const ad_winograd *plan = opaque;
    static const ad_winograd_kernels *const tables[] = AD_WIDTHS(ad_winograd_transforms);
    const ad_winograd_kernels *transforms = tables[ad_width_index(0)];
    const int run = plan->spread.width;
    for (int first = 0; first < plan->tiles; first += run) {
        const int count = plan->tiles - first < run ? plan->tiles - first : run;
        transforms->spread(plan, from, first, count);
        ad_convolution_forward(plan->multiply, plan->spread.values, plan->products.values);
        transforms->gather(plan, first, count, to);
    }
}

static ad_status check(const void *opaque, ad_error *error) {
    const ad_winograd *plan = opaque;
    return plan->out_of_memory ? AD_OUT_OF_MEMORY(error)
                               : ad_convolution_check(plan->multiply, error);
}

const ad_convolution_method ad_winograd_convolution = {
    suits, create, destroy, set_weights, forward, nullptr, check,
};

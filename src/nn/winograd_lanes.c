#include "nn/map_lanes.h"
#include "nn/winograd.h"

// Where a square of pixels starts among a map's values; -1 for those outside it. The square starts
// `margin` above and to the left of a tile's outputs.
AD_INLINE void locate(const ad_winograd *plan, const ad_map *map, int tile, int margin,
                      ptrdiff_t *starts) {
    const int side = 2 + 2 * margin, row = tile / plan->tile_columns;
    const ptrdiff_t image_top = (ptrdiff_t)(row / plan->tile_rows) * map->height;
    const int top = row % plan->tile_rows * 2 - margin;
    const int left = tile % plan->tile_columns * 2 - margin;
    UNROLLED for (int i = 0; i < side * side; i++) {
        const int y = top + i / side, x = left + i % side;
        const bool inside = y >= 0 && y < map->height && x >= 0 && x < map->width;
        starts[i] = inside ? ((image_top + y) * map->width + x) * map->channels : -1;
    }
}

AD_INLINE void spread_four(real *x, size_t step) {
    const real a = x[0], b = x[step], c = x[2 * step], d = x[3 * step];
    x[0] = a - c;
    x[step] = b + c;
    x[2 * step] = c - b;
    x[3 * step] = b - d;
}

// Leaves two results in the first two places.
AD_INLINE void gather_four(real *x, size_t step) {
    const real a = x[0], b = x[step], c = x[2 * step], d = x[3 * step];
    x[0] = a + b + c;
    x[step] = b - c - d;
}

AD_INLINE void spread_tile(ad_map from, const ptrdiff_t *starts, ad_map spread, size_t first) {
    for (size_t channel = 0; channel < (size_t)from.channels; channel += AD_LANES) {
        real x[AD_TILE_POINTS];
        UNROLLED for (int i = 0; i < AD_TILE_POINTS; i++) {
            x[i] = starts[i] < 0 ? splat(0) : get(from, starts[i] + channel, AD_LANES);
        }
        UNROLLED for (int column = 0; column < 4; column++) {
            spread_four(x + column, 4);
        }
        UNROLLED for (int row = 0; row < 4; row++) {
            spread_four(x + 4 * row, 1);
        }
        UNROLLED for (size_t i = 0; i < AD_TILE_POINTS; i++) {
            put(spread, first + i * from.channels + channel, AD_LANES, x[i]);
        }
    }
}

static void spread(const ad_winograd *plan, const void *values, int first, int count) {
    ad_map from = plan->shape.from, to = plan->spread;
    from.values = (void *)values;
    to.bf16 = from.bf16; // tells the compiler that one test serves for both
    for (int i = 0; i < count; i++) {
        ptrdiff_t starts[AD_TILE_POINTS];
        locate(plan, &from, first + i, 1, starts);
        spread_tile(from, starts, to, (size_t)i * to.channels);
    }
}

AD_INLINE void gather_tile(const float *products, const float *biases, float slope,
                           const ptrdiff_t *starts, ad_map to) {
    for (size_t channel = 0; channel < (size_t)to.channels; channel += AD_LANES) {
        real x[AD_TILE_POINTS];
        UNROLLED for (size_t i = 0; i < AD_TILE_POINTS; i++) {
            x[i] = load(products + i * to.channels + channel);
        }
        UNROLLED for (int column = 0; column < 4; column++) {
            gather_four(x + column, 4);
        }
        gather_four(x, 1);
        gather_four(x + 4, 1);
        UNROLLED for (int i = 0; i < 4; i++) {
            const real sum = x[i / 2 * 4 + i % 2] + load(biases + channel);
            if (starts[i] >= 0) {
                put(to, starts[i] + channel, AD_LANES, greater(sum, slope * sum));
            }
        }
    }
}

static void gather(const ad_winograd *plan, int first, int count, void *values) {
    ad_map to = plan->shape.to;
    to.values = values;
    for (int i = 0; i < count; i++) {
        ptrdiff_t starts[4];
        locate(plan, &to, first + i, 0, starts);
        gather_tile((const float *)plan->products.values + (size_t)i * plan->products.channels,
                    plan->biases, plan->shape.slope, starts, to);
    }
}

const ad_winograd_kernels AD_WIDE(ad_winograd_transforms) = {spread, gather};

// A 3x3 convolution by Winograd's F(4x4, 3x3) (Lavin and Gray, 2016), forward and backward. It
// makes 16 outputs from 36 products in place of 144. In bf16 it would round too much.
//
// Filters are spread over the 36 points as they are needed, a block at a time. Stored that way they
// would take four times the memory, and longer to fetch than to make.
#ifdef __AVX2__

#include "nn/panel_avx2.h"

#include "core/error.h"
#include "nn/convolution_method.h"
#include "nn/kernels.h"
#include "nn/tile_transforms.h"

#include <stdlib.h>
#include <sys/param.h>

// A run of tiles is enough to pay for spreading the filters, and few enough to stay in the cache.
enum { MOST_TILES_A_RUN = 60, MOST_DEPTH = 64 };

// Points lie one cache line more than a power of two apart, so that they do not evict each other.
enum {
    FILTER_STEP = (MOST_DEPTH + 1) * PANEL,
    PRODUCT_STEP = (MOST_TILES_A_RUN + 1) * PANEL,
};

// A tile's square of inputs. Its outputs are the same pixels less the border.
typedef struct tile {
    ptrdiff_t corner; // the number of its top-left pixel
    uint64_t inside;  // a bit for each pixel that is in the map
} tile;

// The way back to the source is a convolution too, with the filters turned round.
typedef struct way {
    int inputs, outputs;
    int depth;      // the inputs in a block
    float *weights; // [panel][input][tap][output]
} way;

typedef struct tiled {
    ad_convolution_shape shape;
    tile *tiles;
    int tile_count, run;
    way forward, back;
    float *biases;
    float *spread;   // [block][point][tile][input]
    float *filters;  // [point][input][output], of one block and panel
    float *products; // [point][tile][output], of one panel
    float *slopes;   // [panel][point][input][output]: the gradient of the spread filters
} tiled;

typedef struct tile_run {
    const tile *tiles;
    int count;
} tile_run;

static bool suits(const ad_convolution_shape *s) {
    return !s->from.bf16 && s->groups == 1 && s->window.size == 3 && s->window.stride == 1 &&
           s->window.padding == 1 && s->from.channels % PANEL == 0 && s->to.channels % PANEL == 0;
}

static way new_way(int inputs, int outputs, bool needed) {
    int depth = MOST_DEPTH;
    while (inputs % depth != 0) {
        depth -= PANEL;
    }
    return (way){inputs, outputs, depth,
                 ad_new_floats(needed ? (size_t)inputs * outputs * TAPS : 0)};
}

static void place_tiles(const ad_map *map, tile *next) {
    for (ptrdiff_t image = 0; image < map->images; image++) {
        for (int top = -1; top + 1 < map->height; top += SIDE) {
            for (int left = -1; left + 1 < map->width; left += SIDE, next++) {
                next->corner = (image * map->height + top) * map->width + left;
                for (int i = 0; i < POINTS; i++) {
                    const int y = top + i / SPAN, x = left + i % SPAN;
                    const bool inside = y >= 0 && y < map->height && x >= 0 && x < map->width;
                    next->inside |= (uint64_t)inside << i;
                }
            }
        }
    }
}

static ad_status create(const ad_convolution_shape *shape, void **created, ad_error *error) {
    tiled *t = *created = calloc(1, sizeof *t);
    if (!t) {
        return AD_OUT_OF_MEMORY(error);
    }
    const size_t inputs = shape->from.channels, outputs = shape->to.channels;
    t->shape = *shape;
    t->tile_count =
        shape->to.images * howmany(shape->to.height, SIDE) * howmany(shape->to.width, SIDE);
    t->tiles = calloc(t->tile_count, sizeof *t->tiles);
    const int runs = howmany(t->tile_count, MOST_TILES_A_RUN);
    t->run = MIN(t->tile_count, roundup(howmany(t->tile_count, runs), MOST_PANEL_ROWS));
    t->forward = new_way(inputs, outputs, true);
    t->back = new_way(outputs, inputs, shape->from_gradient);
    t->biases = ad_new_floats(outputs);
    const size_t most_inputs = shape->from_gradient ? MAX(inputs, outputs) : inputs;
    t->spread = ad_new_floats(POINTS * (t->run + 1) * most_inputs);
    t->filters = ad_new_floats(POINTS * FILTER_STEP);
    t->products = ad_new_floats(POINTS * PRODUCT_STEP);
    t->slopes = ad_new_floats(shape->training ? POINTS * inputs * outputs : 0);
    if (!t->tiles || !t->forward.weights || !t->back.weights || !t->biases || !t->spread ||
        !t->filters || !t->products || !t->slopes) {
        return AD_OUT_OF_MEMORY(error);
    }
    place_tiles(&shape->to, t->tiles);
    return AD_OK;
}

static void destroy(void *plan) {
    tiled *t = plan;
    free(t->tiles);
    free(t->forward.weights);
    free(t->back.weights);
    free(t->biases);
    free(t->spread);
    free(t->filters);
    free(t->products);
    free(t->slopes);
    free(t);
}

static void set_weights(void *plan, const float *weights, const float *biases) {
    const tiled *t = plan;
    const size_t outputs = t->forward.outputs, each = (size_t)t->forward.inputs * TAPS;
    for (size_t first = 0; first < outputs; first += PANEL) {
        ad_transpose(t->forward.weights + first * each, PANEL, weights + first * each, each, PANEL,
                     each);
    }
    float *next = t->back.weights;
    for (size_t first = 0; t->shape.from_gradient && first < each; first += PANEL * TAPS) {
        for (size_t output = 0; output < outputs; output++) {
            const float *filters = weights + output * each + first;
            for (int tap = TAPS - 1; tap >= 0; tap--) {
                UNROLLED for (int input = 0; input < PANEL; input++) {
                    *next++ = filters[input * TAPS + tap];
                }
            }
        }
    }
    if (biases) {
        memcpy(t->biases, biases, outputs * sizeof *biases);
    }
}

static tile_run run_from(const tiled *t, int first) {
    return (tile_run){t->tiles + first, MIN(t->run, t->tile_count - first)};
}

static size_t spread_step(const tiled *t, const way *w) {
    return (size_t)t->run * w->depth + PANEL;
}

static float *spread_block(const tiled *t, const way *w, int first_input) {
    return t->spread + first_input / w->depth * POINTS * spread_step(t, w);
}

static grid pixels_of(const tiled *t, const tile *at, const float *values, int channels) {
    return (grid){(float *)values, at->corner * channels, (ptrdiff_t)t->shape.to.width * channels,
                  channels, at->inside};
}

static grid points_at(float *first, size_t step) {
    return (grid){first, 0, SPAN * step, step, UINT64_MAX};
}

static void spread_inputs(const tiled *t, const way *w, tile_run run, const float *from) {
    const size_t step = spread_step(t, w);
    for (int first = 0; first < w->inputs; first += w->depth) {
        float *to = spread_block(t, w, first);
        for (int i = 0; i < run.count; i++) {
            for (int input = first; input < first + w->depth; input += AD_LANES, to += AD_LANES) {
                spread_input(pixels_of(t, &run.tiles[i], from + input, w->inputs),
                             points_at(to, step));
            }
        }
    }
}

static void spread_filters(const tiled *t, int depth, const float *weights) {
    for (int input = 0; input < depth; input++, weights += TAPS * PANEL) {
        for (int column = 0; column < PANEL; column += AD_LANES) {
            spread_filter(weights + column, PANEL,
                          points_at(t->filters + input * PANEL + column, FILTER_STEP));
        }
    }
}

// Adds one block's share to a panel's products, and meanwhile fetches the weights after its own.
static void multiply_block(const tiled *t, const way *w, int tiles, int first_input,
                           const float *next_weights) {
    const float *spread = spread_block(t, w, first_input);
    for (int point = 0; point < POINTS; point++) {
        for (int line = 0; line < w->depth * TAPS / POINTS; line++, next_weights += PANEL) {
            __builtin_prefetch(next_weights, 0, 2);
        }
        multiply_panel((panel_product){
            tiles, w->depth, 1, .a = spread + point * spread_step(t, w), .row_step = w->depth,
            .depth_step = 1, .b = t->filters + point * FILTER_STEP, .b_step = PANEL,
            .c = t->products + point * PRODUCT_STEP, .c_step = PANEL, .adds = first_input > 0});
    }
}

static void gather_outputs(const tiled *t, const way *w, tile_run run, int first, float *to) {
    const bool plain = t->shape.training;
    for (int i = 0; i < run.count; i++) {
        for (int column = 0; column < PANEL; column += AD_LANES) {
            gather_output(points_at(t->products + i * PANEL + column, PRODUCT_STEP),
                          plain ? splat(0) : load(t->biases + first + column),
                          plain ? 1 : t->shape.slope,
                          pixels_of(t, &run.tiles[i], to + first + column, w->outputs));
        }
    }
}

static void convolve(const tiled *t, const way *w, const float *from, float *to) {
    for (int first_tile = 0; first_tile < t->tile_count; first_tile += t->run) {
        const tile_run run = run_from(t, first_tile);
        spread_inputs(t, w, run, from);
        const float *weights = w->weights;
        for (int output = 0; output < w->outputs; output += PANEL) {
            for (int input = 0; input < w->inputs; input += w->depth) {
                spread_filters(t, w->depth, weights);
                weights += w->depth * TAPS * PANEL;
                multiply_block(t, w, run.count, input, weights);
            }
            gather_outputs(t, w, run, output, to);
        }
    }
}

static void forward(void *plan, const void *from, void *to) {
    const tiled *t = plan;
    convolve(t, &t->forward, from, to);
}

// Adds what a run of tiles gives to the slopes of the panel that starts at `output`.
static void add_slopes(const tiled *t, tile_run run, int output, const float *to_gradient) {
    const way *w = &t->forward;
    for (int i = 0; i < run.count; i++) {
        for (int column = 0; column < PANEL; column += AD_LANES) {
            spread_output(pixels_of(t, &run.tiles[i], to_gradient + output + column, w->outputs),
                          points_at(t->products + i * PANEL + column, PRODUCT_STEP));
        }
    }
    float *slopes = t->slopes + (size_t)output * POINTS * w->inputs;
    for (size_t point = 0; point < POINTS; point++) {
        for (int input = 0; input < w->inputs; input += w->depth) {
            multiply_panel((panel_product){
                w->depth, run.count, 1, .a = spread_block(t, w, input) + point * spread_step(t, w),
                .row_step = 1, .depth_step = w->depth, .b = t->products + point * PRODUCT_STEP,
                .b_step = PANEL, .c = slopes + (point * w->inputs + input) * PANEL, .c_step = PANEL,
                .adds = run.tiles != t->tiles});
        }
    }
}

static void gather_slopes(const tiled *t, float *gradient) {
    const size_t inputs = t->forward.inputs;
    for (size_t output = 0; output < (size_t)t->forward.outputs; output += AD_LANES) {
        float *slopes = t->slopes + (output - output % PANEL) * POINTS * inputs + output % PANEL;
        for (size_t input = 0; input < inputs; input++) {
            real taps[TAPS];
            gather_filter(points_at(slopes + input * PANEL, inputs * PANEL), taps);
            ad_transpose(gradient + (output * inputs + input) * TAPS, inputs * TAPS,
                         (const float *)taps, AD_LANES, TAPS, AD_LANES);
        }
    }
}

static void backward(void *plan, const void *from, const void *to_gradient, float *weight_gradient,
                     void *from_gradient) {
    const tiled *t = plan;
    for (int first_tile = 0; first_tile < t->tile_count; first_tile += t->run) {
        const tile_run run = run_from(t, first_tile);
        spread_inputs(t, &t->forward, run, from);
        for (int output = 0; output < t->forward.outputs; output += PANEL) {
            add_slopes(t, run, output, to_gradient);
        }
    }
    gather_slopes(t, weight_gradient);
    if (t->shape.from_gradient) {
        convolve(t, &t->back, to_gradient, from_gradient);
    }
}

const ad_convolution_method ad_tiled_convolution = {
    suits, create, destroy, set_weights, forward, backward, nullptr,
};

#endif

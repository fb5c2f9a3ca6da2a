// A convolution of any size and stride, forward and backward, whose weights fit in the cache. In a
// padded image each row of a window is one run of values, so nothing needs unfolding.
#ifdef __AVX2__

#include "nn/panel_avx2.h"

#include "core/error.h"
#include "nn/convolution_method.h"
#include "nn/kernels.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_WEIGHTS = 1 << 16, BAND_PIXELS = 80 };

typedef struct direct {
    ad_convolution_shape shape;
    size_t run, each;   // the values in a window's row, and in all of it
    size_t padded_step; // between the rows of a padded image
    float *padded, *padded_gradient;
    float *weights, *slopes; // [panel][row][column][input][output]
    float *turned_weights;   // [panel of a window's values][output][value]
    float *biases;
} direct;

static bool suits(const ad_convolution_shape *s) {
    const int64_t run = (int64_t)s->window.size * s->from.channels;
    return !s->from.bf16 && s->groups == 1 && s->window.size > 1 && s->to.channels % PANEL == 0 &&
           run * s->window.size * s->to.channels <= MOST_WEIGHTS &&
           s->window.padding < s->window.size && (!s->from_gradient || run % PANEL == 0);
}

static size_t padded_count(const direct *d) {
    return (d->shape.from.height + 2 * d->shape.window.padding) * d->padded_step;
}

static ad_status create(const ad_convolution_shape *shape, void **created, ad_error *error) {
    direct *d = *created = calloc(1, sizeof *d);
    if (!d) {
        return AD_OUT_OF_MEMORY(error);
    }
    d->shape = *shape;
    d->run = (size_t)shape->window.size * shape->from.channels;
    d->each = d->run * shape->window.size;
    d->padded_step = (size_t)(shape->from.width + 2 * shape->window.padding) * shape->from.channels;
    const size_t weights = d->each * shape->to.channels;
    d->padded = ad_new_floats(padded_count(d));
    d->padded_gradient = ad_new_floats(shape->from_gradient ? padded_count(d) : 0);
    d->weights = ad_new_floats(weights);
    d->slopes = ad_new_floats(shape->training ? weights : 0);
    d->turned_weights = ad_new_floats(shape->from_gradient ? weights : 0);
    d->biases = ad_new_floats(shape->to.channels);
    const bool enough = d->padded && d->padded_gradient && d->weights && d->slopes &&
                        d->turned_weights && d->biases;
    return enough ? AD_OK : AD_OUT_OF_MEMORY(error);
}

static void destroy(void *plan) {
    direct *d = plan;
    free(d->padded);
    free(d->padded_gradient);
    free(d->weights);
    free(d->slopes);
    free(d->turned_weights);
    free(d->biases);
    free(d);
}

// Where one input's taps start, for the panel that starts at `output`.
static size_t packed_at(const direct *d, size_t output, size_t input) {
    return output * d->each + input * PANEL;
}

static void set_weights(void *plan, const float *weights, const float *biases) {
    const direct *d = plan;
    const size_t inputs = d->shape.from.channels, outputs = d->shape.to.channels;
    const size_t taps = d->each / inputs;
    for (size_t output = 0; output < outputs; output += PANEL) {
        for (size_t input = 0; input < inputs; input++) {
            ad_transpose(d->weights + packed_at(d, output, input), inputs * PANEL,
                         weights + output * d->each + input * taps, d->each, PANEL, taps);
        }
        for (size_t value = 0; d->shape.from_gradient && value < d->each; value += PANEL) {
            ad_transpose(d->turned_weights + value * outputs + output * PANEL, PANEL,
                         d->weights + packed_at(d, output, value), PANEL, PANEL, PANEL);
        }
    }
    if (biases) {
        memcpy(d->biases, biases, outputs * sizeof *biases);
    }
}

static void copy_rows(const direct *d, const float *from, size_t from_step, float *to,
                      size_t to_step) {
    const ad_map *map = &d->shape.from;
    for (int row = 0; row < map->height; row++) {
        memcpy(to + row * to_step, from + row * from_step, sizeof *to * map->width * map->channels);
    }
}

static size_t row_step(const ad_map *map) {
    return (size_t)map->width * map->channels;
}

static float *row_in(const ad_map *map, const void *values, int image, int row) {
    return (float *)values + ((size_t)image * map->height + row) * row_step(map);
}

static size_t border(const direct *d) {
    return d->shape.window.padding * (d->padded_step + d->shape.from.channels);
}

static void pad(const direct *d, const void *from, int image) {
    const ad_map *map = &d->shape.from;
    copy_rows(d, row_in(map, from, image, 0), row_step(map), d->padded + border(d), d->padded_step);
}

static void forward(void *plan, const void *from, void *to) {
    const direct *d = plan;
    const ad_convolution_shape *s = &d->shape;
    for (int image = 0; image < s->to.images; image++) {
        pad(d, from, image);
        for (int row = 0; row < s->to.height; row++) {
            for (int output = 0; output < s->to.channels; output += PANEL) {
                multiply_panel((panel_product){
                    s->to.width, d->run, s->window.size,
                    .a = d->padded + row * s->window.stride * d->padded_step,
                    .row_step = s->window.stride * s->from.channels, .depth_step = 1,
                    .a_part = d->padded_step, .b = d->weights + packed_at(d, output, 0),
                    .b_step = PANEL, .b_part = d->run * PANEL,
                    .c = row_in(&s->to, to, image, row) + output, .c_step = s->to.channels,
                    .biases = s->training ? nullptr : d->biases + output, .slope = s->slope});
            }
        }
    }
}

// Adds what some rows of outputs give to the slopes.
static void add_slopes(const direct *d, int first_row, int rows, const float *to_gradient) {
    const ad_convolution_shape *s = &d->shape;
    for (int output = 0; output < s->to.channels; output += PANEL) {
        for (int line = 0; line < s->window.size; line++) {
            multiply_panel((panel_product){
                d->run, s->to.width, rows,
                .a = d->padded + (first_row * s->window.stride + line) * d->padded_step,
                .row_step = 1, .depth_step = s->window.stride * s->from.channels,
                .a_part = s->window.stride * d->padded_step, .b = to_gradient + output,
                .b_step = s->to.channels, .b_part = row_step(&s->to),
                .c = d->slopes + packed_at(d, output, line * d->run), .c_step = PANEL,
                .adds = true});
        }
    }
}

static void find_source_gradient(const direct *d, const void *to_gradient, int image,
                                 void *from_gradient) {
    const ad_convolution_shape *s = &d->shape;
    memset(d->padded_gradient, 0, padded_count(d) * sizeof(float));
    for (int row = 0; row < s->to.height; row++) {
        for (size_t value = 0; value < d->each; value += PANEL) {
            const size_t line = row * s->window.stride + value / d->run;
            multiply_panel((panel_product){
                s->to.width, s->to.channels, 1, .a = row_in(&s->to, to_gradient, image, row),
                .row_step = s->to.channels, .depth_step = 1,
                .b = d->turned_weights + value * s->to.channels, .b_step = PANEL,
                .c = d->padded_gradient + line * d->padded_step + value % d->run,
                .c_step = s->window.stride * s->from.channels, .adds = true});
        }
    }
    copy_rows(d, d->padded_gradient + border(d), d->padded_step,
              row_in(&s->from, from_gradient, image, 0), row_step(&s->from));
}

static void backward(void *plan, const void *from, const void *to_gradient, float *weight_gradient,
                     void *from_gradient) {
    const direct *d = plan;
    const ad_convolution_shape *s = &d->shape;
    const size_t inputs = s->from.channels, outputs = s->to.channels, taps = d->each / inputs;
    const int band = howmany(BAND_PIXELS, s->to.width);
    memset(d->slopes, 0, outputs * d->each * sizeof(float));
    for (int image = 0; image < s->to.images; image++) {
        pad(d, from, image);
        for (int row = 0; row < s->to.height; row += band) {
            add_slopes(d, row, MIN(band, s->to.height - row),
                       row_in(&s->to, to_gradient, image, row));
        }
        if (s->from_gradient) {
            find_source_gradient(d, to_gradient, image, from_gradient);
        }
    }
    for (size_t output = 0; output < outputs; output += PANEL) {
        for (size_t input = 0; input < inputs; input++) {
            ad_transpose(weight_gradient + output * d->each + input * taps, d->each,
                         d->slopes + packed_at(d, output, input), inputs * PANEL, taps, PANEL);
        }
    }
}

const ad_convolution_method ad_direct_convolution = {
    suits, create, destroy, set_weights, forward, backward, nullptr,
};

#endif

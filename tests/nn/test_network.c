#include "check.h"

#include "files/darknet_cfg.h"
#include "nn/network.h"
#include "vision/dice.h"

#include <stdlib.h>
#include <string.h>

#define CONV(options) "[convolutional]\n" options "\n"
#define HEAD CONV("filters=6\nsize=1\nactivation=linear") "[yolo]\nclasses=1\nanchors=4,4\n"

// Every kind of layer, with channel counts that leave parts of vectors.
// clang-format off
static const char EVERY_LAYER[] =
    "[net]\nwidth=12\nheight=8\nchannels=3\n"
    CONV("batch_normalize=1\nfilters=18\nsize=3\npad=1\nactivation=leaky")
    "[maxpool]\nsize=2\nstride=2\n"
    CONV("batch_normalize=1\nfilters=18\ngroups=18\nsize=3\npad=1\nactivation=linear")
    "[shortcut]\nfrom=-2\n"
    CONV("filters=4\ngroups=2\nsize=3\nstride=2\npad=1\nactivation=leaky")
    "[maxpool]\nsize=2\nstride=1\n"
    HEAD
    "[route]\nlayers=-3\n"
    "[upsample]\n"
    "[route]\nlayers=-1,3\n"
    HEAD;
// clang-format on

typedef struct rig {
    ad_architecture architecture;
    ad_network net;
    float *parameters;
} rig;

static void set_up(rig *r, const char *cfg, int images, ad_precision precision, bool training) {
    ad_error error;
    ad_architecture *a = &r->architecture;
    assert_int_equal(ad_parse_cfg(cfg, a, &error), AD_OK);
    const ad_network_shape shape = {images, a->height, a->width, precision, training};
    assert_int_equal(ad_network_init(&r->net, a, shape, &error), AD_OK);
    r->parameters = calloc(a->parameter_count, sizeof(float));
    dice d = dice_for(1, 0, 0);
    for (const ad_net_layer *layer = a->layers; layer < a->layers + a->layer_count; layer++) {
        for (size_t at = layer->biases; at < layer->weights + layer->weight_count; at++) {
            const float range = sqrtf(3.0f * layer->channels / layer->weight_count);
            const bool variance = at >= layer->variances && at < layer->weights;
            r->parameters[at] =
                at >= layer->weights ? roll(&d, -range, range) : roll(&d, variance ? 0.5f : -1, 1);
        }
    }
}

static void tear_down(rig *r) {
    ad_network_free(&r->net);
    free(r->architecture.layers);
    free(r->parameters);
}

static uint8_t pixel_level(int image, size_t at) {
    dice d = dice_for(image, at, 0);
    return roll_index(&d, 256);
}

static void forward(rig *r) {
    ad_error error;
    const size_t count = ad_map_count(&r->net.outputs[0]) / r->net.shape.images;
    uint8_t *pixels = malloc(count);
    for (int image = 0; image < r->net.shape.images; image++) {
        for (size_t at = 0; at < count; at++) {
            pixels[at] = pixel_level(image, at);
        }
        ad_network_set_image(&r->net, image, pixels);
    }
    free(pixels);
    assert_int_equal(ad_network_set_parameters(&r->net, r->parameters, &error), AD_OK);
    assert_int_equal(ad_network_forward(&r->net, &error), AD_OK);
}

// A loss that is a fixed mix of the outputs. Sets its gradients.
static double mixed_outputs(rig *r) {
    forward(r);
    double loss = 0;
    for (int i = 1; i < r->architecture.layer_count; i++) {
        const ad_map *map = &r->net.outputs[i];
        for (size_t at = 0;
             r->architecture.layers[i].kind == AD_LAYER_YOLO && at < ad_map_count(map); at++) {
            const float weight = sinf(7.0f * at);
            ((float *)r->net.gradients[i].values)[at] = weight;
            loss += weight * ((const float *)map->values)[at];
        }
    }
    return loss;
}

static double slope_by_differences(rig *r, size_t at) {
    const float before = r->parameters[at], step = 2e-4f;
    r->parameters[at] = before + step;
    const double above = mixed_outputs(r);
    r->parameters[at] = before - step;
    const double below = mixed_outputs(r);
    r->parameters[at] = before;
    return (above - below) / (2 * step);
}

static void check_gradients(bool fixed_statistics) {
    rig r;
    set_up(&r, EVERY_LAYER, 2, AD_PRECISION_FP32, true);
    r.net.fixed_statistics = fixed_statistics;
    float *gradient = calloc(r.architecture.parameter_count, sizeof(float));
    mixed_outputs(&r);
    ad_network_backward(&r.net, gradient);
    for (int i = 1; i < r.architecture.layer_count; i++) {
        const ad_net_layer *layer = &r.architecture.layers[i];
        double miss = 0, size = 0;
        for (size_t at = layer->biases; at < layer->weights + layer->weight_count; at += 5) {
            if (at < layer->means || at >= layer->weights) {
                miss += fabs(slope_by_differences(&r, at) - gradient[at]);
                size += fabsf(gradient[at]);
            }
        }
        assert_true(size > 0 || layer->kind != AD_LAYER_CONVOLUTION);
        assert_between(miss, 0, 0.02 * size);
    }
    free(gradient);
    tear_down(&r);
}

TEST(gradients_match_finite_differences) {
    check_gradients(false);
    check_gradients(true);
}

// The RMS difference of the last layers, over the first one's RMS.
static double difference(const rig *first, const rig *second) {
    const int last = first->architecture.layer_count - 1;
    const float *a = first->net.outputs[last].values, *b = second->net.outputs[last].values;
    double miss = 0, size = 0;
    for (size_t at = 0; at < ad_map_count(&first->net.outputs[last]); at++) {
        miss += square(a[at] - b[at]);
        size += square(a[at]);
    }
    return sqrt(miss / size);
}

// Training's pass has no folding, fusing or shared buffers, so it is a reference for the fast one.
static void check_against_training(const char *cfg, ad_precision precision, double tolerance) {
    rig plain, fast;
    set_up(&plain, cfg, 1, AD_PRECISION_FP32, true);
    set_up(&fast, cfg, 1, precision, false);
    plain.net.fixed_statistics = true;
    forward(&plain);
    forward(&fast);
    assert_between(difference(&plain, &fast), 0, tolerance);
    tear_down(&plain);
    tear_down(&fast);
}

TEST(running_gives_what_training_does_with_fixed_statistics) {
    check_against_training(EVERY_LAYER, AD_PRECISION_FP32, 1e-5);
    if (ad_has_bf16()) {
        check_against_training(EVERY_LAYER, AD_PRECISION_BF16, 0.02);
    }
}

TEST(a_strided_convolution_is_the_sum_over_its_window) {
    rig r;
    set_up(&r,
           "[net]\nwidth=7\nheight=5\nchannels=3\n" CONV(
               "filters=6\nsize=3\nstride=2\npad=1\nactivation=leaky") "[yolo]\nclasses=1\nanchors="
                                                                       "4,4",
           1, AD_PRECISION_FP32, false);
    forward(&r);
    const float *weights = r.parameters + r.architecture.layers[1].weights;
    for (int at = 0; at < 3 * 4 * 6; at++) {
        const int filter = at % 6, column = at / 6 % 4, row = at / 24;
        double sum = r.parameters[filter];
        for (int tap = 0; tap < 27; tap++) {
            const int channel = tap / 9, y = 2 * row - 1 + tap / 3 % 3,
                      x = 2 * column - 1 + tap % 3;
            if (x >= 0 && x < 7 && y >= 0 && y < 5) {
                sum += weights[filter * 27 + tap] * pixel_level(0, (y * 7 + x) * 3 + channel) / 255;
            }
        }
        assert_near(((const float *)r.net.outputs[2].values)[at], fmax(sum, 0.1 * sum), 1e-5);
    }
    tear_down(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(running_gives_what_training_does_with_fixed_statistics),
        cmocka_unit_test(a_strided_convolution_is_the_sum_over_its_window),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

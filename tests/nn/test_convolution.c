#include "check.h"

#include "core/memory.h"
#include "core/widths.h"
#include "nn/convolution_method.h"
#include "nn/kernels.h"
#include "nn/matmul.h"

#include <stdlib.h>

// The arrays of one convolution. A gradient follows its values, at GRADIENT more.
enum { FROM, WEIGHTS, TO, GRADIENT, BIASES = 2 * GRADIENT, ARRAYS };

typedef struct rig {
    ad_convolution_shape shape;
    size_t counts[ARRAYS];
    float *given[ARRAYS];
    double *expected[ARRAYS];
} rig;

static ad_convolution_shape shape_of(ad_map from, ad_net_window w, int outputs) {
    const int height = (from.height + 2 * w.padding - w.size) / w.stride + 1;
    const int width = (from.width + 2 * w.padding - w.size) / w.stride + 1;
    const ad_map to = {from.images, height, width, outputs, from.bf16, nullptr};
    return (ad_convolution_shape){from, to, w, 1, .slope = 0.1f};
}

// Output `at` and its shares of both gradients, by the definition.
static void sum_window(const rig *r, size_t at) {
    const ad_map from = r->shape.from, to = r->shape.to;
    const ad_net_window w = r->shape.window;
    const int pixel = at / to.channels, image = pixel / to.width / to.height;
    const int taps = w.size * w.size;
    const double flowing = r->given[TO + GRADIENT][at];
    double sum = 0;
    for (int tap = 0; tap < taps; tap++) {
        const int y = pixel / to.width % to.height * w.stride - w.padding + tap / w.size;
        const int x = pixel % to.width * w.stride - w.padding + tap % w.size;
        const bool inside = x >= 0 && x < from.width && y >= 0 && y < from.height;
        for (int input = 0; inside && input < from.channels; input++) {
            const int source = ((image * from.height + y) * from.width + x) * from.channels + input;
            const int weight = (at % to.channels * from.channels + input) * taps + tap;
            sum += (double)r->given[FROM][source] * r->given[WEIGHTS][weight];
            r->expected[FROM + GRADIENT][source] += flowing * r->given[WEIGHTS][weight];
            r->expected[WEIGHTS + GRADIENT][weight] += flowing * r->given[FROM][source];
        }
    }
    const double biased = sum + r->given[BIASES][at % to.channels];
    r->expected[TO][at] = r->shape.training ? sum : fmax(biased, r->shape.slope * biased);
}

static void set_up(rig *r, ad_convolution_shape s) {
    const size_t from = ad_map_count(&s.from), to = ad_map_count(&s.to);
    const size_t weights = s.from.channels * s.to.channels * s.window.size * s.window.size;
    *r = (rig){s, .counts = {from, weights, to, from, weights, to, s.to.channels}};
    for (int array = 0; array < ARRAYS; array++) {
        r->given[array] = ad_new_floats(r->counts[array]);
        r->expected[array] = calloc(r->counts[array], sizeof(double));
        for (size_t i = 0; i < r->counts[array]; i++) {
            r->given[array][i] = 2 * drand48() - 1;
        }
    }
    for (size_t at = 0; at < to; at++) {
        sum_window(r, at);
    }
}

static void check_array(const rig *r, int array) {
    double miss = 0, size = 0;
    for (size_t i = 0; i < r->counts[array]; i++) {
        miss = fmax(miss, fabs(r->given[array][i] - r->expected[array][i]));
        size = fmax(size, fabs(r->expected[array][i]));
        assert_true(isfinite(r->given[array][i]));
    }
    assert_between(miss / size, 0, r->shape.from.bf16 ? 0.02 : 1e-5);
}

// Maps go through their own type, which may be bf16.
static void go_forward(const rig *r, const ad_convolution_method *method, void *plan) {
    ad_map maps[2] = {r->shape.from, r->shape.to}, floats[2];
    for (int i = 0; i < 2; i++) {
        floats[i] = maps[i];
        floats[i].bf16 = false;
        floats[i].values = r->given[i ? TO : FROM];
        maps[i].values = ad_new_vector_memory(ad_map_bytes(&maps[i]));
    }
    ad_best_map_kernels()->convert(floats[0], maps[0]);
    method->forward(plan, maps[0].values, maps[1].values);
    ad_best_map_kernels()->convert(maps[1], floats[1]);
    free(maps[0].values);
    free(maps[1].values);
}

// Twice over, since a pass must not depend on what the last one left.
static void check_method(const ad_convolution_method *method, ad_convolution_shape shape) {
    assert_true(!method->suits || method->suits(&shape));
    rig r;
    set_up(&r, shape);
    void *plan;
    ad_error error;
    assert_int_equal(method->create(&shape, &plan, &error), AD_OK);
    for (int round = 0; round < 2; round++) {
        method->set_weights(plan, r.given[WEIGHTS], shape.training ? nullptr : r.given[BIASES]);
        go_forward(&r, method, plan);
        check_array(&r, TO);
        if (shape.training) {
            method->backward(plan, r.given[FROM], r.given[TO + GRADIENT],
                             r.given[WEIGHTS + GRADIENT], r.given[FROM + GRADIENT]);
            check_array(&r, WEIGHTS + GRADIENT);
        }
        if (shape.from_gradient) {
            check_array(&r, FROM + GRADIENT);
        }
    }
    method->destroy(plan);
    for (int array = 0; array < ARRAYS; array++) {
        free(r.given[array]);
        free(r.expected[array]);
    }
}

static void check_both_ways(const ad_convolution_method *method, ad_convolution_shape shape) {
    check_method(method, shape);
    shape.training = true;
    shape.from_gradient = shape.from.channels > 3;
    check_method(method, shape);
}

static ad_map map_of(int images, int height, int width, int channels) {
    return (ad_map){images, height, width, channels, false, nullptr};
}

static const ad_net_window SAME = {3, 1, 1};

TEST(the_library_matches_plain_sums) {
    check_both_ways(&ad_library_convolution,
                    shape_of(map_of(2, 5, 7, 6), (ad_net_window){3, 2, 1}, 5));
}

// Odd sides leave half tiles, and 13x9 tiles make two runs, of which the second is short.
TEST(winograd_matches_plain_sums) {
    for (int bf16 = 0; bf16 <= ad_has_bf16(); bf16++) {
        const ad_map from = {1, 17, 25, 64, bf16, nullptr};
        check_method(&ad_winograd_convolution, shape_of(from, SAME, 128));
    }
}

TEST(the_avx2_methods_match_plain_sums) {
#ifdef __x86_64__
    if (ad_width_index(8) >= 0) {
        // Parts of tiles, a short last run, several blocks of inputs, and a single pixel.
        check_both_ways(&ad_tiled_convolution, shape_of(map_of(2, 17, 27, 16), SAME, 32));
        check_both_ways(&ad_tiled_convolution, shape_of(map_of(1, 8, 10, 96), SAME, 80));
        check_both_ways(&ad_tiled_convolution, shape_of(map_of(1, 1, 1, 128), SAME, 16));
        // Every remainder of a panel's rows, with strides that leave the last pixels unread.
        for (int width = 1; width <= 30; width += 1 + width % 2) {
            check_both_ways(&ad_direct_convolution,
                            shape_of(map_of(2, 6, width, 16), (ad_net_window){3, 2, 1}, 32));
        }
        check_both_ways(&ad_direct_convolution, shape_of(map_of(1, 9, 31, 3), SAME, 16));
        check_both_ways(&ad_direct_convolution,
                        shape_of(map_of(2, 18, 41, 1), (ad_net_window){8, 4, 2}, 32));
        check_both_ways(&ad_direct_convolution,
                        shape_of(map_of(1, 7, 9, 4), (ad_net_window){4, 1, 0}, 16));
        return;
    }
#endif
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_matches_plain_sums),
        cmocka_unit_test(winograd_matches_plain_sums),
        cmocka_unit_test(the_avx2_methods_match_plain_sums),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

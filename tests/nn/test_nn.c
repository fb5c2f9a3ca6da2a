#include "check.h"

#include "core/widths.h"
#include "nn/crew.h"
#include "nn/kernel_table.h"
#include "nn/mlp.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

AD_DECLARE_WIDTHS(ad_kernel_table, ad_nn_kernels);
AD_DECLARE_WIDTHS(ad_sparse_kernel, ad_nn_sparse);

// Sizes that leave a remainder after every tile.
enum { ROWS = 11, DEPTH = 37, COLUMNS = 80, COUNT = 53, ROOM = DEPTH * COLUMNS, WIDEST = 496 };

static float a[ROOM], b[ROOM], c[ROOM], bias[WIDEST];

static void randomise(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = 2 * drand48() - 1;
    }
}

// Runs a check on fresh numbers at each width that this CPU has.
static void at_each_width(void (*check)(const ad_kernel_table *)) {
    static const ad_kernel_table *const tables[] = AD_WIDTHS(ad_nn_kernels);
    for (int width = 0; width <= ad_width_index(0); width++) {
        randomise(a, ROOM);
        randomise(b, ROOM);
        randomise(c, ROOM);
        randomise(bias, COLUMNS);
        check(tables[width]);
    }
}

static double dot(const float *x, size_t x_step, const float *y, size_t y_step, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += (double)x[i * x_step] * y[i * y_step];
    }
    return sum;
}

static void check_product(ad_matmul_shape shape, double tolerance) {
    randomise(a, ROOM);
    randomise(b, ROOM);
    ad_matmul *plan = nullptr;
    ad_error error;
    assert_int_equal(ad_matmul_create(&shape, &plan, &error), AD_OK);
    uint16_t rooms[2][ROOM];
    ad_matmul_run(plan, ad_matmul_operand(plan, a, ROWS * DEPTH, rooms[0]),
                  ad_matmul_operand(plan, b, DEPTH * COUNT, rooms[1]), c);
    assert_int_equal(ad_matmul_check(plan, &error), AD_OK);
    for (int i = 0; i < shape.rows * shape.columns; i++) {
        const int row = i / shape.columns;
        const int column = i % shape.columns;
        const double expected =
            dot(a + row * (shape.a_transposed ? 1 : DEPTH), shape.a_transposed ? shape.rows : 1,
                b + column * (shape.b_transposed ? DEPTH : 1),
                shape.b_transposed ? 1 : shape.columns, DEPTH);
        assert_near(c[i], expected, tolerance);
    }
    ad_matmul_destroy(plan);
}

TEST(products_match_plain_sums_in_every_layout) {
    for (int layout = 0; layout < 4; layout++) {
        ad_matmul_shape shape = {ROWS, COUNT, DEPTH, layout & 1, layout >> 1, AD_PRECISION_FP32};
        check_product(shape, 1e-5);
        if (ad_has_bf16()) {
            shape.precision = AD_PRECISION_BF16;
            check_product(shape, 0.03);
        }
    }
}

// Checks `mix` after each way of finishing, and that it writes nothing past its output.
static void check_mix(void (*mix_rows)(const ad_row_mix *), ad_row_mix m, double tolerance) {
    const int count = m.rows * m.columns;
    float *gate = malloc(count * sizeof *gate);
    m.c = calloc(count + 1, sizeof *m.c);
    randomise(gate, count);
    for (int finish = 0; finish < 3; finish++) {
        m.bias = finish == 1 ? bias : nullptr;
        m.relu = finish == 1;
        m.gate = finish == 2 ? gate : nullptr;
        mix_rows(&m);
        for (int i = 0; i < count; i++) {
            const int column = i % m.columns;
            const double sum = dot(m.a + i / m.columns * m.row_step, m.depth_step, m.b + column,
                                   m.columns, m.depth);
            const double expected[] = {sum, fmax(0, sum + bias[column]), gate[i] > 0 ? sum : 0};
            assert_near(m.c[i], expected[finish], tolerance);
        }
        assert_near(m.c[count], 0, 0);
    }
    free(gate);
    free(m.c);
}

static void check_mixes(const ad_kernel_table *kernels) {
    check_mix(kernels->mix_rows, (ad_row_mix){ROWS, DEPTH, COLUMNS, a, 1, ROWS, .b = b}, 1e-5);
}

// Stripes of `a` are empty, full and in between.
static void check_sparse_mix(void (*mix_rows)(const ad_row_mix *), bool bf16) {
    const double tolerance = bf16 ? 0.05 : 2e-5;
    static const int shapes[][3] = {{16, 16, 16}, {272, 80, 48}, {32, 144, WIDEST}};
    static float left[272 * 144];
    static float right[144 * WIDEST];
    randomise(right, sizeof right / sizeof *right);
    randomise(bias, WIDEST);
    for (int i = 0; i < 272 * 144; i++) {
        left[i] = drand48() < i / 200 % 4 / 3.0 ? 2 * drand48() - 1 : 0;
    }
    for (int i = 0; i < 3; i++) {
        const int rows = shapes[i][0];
        const int depth = shapes[i][1];
        const int columns = shapes[i][2];
        check_mix(mix_rows, (ad_row_mix){rows, depth, columns, left, depth, 1, .b = right},
                  tolerance);
        if (bf16) {
            check_mix(mix_rows, (ad_row_mix){rows, depth, columns, left, 1, rows, .b = right},
                      tolerance);
        }
    }
}

static void mix_in_bf16(const ad_row_mix *mix) {
    ad_mix_sparse_rows(mix, AD_PRECISION_BF16);
}

TEST(sparse_mixes_match_plain_sums_at_each_width_and_precision) {
    static const ad_sparse_kernel *const kernels[] = AD_WIDTHS(ad_nn_sparse);
    for (int width = 0; width <= ad_width_index(0); width++) {
        check_sparse_mix(kernels[width]->mix_rows, false);
    }
    if (ad_has_bf16()) {
        check_sparse_mix(mix_in_bf16, true);
    }
}

// With one output, a sparse product splits the gradient.
static void gradient_of(ad_precision precision, bool sparse, int output_count, float *gradient) {
    enum { BATCH = 48, HIDDEN = 32 };
    ad_error error;
    ad_mlp net;
    ad_mlp_workspace work;
    assert_int_equal(ad_mlp_init(&net, (ad_mlp_shape){5, HIDDEN, output_count}, 1, 1, &error),
                     AD_OK);
    assert_int_equal(ad_mlp_workspace_init(&work, BATCH, HIDDEN, precision, sparse, &error), AD_OK);
    for (int unit = 0; unit < HIDDEN; unit++) {
        ad_mlp_layers_of(net.shape, net.parameters).b1[unit] =
            0.1f * (float)(unit % 7 - 3); // from silent to always firing
    }
    float layers[2][BATCH * HIDDEN];
    float outputs[2 * BATCH];
    const ad_mlp_trace trace = {layers[0], layers[1]};
    ad_mlp_forward(&net, &work, a, trace, outputs);
    ad_mlp_parameter_gradient(&net, &work, a, trace, outputs, gradient);
    assert_int_equal(ad_mlp_workspace_check(&work, &error), AD_OK);
    ad_mlp_workspace_free(&work);
    ad_mlp_free(&net);
}

TEST(dense_and_sparse_products_give_the_same_gradient) {
    randomise(a, ROOM);
    const ad_precision precisions[] = {AD_PRECISION_FP32, AD_PRECISION_BF16};
    for (int kind = 0; kind < 2 + 2 * ad_has_bf16(); kind++) {
        const int i = kind / 2;
        float gradients[2][ROOM] = {};
        gradient_of(precisions[i], false, 1 + kind % 2, gradients[0]);
        gradient_of(precisions[i], true, 1 + kind % 2, gradients[1]);
        assert_between(dot(gradients[0], 1, gradients[0], 1, ROOM), 0.1, 1e6);
        for (int j = 0; j < ROOM; j++) {
            assert_near(gradients[1][j], gradients[0][j], i ? 2e-3 : 1e-5);
        }
    }
}

static void check_dots(const ad_kernel_table *kernels) {
    kernels->dot_rows(&(ad_row_dots){ROWS, 3, COLUMNS, a, b, bias, c, COUNT});
    for (int i = 0; i < 3 * ROWS; i++) {
        const int output = i / ROWS;
        const double sum = dot(a + i % ROWS * COLUMNS, 1, b + output * COLUMNS, 1, COLUMNS);
        assert_near(c[output * COUNT + i % ROWS], bias[output] + sum, 1e-5);
    }
}

TEST(thin_layers_match_plain_sums_at_each_width) {
    at_each_width(check_mixes);
    at_each_width(check_dots);
}

static void check_element_wise(const ad_kernel_table *kernels) {
    float x[COLUMNS];
    memcpy(x, a, sizeof x);
    kernels->finish_rows(&(ad_row_mix){1, 0, COLUMNS, .bias = bias, .relu = true, .c = x});
    kernels->blend(x, 0.25f, b, 2, COUNT);
    for (int i = 0; i < COLUMNS; i++) {
        const double active = fmax(0, a[i] + bias[i]);
        assert_near(x[i], i >= COUNT ? active : 0.25 * active + 2 * b[i], 1e-6);
    }
}

TEST(element_wise_steps_stop_at_their_count_at_each_width) {
    at_each_width(check_element_wise);
}

static void check_split(const ad_kernel_table *kernels) {
    enum { COUNTED = AD_COLUMN_MULTIPLE };
    float layer[COUNTED * COLUMNS];
    float usual[COLUMNS];
    for (int i = 0; i < COUNTED * COLUMNS; i++) { // odd units fire in all rows but one
        layer[i] = i % 2 != (i / COLUMNS == 3);
    }
    kernels->split_gradient(layer, COUNTED, COLUMNS, a, b, usual);
    for (int i = 0; i < COUNTED * COLUMNS; i++) {
        const int row = i / COLUMNS, unit = i % COLUMNS;
        assert_near(usual[unit], unit % 2 ? b[unit] : 0, 0);
        assert_near(layer[i], row == 3 ? a[row] * (unit % 2 ? -b[unit] : b[unit]) : 0, 0);
    }
}

TEST(a_split_gradient_keeps_only_what_is_unusual_at_each_width) {
    at_each_width(check_split);
}

TEST(transposes_of_any_shape_move_every_value) {
    static const int shapes[][2] = {{1, 1}, {16, 9}, {9, 16}, {32, 16}, {37, 20}};
    randomise(a, ROOM);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const int rows = shapes[i][0], columns = shapes[i][1];
        float turned[20 * 38] = {};
        ad_transpose(turned, rows + 1, a, columns + 1, rows, columns);
        for (int j = 0; j < (rows + 1) * columns; j++) {
            const int row = j % (rows + 1);
            assert_near(turned[j], row < rows ? a[row * (columns + 1) + j / (rows + 1)] : 0, 0);
        }
    }
}

TEST(adam_follows_its_papers_algorithm) {
    float parameters[COUNT] = {};
    float moments[2][COUNT] = {};
    double expected[COUNT][3] = {};
    for (int step = 1; step <= 20; step++) {
        randomise(a, COUNT);
        randomise(b, COUNT);
        const ad_gradient_parts gradient = {(float *[]){a, b}, 2};
        ad_adam_step((ad_adam){parameters, moments[0], moments[1]}, gradient, COUNT, 0.01f, step);
        for (int i = 0; i < COUNT; i++) {
            double *e = expected[i];
            e[1] = 0.9 * e[1] + 0.1 * (a[i] + b[i]);
            e[2] = 0.999 * e[2] + 0.001 * pow(a[i] + b[i], 2);
            e[0] -=
                0.01 * e[1] / (1 - pow(0.9, step)) / (sqrt(e[2] / (1 - pow(0.999, step))) + 1e-8);
            assert_near(parameters[i], e[0], 1e-5);
        }
    }
}

typedef struct tally {
    int runs[7];
    atomic_int inside[3], clashes;
} tally;

static void count_job(void *context, int job, int worker) {
    tally *t = context;
    t->clashes += t->inside[worker]++;
    t->runs[job]++;
    t->inside[worker]--;
}

TEST(a_crew_runs_each_job_once) {
    ad_crew *crew = nullptr;
    ad_error error;
    assert_int_equal(ad_crew_create(3, &crew, &error), AD_OK);
    tally t = {};
    for (int round = 1; round <= 2000; round++) {
        ad_crew_run(crew, count_job, &t, 7);
        for (int job = 0; job < 7; job++) {
            assert_int_equal(t.runs[job], round);
        }
    }
    assert_int_equal(t.clashes, 0);
    ad_crew_destroy(crew);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_match_plain_sums_in_every_layout),
        cmocka_unit_test(sparse_mixes_match_plain_sums_at_each_width_and_precision),
        cmocka_unit_test(dense_and_sparse_products_give_the_same_gradient),
        cmocka_unit_test(thin_layers_match_plain_sums_at_each_width),
        cmocka_unit_test(element_wise_steps_stop_at_their_count_at_each_width),
        cmocka_unit_test(a_split_gradient_keeps_only_what_is_unusual_at_each_width),
        cmocka_unit_test(transposes_of_any_shape_move_every_value),
        cmocka_unit_test(adam_follows_its_papers_algorithm),
        cmocka_unit_test(a_crew_runs_each_job_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "nn/muon.h"

#include "core/error.h"
#include "core/memory.h"
#include "nn/kernels.h"

#include <math.h>
#include <stdlib.h>

enum { ITERATIONS = 5 };

static const float MOMENTUM = 0.9f;

// x <- a x + b x^3 + c x^5 drives every singular value in (0, 1] to between about 0.7 and 1.2.
static const float LINEAR = 3.4445f, CUBIC = -4.7750f, QUINTIC = 2.0315f;

// The RMS of Adam's steps, over its rate (Liu et al., 2025).
static const float ADAM_RMS = 0.2f;

ad_status ad_muon_init(ad_muon *muon, int rows, int columns, ad_error *error) {
    const size_t bytes = (size_t)rows * columns * sizeof(float);
    const size_t gram_bytes = (size_t)rows * rows * sizeof(float);
    *muon = (ad_muon){
        .rows = rows,
        .columns = columns,
        .momentum = ad_new_vector_memory(bytes),
        .step =
            ad_new_vector_memory(2 * bytes), // the iteration goes back and forth between the halves
        .gram_matrix = ad_new_vector_memory(gram_bytes),
        .polynomial = ad_new_vector_memory(gram_bytes),
        .step_room = ad_new_vector_memory(bytes / 2),
        .gram_room = ad_new_vector_memory(gram_bytes / 2),
    };
    if (!muon->momentum || !muon->step || !muon->gram_matrix || !muon->polynomial ||
        !muon->step_room || !muon->gram_room) {
        return AD_OUT_OF_MEMORY(error);
    }
    const ad_precision precision = ad_has_bf16() ? AD_PRECISION_BF16 : AD_PRECISION_FP32;
    const ad_matmul_shape gram = {rows, rows, columns, false, true, precision};
    const ad_matmul_shape square = {rows, rows, rows, false, false, precision};
    const ad_matmul_shape apply = {rows, columns, rows, false, false, precision};
    AD_TRY(ad_matmul_create(&gram, &muon->gram, error));
    AD_TRY(ad_matmul_create(&square, &muon->square, error));
    return ad_matmul_create(&apply, &muon->apply, error);
}

void ad_muon_free(ad_muon *muon) {
    ad_matmul_destroy(muon->gram);
    ad_matmul_destroy(muon->square);
    ad_matmul_destroy(muon->apply);
    free(muon->momentum);
    free(muon->step);
    free(muon->gram_matrix);
    free(muon->polynomial);
    free(muon->step_room);
    free(muon->gram_room);
}

// One Newton-Schulz iteration. The first also scales the singular values to at most 1.
static void iterate(ad_muon *muon, bool first, const float *from, float *to) {
    const size_t rows = muon->rows, cells = rows * rows;
    const void *x = ad_matmul_operand(muon->gram, from, rows * muon->columns, muon->step_room);
    ad_matmul_run(muon->gram, x, x, muon->gram_matrix);
    float scale = 1;
    if (first) {
        float trace = 1e-20f;
        for (size_t i = 0; i < cells; i += rows + 1) {
            trace += muon->gram_matrix[i];
        }
        ad_blend(muon->gram_matrix, 1 / trace, muon->gram_matrix, 0, cells);
        scale = 1 / sqrtf(trace);
    }
    const void *gram = ad_matmul_operand(muon->square, muon->gram_matrix, cells, muon->gram_room);
    ad_matmul_run(muon->square, gram, gram, muon->polynomial);
    ad_blend(muon->polynomial, scale * QUINTIC, muon->gram_matrix, scale * CUBIC, cells);
    for (size_t i = 0; i < cells; i += rows + 1) {
        muon->polynomial[i] += scale * LINEAR;
    }
    ad_matmul_run(muon->apply,
                  ad_matmul_operand(muon->apply, muon->polynomial, cells, muon->gram_room), x, to);
}

ad_status ad_muon_step(ad_muon *muon, float *weights, float *const *gradients, int count,
                       float rate, float keep, ad_error *error) {
    const size_t size = (size_t)muon->rows * muon->columns;
    float *halves[2] = {muon->step, muon->step + size};
    for (int i = 0; i < count; i++) {
        ad_blend(halves[0], i > 0, gradients[i], 1, size);
    }
    ad_blend(muon->momentum, MOMENTUM, halves[0], 1, size);
    ad_blend(halves[0], 1, muon->momentum, MOMENTUM, size); // Nesterov's look ahead
    for (int i = 0; i < ITERATIONS; i++) {
        iterate(muon, i == 0, halves[i % 2], halves[1 - i % 2]);
    }
    const float length = ADAM_RMS * sqrtf(fmaxf(muon->rows, muon->columns));
    ad_blend(weights, keep, halves[ITERATIONS % 2], -rate * length, size);
    AD_TRY(ad_matmul_check(muon->gram, error));
    AD_TRY(ad_matmul_check(muon->square, error));
    return ad_matmul_check(muon->apply, error);
}

#include "nn/convolution.h"

#include "core/error.h"
#include "core/widths.h"
#include "nn/convolution_method.h"

#include <stdlib.h>

struct ad_convolution {
    const ad_convolution_method *method;
    void *plan;
};

static const ad_convolution_method *method_for(const ad_convolution_shape *shape) {
#ifdef __x86_64__
    const bool avx2_is_widest = ad_width_index(8) == ad_width_index(0);
    if (avx2_is_widest && ad_tiled_convolution.suits(shape)) {
        return &ad_tiled_convolution;
    }
    if (avx2_is_widest && ad_direct_convolution.suits(shape)) {
        return &ad_direct_convolution;
    }
#endif
    return ad_winograd_convolution.suits(shape) ? &ad_winograd_convolution
                                                : &ad_library_convolution;
}

ad_status ad_convolution_create(const ad_convolution_shape *shape, ad_convolution **created,
                                ad_error *error) {
    ad_convolution *made = *created = calloc(1, sizeof *made);
    if (!made) {
        return AD_OUT_OF_MEMORY(error);
    }
    made->method = method_for(shape);
    return made->method->create(shape, &made->plan, error);
}

void ad_convolution_destroy(ad_convolution *plan) {
    if (plan && plan->plan) {
        plan->method->destroy(plan->plan);
    }
    free(plan);
}

void ad_convolution_set_weights(ad_convolution *plan, const float *weights, const float *biases) {
    plan->method->set_weights(plan->plan, weights, biases);
}

void ad_convolution_forward(ad_convolution *plan, const void *from, void *to) {
    plan->method->forward(plan->plan, from, to);
}

void ad_convolution_backward(ad_convolution *plan, const void *from, const void *to_gradient,
                             float *weight_gradient, void *from_gradient) {
    plan->method->backward(plan->plan, from, to_gradient, weight_gradient, from_gradient);
}

ad_status ad_convolution_check(const ad_convolution *plan, ad_error *error) {
    return plan->method->check ? plan->method->check(plan->plan, error) : AD_OK;
}

#include "vision/resize.h"

#include "core/error.h"
#include "core/widths.h"
#include "vision/raster.h"

#include <math.h>
#include <stdlib.h>

AD_DECLARE_WIDTHS(ad_resize_kernel, ad_resizer);

// Each new pixel covers `span` old ones around its centre. A span of 1 is bilinear sampling.
static bool plan_axis(int from, int to, int channels, ad_resizing method, ad_taps *plan) {
    const double ratio = (double)from / to;
    const double span = method == AD_RESIZE_AVERAGE ? fmax(ratio, 1) : 1;
    const bool aligned = span == ratio && from % to == 0;
    *plan = (ad_taps){.count = ad_round_to_grain(to * channels),
                      .taps = fmin(ceil(span) + !aligned, from),
                      .step = channels};
    plan->first = calloc(plan->count, sizeof(int));
    plan->weights = calloc((size_t)plan->count * plan->taps, sizeof(float));
    if (!plan->first || !plan->weights) {
        return false;
    }
    for (int i = 0; i < to * channels; i++) {
        const int pixel = i / channels;
        const double start = fmin(fmax((pixel + 0.5) * ratio - span / 2, 0), from - span);
        const int first = fmin(start, from - plan->taps);
        plan->first[i] = first * channels + i % channels;
        for (int tap = 0; tap < plan->taps; tap++) {
            const double covered = fmin(first + tap + 1, start + span) - fmax(first + tap, start);
            plan->weights[(size_t)tap * plan->count + i] = fmax(covered, 0) / span;
        }
    }
    return true;
}

ad_status ad_resize_image(const ad_image *from, int width, int height, ad_resizing method,
                          ad_image *to, ad_error *error) {
    static const ad_resize_kernel *const kernels[] = AD_WIDTHS(ad_resizer);
    AD_TRY(ad_shape_image(to, width, height, from->channels, error));
    ad_taps down = {}, across = {};
    float *row = malloc((from->width * from->channels + AD_RASTER_GRAIN) * sizeof *row);
    const bool planned = row && plan_axis(from->height, height, 1, method, &down) &&
                         plan_axis(from->width, width, from->channels, method, &across);
    if (planned) {
        kernels[ad_width_index(0)]->run(from, &down, &across, row, to);
    }
    free(row);
    free(down.first);
    free(down.weights);
    free(across.first);
    free(across.weights);
    return planned ? AD_OK : AD_OUT_OF_MEMORY(error);
}

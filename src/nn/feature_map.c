#include "nn/feature_map.h"

#include "core/widths.h"

#include <string.h>

AD_DECLARE_WIDTHS(ad_map_kernels, ad_feature_map_kernels);

const ad_map_kernels *ad_best_map_kernels(void) {
    static const ad_map_kernels *const tables[] = AD_WIDTHS(ad_feature_map_kernels);
    return tables[ad_width_index(0)];
}

void ad_map_place(ad_map from, ad_map to, int first) {
    const size_t value = ad_map_value_size(&from);
    const size_t pixels = ad_map_pixels(&from);
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        memcpy((char *)to.values + (pixel * to.channels + first) * value,
               (const char *)from.values + pixel * from.channels * value, from.channels * value);
    }
}

void ad_map_upsample(ad_map from, ad_map to) {
    const size_t pixel = from.channels * ad_map_value_size(&from);
    const int factor = to.width / from.width;
    char *out = to.values;
    for (size_t row = 0; row < (size_t)to.images * to.height; row++) {
        const char *in = (const char *)from.values + row / factor * from.width * pixel;
        for (int column = 0; column < to.width; column++, out += pixel) {
            memcpy(out, in + column / factor * pixel, pixel);
        }
    }
}

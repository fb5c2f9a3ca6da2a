#include "vision/match.h"

#include "core/widths.h"

AD_DECLARE_WIDTHS(ad_match_kernels, ad_match);

const ad_match_kernels *ad_widest_match_kernels(void) {
    static const ad_match_kernels *const widths[] = AD_WIDTHS(ad_match);
    return widths[ad_width_index(0)];
}

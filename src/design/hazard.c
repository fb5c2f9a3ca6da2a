#include "design/hazard.h"

#include "core/error.h"

// Aft of this, nothing is left of the airframe's own flow, and the wake only sinks and fades.
static float tail_start(const ad_carrier_air *air, const ad_region *region) {
    const ad_carrier_shape *airframe = &air->wake.airframe;
    const float settled_m =
        lesser(airframe->tail_x_m - 4 * airframe->span_m, -6 * region->half_width_m);
    return air->field ? lesser(settled_m, 1.3f * air->field->boxes->low[0]) : settled_m;
}

ad_status ad_compute_hazard(const ad_carrier_air *air, const ad_hazard_rule *rule, int threads,
                            ad_hazard *hazard, ad_error *error) {
    AD_TRY(ad_find_unsafe_region(air, &rule->tolerance, threads, &hazard->unsafe, error));
    ad_region expanded;
    ad_expand_region(&hazard->unsafe, rule->margin, &expanded);
    return ad_fit_boundary(&expanded, rule->segment_count,
                           rule->margin * tail_start(air, &hazard->unsafe), &hazard->boundary,
                           error);
}

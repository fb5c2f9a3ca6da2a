// From the air around a carrier to its hazard boundary: the recovery paper's method.
#ifndef AD_DESIGN_HAZARD_H
#define AD_DESIGN_HAZARD_H

#include "design/boundary_fit.h"
#include "design/unsafe_region.h"

typedef struct ad_hazard_rule {
    ad_tolerance tolerance;
    int segment_count;
    float margin; // k1 of eq. 6
} ad_hazard_rule;

typedef struct ad_hazard {
    ad_region unsafe; // before the margin
    ad_boundary boundary;
} ad_hazard;

ad_status ad_compute_hazard(const ad_carrier_air *air, const ad_hazard_rule *rule, int threads,
                            ad_hazard *hazard, ad_error *error);

#endif

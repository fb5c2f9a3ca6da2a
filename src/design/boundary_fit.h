// Fits the boundary's Bezier segments around a region (recovery paper, section 3.2).
#ifndef AD_DESIGN_BOUNDARY_FIT_H
#define AD_DESIGN_BOUNDARY_FIT_H

#include "design/region.h"

enum { AD_TAIL_SEGMENTS = 3, AD_MAX_FITTED_SEGMENTS = AD_MAX_SEGMENTS - AD_TAIL_SEGMENTS };

// The `segment_count` curves, with their ends on the region's outline, that enclose it in the least
// area. What lies aft of `tail_x_m` is enclosed by AD_TAIL_SEGMENTS further, straight ones.
ad_status ad_fit_boundary(const ad_region *region, int segment_count, float tail_x_m,
                          ad_boundary *boundary, ad_error *error);

#endif

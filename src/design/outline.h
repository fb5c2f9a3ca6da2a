// A stretch of a hazard's outline, as a polygon to print, draw or measure.
#ifndef AD_DESIGN_OUTLINE_H
#define AD_DESIGN_OUTLINE_H

#include "design/boundary.h"

// The last vertex repeats the first.
typedef struct ad_hazard_outline {
    int count;
    ad_plane_point vertices[3 * AD_PRISM_MAX_RUNS * AD_PRISM_RUN_LENGTH + 1];
} ad_hazard_outline;

// What lies between two values of x, either of which may be infinite.
void ad_cut_outline(const ad_prism *prism, float from_x, float to_x, ad_hazard_outline *outline);

double ad_outline_area(const ad_hazard_outline *outline);

#endif

// Turns a hazard and a list of obstacles into the zones that flight code keeps out of.
#ifndef AD_DESIGN_KEEP_OUT_DESIGN_H
#define AD_DESIGN_KEEP_OUT_DESIGN_H

#include "flight/keep_out.h"
#include "math/prism.h"

typedef struct ad_zones_brief {
    const ad_prism *hazard;
    const ad_obstacles *obstacles;
    const float *drogue_m; // at rest, outside them all
    float margin_m;
    float track_curvature;
} ad_zones_brief;

// Returns whether the zones leave a way to the drogue.
bool ad_design_zones(const ad_zones_brief *brief, ad_zones *keep_out);

#endif

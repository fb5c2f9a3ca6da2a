// The trailing vortex pair, measured in a flow field.
#ifndef AD_DESIGN_FIELD_CIRCULATION_H
#define AD_DESIGN_FIELD_CIRCULATION_H

#include "design/field_index.h"
#include "world/wake.h"

typedef struct ad_measured_pair {
    ad_vortex_pair pair; // each half's circulation, and its vorticity's centroid
    float x_m;           // where
} ad_measured_pair;

// Integrates the vorticity over cross-sections in the aft half of the field's wake, and takes the
// median. False if no section holds the whole of a lifting wing's vorticity.
bool ad_measure_pair(const ad_field_index *index, float span_m, ad_measured_pair *measured);

#endif

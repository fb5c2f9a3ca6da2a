// Interpolation in a flow field whose points may lie anywhere.
#ifndef AD_DESIGN_FIELD_INDEX_H
#define AD_DESIGN_FIELD_INDEX_H

#include "aerodock/status.h"
#include "design/flow_field.h"

// A k-d tree. Node n halves its range of points between nodes 2n + 1 and 2n + 2.
typedef struct ad_field_index {
    const ad_flow_point *points;
    size_t count;
    ad_flow_box *boxes; // the first is the whole field's; release with free()
} ad_field_index;

// Reorders the field's points, which must outlive the index.
ad_status ad_index_field(ad_flow_field *field, ad_field_index *index, ad_error *error);

// Positions across the carrier's track. Those that follow each other should be close.
typedef struct ad_field_line {
    float x_m, z_m;
    const float *y_m;
    int count;
} ad_field_line;

typedef struct ad_field_sample {
    bool is_surrounded;              // by the field's points; if not, the rest is zero
    float velocity_mps[3];           // NaN next to a point that has none
    float gap_along_m, gap_across_m; // to the farthest point used: in x, and in the y-z plane
} ad_field_sample;

// A vortex could hide between points farther away than these shares of the span.
#define AD_TRUSTED_GAP_ALONG 0.25f
#define AD_TRUSTED_GAP_ACROSS 0.125f

// Exact for a linear flow, trilinear on a grid, and never beyond its neighbours' values.
void ad_sample_field(const ad_field_index *index, ad_field_line line, ad_field_sample *samples);

#endif

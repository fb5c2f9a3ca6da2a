// What a field shows of its own frame: which way the air comes, and where the wake lies.
#ifndef AD_DESIGN_FLOW_SURVEY_H
#define AD_DESIGN_FLOW_SURVEY_H

#include "aerodock/status.h"
#include "design/flow_field.h"

// Around the points whose velocity is known.
ad_flow_box ad_flow_bounds(const ad_flow_field *field);

// The velocity that fills most of a box. Each part of the box counts alike, however finely it is
// meshed.
typedef struct ad_typical_flow {
    float velocity_mps[3];
    float spread_mps; // three quarters of the box are within this of it
} ad_typical_flow;

ad_typical_flow ad_flow_typical(const ad_flow_field *field, const ad_flow_box *box);

// The trailing vortices, in a disturbance whose x points forward. Index 0 is y, and 1 is z.
typedef struct ad_wake_survey {
    float peak_mps; // of the crossflow, bar a few outliers; 0 if there is no wake to see
    float reach_m;  // how far from the x axis it is over half of that
    // The mean crossflow near the x axis, and the same on each axis's negative and positive side.
    // NaN where there are no points.
    float inner_mps[2], side_mps[2][2][2];
} ad_wake_survey;

ad_status ad_survey_wake(const ad_flow_field *field, float span_m, ad_wake_survey *wake,
                         ad_error *error);

// The foremost x at which the flow outboard of the fuselage is strongly turned (NaN if too few
// points show it), and the x ahead at which it plainly is not. The wing lies between them.
ad_status ad_survey_wing(const ad_flow_field *field, float span_m, float wing_x_m[2],
                         ad_error *error);

#endif

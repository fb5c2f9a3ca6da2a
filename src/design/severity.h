// How dangerous the air is to a UAV, as a multiple of what it can bear: 1 and more is unsafe.
#ifndef AD_DESIGN_SEVERITY_H
#define AD_DESIGN_SEVERITY_H

#include "design/carrier_air.h"
#include "design/roll_moment.h"

typedef enum ad_hazard_criterion { AD_BY_CROSSFLOW, AD_BY_ROLL } ad_hazard_criterion;

typedef struct ad_tolerance {
    ad_hazard_criterion criterion;
    float crossflow_mps;    // the paper's V0
    float roll_coefficient; // of `wing`
    ad_wing wing;
} ad_tolerance;

// Rates the air along lines across the track, all at the same y.
typedef struct ad_gauge {
    const ad_carrier_air *air;
    ad_tolerance tolerance;
    ad_air_row row;
    ad_roll_weights *weights; // by roll, one for each position; release with free()
} ad_gauge;

// `y_m` holds from 2 to AD_ROW_CAPACITY rising positions.
ad_status ad_new_gauge(const ad_carrier_air *air, const ad_tolerance *tolerance, const float *y_m,
                       int count, ad_gauge *gauge, ad_error *error);

// Fills in the severity at each position, and returns the greatest. Unknown air is very severe.
float ad_gauge_row(const ad_gauge *gauge, float x_m, float z_m, float *severity);

#endif

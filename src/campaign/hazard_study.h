// Everything that `hazard` finds out about a recovery scenario.
#ifndef AD_CAMPAIGN_HAZARD_STUDY_H
#define AD_CAMPAIGN_HAZARD_STUDY_H

#include "design/hazard.h"
#include "files/scenario.h"
#include "mission/recovery.h"

// A tail that is longer than this counts as open, and outlines are cut there.
#define AD_OPEN_TAIL_M 1000.0f

// It points into itself, so it must not be moved.
typedef struct ad_hazard_study {
    ad_scenario scenario; // prepared; it holds a field's boundary as `given`
    const ad_recovery_settings *settings;
    const ad_recovery_model *model;
    int threads;
    ad_carrier_air air;
    ad_hazard_rule rule;
    ad_boundary boundary;

    float by_ratio_m[3]; // the drogue by eq. 6; NaN if it trails too flat
    ad_cable cable;      // with no links if none clears the hazard
    vec3 swing_m;        // RMS

    const ad_flow_field *field; // or nullptr, and then none of the rest is set
    ad_field_index index;
    double unsafe_area_m2, boundary_area_m2; // over the field's extent in x
    double model_error_mps;                  // RMS, a quarter span or more from the wing's plane
    double lift_ratio; // rho V Gamma b0 over the scenario's weight; NaN if not measured
} ad_hazard_study;

// `scenario` is a recovery's, read but not prepared. `field` may be nullptr; it is reordered, and
// must outlive the study. 0 threads is one for each core. Free the study whatever the status.
ad_status ad_study_hazard(ad_scenario *scenario, ad_flow_field *field, int threads,
                          ad_hazard_study *study, ad_error *error);

void ad_free_hazard_study(ad_hazard_study *study);

#endif

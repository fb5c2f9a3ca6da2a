// Solving a carrier's flow with OpenFOAM: mesh it, trim its lift to its weight, and sample the air.
#ifndef AD_CAMPAIGN_CFD_H
#define AD_CAMPAIGN_CFD_H

#include "core/progress.h"
#include "files/cfd_case.h"

#include <limits.h>

typedef struct ad_cfd_options {
    bool replace;    // an earlier case in the folder
    bool write_only; // and run nothing
} ad_cfd_options;

typedef struct ad_cfd_result {
    char field[PATH_MAX];
    long cells;
    int iterations;
    float lift_n, drag_n;
    float angle_of_attack_rad; // of the surface's x axis, as it was given
    ad_vortex_pair pair;       // measured in the field
    float wake_lift_n;         // rho V Gamma b0
} ad_cfd_result;

// Takes a case whose tilt and last iteration are zero. May turn its surface nose up or down.
ad_status ad_solve_carrier(ad_cfd_case *cfd, ad_cfd_options options, const ad_progress *progress,
                           ad_cfd_result *result, ad_error *error);

#endif

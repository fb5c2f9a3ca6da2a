#include "design/severity.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

static const float unknown_severity = 1e6f;

ad_status ad_new_gauge(const ad_carrier_air *air, const ad_tolerance *tolerance, const float *y_m,
                       int count, ad_gauge *gauge, ad_error *error) {
    *gauge = (ad_gauge){.air = air, .tolerance = *tolerance, .row.count = count};
    memcpy(gauge->row.y_m, y_m, count * sizeof *y_m);
    if (tolerance->criterion == AD_BY_CROSSFLOW) {
        return AD_OK;
    }
    gauge->weights = malloc(count * sizeof *gauge->weights);
    if (!gauge->weights) {
        return AD_OUT_OF_MEMORY(error);
    }
    for (int i = 0; i < count; i++) {
        ad_weigh_strips(&tolerance->wing, air->wake.speed_mps, &gauge->row, y_m[i],
                        &gauge->weights[i]);
    }
    return AD_OK;
}

float ad_gauge_row(const ad_gauge *gauge, float x_m, float z_m, float *severity) {
    ad_air_row row = gauge->row;
    ad_sample_row(gauge->air, x_m, z_m, &row);
    const ad_tolerance *limit = &gauge->tolerance;
    const float per_limit = 1 / (gauge->weights ? limit->roll_coefficient : limit->crossflow_mps);
    float worst = 0;
    for (int i = 0; i < row.count; i++) {
        const float size = gauge->weights ? absolute(ad_roll_coefficient(&gauge->weights[i], &row))
                                          : root(square(row.v_mps[i]) + square(row.w_mps[i]));
        severity[i] = lesser(size * per_limit, unknown_severity); // also for NaN
        worst = greater(worst, severity[i]);
    }
    return worst;
}

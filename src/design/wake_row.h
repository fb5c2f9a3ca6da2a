// The wake model along a line across the carrier's track, at every lane width.
#ifndef AD_DESIGN_WAKE_ROW_H
#define AD_DESIGN_WAKE_ROW_H

#include "core/widths.h"
#include "world/wake.h"

enum { AD_ROW_CAPACITY = 512 }; // a multiple of every width

typedef struct ad_air_row {
    int count;
    float y_m[AD_ROW_CAPACITY]; // rising
    float v_mps[AD_ROW_CAPACITY], w_mps[AD_ROW_CAPACITY];
} ad_air_row;

typedef struct ad_wake_sampler {
    void (*fill)(const ad_wake *wake, float x_m, float z_m, ad_air_row *row);
} ad_wake_sampler;

AD_DECLARE_WIDTHS(ad_wake_sampler, ad_wake_sampler);

#endif

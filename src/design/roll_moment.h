// The rolling moment that uneven upwash puts on a wing, by strip theory (recovery paper, eq. 4).
#ifndef AD_DESIGN_ROLL_MOMENT_H
#define AD_DESIGN_ROLL_MOMENT_H

#include "design/wake_row.h"

typedef enum ad_planform { AD_PLANFORM_RECTANGULAR, AD_PLANFORM_ELLIPTIC } ad_planform;

typedef struct ad_wing {
    float span_m, lift_slope_per_rad;
    ad_planform planform;
} ad_wing;

// The moment is linear in the upwash, so one set of weights serves every row with the same y.
typedef struct ad_roll_weights {
    int first, last;
    float per_mps[AD_ROW_CAPACITY];
} ad_roll_weights;

// For a wing centred at `y_m`. The upwash runs straight between the row's positions, of which
// there are at least two, and holds its value beyond them.
void ad_weigh_strips(const ad_wing *wing, float speed_mps, const ad_air_row *row, float y_m,
                     ad_roll_weights *weights);

// The moment over dynamic pressure, the wing's area and its span; positive lifts the left wing.
static inline float ad_roll_coefficient(const ad_roll_weights *weights, const ad_air_row *row) {
    float sum = 0;
    for (int i = weights->first; i <= weights->last; i++) {
        sum += weights->per_mps[i] * row->w_mps[i];
    }
    return sum;
}

#endif

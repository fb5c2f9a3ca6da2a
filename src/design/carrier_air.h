// The air around a carrier: an imported field where it has data, and the wake model elsewhere.
#ifndef AD_DESIGN_CARRIER_AIR_H
#define AD_DESIGN_CARRIER_AIR_H

#include "design/field_circulation.h"
#include "design/wake_row.h"

typedef struct ad_carrier_air {
    ad_wake wake;
    const ad_field_index *field; // or nullptr
    bool is_measured;            // the wake's vortex pair is the field's, as `measured` gives it
    ad_measured_pair measured;
} ad_carrier_air;

// `field` may be nullptr. Otherwise the model takes on the field's vortex pair, if it shows one.
ad_carrier_air ad_carrier_air_of(ad_wake wake, const ad_field_index *field);

// As measured in the field, or else as it leaves the wing.
static inline ad_vortex_pair ad_reported_pair(const ad_carrier_air *air) {
    return air->is_measured ? air->measured.pair : air->wake.pair;
}

// Fills in the crossflow at the row's positions. It is NaN where the field says it is unknown.
void ad_sample_row(const ad_carrier_air *air, float x_m, float z_m, ad_air_row *row);

// The RMS size of the difference between the model's velocity and the field's, over the points at
// least `clear_m` above or below the wing. NaN if there are none.
double ad_model_error(const ad_wake *wake, const ad_field_index *field, float clear_m);

#endif

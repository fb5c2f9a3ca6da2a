// How a towed cable hangs in steady air.
#ifndef AD_WORLD_CABLE_REST_H
#define AD_WORLD_CABLE_REST_H

#include "world/cable.h"
#include "world/wake.h"

// `wake` may be nullptr, for still air.
void ad_hang_cable(const ad_tow *tow, float length_m, const ad_wake *wake, ad_cable *cable);

// The longest step at which advance_cable() is stable, with room for gusts.
float ad_cable_step_limit(const ad_cable *cable);

#endif

// Placing a vehicle's movable parts so that its centre of mass is at the centre of its rotors.
#ifndef AD_CAMPAIGN_BALANCE_H
#define AD_CAMPAIGN_BALANCE_H

#include "design/mass_properties.h"

// Moves parts within their travel, as little as will do, and into no single part that they were
// clear of. The result repeats exactly.
ad_status ad_balance_parts(ad_parts *parts, ad_error *error);

#endif

// Finds the air that a UAV cannot bear, and projects it onto the carrier's plane of symmetry.
#ifndef AD_DESIGN_UNSAFE_REGION_H
#define AD_DESIGN_UNSAFE_REGION_H

#include "design/region.h"
#include "design/severity.h"

// The region is in one piece, with no empty station. It holds the airframe with room for half the
// UAV's span, and every point of a field that is over the crossflow limit or has no velocity.
// Only a field's scan uses more than one of the `threads`.
ad_status ad_find_unsafe_region(const ad_carrier_air *air, const ad_tolerance *tolerance,
                                int threads, ad_region *region, ad_error *error);

#endif

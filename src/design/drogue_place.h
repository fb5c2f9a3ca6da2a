// Where a drogue hangs, outside the hazard.
#ifndef AD_DESIGN_DROGUE_PLACE_H
#define AD_DESIGN_DROGUE_PLACE_H

#include "design/boundary.h"
#include "world/cable_rest.h"

#define AD_LONGEST_CABLE_M 2000.0f

// The recovery paper's eq. 6: along the sum of the drogue's drag and weight from the wing's
// centre, `k2` times as far as the boundary. False if that is farther than the longest cable.
bool ad_drogue_by_ratio(const ad_prism *hazard, float drag_n, float weight_n, float k2,
                        float position_m[3]);

// Hangs the shortest cable whose drogue rests `clearance_m` outside the hazard. False if even the
// longest does not.
bool ad_hang_shortest_cable(const ad_tow *tow, const ad_wake *wake, const ad_prism *hazard,
                            float clearance_m, ad_cable *cable);

#endif

// A recovery scenario's wake and hazard boundary.
#ifndef AD_MISSION_RECOVERY_HAZARD_H
#define AD_MISSION_RECOVERY_HAZARD_H

#include "design/hazard.h"
#include "mission/recovery_settings.h"

ad_wake ad_recovery_wake(const ad_recovery_settings *settings);

ad_hazard_rule ad_recovery_hazard_rule(const ad_recovery_settings *settings);

// The boundary that hazard.model selects.
ad_status ad_recovery_boundary(const ad_recovery_settings *settings, ad_boundary *boundary,
                               ad_error *error);

// Writes a boundary into the settings, as one that holds only for their carrier and limit.
void ad_give_boundary(ad_recovery_settings *settings, const ad_boundary *boundary);

// Makes the settings keep their boundary whatever is then changed, as training needs when it
// varies the carrier's speed.
ad_status ad_hold_boundary(ad_recovery_settings *settings, ad_error *error);

#endif

// A recovery scenario's drogue.
#ifndef AD_MISSION_RECOVERY_DROGUE_H
#define AD_MISSION_RECOVERY_DROGUE_H

#include "mission/recovery.h"

// Eq. 6 for the scenario's drogue. False if it trails too flat to leave the hazard.
bool ad_recovery_drogue_by_ratio(const ad_recovery_settings *settings, const ad_prism *hazard,
                                 float position_m[3]);

// Sets the model's drogue, given its hazard.
ad_status ad_prepare_drogue(const ad_recovery_settings *settings, ad_recovery_model *model,
                            ad_error *error);

#endif

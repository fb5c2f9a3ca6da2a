// A recovery scenario's drogue.
#ifndef AD_MISSION_RECOVERY_DROGUE_H
#define AD_MISSION_RECOVERY_DROGUE_H

#include "mission/recovery.h"

// Eq. 6 for the scenario's drogue. False if it trails too flat to leave the hazard.
bool ad_recovery_drogue_by_ratio(const ad_recovery_settings *settings, const ad_prism *hazard,
                                 float position_m[3]);

// The scenario's cable at its stated length, or else the shortest that clears the model's hazard.
ad_status ad_recovery_hang_cable(const ad_recovery_settings *settings,
                                 const ad_recovery_model *model, ad_cable *cable, ad_error *error);

// Sets the model's drogue, its cable and the gusts on them, given its carrier and hazard.
ad_status ad_prepare_drogue(const ad_recovery_settings *settings, ad_recovery_model *model,
                            ad_error *error);

// The drogue's RMS distance from its rest position on each axis, over 20 minutes of flight; less
// if the cable needs many substeps.
vec3 ad_drogue_swing(const ad_recovery_model *model, uint64_t seed);

#endif

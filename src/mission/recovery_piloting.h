// Derives a recovery's pilot from its settings: min-time guidance, the capture and the filter.
#ifndef AD_MISSION_RECOVERY_PILOTING_H
#define AD_MISSION_RECOVERY_PILOTING_H

#include "mission/recovery.h"

// The model's hazard and drogue have to be in place.
ad_status ad_prepare_pilot(const ad_recovery_settings *settings, ad_recovery_model *model,
                           ad_error *error);

#endif

#include "mission/landing.h"
#include "mission/mission.h"
#include "mission/recovery.h"
#include "mission/tracking.h"

const ad_mission *const ad_missions[] = {
    &ad_recovery_mission,
    &ad_landing_mission,
    &ad_tracking_mission,
    nullptr,
};

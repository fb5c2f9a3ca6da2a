#include "mission/mission.h"
#include "mission/recovery.h"

const ad_mission *const ad_missions[] = {
    &ad_recovery_mission,
    NULL,
};

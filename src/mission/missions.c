#include "mission/mission.h"

const ad_mission *const ad_missions[] = {
    NULL,
};

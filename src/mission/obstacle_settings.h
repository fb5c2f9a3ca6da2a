// How a scenario lists obstacles, in every mission that has them.
#ifndef AD_MISSION_OBSTACLE_SETTINGS_H
#define AD_MISSION_OBSTACLE_SETTINGS_H

#include "aerodock/status.h"
#include "core/param.h"
#include "math/obstacle.h"

extern const ad_param ad_obstacle_params[];

// The row for a member `ad_obstacles obstacles` of struct `S`. The help text names the frame.
#define AD_OBSTACLES(S, text)                                                                      \
    {.key = "obstacles",                                                                           \
     .type = AD_PARAM_LIST,                                                                        \
     .offset = offsetof(S, obstacles.list),                                                        \
     .fields = ad_obstacle_params,                                                                 \
     .count = AD_MAX_OBSTACLES,                                                                    \
     .stride = sizeof(ad_obstacle),                                                                \
     .length_offset = offsetof(S, obstacles.count),                                                \
     .help = (text)}

// Refuses an obstacle with no volume, which a UAV could cross between two steps.
ad_status ad_check_obstacles(const ad_obstacles *obstacles, ad_error *error);

#endif

// The reward for one decision of the recovery policy (eq. 20-25).
#ifndef AD_LEARN_RECOVERY_REWARD_H
#define AD_LEARN_RECOVERY_REWARD_H

#include "mission/recovery.h"

// The reward is progress - cost + bonus.
typedef struct ad_reward {
    float progress; // R_dis and R_sync: the fall in ad_way_to_go()
    float cost;     // R_safe, and time and breaches where those count
    float bonus;    // R_done
} ad_reward;

// How far a state is from docking, in units of reward.
float ad_way_to_go(ad_training_reward kind, const ad_recovery_model *model,
                   const ad_recovery_observation *state);

ad_reward ad_recovery_reward(ad_training_reward kind, const ad_recovery_model *model,
                             const ad_recovery_observation *before,
                             const ad_recovery_observation *after);

#endif

// The `training` group of a recovery scenario, which only `train` reads.
#ifndef AD_MISSION_TRAINING_SETTINGS_H
#define AD_MISSION_TRAINING_SETTINGS_H

#include "core/param.h"
#include "flight/potential_field.h"

typedef enum ad_training_action { AD_ACTION_PER_AXIS, AD_ACTION_TWO_GAINS } ad_training_action;
typedef enum ad_training_reward { AD_REWARD_TIMED, AD_REWARD_PAPER } ad_training_reward;
typedef enum ad_training_precision {
    AD_TRAIN_AUTO,
    AD_TRAIN_FP32,
    AD_TRAIN_BF16
} ad_training_precision;

typedef struct ad_training_settings {
    int updates;
    ad_training_action action;
    float decision_interval_s;
    ad_training_reward reward;
    bool other_cases;
    ad_training_precision precision;
    float actor_learning_rate, critic_learning_rate, discount;
    int validation_runs;
    ad_field_gains field;
    float attraction_ratio, repulsion_ratio;
} ad_training_settings;

extern const ad_param ad_training_params[];
extern const ad_param ad_field_gain_params[];

ad_training_settings ad_training_defaults(void);

#endif

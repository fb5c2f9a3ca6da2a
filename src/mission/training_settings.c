#include "mission/training_settings.h"

static const char *const actions[] = {"per-axis", "two-gains", nullptr};
static const char *const rewards[] = {"timed", "paper", nullptr};
static const char *const precisions[] = {"auto", "fp32", "bf16", nullptr};

const ad_param ad_field_gain_params[] = {
    AD_NUMBERS(ad_field_gains, damping_per_s, 1e-3f, 100,
               "acceleration per unit of velocity error (K_a)"),
    AD_NUMBERS(ad_field_gains, attraction_per_s, 1e-4f, 100, "closing speed per metre to go (W_a)"),
    AD_NUMBERS(ad_field_gains, repulsion_per_s, 0, 1000,
               "strength of the hazard's repulsion (W_b)"),
    AD_NUMBERS(ad_field_gains, repulsion_range_m, 0.1f, 2000,
               "distance over which repulsion fades (W_c = 1 / range^2)"),
    {},
};

const ad_param ad_training_params[] = {
    AD_INTEGER(ad_training_settings, updates, 1, 1e8f, "SAC updates, of 512 transitions each"),
    AD_CHOICE(ad_training_settings, action, actions,
              "attraction and repulsion for each axis, or the paper's two gains"),
    AD_NUMBER(ad_training_settings, decision_interval_s, 0.01f, 10,
              "how long the policy holds its gains"),
    AD_CHOICE(ad_training_settings, reward, rewards,
              "eq. 20-25 with terms for time and breaches, or as the paper has them"),
    AD_FLAG(ad_training_settings, other_cases,
            "also train from all round the carrier, and at other carrier speeds"),
    AD_CHOICE(ad_training_settings, precision, precisions,
              "of the matrix products; auto takes bf16 where the CPU has it"),
    AD_NUMBER(ad_training_settings, actor_learning_rate, 1e-6f, 0.1f,
              "at the start; it falls as training goes on"),
    AD_NUMBER(ad_training_settings, critic_learning_rate, 1e-6f, 0.1f,
              "at the start; it falls as training goes on"),
    AD_NUMBER(ad_training_settings, discount, 0.5f, 0.9999f, "per decision"),
    AD_INTEGER(ad_training_settings, validation_runs, 16, 1e6f,
               "flights that each candidate policy is judged on"),
    AD_GROUP(ad_training_settings, field, ad_field_gain_params,
             "the gains that the policy multiplies: forward, left, up"),
    AD_NUMBER(ad_training_settings, attraction_ratio, 1, 1000,
              "the most by which the policy may multiply or divide attraction"),
    AD_NUMBER(ad_training_settings, repulsion_ratio, 1, 1000,
              "the most by which the policy may multiply or divide repulsion"),
    {},
};

ad_training_settings ad_training_defaults(void) {
    return (ad_training_settings){
        .updates = 100000,
        .action = AD_ACTION_PER_AXIS,
        .decision_interval_s = 2,
        .reward = AD_REWARD_TIMED,
        .other_cases = true,
        .precision = AD_TRAIN_AUTO,
        .actor_learning_rate = 1e-3f,
        .critic_learning_rate = 2e-3f,
        .discount = 0.985f,
        .validation_runs = 8192,
        .field = {{10, 10, 10}, {0.15f, 0.15f, 0.15f}, {0.1f, 0.1f, 0.1f}, {30, 30, 30}},
        .attraction_ratio = 15,
        .repulsion_ratio = 20,
    };
}

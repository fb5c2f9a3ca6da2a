// How far a trained policy meets the decrease condition of the recovery paper's theorem 4.
#ifndef AD_LEARN_RECOVERY_STABILITY_H
#define AD_LEARN_RECOVERY_STABILITY_H

#include "learn/recovery_cases.h"
#include "learn/sac.h"

// Eq. 31 asks that a Lyapunov function fall on average by `rate` times the cost of each step,
// with `rate` above zero. That function is the critics' estimate of the cost still to come.
typedef struct ad_stability {
    double decisions; // sampled
    double rate;      // the largest for which eq. 31 holds over them
    double falling;   // the share of single decisions after which the function was lower
} ad_stability;

// Flies the agent's deterministic policy, and changes nothing in the agent.
ad_status ad_measure_stability(ad_sac *sac, const ad_recovery_cases *cases,
                               ad_training_reward reward, uint64_t seed, ad_stability *stability,
                               ad_error *error);

#endif

// Whether a scenario flies a PRL policy outside what it was trained for.
#ifndef AD_LEARN_POLICY_RANGE_H
#define AD_LEARN_POLICY_RANGE_H

#include "files/scenario.h"

// Training's slowest and fastest carriers, as shares of the way from the scenario's speed to the
// UAV's limits.
constexpr float ad_slowest_shift = -0.6f;
constexpr float ad_fastest_shift = 0.5f;

// What differs in the first variant that does, or "". The scenario need not be prepared.
ad_status ad_why_retrain(const ad_scenario *scenario, ad_phrase *why, ad_error *error);

#endif

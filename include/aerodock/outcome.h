// How an episode ends.
#ifndef AERODOCK_OUTCOME_H
#define AERODOCK_OUTCOME_H

typedef enum ad_outcome {
    AD_SUCCESS,
    AD_BREACH,   // entered a hazard or keep-out zone
    AD_MISSED,   // arrived, but not within the mission's limits
    AD_TIMEOUT,  // still flying at time_limit_s
    AD_DIVERGED, // the state stopped being finite
    AD_OUTCOME_COUNT,
    AD_FLYING = AD_OUTCOME_COUNT,
} ad_outcome;

#endif

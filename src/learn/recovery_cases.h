// The cases that a policy trains and is validated on. A policy that has met only one scenario's
// starts fails from other sides, so these go all round the carrier, at several of its speeds.
#ifndef AD_LEARN_RECOVERY_CASES_H
#define AD_LEARN_RECOVERY_CASES_H

#include "mission/recovery.h"

enum { AD_CASE_COUNT = 16 };

// The models point to `policy`, so this must not be moved.
typedef struct ad_recovery_cases {
    ad_policy policy; // its interface is set from the start; the trainer fills in weights
    ad_recovery_model models[AD_CASE_COUNT];
} ad_recovery_cases;

typedef struct ad_validation {
    double runs, docked, breaches;
    double mean_time_s; // of the docked flights
    double cost;        // mean time, with each failure counted as a very long flight
} ad_validation;

// What a policy that is trained on these settings sees and sets.
ad_policy_interface ad_interface_for(const ad_recovery_settings *settings);

ad_status ad_prepare_cases(const ad_recovery_settings *settings, ad_recovery_cases *cases,
                           ad_error *error);

// Flies `cases->policy` through the flight code, on starts that training never draws.
ad_status ad_validate_cases(const ad_recovery_cases *cases, uint64_t seed, int runs, int threads,
                            ad_validation *validation, ad_error *error);

#endif

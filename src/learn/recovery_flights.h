// Flights in progress for a learner to act on, sixteen in each case, restarted as they end.
#ifndef AD_LEARN_RECOVERY_FLIGHTS_H
#define AD_LEARN_RECOVERY_FLIGHTS_H

#include "learn/recovery_cases.h"

enum { AD_FLIGHTS_PER_CASE = 16, AD_FLIGHT_COUNT = AD_CASE_COUNT * AD_FLIGHTS_PER_CASE };

enum { AD_KEPT_FAILURES = 32 };

// A good policy fails too seldom for the critics to learn where, so a share of the flights start
// as one did that failed.
typedef struct ad_case_history {
    uint64_t restarts, failures;
    uint64_t failed[AD_KEPT_FAILURES];    // episode numbers, in a ring
    uint64_t flying[AD_FLIGHTS_PER_CASE]; // episode numbers; 0 for a repeat
} ad_case_history;

typedef struct ad_recovery_flights {
    const ad_recovery_cases *cases;
    const ad_kernel *kernel;
    const ad_recovery_trainer *trainer;
    uint64_t seed;
    bool repeats_failures;
    // The rest is what a checkpoint needs.
    uint64_t next_episode;
    ad_case_history histories[AD_CASE_COUNT];
    char *states;
    size_t states_size;
} ad_recovery_flights;

// Starts every flight, numbering episodes from `first_episode`. Release `states` with free().
ad_status ad_start_flights(const ad_recovery_cases *cases, uint64_t seed, uint64_t first_episode,
                           ad_recovery_flights *flights, ad_error *error);

const ad_recovery_model *ad_flight_model(const ad_recovery_flights *flights, int flight);

// Restarts the flights that have ended, and gives the state of each.
void ad_observe_flights(ad_recovery_flights *flights, ad_recovery_observation now[AD_FLIGHT_COUNT]);

// Flies one decision interval, with action_count actions for each flight.
void ad_advance_flights(ad_recovery_flights *flights, const float *actions, int threads,
                        ad_recovery_observation after[AD_FLIGHT_COUNT]);

// The policy's inputs of every flight, in the rows that SAC takes.
void ad_gather_inputs(const ad_recovery_observation states[AD_FLIGHT_COUNT], float *inputs);

#endif

#include "learn/recovery_flights.h"

#include "core/error.h"

#include <string.h>

enum { REPEAT_EVERY = 4 }; // restarts

static int state_count(const ad_recovery_flights *flights) {
    return AD_FLIGHT_COUNT / flights->kernel->lanes;
}

// The one past the last is scratch space.
static void *state_at(const ad_recovery_flights *flights, int index) {
    return flights->states + flights->kernel->state_size * index;
}

const ad_recovery_model *ad_flight_model(const ad_recovery_flights *flights, int flight) {
    return &flights->cases->models[flight / AD_FLIGHTS_PER_CASE];
}

ad_status ad_start_flights(const ad_recovery_cases *cases, uint64_t seed, uint64_t first_episode,
                           ad_recovery_flights *flights, ad_error *error) {
    static const ad_recovery_trainer *const trainers[] = AD_WIDTHS(ad_recovery_trainer);
    const ad_kernel *kernel = ad_recovery_mission.kernels[ad_width_index(0)];
    *flights = (ad_recovery_flights){
        .cases = cases,
        .kernel = kernel,
        .trainer = trainers[ad_width_index(0)],
        .seed = seed,
        .next_episode = first_episode + AD_FLIGHT_COUNT,
    };
    flights->states_size = kernel->state_size * state_count(flights);
    flights->states = ad_new_states(kernel, state_count(flights) + 1);
    if (!flights->states) {
        return AD_OUT_OF_MEMORY(error);
    }
    for (int i = 0; i < state_count(flights); i++) {
        const int first = i * kernel->lanes;
        kernel->reset(ad_flight_model(flights, first), state_at(flights, i), seed,
                      first_episode + first);
    }
    return AD_OK;
}

static uint64_t choose_episode(ad_recovery_flights *flights, int flight, ad_outcome last) {
    ad_case_history *history = &flights->histories[flight / AD_FLIGHTS_PER_CASE];
    uint64_t *flying = &history->flying[flight % AD_FLIGHTS_PER_CASE];
    if (flights->repeats_failures && last != AD_SUCCESS && *flying != 0) {
        history->failed[history->failures++ % AD_KEPT_FAILURES] = *flying;
    }
    const uint64_t kept =
        history->failures < AD_KEPT_FAILURES ? history->failures : AD_KEPT_FAILURES;
    const uint64_t slot = history->restarts / REPEAT_EVERY % AD_KEPT_FAILURES;
    if (history->restarts++ % REPEAT_EVERY == 0 && slot < kept) {
        *flying = 0;
        return history->failed[slot];
    }
    *flying = flights->next_episode++;
    return *flying;
}

void ad_observe_flights(ad_recovery_flights *flights,
                        ad_recovery_observation now[AD_FLIGHT_COUNT]) {
    const ad_kernel *kernel = flights->kernel;
    void *fresh = state_at(flights, state_count(flights));
    for (int i = 0; i < state_count(flights); i++) {
        const int first = i * kernel->lanes;
        const ad_recovery_model *model = ad_flight_model(flights, first);
        flights->trainer->observe(model, state_at(flights, i), &now[first]);
        bool restarted = false;
        for (int lane = 0; lane < kernel->lanes; lane++) {
            if (now[first + lane].outcome != AD_FLYING) {
                const uint64_t episode =
                    choose_episode(flights, first + lane, now[first + lane].outcome);
                kernel->reset(model, fresh, flights->seed, episode);
                restarted = true;
                ad_copy_lane(kernel, state_at(flights, i), lane, fresh, 0);
            }
        }
        if (restarted) {
            flights->trainer->observe(model, state_at(flights, i), &now[first]);
        }
    }
}

void ad_advance_flights(ad_recovery_flights *flights, const float *actions, int threads,
                        ad_recovery_observation after[AD_FLIGHT_COUNT]) {
    const int action_count = flights->cases->policy.interface.action_count;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int i = 0; i < state_count(flights); i++) {
        const int first = i * flights->kernel->lanes;
        const ad_recovery_model *model = ad_flight_model(flights, first);
        flights->trainer->act(model, state_at(flights, i), &actions[first * action_count]);
        flights->trainer->observe(model, state_at(flights, i), &after[first]);
    }
}

void ad_gather_inputs(const ad_recovery_observation states[AD_FLIGHT_COUNT], float *inputs) {
    for (int i = 0; i < AD_FLIGHT_COUNT; i++) {
        memcpy(&inputs[i * AD_POLICY_INPUTS], states[i].inputs, sizeof states[i].inputs);
    }
}

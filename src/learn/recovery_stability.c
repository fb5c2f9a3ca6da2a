#include "learn/recovery_stability.h"

#include "core/error.h"
#include "learn/recovery_flights.h"
#include "learn/recovery_reward.h"
#include "math/random.h"

#include <stdlib.h>

enum { ROUNDS = 200 }; // a few whole flights in each of the places

typedef struct survey {
    ad_sac *sac;
    ad_training_reward reward;
    ad_recovery_flights flights;
    double fall, cost, falls, decisions;
} survey;

// The value is the progress to come less the cost to come, and the progress is known.
static void cost_to_come(const survey *sums, const ad_recovery_observation *states, float *actions,
                         float *costs) {
    float inputs[AD_FLIGHT_COUNT * AD_POLICY_INPUTS];
    ad_gather_inputs(states, inputs);
    ad_sac_act(sums->sac, inputs, AD_FLIGHT_COUNT, false, actions);
    ad_sac_value(sums->sac, inputs, actions, AD_FLIGHT_COUNT, costs);
    for (int i = 0; i < AD_FLIGHT_COUNT; i++) {
        costs[i] =
            ad_way_to_go(sums->reward, ad_flight_model(&sums->flights, i), &states[i]) - costs[i];
    }
}

static void survey_round(survey *sums) {
    ad_recovery_observation before[AD_FLIGHT_COUNT];
    ad_recovery_observation after[AD_FLIGHT_COUNT];
    float actions[AD_FLIGHT_COUNT * AD_AXIS_GAINS];
    float level_before[AD_FLIGHT_COUNT];
    float level_after[AD_FLIGHT_COUNT];
    ad_observe_flights(&sums->flights, before);
    cost_to_come(sums, before, actions, level_before);
    ad_advance_flights(&sums->flights, actions, 1, after);
    cost_to_come(sums, after, actions, level_after);
    for (int i = 0; i < AD_FLIGHT_COUNT; i++) {
        if (after[i].outcome != AD_FLYING) {
            continue; // the critics never learn a value for a flight that has ended
        }
        const ad_recovery_model *model = ad_flight_model(&sums->flights, i);
        sums->cost += ad_recovery_reward(sums->reward, model, &before[i], &after[i]).cost;
        sums->fall += level_before[i] - level_after[i];
        sums->falls += level_after[i] < level_before[i];
        sums->decisions++;
    }
}

ad_status ad_measure_stability(ad_sac *sac, const ad_recovery_cases *cases,
                               ad_training_reward reward, uint64_t seed, ad_stability *stability,
                               ad_error *error) {
    survey sums = {.sac = sac, .reward = reward};
    AD_TRY(ad_start_flights(cases, seed, AD_VALIDATION_EPISODES, &sums.flights, error));
    for (int round = 0; round < ROUNDS; round++) {
        survey_round(&sums);
    }
    free(sums.flights.states);
    *stability = (ad_stability){sums.decisions, sums.fall / sums.cost, sums.falls / sums.decisions};
    return AD_OK;
}

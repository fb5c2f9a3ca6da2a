#include "learn/recovery_training.h"

#include "core/error.h"
#include "learn/recovery_reward.h"
#include "math/random.h"

#include <stdlib.h>
#include <string.h>

enum {
    // Flights cost far less than updates, so each transition is used only about four times.
    UPDATES_PER_ROUND = 2,
    WARM_UP_TRANSITIONS = 20000,
    MIN_UPDATES_PER_POINT = 1000,
};

static const float final_rate_scale = 0.03f;

static ad_sac_settings sac_settings(const ad_training *training) {
    static const ad_precision precisions[] = {[AD_TRAIN_AUTO] = AD_PRECISION_AUTO,
                                              [AD_TRAIN_FP32] = AD_PRECISION_FP32,
                                              [AD_TRAIN_BF16] = AD_PRECISION_BF16};
    const int actions = training->cases.policy.interface.action_count;
    ad_sac_settings sac = ad_sac_defaults(AD_POLICY_INPUTS, actions);
    sac.hidden = AD_POLICY_HIDDEN;
    sac.actor_rate = training->settings.actor_learning_rate;
    sac.critic_rate = training->settings.critic_learning_rate;
    sac.discount = training->settings.discount;
    // Far below the usual -1 for each action: docking needs gains that are right to a few percent.
    sac.target_entropy = -2.5f * (float)actions;
    sac.initial_temperature = 0.02f;
    sac.tau = 0.02f;
    sac.replay_capacity = 1000000;
    sac.precision = precisions[training->settings.precision];
    sac.threads = training->threads;
    sac.seed = training->seed;
    return sac;
}

static ad_status start(ad_training *training, const ad_recovery_settings *settings,
                       ad_error *error) {
    AD_TRY(ad_prepare_cases(settings, &training->cases, error));
    AD_TRY(ad_start_flights(&training->cases, training->seed, AD_TRAINING_EPISODES,
                            &training->flights, error));
    training->flights.repeats_failures = true;
    training->record.best.interface = training->cases.policy.interface;
    const ad_sac_settings sac = sac_settings(training);
    return ad_sac_create(&sac, &training->sac, error);
}

ad_status ad_training_create(const ad_recovery_settings *settings, uint64_t seed, int threads,
                             ad_training **training, ad_error *error) {
    ad_training *created = calloc(1, sizeof *created);
    if (!created) {
        return AD_OUT_OF_MEMORY(error);
    }
    created->settings = settings->training;
    created->seed = seed;
    created->threads = threads;
    const ad_status status = start(created, settings, error);
    if (status != AD_OK) {
        ad_training_destroy(created);
        return status;
    }
    *training = created;
    return AD_OK;
}

void ad_training_destroy(ad_training *training) {
    if (training) {
        ad_sac_destroy(training->sac);
        free(training->flights.states);
        free(training);
    }
}

static ad_status remember(ad_training *training, const ad_recovery_model *model,
                          const ad_recovery_observation *before, const float *actions,
                          const ad_recovery_observation *after, ad_error *error) {
    const ad_reward terms = ad_recovery_reward(training->settings.reward, model, before, after);
    const float reward = terms.progress - terms.cost + terms.bonus;
    // The time limit is no part of the state, so a flight that it cuts short keeps its value.
    const bool terminal = after->outcome == AD_SUCCESS || after->outcome == AD_BREACH;
    ad_training_tally *tally = &training->record.tally;
    tally->transitions++;
    tally->reward += reward;
    tally->ended += after->outcome != AD_FLYING;
    tally->docked += after->outcome == AD_SUCCESS;
    const ad_experience step = {.count = 1,
                                .observations = before->inputs,
                                .actions = actions,
                                .rewards = &reward,
                                .next_observations = after->inputs,
                                .terminal = &terminal};
    return ad_sac_remember(training->sac, &step, error);
}

static ad_status explore(ad_training *training, ad_error *error) {
    ad_recovery_observation before[AD_FLIGHT_COUNT];
    ad_recovery_observation after[AD_FLIGHT_COUNT];
    float inputs[AD_FLIGHT_COUNT * AD_POLICY_INPUTS];
    float actions[AD_FLIGHT_COUNT * AD_AXIS_GAINS];
    ad_observe_flights(&training->flights, before);
    ad_gather_inputs(before, inputs);
    ad_sac_act(training->sac, inputs, AD_FLIGHT_COUNT, true, actions);
    ad_advance_flights(&training->flights, actions, training->threads, after);
    const int action_count = training->cases.policy.interface.action_count;
    for (int i = 0; i < AD_FLIGHT_COUNT; i++) {
        if (before[i].outcome == AD_FLYING) { // else it began inside the hazard
            AD_TRY(remember(training, ad_flight_model(&training->flights, i), &before[i],
                            &actions[i * action_count], &after[i], error));
        }
    }
    return AD_OK;
}

const ad_curve_point *ad_best_point(const ad_training_record *record) {
    const ad_curve_point *best = record->curve;
    for (int i = 1; i < record->point_count; i++) {
        best = record->curve[i].validation.cost < best->validation.cost ? &record->curve[i] : best;
    }
    return best;
}

static ad_status add_point(ad_training *training, ad_sac_report report, ad_error *error) {
    ad_training_record *record = &training->record;
    ad_policy *policy = &training->cases.policy;
    const ad_sac_actor layers = {{policy->weights1, policy->weights2, policy->weights3},
                                 {policy->bias1, policy->bias2, policy->bias3}};
    ad_sac_copy_actor(training->sac, &layers);
    ad_curve_point *point = &record->curve[record->point_count];
    *point = (ad_curve_point){
        .updates = (double)ad_sac_update_count(training->sac),
        .transitions = record->tally.transitions,
        .training_docked = record->tally.docked / record->tally.ended,
        .training_return = record->tally.reward / record->tally.ended,
        .critic_loss = report.critic_loss,
        .actor_loss = report.actor_loss,
        .temperature = report.temperature,
        .entropy = report.entropy,
    };
    record->tally = (ad_training_tally){.transitions = point->transitions};
    AD_TRY(ad_validate_cases(&training->cases, training->seed, training->settings.validation_runs,
                             training->threads, &point->validation, error));
    record->point_count++;
    if (ad_best_point(record) != point) {
        return AD_OK;
    }
    record->best = *policy;
    return ad_measure_stability(training->sac, &training->cases, training->settings.reward,
                                training->seed, &record->stability, error);
}

bool ad_training_done(const ad_training *training) {
    return ad_sac_update_count(training->sac) >= (uint64_t)training->settings.updates;
}

int ad_points_due(const ad_training *training) {
    const int spread = (training->settings.updates + AD_MAX_VALIDATIONS - 1) / AD_MAX_VALIDATIONS;
    const int interval = spread > MIN_UPDATES_PER_POINT ? spread : MIN_UPDATES_PER_POINT;
    const bool done = ad_training_done(training);
    const int updates = done ? training->settings.updates : (int)ad_sac_update_count(training->sac);
    return updates / interval + (done && updates % interval != 0);
}

// Small steps at the end settle the policy, which the last failures in a thousand need.
static float rate_scale(const ad_training *training) {
    const float share =
        (float)ad_sac_update_count(training->sac) / (float)training->settings.updates;
    return 1 - (1 - final_rate_scale) * share;
}

ad_status ad_training_round(ad_training *training, ad_error *error) {
    AD_TRY(explore(training, error));
    if (training->record.tally.transitions < WARM_UP_TRANSITIONS) {
        return AD_OK;
    }
    for (int i = 0; i < UPDATES_PER_ROUND && !ad_training_done(training); i++) {
        ad_sac_report report;
        AD_TRY(ad_sac_update(training->sac, rate_scale(training), &report, error));
        if (training->record.point_count < ad_points_due(training)) {
            AD_TRY(add_point(training, report, error));
        }
    }
    return AD_OK;
}

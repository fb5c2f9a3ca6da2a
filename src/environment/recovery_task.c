// The recovery as a task. It flies the mission's own kernel, for the reward that `train` uses.
#include "core/error.h"
#include "environment/task.h"
#include "learn/recovery_cases.h"
#include "learn/recovery_reward.h"
#include "mission/episode.h"

#include <stdlib.h>
#include <string.h>

enum { COMMAND_COUNT = 3, OBSERVATION_COUNT = AD_POLICY_INPUTS + 5 };
static const float command_interval_s = 0.2f;
static const float clearance_knee_m = 10;

// The policy's inputs, and then what else matters to one who steers.
static const char *const names[OBSERVATION_COUNT] = {
    "offset_x_m",        "offset_y_m",        "offset_z_m",        "velocity_x_mps",
    "velocity_y_mps",    "velocity_z_mps",    "log_offset_x",      "log_offset_y",
    "log_offset_z",      "log_velocity_x",    "log_velocity_y",    "log_velocity_z",
    "log_braking_gap_x", "log_braking_gap_y", "log_braking_gap_z", "log_closing_x",
    "log_closing_y",     "log_closing_z",     "excess_speed_mps",  "gamma_rad",
    "psi_sin",           "psi_cos",           "log_clearance",
};

// The inputs that the policy sees in a mirror when the drogue is to its right.
static const int mirrored[] = {1, 4, 7, 10, 13};

typedef struct recovery_task {
    ad_recovery_model model; // first, so that the kernel can take the task for its model
    ad_policy policy;        // only its interface
    const ad_recovery_trainer *trainer;
    int lanes;
    ad_training_reward reward;
    ad_recovery_observation last[]; // of each flight
} recovery_task;

static void act(void *context, void *state, [[maybe_unused]] size_t first, const float *actions) {
    const recovery_task *task = context;
    (task->model.is_commanded ? task->trainer->command : task->trainer->act)(&task->model, state,
                                                                             actions);
}

static void fill_row(const recovery_task *task, const ad_recovery_observation *seen, float *row) {
    const ad_recovery_model *model = &task->model;
    const turn psi = turn_of(seen->psi_rad);
    const float own[] = {
        (seen->speed_mps - model->carrier.speed_mps) / task->policy.interface.span[3],
        seen->gamma_rad / model->limits.max_gamma_rad,
        psi.sin,
        psi.cos,
        0.4f * logarithm(1 + greater(0, seen->clearance_m) / clearance_knee_m),
    };
    memcpy(row, seen->inputs, sizeof seen->inputs);
    memcpy(row + AD_POLICY_INPUTS, own, sizeof own);
#pragma omp simd
    for (int i = 0; i < OBSERVATION_COUNT; i++) {
        row[i] = bounded_observation(row[i]);
    }
    for (size_t i = 0; i < sizeof mirrored / sizeof *mirrored; i++) {
        row[mirrored[i]] *= with_sign(1, seen->error[1]);
    }
}

static float reward_for(const recovery_task *task, const ad_recovery_observation *before,
                        ad_recovery_observation after) {
    if (after.outcome == AD_DIVERGED) {
        after = *before;
        after.outcome = AD_BREACH;
    }
    // `train` never misses. Unpunished, a miss would be a cheap way to stop the clock.
    after.outcome = after.outcome == AD_MISSED ? AD_BREACH : after.outcome;
    const ad_reward terms = ad_recovery_reward(task->reward, &task->model, before, &after);
    return terms.progress - terms.cost + terms.bonus;
}

static void report(void *context, void *state, size_t first, ad_lane_reports *lanes) {
    recovery_task *task = context;
    ad_recovery_observation now[AD_MAX_LANES];
    task->trainer->observe(&task->model, state, now);
    for (int lane = 0; lane < task->lanes; lane++) {
        fill_row(task, &now[lane], &lanes->observations[lane * OBSERVATION_COUNT]);
        lanes->rewards[lane] = reward_for(task, &task->last[first + lane], now[lane]);
        lanes->outcomes[lane] = now[lane].outcome;
        task->last[first + lane] = now[lane];
    }
}

// Under PRL the actions mean what the scenario's policy means by them, and otherwise what `train`
// would.
static void take_over(const ad_recovery_settings *settings, const ad_environment_options *options,
                      recovery_task *task) {
    ad_recovery_model *model = &task->model;
    const ad_policy_interface *interface = &task->policy.interface;
    task->policy.interface =
        settings->guidance.law == AD_LAW_PRL ? model->guidance.policy->interface : ad_interface_for(settings);
    model->is_commanded = options->actions == AD_ACT_BY_COMMANDS;
    model->guidance.law = AD_LAW_PRL;
    model->guidance.policy = &task->policy;
    model->guidance.field = interface->field;
    const float usual_s = model->is_commanded ? command_interval_s : interface->decision_interval_s;
    model->block_steps =
        steps_in(options->interval_s > 0 ? options->interval_s : usual_s, model->step_s);
}

static void name_observations(const recovery_task *own, ad_task *task) {
    const float *span = own->policy.interface.span;
    for (int i = 0; i < OBSERVATION_COUNT; i++) {
        task->names[i] = names[i];
        task->scales[i] = i < AD_POLICY_STATES ? span[i] : 1;
    }
    task->scales[AD_POLICY_INPUTS] = span[3];
    task->scales[AD_POLICY_INPUTS + 1] = own->model.limits.max_gamma_rad;
}

ad_status ad_make_recovery_task(const void *any_settings, const void *any_model,
                                const ad_environment_options *options, int width, ad_task *task,
                                ad_error *error) {
    static const ad_recovery_trainer *const trainers[] = AD_WIDTHS(ad_recovery_trainer);
    const ad_recovery_settings *settings = any_settings;
    const ad_recovery_model *model = any_model;
    if (options->actions == AD_ACT_ON_MOTORS) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "actions: a recovery's UAV has no rotors; expected gains or commands");
    }
    if (options->true_state && model->realism.has_sensor) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "true_state: a recovery is always observed through its sensor; for the "
                       "truth, leave `sensor` and `faults` at their defaults");
    }
    recovery_task *own =
        calloc(1, sizeof *own + (options->flights + AD_MAX_LANES) * sizeof *own->last);
    if (!own) {
        return AD_OUT_OF_MEMORY(error);
    }
    own->model = *model;
    own->trainer = trainers[width];
    own->lanes = ad_recovery_mission.kernels[width]->lanes;
    own->reward = settings->training.reward;
    take_over(settings, options, own);
    *task = (ad_task){
        .kernel = {*ad_recovery_mission.kernels[width], act, report, nullptr},
        .context = own,
        .at_time_limit = AD_TIMEOUT,
        .step_s = model->step_s,
        .interval_steps = own->model.block_steps,
        .action_count =
            own->model.is_commanded ? COMMAND_COUNT : own->policy.interface.action_count,
        .observation_count = OBSERVATION_COUNT,
    };
    name_observations(own, task);
    return AD_OK;
}

// The host API: environments.
#include "api/shared.h"
#include "campaign/campaign.h"
#include "environment/flights.h"
#include "mission/landing.h"
#include "mission/recovery.h"
#include "mission/tracking.h"

#include <stdlib.h>

static const float longest_interval_s = 10;

struct ad_environment {
    ad_scenario scenario;
    ad_task task;
    ad_flights *flights;
    size_t flight_count;
    bool started;
    const char *metric_names[AD_MAX_METRICS];
};

static ad_status check_options(const ad_environment_options *options, ad_error *error) {
    if (options->flights < 1 || options->flights > AD_MAX_FLIGHTS) {
        return AD_FAIL(error, AD_BAD_INPUT, "expected 1 to %d flights at once, got %d",
                       AD_MAX_FLIGHTS, options->flights);
    }
    if ((unsigned)options->actions > AD_ACT_ON_MOTORS) {
        return AD_FAIL(error, AD_BAD_INPUT, "actions: expected gains, commands or motors");
    }
    if (!(options->interval_s >= 0 && options->interval_s <= longest_interval_s)) {
        return AD_FAIL(error, AD_BAD_INPUT, "interval_s: expected 0 to %g, got %g",
                       longest_interval_s, options->interval_s);
    }
    return ad_check_threads(options->threads, error);
}

// Unless one is asked for, the narrowest that holds all the flights.
static int choose_width(const ad_mission *mission, const ad_environment_options *options) {
    int width = ad_width_index(options->lanes);
    while (!options->lanes && width > 0 && mission->kernels[width - 1]->lanes >= options->flights) {
        width--;
    }
    return width;
}

static ad_task_maker *maker_for(const ad_mission *mission) {
    if (mission == &ad_recovery_mission) {
        return ad_make_recovery_task;
    }
    if (mission == &ad_landing_mission) {
        return ad_make_landing_task;
    }
    return mission == &ad_tracking_mission ? ad_make_tracking_task : nullptr;
}

static ad_status set_up(const ad_scenario *base, const ad_environment_options *options,
                        ad_environment *environment, ad_error *error) {
    const ad_mission *mission = base->mission;
    ad_task_maker *make = maker_for(mission);
    if (!make) {
        return AD_FAIL(error, AD_BAD_INPUT, "a %s scenario has no environment", mission->name);
    }
    const ad_kernel *unused = nullptr;
    AD_TRY(ad_choose_kernel(mission, options->lanes, &unused, error));
    AD_TRY(ad_check_single(base, error));
    AD_TRY(check_options(options, error));
    ad_scenario *scenario = &environment->scenario;
    AD_TRY(ad_scenario_derive(base, (ad_texts){}, scenario, error));
    AD_TRY(make(scenario->settings, scenario->model, options, choose_width(mission, options),
                &environment->task, error));
    const int metric_count = ad_column_count(mission->metrics);
    for (int i = 0; i < metric_count; i++) {
        environment->metric_names[i] = mission->metrics[i].name;
    }
    environment->flight_count = options->flights;
    environment->flights =
        ad_new_flights(&environment->task, options->flights, metric_count, options->threads);
    return environment->flights ? AD_OK : AD_OUT_OF_MEMORY(error);
}

ad_status ad_open_environment(const ad_scenario *scenario, const ad_environment_options *options,
                              ad_environment **environment, ad_error *error) {
    AD_USE_C_LOCALE;
    *environment = calloc(1, sizeof **environment);
    const ad_status status =
        *environment ? set_up(scenario, options, *environment, error) : AD_OUT_OF_MEMORY(error);
    if (status != AD_OK) {
        ad_close_environment(*environment);
        *environment = nullptr;
    }
    return status;
}

void ad_close_environment(ad_environment *environment) {
    if (!environment) {
        return;
    }
    ad_free_flights(environment->flights);
    if (environment->task.release) {
        environment->task.release(environment->task.context);
    }
    free(environment->task.context);
    ad_scenario_free(&environment->scenario);
    free(environment);
}

ad_environment_facts ad_describe_environment(const ad_environment *environment) {
    const ad_task *task = &environment->task;
    return (ad_environment_facts){
        .action_count = task->action_count,
        .observation_count = task->observation_count,
        .metric_count = ad_column_count(environment->scenario.mission->metrics),
        .observation_names = task->names,
        .metric_names = environment->metric_names,
        .observation_scales = task->scales,
        .observation_limit = AD_OBSERVATION_LIMIT,
        .interval_s = (float)task->interval_steps / (1 / task->step_s),
        .interval_steps = task->interval_steps,
    };
}

void ad_reset_flights(ad_environment *environment, uint64_t seed, uint64_t first,
                      const ad_transitions *to) {
    environment->started = true;
    ad_begin_flights(environment->flights, seed, first, to);
}

static ad_status check_started(const ad_environment *environment, ad_error *error) {
    return environment->started ? AD_OK
                                : AD_FAIL(error, AD_BAD_INPUT, "reset the environment first");
}

ad_status ad_restart_flights(ad_environment *environment, const bool *chosen, ad_error *error) {
    AD_TRY(check_started(environment, error));
    ad_renew_flights(environment->flights, chosen);
    return AD_OK;
}

ad_status ad_step_flights(ad_environment *environment, const float *actions, int *ended,
                          ad_error *error) {
    AD_TRY(check_started(environment, error));
    const size_t count = environment->flight_count * environment->task.action_count;
    int missing = 0;
#pragma omp simd reduction(+ : missing)
    for (size_t i = 0; i < count; i++) {
        missing += isnan(actions[i]) ? 1 : 0;
    }
    if (missing > 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "%d of the actions are NaN", missing);
    }
    *ended = ad_fly_interval(environment->flights, actions);
    return AD_OK;
}

#include "campaign/tune.h"

#include "campaign/campaign.h"
#include "campaign/gain_space.h"
#include "math/random.h"

#include <math.h>
#include <nlopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// The cost has many valleys, and rare failures make it noisy. So several global searches, on a few
// starts each, find valleys; then fewer and fewer local searches descend them on more and more.
typedef struct round_plan {
    int searches;
    double evaluation_share, run_share;
} round_plan;

enum { GLOBAL_SEARCHES = 6, ROUND_COUNT = 4, POPULATION_PER_GAIN = 3, FEWEST_RUNS = 16 };

static const round_plan rounds[ROUND_COUNT] = {
    {GLOBAL_SEARCHES, 0.25, 1.0 / 64},
    {4, 0.48, 1.0 / 32},
    {2, 0.2, 1.0 / 8},
    {1, 0.07, 1.0 / 2},
};

static const double first_step = 0.08; // of a local search, as a share of each gain's range
static const double cost_of_no_success = 1e9;

// What the threads share. While they run, they change it only in the critical section.
typedef struct tuner {
    const ad_scenario *scenario;
    const ad_tuning *tuning;
    ad_gain_space space;
    uint64_t next_episode;
    double planned_runs, flown_runs;
    char note[AD_KEY_SIZE];
    ad_status status;
    ad_error *error;
} tuner;

// Episodes on which to compare sets of gains.
typedef struct trial {
    tuner *tuner;
    uint64_t first, runs;
    int threads;
} trial;

typedef struct candidate {
    ad_evolution search; // its centre is the gains
    double cost;
} candidate;

static trial new_trial(tuner *shared, uint64_t runs, int threads) {
    shared->next_episode += runs;
    return (trial){shared, shared->next_episode - runs, runs, threads};
}

// Gains that the mission refuses are merely bad.
static ad_status fly(const trial *test, const void *settings, void *model, double *cost,
                     ad_error *error) {
    const ad_scenario *scenario = test->tuner->scenario;
    const ad_status status = scenario->mission->prepare(settings, &scenario->assets, model, error);
    if (status != AD_OK) {
        return status == AD_BAD_INPUT ? AD_OK : status;
    }
    const ad_campaign campaign = {.mission = scenario->mission,
                                  .model = model,
                                  .seed = scenario->seed,
                                  .first = test->first,
                                  .runs = test->runs,
                                  .threads = test->threads};
    ad_summary summary;
    AD_TRY(ad_fly_campaign(&campaign, &summary, error));
    const ad_spread *metric = &summary.metrics[scenario->mission->cost_metric];
    if (metric->count > 0) {
        *cost = log(metric->mean + 1e-9) +
                test->tuner->tuning->failure_weight * (1 - summary.success_rate);
    }
    return AD_OK;
}

static bool goes_on(const tuner *shared) {
    bool is_ok = false;
#pragma omp critical(ad_tune)
    is_ok = shared->status == AD_OK;
    return is_ok;
}

static void note_flown(tuner *shared, uint64_t runs, ad_status status, const ad_error *error) {
#pragma omp critical(ad_tune)
    if (shared->status == AD_OK && status != AD_OK) {
        shared->status = status;
        *shared->error = *error;
    } else if (shared->status == AD_OK) {
        shared->flown_runs += (double)runs;
        shared->status = ad_report_progress(&shared->tuning->progress,
                                            fmin(shared->flown_runs / shared->planned_runs, 1),
                                            shared->note, shared->error);
    }
}

// Of the gains at `point`, or of the scenario's own if that is nullptr.
static double cost_at(const trial *test, const double *point) {
    const ad_scenario *scenario = test->tuner->scenario;
    double cost = cost_of_no_success;
    if (!goes_on(test->tuner)) {
        return cost;
    }
    void *settings = malloc(scenario->mission->settings_size);
    void *model = ad_new_model(scenario->mission);
    ad_error error;
    ad_status status = settings && model ? AD_OK : AD_OUT_OF_MEMORY(&error);
    if (status == AD_OK) {
        memcpy(settings, scenario->settings, scenario->mission->settings_size);
        if (point) {
            ad_write_gains(&test->tuner->space, point, settings);
        }
        status = fly(test, settings, model, &cost, &error);
    }
    note_flown(test->tuner, test->runs, status, &error);
    free(settings);
    free(model);
    return cost;
}

static double objective([[maybe_unused]] unsigned count, const double *point,
                        [[maybe_unused]] double *gradient, void *test) {
    return cost_at(test, point);
}

static uint64_t runs_in(const ad_tuning *tuning, const round_plan *plan) {
    return MAX(MIN(FEWEST_RUNS, tuning->runs), (int64_t)(plan->run_share * (double)tuning->runs));
}

static int evaluations_in(const ad_tuning *tuning, const round_plan *plan) {
    return (int)ceil(plan->evaluation_share * (double)tuning->evaluations / plan->searches);
}

// Controlled random search with local mutation (Kaelo and Ali, 2006). If NLopt stops early, the
// centre is still the best point that it met.
static void search_globally(tuner *shared, const round_plan *plan, candidate *candidates) {
    const ad_tuning *tuning = shared->tuning;
    trial tests[GLOBAL_SEARCHES];
    for (int i = 0; i < GLOBAL_SEARCHES; i++) {
        tests[i] = new_trial(shared, runs_in(tuning, plan), 1);
    }
#pragma omp parallel for schedule(dynamic) num_threads(ad_thread_count(tuning->threads))
    for (int i = 0; i < GLOBAL_SEARCHES; i++) {
        nlopt_opt optimiser = nlopt_create(NLOPT_GN_CRS2_LM, shared->space.count);
        nlopt_set_lower_bounds1(optimiser, 0);
        nlopt_set_upper_bounds1(optimiser, 1);
        nlopt_set_min_objective(optimiser, objective, &tests[i]);
        nlopt_set_population(optimiser, POPULATION_PER_GAIN * (shared->space.count + 1));
        nlopt_set_maxeval(optimiser, evaluations_in(tuning, plan));
        nlopt_srand((unsigned long)shared->scenario->seed * GLOBAL_SEARCHES + i); // this thread's
        nlopt_optimize(optimiser, candidates[i].search.centre, &candidates[i].cost);
        nlopt_destroy(optimiser);
    }
}

static void search_locally(tuner *shared, const round_plan *plan, ad_evolution *search) {
    const ad_tuning *tuning = shared->tuning;
    for (int left = evaluations_in(tuning, plan); left > 0 && goes_on(shared);
         left -= AD_OFFSPRING) {
        const trial test = new_trial(shared, runs_in(tuning, plan), 1);
        double costs[AD_OFFSPRING];
#pragma omp parallel for schedule(dynamic) num_threads(ad_thread_count(tuning->threads))
        for (int i = 0; i < AD_OFFSPRING; i++) {
            double point[AD_MAX_DIMENSIONS];
            ad_offspring(search, i, point);
            costs[i] = cost_at(&test, point);
        }
        ad_evolve(search, costs);
    }
}

static int by_cost(const void *first, const void *second) {
    const double difference = ((const candidate *)first)->cost - ((const candidate *)second)->cost;
    return (difference > 0) - (difference < 0);
}

static void rank(tuner *shared, candidate *candidates, int count) {
    const trial test = new_trial(shared, shared->tuning->runs, shared->tuning->threads);
    for (int i = 0; i < count; i++) {
        candidates[i].cost = cost_at(&test, candidates[i].search.centre);
    }
    qsort(candidates, count, sizeof *candidates, by_cost);
}

// The scenario's own gains compete too, in the place after the global searches.
static void search(tuner *shared, candidate candidates[GLOBAL_SEARCHES + 1]) {
    for (int i = 0; i <= GLOBAL_SEARCHES; i++) {
        ad_evolution *each = &candidates[i].search;
        *each = (ad_evolution){.dimensions = shared->space.count,
                               .seed = shared->scenario->seed,
                               .stream = AD_TUNING_EPISODES / 2 + i};
        ad_read_gains(&shared->space, shared->scenario->settings, each->centre);
        ad_start_evolution(each, first_step);
    }
    snprintf(shared->note, sizeof shared->note, "global search");
    search_globally(shared, &rounds[0], candidates);
    for (const round_plan *plan = rounds + 1; plan < rounds + ROUND_COUNT; plan++) {
        rank(shared, candidates, plan[-1].searches + (plan == rounds + 1));
        snprintf(shared->note, sizeof shared->note, "local search, best %d", plan->searches);
        for (int i = 0; i < plan->searches; i++) {
            search_locally(shared, plan, &candidates[i].search);
        }
    }
}

static ad_status keep_better(tuner *shared, const double *found, void *settings) {
    const trial test = new_trial(shared, shared->tuning->runs, shared->tuning->threads);
    const double own_cost = cost_at(&test, nullptr);
    const double cost = cost_at(&test, found);
    AD_TRY(shared->status);
    if (fmin(cost, own_cost) == cost_of_no_success) {
        return AD_FAIL(shared->error, AD_FAILED, "no gains that were found succeed in any episode");
    }
    if (cost < own_cost) {
        ad_write_gains(&shared->space, found, settings);
    }
    return AD_OK;
}

ad_status ad_tune(ad_scenario *scenario, const ad_tuning *tuning, ad_error *error) {
    tuner shared = {scenario, tuning, .next_episode = AD_TUNING_EPISODES, .error = error};
    AD_TRY(ad_find_gains(scenario, &shared.space, error));
    for (const round_plan *plan = rounds; plan < rounds + ROUND_COUNT; plan++) {
        const double searched = evaluations_in(tuning, plan) * (double)runs_in(tuning, plan);
        shared.planned_runs += plan->searches * (searched + (double)tuning->runs);
    }
    candidate candidates[GLOBAL_SEARCHES + 1];
    search(&shared, candidates);
    return keep_better(&shared, candidates[0].search.centre, scenario->settings);
}

// bench_features CALL: the seconds that one use of the C API takes, from opening to closing.
//
//     run SCENARIO RUNS [KEY=VALUE...]     trace SCENARIO [KEY=VALUE...]
//     hazard SCENARIO [FIELD]              detect IMAGE...
//     policy DECISIONS                     presets
//     step SCENARIO FLIGHTS STEPS
#include "aerodock/aerodock.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef const char *const *words;

static ad_error error = {"unknown call; see bench/features.c"};

static void require(ad_status status) {
    if (status != AD_OK) {
        fprintf(stderr, "bench_features: %s\n", error.message);
        exit((int)status);
    }
}

static void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require(memory ? AD_OK : AD_FAILED);
    return memory;
}

static ad_scenario *opened(const char *source, words changes) {
    ad_scenario *scenario;
    require(ad_open_scenario(source, changes, &scenario, &error));
    return scenario;
}

static void run(words given) {
    ad_scenario *scenario = opened(given[0], given + 2);
    const ad_run_options options = {.seed = ad_describe_scenario(scenario).seed,
                                    .runs = strtoull(given[1], nullptr, 10)};
    ad_runs runs;
    require(ad_run_scenario(scenario, &options, &runs, &error));
    ad_free_runs(&runs);
    ad_close_scenario(scenario);
}

static void trace(words given) {
    ad_scenario *scenario = opened(given[0], given + 1);
    ad_named_table rows;
    ad_outcome outcome;
    require(ad_trace_scenario(scenario, ad_describe_scenario(scenario).seed, 0, &rows, &outcome,
                              &error));
    free(rows.values);
    ad_close_scenario(scenario);
}

static void hazard(words given) {
    ad_scenario *scenario = opened(given[0], nullptr), *fitted;
    const ad_field_source field = {.path = given[1]};
    char *json;
    require(ad_find_hazard(scenario, field.path ? &field : nullptr, 0, &json, &fitted, &error));
    free(json);
    ad_close_scenario(fitted);
    ad_close_scenario(scenario);
}

static void detect(words paths) {
    ad_pad_detector *detector;
    require(ad_open_detector(&(ad_detector_options){}, &detector, &error));
    for (; *paths; paths++) {
        require(ad_detect_file(detector, *paths, false, &(ad_seen_pads){}, &error));
    }
    ad_close_detector(detector);
}

static void policy(words given) {
    const size_t count = strtoull(given[0], nullptr, 10), values = 6 * count;
    ad_policy *shipped;
    require(ad_open_policy(nullptr, &shipped, &error));
    float *errors = zeros(3 * values, sizeof *errors);
    for (size_t i = 0; i < values; i++) {
        errors[i] = (float)(i % 199) - 99;
    }
    ad_decide_gains(shipped, errors, count, errors + values, errors + 2 * values);
    free(errors);
    ad_close_policy(shipped);
}

// Every action is zero, which leaves the gains as they are.
static void step(words given) {
    ad_scenario *scenario = opened(given[0], nullptr);
    const size_t n = strtoull(given[1], nullptr, 10);
    ad_environment *flights;
    require(ad_open_environment(scenario, &(ad_environment_options){.flights = (int)n}, &flights,
                                &error));
    const ad_environment_facts facts = ad_describe_environment(flights);
    void *arrays[] = {
        zeros(n, facts.observation_count * sizeof(float)),
        zeros(n, sizeof(float)),
        zeros(n, sizeof(bool)),
        zeros(n, sizeof(bool)),
        zeros(n, sizeof(uint8_t)),
        zeros(n, sizeof(uint64_t)),
        zeros(n, facts.metric_count * sizeof(float)),
        zeros(n, facts.action_count * sizeof(float)),
    };
    ad_reset_flights(flights, 1, 0,
                     &(ad_transitions){arrays[0], arrays[1], arrays[2], arrays[3], arrays[4],
                                       arrays[5], arrays[6]});
    for (long left = strtol(given[2], nullptr, 10); left > 0; left--) {
        require(ad_step_flights(flights, arrays[7], &(int){}, &error));
    }
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        free(arrays[i]);
    }
    ad_close_environment(flights);
    ad_close_scenario(scenario);
}

static void presets(words) {
    char *names;
    require(ad_list_presets(&names, &error));
    free(names);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*make)(words);
        int least_words;
    } calls[] = {
        {"run", run, 2},       {"trace", trace, 1},   {"hazard", hazard, 1},
        {"detect", detect, 1}, {"policy", policy, 1}, {"presets", presets, 0},
        {"step", step, 3},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        if (argc >= 2 + calls[i].least_words && strcmp(argv[1], calls[i].name) == 0) {
            const double start_s = omp_get_wtime();
            calls[i].make((words)argv + 2);
            printf("%.6f\n", omp_get_wtime() - start_s);
            return 0;
        }
    }
    require(AD_BAD_INPUT);
}

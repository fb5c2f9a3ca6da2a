// The host API from C, where the sanitizers can watch it. test_python.py compares it with the
// command.
#include "aerodock/aerodock.h"
#include "check.h"

#include <stdlib.h>
#include <string.h>

#define CHANGES(...) ((const char *const[]){__VA_ARGS__, nullptr})

enum { FLIGHTS = 11, MOST = 32 }; // no width divides the flights

static ad_error error;

static ad_scenario *open_scenario(const char *name, const char *const *changes) {
    ad_scenario *scenario = nullptr;
    if (ad_open_scenario(name, changes, &scenario, &error) != AD_OK) {
        fail_msg("%s", error.message);
    }
    return scenario;
}

static float cell(const ad_named_table *table, size_t row, const char *name) {
    for (size_t i = 0; i < table->columns; i++) {
        if (strcmp(table->names[i], name) == 0) {
            return table->values[row * table->columns + i];
        }
    }
    return NAN;
}

TEST(a_trace_ends_where_its_run_does) {
    ad_scenario *scenario = open_scenario("recovery-straight", CHANGES("guidance.law=apf"));
    ad_runs runs;
    const ad_run_options options = {.seed = 3, .first = 5, .runs = 4};
    assert_int_equal(ad_run_scenario(scenario, &options, &runs, &error), AD_OK);
    ad_named_table trace;
    ad_outcome outcome = AD_FLYING;
    assert_int_equal(ad_trace_scenario(scenario, 3, 7, &trace, &outcome, &error), AD_OK);
    assert_int_equal(outcome, runs.outcomes[2]);
    assert_near(cell(&trace, trace.rows - 1, "t_s"), cell(&runs.table, 2, "time_s"), 0);
    free(trace.values);
    ad_free_runs(&runs);
    ad_close_scenario(scenario);
}

static bool stop([[maybe_unused]] void *context, [[maybe_unused]] double done) {
    return false;
}

TEST(failures_leave_nothing_to_release) {
    ad_scenario *scenario = nullptr;
    assert_int_equal(ad_open_scenario("landing-slow", CHANGES("uav.mass_kg=90"), &scenario, &error),
                     AD_BAD_INPUT);
    assert_null(scenario);
    scenario = open_scenario("landing-slow", CHANGES("time_limit_s=0.5"));
    ad_runs runs;
    const ad_run_options options = {.runs = 100000, .progress = stop};
    assert_int_equal(ad_run_scenario(scenario, &options, &runs, &error), AD_FAILED);
    assert_null(runs.table.values);
    ad_environment *environment = nullptr;
    assert_int_equal(
        ad_open_environment(scenario, &(ad_environment_options){}, &environment, &error),
        AD_BAD_INPUT);
    ad_pad_detector *detector = nullptr;
    assert_int_equal(ad_open_detector(&(ad_detector_options){.model = "none"}, &detector, &error),
                     AD_BAD_INPUT);
    ad_close_scenario(scenario);
}

TEST(queries_keep_within_their_arrays) {
    ad_scenario *scenario = open_scenario("recovery-straight", nullptr), *fitted = nullptr;
    char *json = nullptr;
    assert_int_equal(ad_find_hazard(scenario, nullptr, 1, &json, &fitted, &error), AD_OK);
    const float points[] = {-20, 0, 0, -20, 1030, 0};
    float clearances[2], actions[6], gains[6];
    assert_int_equal(ad_measure_clearance(fitted, points, 2, clearances, &error), AD_OK);
    assert_true(clearances[0] < 0);
    assert_near(clearances[1], 1000, 1);
    ad_policy *policy = nullptr;
    assert_int_equal(ad_open_policy(nullptr, &policy, &error), AD_OK);
    ad_decide_gains(policy, points, 1, actions, gains);
    assert_between(actions[0], -1, 1);
    ad_close_policy(policy);
    free(json);
    ad_close_scenario(fitted);
    ad_close_scenario(scenario);
}

TEST(a_blank_frame_has_no_pad) {
    static const uint8_t pixels[48 * 64 * 3];
    ad_pad_detector *detector = nullptr;
    ad_seen_pads seen = {.count = -1};
    assert_int_equal(ad_open_detector(&(ad_detector_options){}, &detector, &error), AD_OK);
    assert_int_equal(ad_detect_pixels(detector, pixels, 64, 48, 3, true, &seen, &error), AD_OK);
    assert_int_equal(seen.count, 0);
    ad_close_detector(detector);
}

typedef struct arrays {
    float observations[FLIGHTS * MOST], rewards[FLIGHTS], metrics[FLIGHTS * MOST];
    uint64_t episodes[FLIGHTS];
    bool terminated[FLIGHTS], truncated[FLIGHTS];
    uint8_t outcomes[FLIGHTS];
} arrays;

// A hash of all that an agent is told, through endings, a restart and a second reset.
static uint64_t fly(const ad_scenario *scenario, ad_environment_options options, int steps) {
    ad_environment *environment = nullptr;
    assert_int_equal(ad_open_environment(scenario, &options, &environment, &error), AD_OK);
    static arrays got;
    memset(&got, 0, sizeof got);
    const ad_transitions to = {got.observations, got.rewards,  got.terminated, got.truncated,
                               got.outcomes,     got.episodes, got.metrics};
    uint64_t hash = 0;
    int endings = 0;
    for (int step = 0; step < steps; step++) {
        if (step % (2 * steps / 3) == 0) {
            ad_reset_flights(environment, 9, step, &to);
        }
        if (step == 2) {
            const bool chosen[FLIGHTS] = {[1] = true, [8] = true};
            assert_int_equal(ad_restart_flights(environment, chosen, &error), AD_OK);
        }
        float actions[FLIGHTS * MOST];
        for (int i = 0; i < FLIGHTS * MOST; i++) {
            actions[i] = (float)((i * 7 + step * 3) % 23 - 11) / 9;
        }
        int ended = 0;
        assert_int_equal(ad_step_flights(environment, actions, &ended, &error), AD_OK);
        endings += ended;
        for (size_t i = 0; i < sizeof got; i++) {
            hash = hash * 1099511628211U + ((const uint8_t *)&got)[i];
        }
    }
    assert_true(endings >= FLIGHTS);
    ad_close_environment(environment);
    return hash;
}

static void check_repeats(const char *name, const char *limit, ad_environment_options options) {
    ad_scenario *scenario = open_scenario(name, CHANGES(limit));
    options.flights = FLIGHTS;
    const uint64_t widest = fly(scenario, options, 30);
    options.lanes = 1;
    options.threads = 3;
    assert_true(fly(scenario, options, 30) == widest);
    ad_close_scenario(scenario);
}

TEST(environments_depend_on_neither_lanes_nor_threads) {
    for (ad_action_kind kind = AD_ACT_ON_GAINS; kind <= AD_ACT_ON_MOTORS; kind++) {
        ad_environment_options options = {.actions = kind, .interval_s = 0.3f};
        check_repeats("landing-cruise", "time_limit_s=3.95", options);
        check_repeats("track-spiral", "time_limit_s=3.95", options);
        if (kind != AD_ACT_ON_MOTORS) {
            check_repeats("recovery-towed", "time_limit_s=1", options);
        }
        options.true_state = true;
        check_repeats("landing-cruise", "time_limit_s=3.95", options);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_ends_where_its_run_does),
        cmocka_unit_test(failures_leave_nothing_to_release),
        cmocka_unit_test(queries_keep_within_their_arrays),
        cmocka_unit_test(a_blank_frame_has_no_pad),
        cmocka_unit_test(environments_depend_on_neither_lanes_nor_threads),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

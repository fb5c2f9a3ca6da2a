// aerodock for programs on a host computer. docs/c-api.md shows how to build against it, and
// flight.h is the API for firmware.
//
// A call that returns an ad_status fills `error` when it fails, and then leaves nothing to release.
// Scenarios and policies are constant, so threads may share them. A pad detector or an environment
// takes one call at a time. Units are SI.
#ifndef AERODOCK_AERODOCK_H
#define AERODOCK_AERODOCK_H

#include "aerodock/outcome.h"
#include "aerodock/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// The library's version, such as "0.1.0".
const char *ad_version(void);

// An outcome as runs.csv spells it, "flying" for AD_FLYING, and NULL past that.
const char *ad_outcome_name(int outcome);

// The names of the built-in scenarios, a line each. Release `*names` with free().
ad_status ad_list_presets(char **names, ad_error *error);

// ---- Scenarios

typedef struct ad_scenario ad_scenario;

typedef struct ad_scenario_facts {
    const char *mission; // "recovery", "landing" or "tracking"
    uint64_t runs, seed; // as the scenario states them
    int variants;        // the combinations of values that its `sweep` has; 0 without one
} ad_scenario_facts;

// Reads and checks `source`, a YAML file or a preset's name. `changes` is NULL, or a list of
// "KEY=VALUE" that ends with NULL, each as `--set` takes it.
ad_status ad_open_scenario(const char *source, const char *const *changes, ad_scenario **scenario,
                           ad_error *error);

// A copy of `base` with more changes. The calls that fly a scenario refuse one with a sweep, so of
// such a base this takes one `variant`, from 0. Otherwise `variant` is 0.
ad_status ad_open_variant(const ad_scenario *base, int variant, const char *const *changes,
                          ad_scenario **scenario, ad_error *error);

// Like every ad_close_ call, it also takes NULL.
void ad_close_scenario(ad_scenario *scenario);

// The scenario's mission, and how it asks to be run.
ad_scenario_facts ad_describe_scenario(const ad_scenario *scenario);

// The value of a dotted key, as JSON. Release `*json` with free().
ad_status ad_read_setting(const ad_scenario *scenario, const char *key, char **json,
                          ad_error *error);

// Every setting, as commented YAML that reads back the same. Release `*yaml` with free().
ad_status ad_scenario_yaml(const ad_scenario *scenario, char **yaml, ad_error *error);

// ---- Flying

enum { AD_MAX_TABLE_COLUMNS = 64, AD_MAX_HELD_RUNS = 10000000 };

// Numbers by name. `values` goes row after row, and has NaN where a CSV file has an empty cell.
typedef struct ad_named_table {
    size_t rows, columns;
    const char *names[AD_MAX_TABLE_COLUMNS];
    float *values;
} ad_named_table;

typedef struct ad_run_options {
    uint64_t seed;
    uint64_t first, runs; // episodes `first` to `first` + `runs` - 1; at most AD_MAX_HELD_RUNS
    int threads;          // 0: one for each core. The results do not depend on it.
    // Gets the share that is done, and returns false to stop with AD_FAILED. It is called from any
    // of the threads, one at a time. It may be NULL.
    bool (*progress)(void *context, double done);
    void *context;
} ad_run_options;

typedef struct ad_runs {
    ad_named_table table; // the starts and metrics of runs.csv
    uint8_t *outcomes;    // an ad_outcome for each row
    double success_rate, success_ci95[2];
    char *summary_json; // what `aerodock run --json` prints
} ad_runs;

// Flies episodes, with the results that `aerodock run` gives.
ad_status ad_run_scenario(const ad_scenario *scenario, const ad_run_options *options, ad_runs *runs,
                          ad_error *error);

// Releases what ad_run_scenario() filled in, and zeroes it.
void ad_free_runs(ad_runs *runs);

// Flies one episode, and gives the rows of its trace.csv. Release `trace->values` with free().
ad_status ad_trace_scenario(const ad_scenario *scenario, uint64_t seed, uint64_t episode,
                            ad_named_table *trace, ad_outcome *outcome, ad_error *error);

// ---- The hazard of a recovery scenario

// A velocity field, and what the `hazard` options of these names say of it. NULL leaves one to the
// file's data.
typedef struct ad_field_source {
    const char *path, *axes, *freestream, *origin, *length_unit;
} ad_field_source;

// Finds the hazard's boundary, from `field` unless that is NULL, and places the drogue. `*json` is
// what `aerodock hazard --json` prints; release it with free(). `*fitted` is a scenario that has
// this boundary.
ad_status ad_find_hazard(const ad_scenario *scenario, const ad_field_source *field, int threads,
                         char **json, ad_scenario **fitted, ad_error *error);

// The distance of each point from the hazard and the obstacles, negative inside. A point is three
// numbers in the carrier's frame: forward, left, up.
ad_status ad_measure_clearance(const ad_scenario *scenario, const float *points_m, size_t count,
                               float *clearances_m, ad_error *error);

// ---- Policies

typedef struct ad_policy ad_policy;

typedef struct ad_policy_facts {
    int action_count; // 6, or the paper's 2
    float interval_s; // how long its gains hold
    float damping_per_s[3], repulsion_range_m[3];
} ad_policy_facts;

// Reads a policy that `aerodock train` wrote or, if `path` is NULL, the shipped one.
ad_status ad_open_policy(const char *path, ad_policy **policy, ad_error *error);

// Releases a policy.
void ad_close_policy(ad_policy *policy);

// What a policy puts out, and the gains that it leaves alone.
ad_policy_facts ad_describe_policy(const ad_policy *policy);

// Decides for `count` errors of six numbers: the drogue's position and velocity less the UAV's, in
// the carrier's axes. Each gets `action_count` actions from -1 to 1, and the six gains that those
// mean: attraction, then repulsion, for each axis.
void ad_decide_gains(const ad_policy *policy, const float *errors, size_t count, float *actions,
                     float *gains_per_s);

// ---- Finding the pad

typedef struct ad_pad_detector ad_pad_detector;

// As the `detect` options of these names. NULL and 0 are the defaults.
typedef struct ad_detector_options {
    const char *model, *cfg, *names, *camera;
    float pad_size_m, threshold;
} ad_detector_options;

// The camera's axes are right, down and ahead. What cannot be known is NaN.
typedef struct ad_seen_pad {
    int class_index;
    const char *name;
    float score;
    float box_px[4]; // left, top, width, height
    float centre_px[2];
    float heading_rad;    // of the built-in pad, clockwise from the top of the image
    float bearing_rad[2]; // needs `camera`
    float position_m[3], covariance_m2[3][3]; // need `camera`, and the size of a pad of your own
} ad_seen_pad;

// Best first. They last until the detector's next call.
typedef struct ad_seen_pads {
    const ad_seen_pad *items;
    int count;
} ad_seen_pads;

// Loads the model and the calibration. That takes milliseconds, so keep one for many frames.
ad_status ad_open_detector(const ad_detector_options *options, ad_pad_detector **detector,
                           ad_error *error);

// Releases a detector, and the pads that it last gave.
void ad_close_detector(ad_pad_detector *detector);

// Finds pads in 8-bit rows without padding, of 1 (grey) or 3 (RGB) channels. If the frame `follows`
// the last one in a video, a pad that was found is tracked, which is quicker.
ad_status ad_detect_pixels(ad_pad_detector *detector, const uint8_t *pixels, int width, int height,
                           int channels, bool follows, ad_seen_pads *seen, ad_error *error);

// The same for a PNG or JPEG file.
ad_status ad_detect_file(ad_pad_detector *detector, const char *path, bool follows,
                         ad_seen_pads *seen, ad_error *error);

// ---- Environments: many flights of a scenario, stepped by your own agent. docs/gymnasium.md
// lists their actions, observations and rewards.

typedef struct ad_environment ad_environment;

enum { AD_MAX_FLIGHTS = 65536 };

typedef enum ad_action_kind {
    AD_ACT_ON_GAINS,    // scale the gains with which the mission's guidance flies
    AD_ACT_BY_COMMANDS, // recovery: rates of speed, climb and heading; multirotors: a velocity
    AD_ACT_ON_MOTORS,   // multirotors: each rotor's throttle
} ad_action_kind;

typedef struct ad_environment_options {
    int flights;
    ad_action_kind actions;
    float interval_s; // for which an action holds; 0 for the default
    bool true_state;  // observe the truth, not what the sensors give
    // 0 lets the library choose. The results depend on neither.
    int threads, lanes;
} ad_environment_options;

// The lists last as long as the environment.
typedef struct ad_environment_facts {
    int action_count, observation_count, metric_count;
    const char *const *observation_names, *const *metric_names;
    const float *observation_scales; // each observation times its scale is in its name's unit
    float observation_limit;         // none is larger
    float interval_s;
    int interval_steps; // of the physics
} ad_environment_facts;

// The caller's arrays, with a row for each flight.
typedef struct ad_transitions {
    float *observations, *rewards;
    bool *terminated, *truncated; // the time limit truncates, and other outcomes terminate
    uint8_t *outcomes;            // ad_outcome
    uint64_t *episodes;           // the number that ad_trace_scenario() knows each by
    float *metrics;               // of an episode that has ended, and otherwise NaN
} ad_transitions;

// The environment keeps its own copy of the scenario.
ad_status ad_open_environment(const ad_scenario *scenario, const ad_environment_options *options,
                              ad_environment **environment, ad_error *error);

// Releases an environment.
void ad_close_environment(ad_environment *environment);

// The sizes and meanings of an environment's rows.
ad_environment_facts ad_describe_environment(const ad_environment *environment);

// Starts episodes `first`, `first` + 1, ... of `seed`. This call and the two below write to the
// arrays in `to`, which must last until the next reset.
void ad_reset_flights(ad_environment *environment, uint64_t seed, uint64_t first,
                      const ad_transitions *to);

// Starts the next unflown episodes in the flights whose `chosen` is true.
ad_status ad_restart_flights(ad_environment *environment, const bool *chosen, ad_error *error);

// Flies one interval, with a row of actions for each flight. They are clipped to -1 and 1, and
// NaN is refused. A flight that had ended is restarted instead, with no reward. `*ended` is how
// many end now.
ad_status ad_step_flights(ad_environment *environment, const float *actions, int *ended,
                          ad_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif

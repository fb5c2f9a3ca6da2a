// What a mission offers to campaigns: tables of its settings and outputs, and a kernel for each
// lane width. An episode is a pure function of model, seed and index.
#ifndef AD_MISSION_MISSION_H
#define AD_MISSION_MISSION_H

#include "aerodock/outcome.h"
#include "aerodock/status.h"
#include "core/param.h"
#include "core/widths.h"

#include <stdint.h>

// A column of runs.csv or trace.csv. A table ends with a row whose name is nullptr.
typedef struct ad_column {
    const char *name;
    const char *help;
    const char *plot; // trace columns with the same title share a plot in the report; nullptr: none
} ad_column;

enum { AD_MAX_STARTS = 16, AD_MAX_METRICS = 12, AD_MAX_TRACE_COLUMNS = 64 };

typedef struct ad_result {
    ad_outcome outcome;
    int32_t steps;
    float start[AD_MAX_STARTS];
    float metrics[AD_MAX_METRICS]; // NaN where the episode ended before one had a value
    float contact_m[2]; // where it met the pad (forward, left) or the drogue (left, up), or NaN
} ad_result;

// Receives lane 0's trace columns at every step, from the start to the final state. The
// numbers that pose its scene follow them.
typedef struct ad_tracer {
    void (*row)(void *context, const float *values);
    void *context;
} ad_tracer;

// A mission's flight at one width. Its state holds nothing but lane types, so a campaign refills
// a finished lane by copying every `lanes`-th 32-bit word from a state that was just reset.
typedef struct ad_kernel {
    int lanes;
    size_t state_size;
    // Starts episodes `first`, `first` + 1, ... in the lanes.
    void (*reset)(const void *model, void *state, uint64_t seed, uint64_t first);
    // Flies a block of steps, whose length depends on the model alone, and returns a bit for each
    // lane that has ended. An ended lane keeps its result however long it is stepped. `tracer` may
    // be nullptr, and is used only at one lane.
    uint32_t (*step)(const void *model, void *state, const ad_tracer *tracer);
    void (*result)(const void *model, const void *state, int lane, ad_result *result);
    // How much of the state, from its start, this model uses. nullptr: all of it.
    size_t (*used_size)(const void *model);
} ad_kernel;

// What the files that a scenario names contain. They outlive the model.
typedef struct ad_assets {
    struct ad_policy *policy;           // guidance.policy, or the shipped one
    struct ad_detector_model *detector; // these two only for rendered frames
    struct ad_scenery *scenery;
} ad_assets;

// Flies `count` episodes from `first`, one after another. `tracer` may be nullptr.
typedef ad_status ad_solo_flight(const void *model, uint64_t seed, uint64_t first, size_t count,
                                 const ad_tracer *tracer, ad_result *results, ad_error *error);

// A number that `tune` searches for, on a logarithmic scale. A table ends with a nullptr key.
typedef struct ad_gain_range {
    const char *key; // dotted; every element is searched when it holds several numbers
    float low, high;
} ad_gain_range;

typedef struct ad_replay_scene ad_replay_scene;

typedef struct ad_mission {
    const char *name;
    const ad_param *params;
    size_t settings_size;
    void (*defaults)(void *settings);
    // Checks the settings against each other, and derives the constant model that kernels read.
    // The model starts zeroed and keeps no pointer to the settings. A message about one setting
    // starts with its dotted key and a colon.
    size_t model_size;
    ad_status (*prepare)(const void *settings, const ad_assets *assets, void *model,
                         ad_error *error);
    const ad_column *starts, *metrics, *trace;
    const ad_kernel *kernels[AD_WIDTH_COUNT];
    // For a model that lanes cannot fly, such as one with rendered frames: what flies it in place
    // of the kernels. It may be nullptr, or return nullptr.
    ad_solo_flight *(*solo_flight)(const void *model);
    // For `tune`: the selected law's fixed gains (nullptr if it has none), and the index of the
    // metric to make small.
    const ad_gain_range *(*gains)(const void *settings);
    int cost_metric;
    // For the report: the metric that is largest in the worst failures, and what a replay draws.
    int miss_metric;
    void (*scene)(const void *settings, const void *model, ad_replay_scene *scene);
} ad_mission;

static inline ad_solo_flight *ad_solo_flight_of(const ad_mission *mission, const void *model) {
    return mission->solo_flight ? mission->solo_flight(model) : nullptr;
}

// Every mission; ends with nullptr.
extern const ad_mission *const ad_missions[];

// Flies one episode at one lane. `tracer` may be nullptr.
ad_status ad_fly_episode(const ad_mission *mission, const void *model, uint64_t seed,
                         uint64_t episode, const ad_tracer *tracer, ad_result *result,
                         ad_error *error);

// Flies `count` episodes from `first` on the calling thread, refilling lanes as they end.
ad_status ad_fly_episodes(const ad_kernel *kernel, const void *model, uint64_t seed, uint64_t first,
                          size_t count, ad_result *results, ad_error *error);

// Room for `count` states of a kernel, aligned for its lanes; nullptr without memory. Use free().
void *ad_new_states(const ad_kernel *kernel, size_t count);

// Puts the episode in one lane of `from` into one lane of `to`.
void ad_copy_lane(const ad_kernel *kernel, void *to, int to_lane, const void *from, int from_lane);

#endif

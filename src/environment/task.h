// A mission as an agent meets it: actions in, observations and rewards out, a state of lanes at a
// time. `first` is the number of the flight in a state's first lane.
#ifndef AD_ENVIRONMENT_TASK_H
#define AD_ENVIRONMENT_TASK_H

#include "aerodock/aerodock.h"
#include "math/lanes.h"
#include "mission/mission.h"

enum { AD_MAX_ACTIONS = 12, AD_MAX_OBSERVATIONS = 32 };

#define AD_OBSERVATION_LIMIT 100.0f

// NaN, as from a flight that has diverged, becomes the lower limit.
AD_INLINE real bounded_observation(real value) {
    return lesser(greater(value, splat(-AD_OBSERVATION_LIMIT)), splat(AD_OBSERVATION_LIMIT));
}

// Rows for the lanes of one state.
typedef struct ad_lane_reports {
    float *observations;
    float rewards[AD_MAX_LANES]; // since the last report
    int32_t outcomes[AD_MAX_LANES];
} ad_lane_reports;

typedef struct ad_task_kernel {
    ad_kernel episodes; // without `step`; its model is the task's context
    void (*act)(void *context, void *state, size_t first, const float *actions);
    void (*report)(void *context, void *state, size_t first, ad_lane_reports *lanes);
    // How much of a new state is ever read, from its start. nullptr: all that is used.
    size_t (*read_size)(const void *context);
} ad_task_kernel;

typedef struct ad_task {
    ad_task_kernel kernel;
    void *context;
    // These two may be nullptr. One tells of each new episode, and one frees what `context` holds.
    void (*begin)(void *context, size_t flight, uint64_t seed, uint64_t episode);
    void (*release)(void *context);
    ad_outcome at_time_limit;
    float step_s;
    int interval_steps, action_count, observation_count;
    const char *names[AD_MAX_OBSERVATIONS];
    float scales[AD_MAX_OBSERVATIONS];
} ad_task;

typedef struct ad_observed {
    const char *name;
    float scale; // what it is divided by
} ad_observed;

static inline void ad_set_observed(ad_task *task, const ad_observed *observed, int count) {
    task->observation_count = count;
    for (int i = 0; i < count; i++) {
        task->names[i] = observed[i].name;
        task->scales[i] = observed[i].scale;
    }
}

// Fills a zeroed task from a mission's settings and model, which must outlive it. `width` indexes
// AD_WIDTHS. Whatever the status, call `release` and free `context` afterwards.
typedef ad_status ad_task_maker(const void *settings, const void *model,
                                const ad_environment_options *options, int width, ad_task *task,
                                ad_error *error);

ad_task_maker ad_make_recovery_task, ad_make_landing_task, ad_make_tracking_task;

#endif

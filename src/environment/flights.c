#include "environment/flights.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Fewer steps than this take about as long as waking a thread.
enum { STEPS_PER_THREAD = 2048 };

// The flights in one state. Each mask has a bit for each lane.
typedef struct group {
    uint32_t ended, renewing;
    uint64_t next_episode; // for the first lane that is renewing
} group;

// Episodes are reset a whole state at a time. A thread keeps those that it has not yet used.
typedef struct spares {
    alignas(64) void *state;
    uint64_t first, count;
} spares;

struct ad_flights {
    const ad_task *task;
    ad_kernel copied; // with only the size that a new episode needs
    size_t count, lanes, group_count, stride;
    int metric_count, threads;
    uint64_t seed, next_episode;
    ad_transitions to;
    char *states, *spare_states;
    spares *spares;
    group groups[];
};

ad_flights *ad_new_flights(const ad_task *task, size_t count, int metric_count, int threads) {
    const ad_task_kernel *kernel = &task->kernel;
    ad_kernel used = kernel->episodes;
    used.state_size = used.used_size ? used.used_size(task->context) : used.state_size;
    const size_t group_count = howmany(count, used.lanes);
    const int paying =
        MIN(omp_get_max_threads(), 1 + count * task->interval_steps / STEPS_PER_THREAD);
    ad_flights *flights = calloc(1, sizeof *flights + group_count * sizeof(group));
    if (!flights) {
        return nullptr;
    }
    *flights = (ad_flights){.task = task,
                            .copied = used,
                            .count = count,
                            .lanes = used.lanes,
                            .group_count = group_count,
                            .stride = used.state_size,
                            .metric_count = metric_count,
                            .threads = MIN(threads > 0 ? threads : paying, (int)group_count),
                            .states = ad_new_states(&used, group_count)};
    flights->copied.state_size =
        kernel->read_size ? kernel->read_size(task->context) : used.state_size;
    flights->spare_states = ad_new_states(&used, flights->threads);
    flights->spares = aligned_alloc(alignof(spares), flights->threads * sizeof(spares));
    if (!flights->states || !flights->spare_states || !flights->spares) {
        ad_free_flights(flights);
        return nullptr;
    }
    return flights;
}

void ad_free_flights(ad_flights *flights) {
    if (flights) {
        free(flights->states);
        free(flights->spare_states);
        free(flights->spares);
    }
    free(flights);
}

// The last group may have lanes to spare. They fly its first lane's episodes, unseen.
static size_t flights_in(const ad_flights *flights, size_t first) {
    return MIN(flights->lanes, flights->count - first);
}

static void renew(ad_flights *flights, const group *own, size_t first, void *state, spares *spare) {
    const ad_task *task = flights->task;
    uint64_t episode = own->next_episode;
    for (uint32_t left = own->renewing; left; left &= left - 1, episode++) {
        const int lane = __builtin_ctz(left);
        if (episode - spare->first >= spare->count) {
            *spare = (spares){spare->state, episode, flights->lanes};
            flights->copied.reset(task->context, spare->state, flights->seed, episode);
        }
        const int from = (int)(episode - spare->first);
        ad_copy_lane(&flights->copied, state, lane, spare->state, from);
        for (size_t idle = flights_in(flights, first); lane == 0 && idle < flights->lanes; idle++) {
            ad_copy_lane(&flights->copied, state, (int)idle, spare->state, from);
        }
        if (task->begin) {
            task->begin(task->context, first + lane, flights->seed, episode);
        }
        flights->to.episodes[first + lane] = episode;
    }
}

static void act(const ad_flights *flights, size_t first, void *state, const float *actions) {
    const ad_task *task = flights->task;
    const size_t given = flights_in(flights, first) * task->action_count;
    float rows[AD_MAX_LANES * AD_MAX_ACTIONS];
    actions += first * task->action_count;
#pragma omp simd
    for (size_t i = 0; i < given; i++) {
        rows[i] = clamp(actions[i], -1, 1);
    }
    for (size_t i = given; i < flights->lanes * task->action_count; i++) {
        rows[i] = rows[i - given];
    }
    task->kernel.act(task->context, state, first, rows);
}

static void write_ending(const ad_flights *flights, size_t flight, const void *state,
                         ad_outcome outcome) {
    const ad_transitions *to = &flights->to;
    ad_result result;
    if (outcome != AD_FLYING) {
        flights->copied.result(flights->task->context, state, (int)(flight % flights->lanes),
                               &result);
    }
    for (int i = 0; i < flights->metric_count; i++) {
        to->metrics[flight * flights->metric_count + i] =
            outcome == AD_FLYING ? NAN : result.metrics[i];
    }
    to->outcomes[flight] = outcome;
    to->truncated[flight] = outcome == flights->task->at_time_limit;
    to->terminated[flight] = !to->truncated[flight] && outcome != AD_FLYING;
}

// Without a step, the flights that are not renewed keep their rewards and endings.
static void report(ad_flights *flights, group *own, size_t first, void *state, bool stepped) {
    const ad_task *task = flights->task;
    const size_t count = flights_in(flights, first);
    float *observations = &flights->to.observations[first * task->observation_count];
    float rows[AD_MAX_LANES * AD_MAX_OBSERVATIONS];
    ad_lane_reports lanes;
    lanes.observations = count == flights->lanes ? observations : rows;
    task->kernel.report(task->context, state, first, &lanes);
    if (lanes.observations == rows) {
        memcpy(observations, rows, count * task->observation_count * sizeof *rows);
    }
    uint32_t ended = 0;
    for (size_t lane = 0; stepped && lane < count; lane++) {
        flights->to.rewards[first + lane] = lanes.rewards[lane];
        ended |= (uint32_t)(lanes.outcomes[lane] != AD_FLYING) << lane;
    }
    for (uint32_t left = ended | own->renewing; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        const bool is_new = own->renewing >> lane & 1;
        flights->to.rewards[first + lane] = is_new ? 0 : lanes.rewards[lane];
        write_ending(flights, first + lane, state, is_new ? AD_FLYING : lanes.outcomes[lane]);
    }
    own->ended = (own->ended | ended) & ~own->renewing;
}

// `actions` is nullptr to renew without flying.
static void advance_group(ad_flights *flights, size_t index, const float *actions, spares *spare) {
    group *own = &flights->groups[index];
    const size_t first = index * flights->lanes;
    void *state = flights->states + index * flights->stride;
    if (actions) {
        act(flights, first, state, actions);
    }
    if (actions || own->renewing) {
        renew(flights, own, first, state, spare);
        report(flights, own, first, state, actions != nullptr);
    }
}

static void advance(ad_flights *flights, const float *actions) {
    for (size_t i = 0; i < flights->group_count; i++) {
        flights->groups[i].next_episode = flights->next_episode;
        flights->next_episode += __builtin_popcount(flights->groups[i].renewing);
    }
#pragma omp parallel for schedule(static) num_threads(flights->threads)
    for (size_t i = 0; i < flights->group_count; i++) {
        advance_group(flights, i, actions, &flights->spares[omp_get_thread_num()]);
    }
}

void ad_begin_flights(ad_flights *flights, uint64_t seed, uint64_t first,
                      const ad_transitions *to) {
    flights->seed = seed;
    flights->next_episode = first;
    flights->to = *to;
    for (int i = 0; i < flights->threads; i++) {
        flights->spares[i] = (spares){.state = flights->spare_states + i * flights->stride};
    }
    for (size_t i = 0; i < flights->group_count; i++) {
        flights->groups[i].renewing = (1U << flights_in(flights, i * flights->lanes)) - 1;
    }
    advance(flights, nullptr);
}

void ad_renew_flights(ad_flights *flights, const bool *chosen) {
    for (size_t i = 0; i < flights->group_count; i++) {
        const size_t first = i * flights->lanes;
        flights->groups[i].renewing = 0;
        for (size_t lane = 0; lane < flights_in(flights, first); lane++) {
            flights->groups[i].renewing |= (uint32_t)chosen[first + lane] << lane;
        }
    }
    advance(flights, nullptr);
}

int ad_fly_interval(ad_flights *flights, const float *actions) {
    for (size_t i = 0; i < flights->group_count; i++) {
        flights->groups[i].renewing = flights->groups[i].ended;
    }
    advance(flights, actions);
    int ended = 0;
    for (size_t i = 0; i < flights->group_count; i++) {
        ended += __builtin_popcount(flights->groups[i].ended);
    }
    return ended;
}

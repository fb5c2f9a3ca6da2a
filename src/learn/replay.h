// A ring of the most recent transitions.
#ifndef AD_LEARN_REPLAY_H
#define AD_LEARN_REPLAY_H

#include "aerodock/status.h"

#include <stddef.h>
#include <stdint.h>

// `count` steps of experience; each array is [step][feature].
typedef struct ad_experience {
    size_t count;
    const float *observations, *actions, *rewards, *next_observations;
    // Whether nothing follows the step. A time limit is not terminal: the state still has a value.
    const bool *terminal;
} ad_experience;

// Each row holds reward, continues (0 if terminal, else 1), observation, action and next
// observation. The row of a transition is its number modulo the capacity.
typedef struct ad_replay {
    int observations, actions;
    size_t width, capacity;
    uint64_t added;
    float *rows;
} ad_replay;

ad_status ad_replay_init(ad_replay *replay, int observations, int actions, size_t capacity,
                         ad_error *error);
void ad_replay_free(ad_replay *replay);

// How many rows are filled.
size_t ad_replay_size(const ad_replay *replay);

// Adds all of the steps or, if one holds a number that is not finite, none.
ad_status ad_replay_add(ad_replay *replay, const ad_experience *steps, ad_error *error);

// Fills `batch`, [width][count], with the rows that `count` words of random bits select.
void ad_replay_sample(const ad_replay *replay, const uint32_t *bits, int count, float *batch);

#endif

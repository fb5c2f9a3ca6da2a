#include "learn/replay.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

ad_status ad_replay_init(ad_replay *replay, int observations, int actions, size_t capacity,
                         ad_error *error) {
    *replay = (ad_replay){
        .observations = observations,
        .actions = actions,
        .width = 2 + 2 * observations + actions,
        .capacity = capacity,
    };
    replay->rows = calloc(capacity, replay->width * sizeof(float));
    return replay->rows ? AD_OK : AD_OUT_OF_MEMORY(error);
}

void ad_replay_free(ad_replay *replay) {
    free(replay->rows);
}

size_t ad_replay_size(const ad_replay *replay) {
    return replay->added < replay->capacity ? replay->added : replay->capacity;
}

static ad_status check_finite(const float *values, size_t count, const char *what,
                              ad_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return AD_FAIL(error, AD_BAD_INPUT, "cannot learn from %s of %g", what, values[i]);
        }
    }
    return AD_OK;
}

ad_status ad_replay_add(ad_replay *replay, const ad_experience *steps, ad_error *error) {
    const size_t observations = replay->observations;
    const size_t actions = replay->actions;
    const size_t observed = steps->count * observations;
    AD_TRY(check_finite(steps->observations, observed, "an observation", error));
    AD_TRY(check_finite(steps->next_observations, observed, "an observation", error));
    AD_TRY(check_finite(steps->actions, steps->count * actions, "an action", error));
    AD_TRY(check_finite(steps->rewards, steps->count, "a reward", error));
    for (size_t i = 0; i < steps->count; i++) {
        float *row = replay->rows + replay->added++ % replay->capacity * replay->width;
        *row++ = steps->rewards[i];
        *row++ = steps->terminal[i] ? 0 : 1;
        row = mempcpy(row, steps->observations + i * observations, observations * sizeof *row);
        row = mempcpy(row, steps->actions + i * actions, actions * sizeof *row);
        memcpy(row, steps->next_observations + i * observations, observations * sizeof *row);
    }
    return AD_OK;
}

static const float *row_for(const ad_replay *replay, uint32_t bits) {
    return replay->rows + ((uint64_t)bits * ad_replay_size(replay) >> 32) * replay->width;
}

void ad_replay_sample(const ad_replay *replay, const uint32_t *bits, int count, float *batch) {
    for (int i = 0; i < count; i++) { // nearly every row misses the cache, so ask for all at once
        __builtin_prefetch(row_for(replay, bits[i]));
        __builtin_prefetch(row_for(replay, bits[i]) + replay->width - 1);
    }
    for (int i = 0; i < count; i++) {
        const float *row = row_for(replay, bits[i]);
        for (size_t feature = 0; feature < replay->width; feature++) {
            batch[feature * count + i] = row[feature];
        }
    }
}

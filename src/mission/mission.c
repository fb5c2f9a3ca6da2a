#include "mission/mission.h"

#include "core/error.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

void *ad_new_states(const ad_kernel *kernel, size_t count) {
    return ad_new_vector_memory(kernel->state_size * count);
}

void ad_copy_lane(const ad_kernel *kernel, void *to, int to_lane, const void *from, int from_lane) {
    const size_t size = sizeof(uint32_t);
    const size_t stride = size * kernel->lanes;
    const size_t end = kernel->state_size;
    for (size_t at = 0; at < end; at += stride) {
        memcpy((char *)to + at + size * to_lane, (const char *)from + at + size * from_lane, size);
    }
}

ad_status ad_fly_episode(const ad_mission *mission, const void *model, uint64_t seed,
                         uint64_t episode, const ad_tracer *tracer, ad_result *result,
                         ad_error *error) {
    ad_solo_flight *solo = ad_solo_flight_of(mission, model);
    if (solo) {
        return solo(model, seed, episode, 1, tracer, result, error);
    }
    const ad_kernel *kernel = mission->kernels[0];
    void *state = ad_new_states(kernel, 1);
    if (!state) {
        return AD_OUT_OF_MEMORY(error);
    }
    kernel->reset(model, state, seed, episode);
    while (!kernel->step(model, state, tracer)) {
    }
    kernel->result(model, state, 0, result);
    free(state);
    return AD_OK;
}

ad_status ad_fly_episodes(const ad_kernel *kernel, const void *model, uint64_t seed, uint64_t first,
                          size_t count, ad_result *results, ad_error *error) {
    char *flying = ad_new_states(kernel, 2);
    if (!flying) {
        return AD_OUT_OF_MEMORY(error);
    }
    char *waiting = flying + kernel->state_size; // the next episodes, reset a whole state at a time
    const size_t lanes = (size_t)kernel->lanes;
    ad_kernel used = *kernel;
    used.state_size = kernel->used_size ? kernel->used_size(model) : kernel->state_size;
    size_t episode_in[AD_MAX_LANES];
    for (size_t lane = 0; lane < AD_MAX_LANES; lane++) {
        episode_in[lane] = lane;
    }
    size_t next = lanes;
    uint32_t busy = (1U << (count < lanes ? count : lanes)) - 1;
    kernel->reset(model, flying, seed, first);
    while (busy) {
        for (uint32_t ended = kernel->step(model, flying, nullptr) & busy; ended;
             ended &= ended - 1) {
            const int lane = __builtin_ctz(ended);
            kernel->result(model, flying, lane, &results[episode_in[lane]]);
            if (next >= count) {
                busy &= ~(1U << lane);
                continue;
            }
            if (next % lanes == 0) {
                kernel->reset(model, waiting, seed, first + next);
            }
            ad_copy_lane(&used, flying, lane, waiting, (int)(next % lanes));
            episode_in[lane] = next++;
        }
    }
    free(flying);
    return AD_OK;
}

// Landings with the `model` camera, at every lane width.
#include "mission/landing_flight.h"

static void reset(const void *model, void *state, uint64_t seed, uint64_t first) {
    landing_reset(model, state, seed, first);
}

static uint32_t step(const void *model, void *state, const ad_tracer *tracer) {
    return landing_fly_block(model, state, nullptr, tracer);
}

static void result([[maybe_unused]] const void *model, const void *state, int lane, ad_result *to) {
    landing_result(state, lane, to);
}

static size_t used_size(const void *model) {
    return landing_used_size(model);
}

const ad_kernel AD_WIDE(ad_landing_kernel) = {AD_LANES, sizeof(landing_state), reset, step, result,
                                              used_size};

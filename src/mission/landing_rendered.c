// Landings with the `rendered` camera, one at a time.
#include "mission/landing_flight.h"
#include "mission/rendered_camera.h"

typedef struct rendered_state {
    landing_state flight;
    ad_rendered_camera *camera;
} rendered_state;

static ad_status open_camera(const void *model, void *state, ad_error *error) {
    return ad_rendered_camera_create(model, &((rendered_state *)state)->camera, error);
}

static ad_status close_camera(void *state, ad_error *error) {
    return ad_rendered_camera_destroy(((rendered_state *)state)->camera, error);
}

static void reset(const void *model, void *state, uint64_t seed, uint64_t first) {
    rendered_state *both = state;
    landing_reset(model, &both->flight, seed, first);
    ad_rendered_camera_reset(both->camera, seed, first);
}

static uint32_t step(const void *model, void *state, const ad_tracer *tracer) {
    rendered_state *both = state;
    const landing_eye eye = {ad_rendered_camera_look, both->camera};
    return landing_fly_block(model, &both->flight, &eye, tracer);
}

static void result(__attribute__((unused)) const void *model, const void *state, int lane,
                   ad_result *to) {
    landing_result(&((const rendered_state *)state)->flight, lane, to);
}

const ad_kernel ad_rendered_landing_kernel = {
    1, sizeof(rendered_state), reset, step, result, open_camera, close_camera};

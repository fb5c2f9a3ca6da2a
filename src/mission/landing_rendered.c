// Landings with the `rendered` camera, one at a time.
#include "core/error.h"
#include "mission/landing_flight.h"
#include "mission/rendered_camera.h"

ad_status ad_fly_rendered_landings(const void *model, uint64_t seed, uint64_t first, size_t count,
                                   const ad_tracer *tracer, ad_result *results, ad_error *error) {
    ad_rendered_camera *camera = nullptr;
    AD_TRY(ad_rendered_camera_create(model, &camera, error));
    const landing_eye eye = {ad_rendered_camera_look, camera};
    for (size_t i = 0; i < count; i++) {
        landing_state state;
        landing_reset(model, &state, seed, first + i);
        ad_rendered_camera_reset(camera, seed, first + i);
        while (!landing_fly_block(model, &state, &eye, tracer)) {
        }
        landing_result(&state, 0, &results[i]);
    }
    return ad_rendered_camera_destroy(camera, error);
}

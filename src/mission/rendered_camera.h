// The `rendered` camera: draws what the UAV sees, and finds the pad in it as `detect` would.
#ifndef AD_MISSION_RENDERED_CAMERA_H
#define AD_MISSION_RENDERED_CAMERA_H

#include "mission/landing_state.h"
#include "vision/pad_pose.h"

typedef struct ad_rendered_camera ad_rendered_camera;

ad_lens ad_camera_lens(const ad_camera_settings *camera);

// For a camera that faces down, with the top of its image forward.
pad_sighting ad_sighting_of(const ad_pad_pose *pose);

// One for each thread. The model must outlive it.
ad_status ad_rendered_camera_create(const ad_landing_model *model, ad_rendered_camera **camera,
                                    ad_error *error);

// Returns the first failure of any frame since the camera was made.
ad_status ad_rendered_camera_destroy(ad_rendered_camera *camera, ad_error *error);

// Draws an episode's ground, light and sensor, and forgets the last one's pad.
void ad_rendered_camera_reset(ad_rendered_camera *camera, uint64_t seed, uint64_t episode);

// The whole frame, for those who find the pad elsewhere. It lasts until the next one.
ad_status ad_rendered_camera_draw(ad_rendered_camera *camera, const landing_state *state,
                                  const deck_view *view, const ad_image **frame, ad_error *error);

// A landing_eye's look(), with the camera for its context.
pad_sighting ad_rendered_camera_look(void *context, const landing_state *state,
                                     const deck_view *view);

#endif

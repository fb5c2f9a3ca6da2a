// One landing in each lane.
#ifndef AD_MISSION_LANDING_STATE_H
#define AD_MISSION_LANDING_STATE_H

#include "mission/landing.h"
#include "world/deck_contact.h"

enum { AD_LANDING_STARTS = 12 };

// NaN until there has been one.
typedef struct touchdown {
    real time_s, error;     // of the last
    real sink, slide, tilt; // the worst of any
} touchdown;

// It stops changing when the outcome is settled.
typedef struct landing_record {
    whole outcome, steps, go_arounds;
    touchdown touch;
    real rest_error;
} landing_record;

// Positions are from the platform's centre of mass, which keeps their precision wherever it flies.
typedef struct landing_state {
    random_key key;
    whole steps, stopped_steps;
    vec3 platform_place; // over the ground
    piloted platform, uav;
    circuit_state circuit;
    deck_contact contact;
    real downwash;
    low_wind wind;
    vec3 gnss_disagreement, attitude_bias;
    landing_record record;
    real start[AD_LANDING_STARTS];
    lander_state lander;
    delay_line frames, reports;
} landing_state;

// Finds the pad in a frame that is exposed now, in place of the `model` camera. It sets all of the
// sighting but its age: the mission makes it late.
typedef struct landing_eye {
    pad_sighting (*look)(void *context, const landing_state *state, const deck_view *view);
    void *context;
} landing_eye;

AD_INLINE deck_view landing_view(const ad_landing_model *model, const landing_state *state) {
    return view_from_deck(&model->deck, &state->platform.craft.body, &state->uav.craft.body);
}

// The pad's centre from the platform's centre of mass, in the world's axes.
AD_INLINE vec3 pad_position(const ad_landing_model *model, const deck_view *view) {
    return scale(view->platform.z, splat(model->deck.height_m));
}

// The pad's centre from the camera, in the UAV's axes.
AD_INLINE vec3 pad_from_camera(const ad_landing_model *model, const deck_view *view) {
    const vec3 from_pad = to_body(&view->attitude, view->position);
    return (vec3){-from_pad.x, -from_pad.y, model->lander.filter.camera_below_m - from_pad.z};
}

#endif

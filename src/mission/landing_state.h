// One landing in each lane, of one UAV or of a fleet.
#ifndef AD_MISSION_LANDING_STATE_H
#define AD_MISSION_LANDING_STATE_H

#include "mission/landing.h"
#include "world/deck_contact.h"

// Each UAV of a fleet draws from its own range of channels.
enum { AD_LANDING_STARTS = 12, AD_CHANNELS_PER_UAV = 16 };

// NaN until there has been one.
typedef struct touchdown {
    real time_s, error;     // of the last
    real sink, slide, tilt; // the worst of any
    real x, y;              // of the last, from the pad's centre
} touchdown;

// It stops changing when the outcome is settled. Of a fleet it holds the worst, or the sum.
typedef struct landing_record {
    whole outcome, steps, go_arounds, alarm;
    whole flown_steps, guarded_steps;
    touchdown touch;
    real rest_error, clearance;
} landing_record;

// A UAV, and all that it alone senses and knows.
typedef struct flyer {
    piloted uav;
    deck_view view; // kept up to date with both vehicles
    deck_contact contact;
    real downwash;
    vec3 gnss_disagreement, attitude_bias;
    mask homing; // it has flown out as far as it had to, so a touchdown counts
    whole stopped_steps;
    touchdown touch;
    whole struck_steps; // since the faults struck
    mask losing_frames, losing_reports;
    landing_orders orders;
    lander_state lander;
    delay_line frames, reports, broadcasts;
} flyer;

// Positions are from the platform's centre of mass, which keeps their precision wherever it flies.
typedef struct landing_state {
    random_key key;
    whole steps;
    vec3 platform_place; // over the ground
    piloted platform;
    circuit_state circuit;
    deck_queue queue;
    low_wind wind;
    landing_record record;
    real start[AD_LANDING_STARTS];
    flyer flyers[AD_MAX_UAVS]; // last, because only the first fleet.count are used
} landing_state;

// Finds the pad in a frame that is exposed now, in place of the `model` camera. It sets all of the
// sighting but its age: the mission makes it late.
typedef struct landing_eye {
    pad_sighting (*look)(void *context, const landing_state *state, const deck_view *view);
    void *context;
} landing_eye;

AD_INLINE void update_view(const ad_landing_model *model, landing_state *state, int index) {
    flyer *one = &state->flyers[index];
    one->view = view_from_deck(&model->deck, &state->platform.craft.body, &one->uav.craft.body);
}

// A UAV's pad from the platform's centre of mass, in the world's axes.
AD_INLINE vec3 pad_position(const ad_landing_model *model, const deck_view *view, int index) {
    vec3 pad = vec3_splat(model->pads_m[index]);
    pad.z = splat(model->deck.height_m);
    return to_world(&view->platform, pad);
}

// A UAV's centre from its pad, in the platform's axes.
AD_INLINE vec3 from_pad(const ad_landing_model *model, const deck_view *view, int index) {
    return sub(view->position, vec3_splat(model->pads_m[index]));
}

// The pad's centre from the camera, in the UAV's axes.
AD_INLINE vec3 pad_from_camera(const ad_landing_model *model, const deck_view *view, int index) {
    const vec3 centre = to_body(&view->attitude, from_pad(model, view, index));
    return (vec3){-centre.x, -centre.y, model->lander.filter.camera_below_m - centre.z};
}

#endif

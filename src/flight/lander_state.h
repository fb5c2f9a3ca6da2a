// What landing guidance is set up with, what it is told, and what it remembers.
#ifndef AD_FLIGHT_LANDER_STATE_H
#define AD_FLIGHT_LANDER_STATE_H

#include "flight/camera_check.h"
#include "flight/gnss_track.h"
#include "flight/landing_zones.h"
#include "flight/lean_estimate.h"

// Beyond these leans the air is too rough to land in.
typedef struct ad_landing_envelope {
    float uav_lean; // leaves the UAV too little to manoeuvre with
    float mismatch; // between its tilt and the deck's, in rad
    float gust;     // root mean square, beyond which it could not keep to the shaft
    float grip;     // the deck's friction
} ad_landing_envelope;

typedef struct ad_lander {
    ad_pad_filter filter;
    ad_lean_model leans;
    ad_landing_plan plan;
    ad_landing_envelope envelope;
    ad_guard guard;
    ad_landing_zones zones;
    int32_t guarded, checks_camera, starts_on_deck; // 0 or 1
    float leg_m, foot_m; // its feet are this far below its centre, and out from it
    float acceleration_mps2;
    float path_gain;       // 1/s: how the path closes the last of a distance
    float fade_s, spool_s; // from contact to stopped motors, and from those to lift-off
} ad_lander;

// All that arrives in one tick. A message whose `valid` is false is not read.
typedef struct lander_input {
    own_motion own;
    vec3 place; // the UAV's, among the listed obstacles; not read if there are none
    platform_report report;
    pad_sighting sighting;
    traffic_report traffic[AD_MAX_TRAFFIC];
    landing_orders orders;
} lander_input;

typedef struct lander_state {
    whole phase, alarm, go_arounds;
    mask guarded; // the safety filter changed the last setpoint
    landing_orders orders;
    approach now;
    vec3 reference, reference_velocity; // the path, for the feet, relative to the pad
    own_motion own;                     // the last that was in range
    vec3 place;
    lean_estimate lean;
    vec3 last_velocity; // of the last setpoint
    vec3 deck_up;
    real rough_s; // for how much longer the air counts as too rough
    gnss_track track;
    camera_check check;
    traffic_report traffic[AD_MAX_TRAFFIC];
    pad_estimate estimate;
} lander_state;

AD_INLINE vec3 feet_over_pad(const ad_lander *lander, const lander_state *state) {
    return scale(
        add_scaled(pad_state(&state->estimate, PAD_OFFSET), state->deck_up, splat(lander->leg_m)),
        splat(-1));
}

AD_INLINE vec3 velocity_over_pad(const pad_estimate *estimate) {
    return sub(estimate->own_velocity, pad_state(estimate, PAD_VELOCITY));
}

#endif

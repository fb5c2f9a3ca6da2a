// A fixed-wing UAV's motion as its carrier sees it, with the lag of its controls taken out.
#ifndef AD_FLIGHT_RELATIVE_MOTION_H
#define AD_FLIGHT_RELATIVE_MOTION_H

#include "math/flight_path.h"
#include "math/turning_frame.h"

// What guidance assumes of the two aircraft.
typedef struct ad_pursuit {
    ad_point_mass_limits limits;
    ad_carrier_motion carrier;
    float lag_s;
} ad_pursuit;

// What the UAV knows of itself, in the carrier's frame.
typedef struct own_state {
    vec3 position;
    flight_path path;
    real gamma;
    path_rates controls; // in effect now
    vec3 drift, buffet;  // the velocity and the acceleration that the air adds
} own_state;

// Under a first-order lag T, the point p + T v accelerates as commanded, with no lag. The UAV
// trails that point, so it stays in any convex region that both start in and the point stays in.
typedef struct relative_motion {
    vec3 position;
    vec3 lead, lead_velocity;
    vec3 unforced; // the acceleration with the controls at zero
    path_axes triad;
} relative_motion;

AD_INLINE relative_motion motion_in_carrier_frame(const ad_pursuit *pursuit, const own_state *own) {
    const vec3 absolute_velocity = add(path_velocity(own->path), own->drift);
    const vec3 velocity = sub(absolute_velocity, carried_velocity(pursuit->carrier, own->position));
    const vec3 swept =
        scale(add(absolute_velocity, velocity), splat(pursuit->carrier.turn_rate_radps));
    relative_motion motion = {own->position, own->position, velocity,
                              add(own->buffet, (vec3){swept.y, -swept.x, splat(0)}),
                              path_axes_of(own->path)};
    if (pursuit->lag_s > 0) {
        const vec3 acceleration =
            add(acceleration_by(&motion.triad, own->controls), motion.unforced);
        motion.lead = add_scaled(own->position, velocity, splat(pursuit->lag_s));
        motion.lead_velocity = add_scaled(velocity, acceleration, splat(pursuit->lag_s));
    }
    return motion;
}

AD_INLINE float track_curvature(const ad_pursuit *pursuit) {
    return pursuit->carrier.turn_rate_radps / pursuit->carrier.speed_mps;
}

// How much of the track a metre of flight covers, `left` of it. It is held near the turn's centre.
AD_INLINE real track_stretch(float curvature, real left) {
    return 1.0f / greater(splat(0.25f), 1.0f - curvature * left);
}

// The same motion with x along a curved track, and y to its left.
static inline relative_motion motion_along_track(const relative_motion *motion, float curvature) {
    const track_position track = along_track(motion->position, curvature);
    const turn back = {-track.heading.sin, track.heading.cos};
    vec3 velocity = turn_about_z(motion->lead_velocity, back);
    velocity.x *= track_stretch(curvature, track.straightened.y);
    const real swing = curvature * velocity.x;
    return (relative_motion){
        track.straightened,
        add(track.straightened, turn_about_z(sub(motion->lead, motion->position), back)),
        velocity,
        add(turn_about_z(motion->unforced, back),
            (vec3){2.0f * swing * velocity.y, -swing * velocity.x, splat(0)}),
        {turn_about_z(motion->triad.along, back), turn_about_z(motion->triad.up, back),
         turn_about_z(motion->triad.left, back), motion->triad.per_gamma_rate,
         motion->triad.per_psi_rate},
    };
}

#endif

// What a UAV and the platform under it do to each other through the air.
#ifndef AD_WORLD_CLOSE_FLIGHT_H
#define AD_WORLD_CLOSE_FLIGHT_H

#include "world/deck.h"
#include "world/rotor_wash.h"

// The UAV's downwash presses on the platform where it meets it, after the wind has blown it aside.
// Returns the force.
AD_INLINE real add_downwash(const ad_airframe *platform_frame, const ad_airframe *uav_frame,
                            const ad_deck *deck, const deck_view *view, const multirotor *uav,
                            surroundings *on_platform) {
    const real depth = view->position.z;
    const jet wash = downwash_at(uav_frame, uav->thrust, depth);
    const vec3 air = to_body(&view->platform, sub(on_platform->wind, uav->body.velocity));
    const vec3 met = add_scaled(view->position, air, depth / (wash.centre_speed + 0.1f));
    const real offset = level_norm(met);
    const real force =
        pick(depth > 0.0f, downwash_force(wash, platform_frame, deck->radius_m, offset), splat(0));
    // Only the part of the jet that meets the platform pushes it.
    const real lever = force * lesser(splat(1), platform_frame->arm_m / (offset + 1e-6f));
    on_platform->force = add_scaled(on_platform->force, view->platform.z, -force);
    on_platform->torque.x -= lever * met.y;
    on_platform->torque.y += lever * met.x;
    return force;
}

// The same from one UAV on a like one, where that is `airborne`: on the deck, the deck bears it.
static inline void add_neighbours_wash(const ad_airframe *frame, const multirotor *upper,
                                       const multirotor *lower, mask airborne,
                                       surroundings *on_lower) {
    const vec3 apart = sub(upper->body.position, lower->body.position);
    const mask below = airborne & (apart.z > 0.0f) & (apart.z < 100 * frame->arm_m);
    if (!any(below)) {
        return;
    }
    const jet wash = downwash_at(frame, upper->thrust, apart.z);
    const vec3 met = add_scaled(apart, sub(on_lower->wind, upper->body.velocity),
                                apart.z / (wash.centre_speed + 0.1f));
    on_lower->force.z -= pick(below, downwash_force(wash, frame, 0, level_norm(met)), splat(0));
}

// The air that the platform's rotors draw in, and the cushion over its deck.
AD_INLINE void add_inflow(const ad_airframe *platform_frame, const ad_airframe *uav_frame,
                          const ad_deck *deck, const deck_view *view, const multirotor *platform,
                          surroundings *on_uav) {
    const vec3 inflow = inflow_at(platform_frame, platform->thrust, between_centres(deck, view));
    on_uav->wind = add(on_uav->wind, to_world(&view->platform, inflow));
    on_uav->thrust_factor *=
        draught_factor(uav_frame, -dot(inflow, view->attitude.z)) *
        ground_effect(uav_frame, deck->radius_m, view->position.z, level_norm(view->position));
}

#endif

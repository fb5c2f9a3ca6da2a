// Whether two like multirotors have struck each other.
#ifndef AD_WORLD_UAV_COLLISION_H
#define AD_WORLD_UAV_COLLISION_H

#include "world/deck.h"

AD_INLINE vec3 hub_position(const ad_airframe *frame, const deck_view *view, int rotor) {
    return add_scaled(add_scaled(view->position, view->attitude.x, splat(frame->rotors[rotor].x_m)),
                      view->attitude.y, splat(frame->rotors[rotor].y_m));
}

// Each rotor disc counts as a cylinder that reaches down to the feet.
static inline mask uavs_collide(const ad_airframe *frame, const ad_deck *deck,
                                const deck_view *first, const deck_view *second) {
    const mask near = no_longer_than(sub(first->position, second->position),
                                     splat(2 * frame->reach_m + deck->leg_m));
    mask struck = splat_mask(false);
    if (!any(near)) {
        return struck;
    }
    const float radius = frame->rotor_radius_m;
    const real height =
        deck->leg_m + radius * (level_norm(first->attitude.z) + level_norm(second->attitude.z));
    for (int i = 0; i < frame->rotor_count; i++) {
        const vec3 hub = hub_position(frame, first, i);
        for (int j = 0; j < frame->rotor_count; j++) {
            const vec3 apart = sub(hub, hub_position(frame, second, j));
            struck |= (level_square(apart) < 4 * radius * radius) & (absolute(apart.z) < height);
        }
    }
    return near & struck;
}

#endif

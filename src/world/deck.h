// A platform's deck, and where a UAV and its feet are over it.
#ifndef AD_WORLD_DECK_H
#define AD_WORLD_DECK_H

#include "math/level.h"
#include "world/multirotor.h"

enum { AD_FEET = 4 };

typedef struct ad_deck {
    float radius_m;
    float height_m; // above the platform's rotors
    float friction;
    float foot_offset_m[2]; // the feet are at (+-x, +-y) ...
    float leg_m;            // ... this far below the UAV's centre of mass
} ad_deck;

// The UAV as the deck sees it: in the platform's axes, from the deck's centre.
typedef struct deck_view {
    axes platform, uav; // in the world
    vec3 position;
    axes attitude;
} deck_view;

AD_INLINE deck_view view_from_deck(const ad_deck *deck, const rigid_body *platform,
                                   const rigid_body *uav) {
    deck_view view = {.platform = axes_of(platform->attitude), .uav = axes_of(uav->attitude)};
    view.position = to_body(&view.platform, sub(uav->position, platform->position));
    view.position.z -= deck->height_m;
    view.attitude.x = to_body(&view.platform, view.uav.x);
    view.attitude.z = to_body(&view.platform, view.uav.z);
    view.attitude.y = cross(view.attitude.z, view.attitude.x);
    return view;
}

// From the platform's centre of mass to the UAV's.
AD_INLINE vec3 between_centres(const ad_deck *deck, const deck_view *view) {
    return (vec3){view->position.x, view->position.y, view->position.z + deck->height_m};
}

// From the UAV's centre to a foot, in the platform's axes.
AD_INLINE vec3 foot_lever(const ad_deck *deck, const deck_view *view, int foot) {
    const float in_body[3] = {foot & 1 ? deck->foot_offset_m[0] : -deck->foot_offset_m[0],
                              foot & 2 ? deck->foot_offset_m[1] : -deck->foot_offset_m[1],
                              -deck->leg_m};
    return to_world(&view->attitude, vec3_splat(in_body));
}

// Of the UAV's centre over the deck, in the platform's axes.
AD_INLINE vec3 velocity_over_deck(const ad_deck *deck, const deck_view *view,
                                  const rigid_body *platform, const rigid_body *uav) {
    return sub(to_body(&view->platform, sub(uav->velocity, platform->velocity)),
               cross(platform->rate, between_centres(deck, view)));
}

static inline mask every_foot_on_deck(const ad_deck *deck, const deck_view *view) {
    mask standing = splat_mask(true);
    for (int foot = 0; foot < AD_FEET; foot++) {
        const vec3 at = add(view->position, foot_lever(deck, view, foot));
        standing &=
            (absolute(at.z) < 0.005f) & (level_square(at) < deck->radius_m * deck->radius_m);
    }
    return standing;
}

#endif

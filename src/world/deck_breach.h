// Whether a UAV has struck a platform, or come too near one of its rotors.
#ifndef AD_WORLD_DECK_BREACH_H
#define AD_WORLD_DECK_BREACH_H

#include "world/deck.h"

// Each platform rotor's keep-out zone is a cylinder around its disc. The hull is the cylinder that
// fills the space between the zones, from their bottom up to the deck.
typedef struct ad_keep_out {
    float zone_radius_m, zone_half_height_m;
    float zones_from_m; // the nearest that a zone comes to the platform's axis
} ad_keep_out;

// A foot or a rotor disc, as the upright cylinder that encloses it.
typedef struct uav_part {
    vec3 centre; // from the platform's centre of mass, in its axes
    float radius;
    real half_height;
} uav_part;

// `hull_top` is the height above the platform's rotors below which the part has hit the hull.
AD_INLINE mask part_breaches(const ad_keep_out *zones, const ad_airframe *platform,
                             const ad_deck *deck, uav_part part, float hull_top) {
    const real from_axis2 = level_square(part.centre);
    const float hull_radius =
        part.radius + (zones->zones_from_m > deck->radius_m ? zones->zones_from_m : deck->radius_m);
    mask breach = (from_axis2 < hull_radius * hull_radius) &
                  (part.centre.z - part.half_height < hull_top) &
                  (part.centre.z + part.half_height > -zones->zone_half_height_m);
    const float clear = zones->zones_from_m - part.radius;
    const mask among_zones =
        (absolute(part.centre.z) - part.half_height < zones->zone_half_height_m) &
        (from_axis2 >= (clear > 0 ? clear * clear : 0));
    if (any(among_zones)) {
        const float apart = zones->zone_radius_m + part.radius;
        for (int i = 0; i < platform->rotor_count; i++) {
            const real distance2 = square(part.centre.x - platform->rotors[i].x_m) +
                                   square(part.centre.y - platform->rotors[i].y_m);
            breach |= among_zones & (distance2 < apart * apart);
        }
    }
    return breach;
}

static inline mask uav_breaches(const ad_keep_out *zones, const ad_airframe *platform,
                                const ad_airframe *uav, const ad_deck *deck,
                                const deck_view *view) {
    const vec3 centre = between_centres(deck, view);
    const float size = uav->reach_m + deck->leg_m + deck->foot_offset_m[0] + deck->foot_offset_m[1];
    const mask near = absolute(centre.z) < zones->zone_half_height_m + deck->height_m + size;
    mask breach = splat_mask(false);
    if (!any(near)) {
        return breach;
    }
    for (int foot = 0; foot < AD_FEET; foot++) {
        const uav_part part = {add(centre, foot_lever(deck, view, foot)), 0, splat(0)};
        // Feet belong on the deck, and may sink a little into it within a step.
        breach |= part_breaches(zones, platform, deck, part, deck->height_m - 0.05f);
    }
    const real dip = uav->rotor_radius_m * level_norm(view->attitude.z);
    for (int i = 0; i < uav->rotor_count; i++) {
        const vec3 hub = add_scaled(add_scaled(centre, view->attitude.x, splat(uav->rotors[i].x_m)),
                                    view->attitude.y, splat(uav->rotors[i].y_m));
        const uav_part part = {hub, uav->rotor_radius_m, dip};
        breach |= part_breaches(zones, platform, deck, part, deck->height_m);
    }
    return near & breach;
}

#endif

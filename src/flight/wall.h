// A wall is a plane with a keep-out zone wholly behind it. A UAV that can stop closing on some wall
// before it gets there is safe from that zone, however fast it flies along the wall.
#ifndef AD_FLIGHT_WALL_H
#define AD_FLIGHT_WALL_H

#include "flight/keep_out.h"
#include "flight/relative_motion.h"

// The share of the controls that a stop counts on. The rest is for gusts, and for the way that
// their effect changes with speed and heading during the stop.
#define AD_STOPPING_SHARE 0.75f
// A stop allows this long for reacting, which also makes the last of it gentle.
#define AD_REACTION_S 0.1f

typedef struct wall {
    real facing, tilt; // the normal's angles: in the x-z plane, and out of it towards y
    vec3 normal;
    real offset;
} wall;

// What the controls can do, at the lesser of the UAV's speed and the carrier's.
typedef struct authority {
    real along, up, left;
} authority;

AD_INLINE authority authority_of(const ad_pursuit *pursuit, const relative_motion *motion) {
    const real carrier = splat(pursuit->carrier.speed_mps);
    return (authority){
        splat(pursuit->limits.max_acceleration_mps2),
        lesser(motion->triad.per_gamma_rate, carrier) * pursuit->limits.max_gamma_rate_radps,
        lesser(motion->triad.per_psi_rate, carrier) * pursuit->limits.max_psi_rate_radps};
}

// The acceleration along `normal` to count on: the lesser of what the UAV has on its present
// heading and on the carrier's.
AD_INLINE real braking_along(authority can, const relative_motion *motion, vec3 normal) {
    const path_axes *triad = &motion->triad;
    const real now = square(can.along * dot(normal, triad->along)) +
                     square(can.up * dot(normal, triad->up)) +
                     square(can.left * dot(normal, triad->left));
    const real later =
        square(can.along * normal.x) + square(can.left * normal.y) + square(can.up * normal.z);
    const real forced = root(lesser(now, later));
    const real net = forced + lesser(splat(0), dot(normal, motion->unforced));
    return AD_STOPPING_SHARE * greater(net, 0.1f * forced);
}

// The room that a stop would leave, and how it changes: at gain . acceleration - closing.
typedef struct stop_barrier {
    real room, closing;
    vec3 gain;
} stop_barrier;

AD_INLINE stop_barrier wall_barrier(authority can, const relative_motion *motion, vec3 normal,
                                    real offset) {
    const real closing = -dot(normal, motion->lead_velocity);
    const real stopping_s = greater(splat(0), closing) / braking_along(can, motion, normal);
    const real gap = dot(normal, motion->lead) - offset;
    return (stop_barrier){gap - closing * (0.5f * stopping_s + AD_REACTION_S), closing,
                          scale(normal, stopping_s + AD_REACTION_S)};
}

// A wall serves only if the UAV is in front of it already.
AD_INLINE real wall_room(authority can, const relative_motion *motion, vec3 normal, real offset) {
    return lesser(wall_barrier(can, motion, normal, offset).room,
                  dot(normal, motion->position) - offset);
}

// The wall of another zone, in this zone's coordinates.
typedef struct neighbour {
    vec3 normal;
    real offset;
    mask holds; // the UAV relies on it
} neighbour;

typedef struct neighbours {
    int count;
    neighbour walls[AD_MAX_ZONES - 1];
} neighbours;

// Where braking for one wall drives the UAV at another, the two form a wedge. It has to be able to
// stop short of their edge too, so a third wall lies across that. Angles are judged with each axis
// weighted by its control, since the stronger ones do most of the braking.
static inline stop_barrier wedge_barrier(authority can, const relative_motion *motion, vec3 normal,
                                         real offset, const neighbour *other) {
    const vec3 strength = {can.along, can.left, can.up};
    const vec3 own = per_axis(normal, strength), theirs = per_axis(other->normal, strength);
    const real weight = root(dot(own, own) / dot(theirs, theirs));
    const mask wedged =
        other->holds & (dot(own, theirs) < 0.0f) & (dot(normal, other->normal) > -0.99999f);
    const vec3 across = pick_vec3(wedged, add_scaled(normal, other->normal, weight), normal);
    const real unit = 1.0f / norm(across);
    return wall_barrier(can, motion, scale(across, unit),
                        pick(wedged, (offset + weight * other->offset) * unit, splat(-1e9f)));
}

typedef struct wall_search {
    const ad_convex_zone *zone;
    const neighbours *others;
    const relative_motion *motion;
    authority can;
    real facing, tilt, room; // of the best wall so far
} wall_search;

AD_INLINE wall wall_at(const ad_convex_zone *zone, turn facing, real reach, turn tilt) {
    return (wall){.normal = {tilt.cos * facing.cos, tilt.sin, tilt.cos * facing.sin},
                  .offset = tilt.cos * reach + tilt.sin * zone->centre_y_m +
                            absolute(tilt.sin) * zone->half_width_m + zone->radius_m};
}

AD_INLINE void try_wall(wall_search *search, wall tried, real facing, real tilt) {
    real room = wall_room(search->can, search->motion, tried.normal, tried.offset);
    for (int i = 0; i < search->others->count && any(room > search->room); i++) {
        const neighbour *other = &search->others->walls[i];
        room = lesser(
            room,
            wedge_barrier(search->can, search->motion, tried.normal, tried.offset, other).room);
    }
    const mask better = room > search->room;
    search->facing = pick(better, facing, search->facing);
    search->tilt = pick(better, tilt, search->tilt);
    search->room = pick(better, room, search->room);
}

// Tries walls all round the zone.
static inline void sweep_walls(wall_search *search) {
    const ad_convex_zone *zone = search->zone;
    for (int step = -3; step <= 3; step++) {
        const real angle = splat((float)step * (AD_PI / 6));
        const turn tilt = turn_of(angle);
        const int count = step == -3 || step == 3 ? 1 : zone->facing_count;
        for (int i = 0; i < count; i++) {
            const ad_facing *facing = &zone->facings[i];
            const turn direction = {splat(facing->z), splat(facing->x)};
            try_wall(search, wall_at(zone, direction, splat(facing->reach_m), tilt),
                     splat(facing->angle_rad), angle);
        }
    }
}

// Turns the best wall by ever smaller angles. The zone's edges put creases in the room, which run
// along these two angles and so do not trap the search.
static inline void refine_wall(wall_search *search) {
    const ad_convex_zone *zone = search->zone;
    float step = 0.25f;
    for (int round = 0; round < 4; round++, step *= 0.4f) {
        const real facing_now = search->facing;
        const real tilt_now = search->tilt;
        const turn tilt = turn_of(tilt_now);
        for (int side = -1; side <= 1; side += 2) {
            const real angle = facing_now + (float)side * step;
            const turn facing = turn_of(angle);
            try_wall(search, wall_at(zone, facing, polygon_reach(zone, facing), tilt), angle,
                     tilt_now);
        }
        const turn facing = turn_of(search->facing);
        const real reach = polygon_reach(zone, facing);
        for (int side = -1; side <= 1; side += 2) {
            const real angle = clamp(tilt_now + (float)side * step, -AD_PI / 2, AD_PI / 2);
            try_wall(search, wall_at(zone, facing, reach, turn_of(angle)), search->facing, angle);
        }
    }
}

// Replaces the wall in `lanes` by the roomiest that a search of fixed length finds, which is never
// worse. Returns its room.
static inline real improve_wall(const ad_convex_zone *zone, const neighbours *others, authority can,
                                const relative_motion *motion, mask lanes, wall *held) {
    wall_search search = {
        zone, others, motion, can, held->facing, held->tilt, splat(-__builtin_inff())};
    try_wall(&search, *held, held->facing, held->tilt);
    sweep_walls(&search);
    refine_wall(&search);
    const turn facing = turn_of(search.facing);
    const wall found = wall_at(zone, facing, polygon_reach(zone, facing), turn_of(search.tilt));
    *held = (wall){pick(lanes, search.facing, held->facing), pick(lanes, search.tilt, held->tilt),
                   pick_vec3(lanes, found.normal, held->normal),
                   pick(lanes, found.offset, held->offset)};
    return search.room;
}

// Any wall of the zone, for a search to start from.
static inline wall first_wall(const ad_convex_zone *zone) {
    const turn ahead = {splat(0), splat(1)};
    return wall_at(zone, ahead, polygon_reach(zone, ahead), ahead);
}

#endif

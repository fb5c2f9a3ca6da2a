// The recovery's safety filter. For each zone it holds a proof that the UAV can still stay out, and
// changes a command by the least acceleration that keeps the proof true.
#ifndef AD_FLIGHT_RECOVERY_FILTER_H
#define AD_FLIGHT_RECOVERY_FILTER_H

#include "flight/wall.h"

// The room may shrink with this time constant, and no faster.
#define AD_YIELDING_S 0.15f
// A better proof is sought once a command would use up the room within this time.
#define AD_FORESIGHT_S 0.3f

// Among several zones, stops count on this much of what they would alone. The rest is for corners
// of three walls, and for a wedge whose walls are not equally near.
#define AD_CROWDED_SHARE 0.8f

enum { AD_GUARD_ROUNDS = 3 };

typedef struct zone_proof {
    wall wall;
    mask in_pocket; // the proof is a stop within the zone's pocket, not the wall
} zone_proof;

typedef struct recovery_filter {
    zone_proof proofs[AD_MAX_ZONES];
} recovery_filter;

static inline void start_filter(const ad_zones *keep_out, recovery_filter *filter) {
    for (int i = 0; i < keep_out->count; i++) {
        filter->proofs[i] = (zone_proof){first_wall(&keep_out->zones[i]), splat_mask(false)};
    }
}

AD_INLINE vec3 to_pocket(const ad_convex_zone *zone, vec3 point) {
    return (vec3){zone->pocket_m[0] - point.x, splat(0), zone->pocket_m[1] - point.z};
}

// For a stop along a straight line in the x-z plane, which has to end within the pocket.
AD_INLINE stop_barrier pocket_barrier(const ad_convex_zone *zone, authority can,
                                      const relative_motion *motion) {
    const vec3 velocity = {motion->lead_velocity.x, splat(0), motion->lead_velocity.z};
    const real weakest = lesser(can.along, lesser(can.up, can.left));
    const real braking =
        AD_STOPPING_SHARE * greater(weakest - norm(motion->unforced), 0.1f * weakest);
    const real speed = norm(velocity) + 1e-6f;
    const real coasting_s = 0.5f * speed / braking + AD_REACTION_S;
    const vec3 to_centre = to_pocket(zone, add_scaled(motion->lead, velocity, coasting_s));
    const real distance = norm(to_centre) + 1e-6f;
    const vec3 inwards = scale(to_centre, 1.0f / distance);
    const real closing = -dot(inwards, velocity);
    return (stop_barrier){
        zone->pocket_radius_m - distance, closing,
        add_scaled(scale(inwards, coasting_s), velocity, -0.5f * closing / (braking * speed))};
}

AD_INLINE stop_barrier barrier_of(const ad_convex_zone *zone, const zone_proof *proof,
                                  authority can, const relative_motion *motion) {
    const stop_barrier by_wall = wall_barrier(can, motion, proof->wall.normal, proof->wall.offset);
    if (!any(proof->in_pocket)) {
        return by_wall;
    }
    const stop_barrier by_pocket = pocket_barrier(zone, can, motion);
    return (stop_barrier){pick(proof->in_pocket, by_pocket.room, by_wall.room),
                          pick(proof->in_pocket, by_pocket.closing, by_wall.closing),
                          pick_vec3(proof->in_pocket, by_pocket.gain, by_wall.gain)};
}

__attribute__((noinline, unused)) static void improve_proof(const ad_convex_zone *zone,
                                                            const neighbours *others, authority can,
                                                            const relative_motion *motion,
                                                            mask lanes, zone_proof *proof) {
    const real by_wall = improve_wall(zone, others, can, motion, lanes, &proof->wall);
    if (zone->pocket_radius_m > 0) {
        const real inside = zone->pocket_radius_m - norm(to_pocket(zone, motion->position));
        const real by_pocket = lesser(inside, pocket_barrier(zone, can, motion).room);
        proof->in_pocket = pick_whole(lanes, by_pocket > by_wall, proof->in_pocket);
    }
}

// The three controls as accelerations along the path's axes, with their bounds.
typedef struct control_box {
    real value[3], low[3], high[3];
} control_box;

// A control has no more to give once the speed or the climb angle is about to reach its limit.
AD_INLINE control_box control_box_of(const ad_pursuit *pursuit, const own_state *own,
                                     path_rates rates) {
    const ad_point_mass_limits *limits = &pursuit->limits;
    const float per_s = 1 / AD_REACTION_S;
    const real now[3] = {own->path.speed + pursuit->lag_s * own->controls.speed,
                         own->gamma + pursuit->lag_s * own->controls.gamma, splat(0)};
    const float lowest[3] = {limits->min_speed_mps, -limits->max_gamma_rad, -1e3f};
    const float highest[3] = {limits->max_speed_mps, limits->max_gamma_rad, 1e3f};
    const float most[3] = {limits->max_acceleration_mps2, limits->max_gamma_rate_radps,
                           limits->max_psi_rate_radps};
    const real wanted[3] = {rates.speed, rates.gamma, rates.psi};
    const real per_rate[3] = {splat(1), own->path.speed, own->path.speed * own->path.gamma.cos};
    control_box box;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        box.low[i] = per_rate[i] * clamp((lowest[i] - now[i]) * per_s, -most[i], 0);
        box.high[i] = per_rate[i] * clamp((highest[i] - now[i]) * per_s, 0, most[i]);
        box.value[i] = lesser(box.high[i], greater(box.low[i], per_rate[i] * wanted[i]));
    }
    return box;
}

// How fast the room grows under the controls.
AD_INLINE real room_rate(stop_barrier bar, const relative_motion *motion,
                         const control_box *controls) {
    const path_axes *triad = &motion->triad;
    vec3 acceleration = add_scaled(motion->unforced, triad->along, controls->value[0]);
    acceleration = add_scaled(acceleration, triad->up, controls->value[1]);
    acceleration = add_scaled(acceleration, triad->left, controls->value[2]);
    return dot(bar.gain, acceleration) - bar.closing;
}

// The nearest controls within their bounds that make up a shortfall in the room's rate, or as much
// of it as can be. Each round either makes it up or brings a control to its bound.
static inline void make_up(real shortfall, vec3 gain, const path_axes *triad,
                           control_box *controls) {
    const real effect[3] = {dot(gain, triad->along), dot(gain, triad->up), dot(gain, triad->left)};
    const mask lanes = shortfall > 0.0f;
    for (int round = 0; round < 3; round++) {
        real free = splat(1e-12f);
        for (int i = 0; i < 3; i++) {
            const real bound = pick(effect[i] > 0.0f, controls->high[i], controls->low[i]);
            free += pick(controls->value[i] != bound, square(effect[i]), splat(0));
        }
        const real push = greater(splat(0), shortfall) / free;
        for (int i = 0; i < 3; i++) {
            const real moved =
                lesser(controls->high[i],
                       greater(controls->low[i], controls->value[i] + push * effect[i]));
            shortfall -= effect[i] * (moved - controls->value[i]);
            controls->value[i] = pick(lanes, moved, controls->value[i]);
        }
    }
}

AD_INLINE mask is_cramped(real room, real rate) {
    return lesser(room, room + AD_FORESIGHT_S * rate) < 0.0f;
}

AD_INLINE real shortfall_of(real room, real rate) {
    return -room * (1 / AD_YIELDING_S) - rate;
}

// Returns where it changed the controls.
static inline mask enforce(stop_barrier bar, const relative_motion *motion, control_box *controls) {
    const real shortfall = shortfall_of(bar.room, room_rate(bar, motion, controls));
    if (any(shortfall > 0.0f)) {
        make_up(shortfall, bar.gain, &motion->triad, controls);
    }
    return shortfall > 0.0f;
}

// A stop within the pocket needs no wall, and so forms no wedge.
static inline stop_barrier wedge_of(const zone_proof *proof, neighbour other, authority can,
                                    const relative_motion *motion) {
    other.holds &= none_of(proof->in_pocket);
    return wedge_barrier(can, motion, proof->wall.normal, proof->wall.offset, &other);
}

// Guards against zone `index`, and its wedges with the zones after it. Returns where it changed the
// controls.
AD_INLINE mask guard_zone(const ad_convex_zone *zone, int index, const neighbours *others,
                          const ad_pursuit *pursuit, const relative_motion *motion, mask may_search,
                          zone_proof *proof, control_box *controls) {
    const authority alone = authority_of(pursuit, motion);
    const float share = others->count > 0 ? AD_CROWDED_SHARE : 1;
    const authority can = {share * alone.along, share * alone.up, share * alone.left};
    stop_barrier bar = barrier_of(zone, proof, can, motion);
    mask cramped = is_cramped(bar.room, room_rate(bar, motion, controls));
    for (int i = 0; i < others->count && any(may_search); i++) {
        const stop_barrier wedge = wedge_of(proof, others->walls[i], can, motion);
        cramped |= is_cramped(wedge.room, room_rate(wedge, motion, controls));
    }
    if (any(may_search & cramped)) {
        improve_proof(zone, others, can, motion, may_search & cramped, proof);
        bar = barrier_of(zone, proof, can, motion);
    }
    mask acted = splat_mask(false);
    for (int i = index; i < others->count; i++) {
        acted |= enforce(wedge_of(proof, others->walls[i], can, motion), motion, controls);
    }
    return acted | enforce(bar, motion, controls);
}

// A wall that was found for the motion `from`, for the same motion in other coordinates.
static inline neighbour neighbour_of(const zone_proof *proof, const relative_motion *from,
                                     const relative_motion *to) {
    const wall *held = &proof->wall;
    const mask holds =
        none_of(proof->in_pocket) & (dot(held->normal, from->position) > held->offset - 1.0f);
    if (from == to) {
        return (neighbour){held->normal, held->offset, holds};
    }
    vec3 normal = scale(to->triad.along, dot(held->normal, from->triad.along));
    normal = add_scaled(normal, to->triad.up, dot(held->normal, from->triad.up));
    normal = add_scaled(normal, to->triad.left, dot(held->normal, from->triad.left));
    const real gap = dot(held->normal, from->lead) - held->offset;
    return (neighbour){normal, dot(normal, to->lead) - gap, holds};
}

// `motions` has the hazard's coordinates, then the obstacles'.
static inline void find_neighbours(const recovery_filter *filter, int count, int index,
                                   const relative_motion *const motions[2], neighbours *others) {
    others->count = 0;
    for (int i = 0; i < count; i++) {
        if (i != index) {
            others->walls[others->count++] =
                neighbour_of(&filter->proofs[i], motions[i > 0], motions[index > 0]);
        }
    }
}

// A wake ends half a lap behind a turning carrier, where the track's coordinate jumps. Taking it
// to go on for another quarter keeps the UAV from meeting that end unawares.
static inline relative_motion motion_along_wake(const relative_motion *motion, float curvature) {
    relative_motion along = motion_along_track(motion, curvature);
    const float lap_m = 2 * AD_PI / __builtin_fabsf(curvature);
    const real back = pick(along.position.x > 0.25f * lap_m, splat(lap_m), splat(0));
    along.position.x -= back;
    along.lead.x -= back;
    return along;
}

__attribute__((noinline, unused)) static mask
guard_zones(const ad_zones *keep_out, const ad_pursuit *pursuit, recovery_filter *filter,
            const own_state *own, mask may_search, path_rates *rates) {
    const relative_motion in_frame = motion_in_carrier_frame(pursuit, own);
    const float curvature = keep_out->zones[0].curvature;
    const relative_motion in_wake =
        curvature == 0 ? in_frame : motion_along_wake(&in_frame, curvature);
    const relative_motion *const motions[2] = {curvature == 0 ? &in_frame : &in_wake, &in_frame};
    control_box controls = control_box_of(pursuit, own, *rates);
    mask acted = splat_mask(false);
    // One zone's change can undo another's, so each gets several turns, and the hazard the last.
    for (int round = 0; round < (keep_out->count > 1 ? AD_GUARD_ROUNDS : 1); round++) {
        for (int i = keep_out->count - 1; i >= 0; i--) {
            neighbours others;
            find_neighbours(filter, keep_out->count, i, motions, &others);
            acted |= guard_zone(&keep_out->zones[i], i, &others, pursuit, motions[i > 0],
                                may_search & splat_mask(round == 0), &filter->proofs[i], &controls);
        }
        if (!any(acted)) {
            return acted;
        }
    }
    const path_rates changed = {controls.value[0],
                                controls.value[1] / in_frame.triad.per_gamma_rate,
                                controls.value[2] / in_frame.triad.per_psi_rate};
    *rates = pick_rates(acted, changed, *rates);
    return acted;
}

// Whether guard_zones() would leave every lane as it is, which it mostly does. For a straight
// hazard alone, this finds out in registers.
AD_INLINE bool is_at_ease(const ad_zones *keep_out, const ad_pursuit *pursuit,
                          const recovery_filter *filter, const own_state *own, mask may_search,
                          path_rates rates) {
    const relative_motion motion = motion_in_carrier_frame(pursuit, own);
    const control_box controls = control_box_of(pursuit, own, rates);
    const stop_barrier bar = barrier_of(&keep_out->zones[0], &filter->proofs[0],
                                        authority_of(pursuit, &motion), &motion);
    const real rate = room_rate(bar, &motion, &controls);
    return !any((may_search & is_cramped(bar.room, rate)) | (shortfall_of(bar.room, rate) > 0.0f));
}

// Call it at every step, with `may_search` set about ten times a second. It returns where it
// changed the command, which elsewhere keeps its bits.
AD_INLINE mask filter_command(const ad_zones *keep_out, const ad_pursuit *pursuit,
                              recovery_filter *filter, const own_state *own, mask may_search,
                              path_rates *rates) {
    if (keep_out->count == 1 && keep_out->zones[0].curvature == 0 &&
        is_at_ease(keep_out, pursuit, filter, own, may_search, *rates)) {
        return splat_mask(false);
    }
    path_rates guarded = *rates;
    const mask acted = guard_zones(keep_out, pursuit, filter, own, may_search, &guarded);
    *rates = guarded;
    return acted;
}

#endif

// What a landing UAV keeps out of, as barriers for the safety filter, and the way round each.
#ifndef AD_FLIGHT_LANDING_ZONES_H
#define AD_FLIGHT_LANDING_ZONES_H

#include "flight/landing_phases.h"
#include "flight/setpoint_guard.h"
#include "math/obstacle.h"

enum { AD_MAX_TRAFFIC = 3 };

// The platform is an upright cylinder about the pad, with a shaft down to the pad. All of these
// bound the middle of the UAV's feet, and so allow for its size.
typedef struct ad_platform_zone {
    float radius_m;
    float top_m, bottom_m; // above and below the pad, while the deck is level
    float rim_m;           // how far out is the edge that a tilt raises
    float shaft_radius_m;
    float level_doubt_m, height_doubt_m; // the most that the estimate of the pad can be off
} ad_platform_zone;

typedef struct ad_landing_zones {
    ad_platform_zone platform;
    int32_t traffic_count;
    ad_obstacle traffic;    // about each other UAV: tall, to keep both out of each other's wash
    float traffic_memory_s; // after which a silent one has landed
    ad_obstacles obstacles; // fixed to the ground, which is at z = 0
    float obstacle_margin_m;
} ad_landing_zones;

// Another UAV in flight.
typedef struct traffic_report {
    mask valid;
    real age_s;
    vec3 position; // from the pad
    vec3 velocity; // over the ground
    real sigma_m;
} traffic_report;

// Keeps the newest report of a UAV, carried forward to the present.
AD_INLINE void follow_traffic(const ad_landing_zones *zones, float step_s, vec3 pad_velocity,
                              const traffic_report *report, traffic_report *track) {
    const mask fresh = report->valid & (report->age_s >= 0.0f) & (report->age_s <= 5.0f) &
                       (report->sigma_m >= 0.0f) & (report->sigma_m <= 100.0f) &
                       no_longer_than(report->position, splat(2e4f)) &
                       no_longer_than(report->velocity, splat(100));
    const real elapsed_s = pick(fresh, report->age_s, splat(step_s));
    track->velocity = pick_vec3(fresh, report->velocity, track->velocity);
    track->position = add_scaled(pick_vec3(fresh, report->position, track->position),
                                 sub(track->velocity, pad_velocity), elapsed_s);
    track->sigma_m = pick(fresh, report->sigma_m, track->sigma_m);
    track->age_s = pick(fresh, splat(0), track->age_s) + elapsed_s;
    track->valid = fresh | (track->valid & (track->age_s < zones->traffic_memory_s));
}

// The UAV is clear of the platform while it is above it, in the shaft, beside it or below it. This
// is the search among those faces for one that it is clear of, and that hinders `demanded` least.
typedef struct face_choice {
    vec3 demanded, pad_velocity, own_velocity;
    speed_bound best;
    real shortfall; // of the best
} face_choice;

// Returns whether every lane has a face that does not hinder it at all.
AD_INLINE bool try_face(const ad_guard *guard, face_choice *choice, vec3 normal, real distance) {
    const speed_bound face =
        bound_at(guard, normal, distance, choice->pad_velocity, choice->own_velocity);
    const real shortfall = shortfall_at(face, choice->demanded);
    const mask better =
        (choice->shortfall > 0.0f) & (distance >= 0.0f) & (shortfall < choice->shortfall);
    choice->best = pick_bound(better, face, choice->best);
    choice->shortfall = pick(better, shortfall, choice->shortfall);
    return all(choice->shortfall <= 0.0f);
}

static inline speed_bound platform_bound(const ad_guard *guard, const ad_platform_zone *zone,
                                         const approach *now, vec3 deck_lean, vec3 pad_velocity,
                                         vec3 demanded) {
    const float sway = 0.12f; // of the deck about its estimated lean
    const float none = 1e9f;
    const vec3 at = now->position, up = {.z = splat(1)};
    const real level_doubt = lesser(splat(zone->level_doubt_m), 3.0f * now->level_sigma);
    const real height_doubt = lesser(splat(zone->height_doubt_m), 3.0f * now->height_sigma);
    const real rim = height_doubt + zone->rim_m * (level_norm(deck_lean) + sway);
    face_choice choice = {
        demanded, pad_velocity, add(pad_velocity, now->velocity), {up, splat(0)}, splat(none)};
    const real above = at.z - (zone->top_m + rim);
    // The small offsets give a direction even on the axis.
    const vec3 inward = {deck_lean.x * at.z - at.x + 1e-6f, deck_lean.y * at.z - at.y, splat(0)};
    const real off = level_norm(inward) + 1e-12f;
    const vec3 in = scale(inward, 1.0f / off);
    const mask over = at.z > height_doubt - 0.3f;
    const real drift = guard->lag_s * greater(splat(0), -dot(in, now->slip));
    const real within = pick(over, zone->shaft_radius_m - off - level_doubt - drift, splat(-1e3f));
    if (try_face(guard, &choice, up, above) || try_face(guard, &choice, in, within)) {
        return choice.best;
    }
    const vec3 outward = {at.x + 1e-6f, at.y, splat(0)};
    const real range = level_norm(outward) + 1e-12f;
    const vec3 out = scale(outward, 1.0f / range);
    const real beside = range - zone->radius_m - level_doubt;
    if (try_face(guard, &choice, out, beside) ||
        try_face(guard, &choice, scale(up, splat(-1)), -at.z - (zone->bottom_m + rim))) {
        return choice.best;
    }
    // Clear of none, it climbs if it is surely above the deck, and otherwise moves aside. It does
    // not make for the shaft: a gust that has blown it out may leave it no lean to spare.
    const speed_bound escape =
        bound_at(guard, pick_vec3(over, up, out), pick(over, greater(8.0f * within, above), beside),
                 pad_velocity, choice.own_velocity);
    return pick_bound(choice.shortfall < none, choice.best, escape);
}

// An obstacle or another UAV, as the UAV meets it.
typedef struct encounter {
    const ad_obstacle *shape;
    mask present;
    vec3 point; // the UAV, in the shape's frame
    real margin;
    vec3 velocity; // the shape's, over the ground
} encounter;

AD_INLINE speed_bound encounter_bound(const ad_guard *guard, const encounter *met,
                                      vec3 own_velocity) {
    vec3 offset = obstacle_offset(met->shape, met->point);
    offset.z += 1e-6f; // the way out of the box itself is up
    const real distance = norm(offset) + 1e-12f;
    speed_bound bound =
        bound_at(guard, scale(offset, 1.0f / distance),
                 distance - met->shape->radius_m - met->margin, met->velocity, own_velocity);
    bound.least = pick(met->present, bound.least, splat(-1e6f));
    return bound;
}

// How far the UAV has to move along the unit vector `way` to pass the shape on that side.
AD_INLINE real detour_length(const encounter *met, vec3 way) {
    const vec3 size = vec3_splat(met->shape->size_m);
    const real extent =
        0.5f * dot(size, (vec3){absolute(way.x), absolute(way.y), absolute(way.z)}) +
        met->shape->radius_m + met->margin;
    return extent + 0.5f - dot(way, sub(met->point, vec3_splat(met->shape->centre_m)));
}

// A barrier alone would park the UAV against a zone that lies across its path. So, as far as
// `bound` holds `velocity` back, this turns it towards the nearest edge. Moving that way brings
// that edge nearer still, so the choice holds without a memory.
static inline vec3 detour_round(const encounter *met, speed_bound bound, float speed_mps,
                                vec3 velocity) {
    const vec3 closing = sub(velocity, met->velocity);
    const real speed = norm(closing) + 1e-6f;
    const vec3 ahead = scale(closing, 1.0f / speed);
    const vec3 across = {ahead.y + 1e-4f, -ahead.x, splat(0)};
    const vec3 right = scale(across, 1.0f / (level_norm(across) + 1e-12f));
    const vec3 over = cross(right, ahead);
    const vec3 ways[] = {right, scale(right, splat(-1)), over, scale(over, splat(-1))};
    vec3 way = right;
    real shortest = splat(1e9f);
    for (int i = 0; i < 4; i++) {
        // It would rather not dive, and two UAVs that meet head-on both keep right.
        const real length = detour_length(met, ways[i]) *
                            pick(ways[i].z < -0.5f, splat(10), splat(i == 0 ? 1 : 1.05f));
        way = pick_vec3(length < shortest, ways[i], way);
        shortest = lesser(length, shortest);
    }
    const real held = shortfall_at(bound, velocity);
    const real share = clamp(2.0f * held / speed, 0, 1);
    const vec3 detour = add_scaled(met->velocity, way, lesser(splat(speed_mps), speed));
    return pick_vec3((held > 0.0f) & (shortest > 0.0f),
                     add_scaled(velocity, sub(detour, velocity), share), velocity);
}

#endif

// A drogue on a cable of rigid links, in the carrier's frame. Each link's mass and air load are
// shared between its two ends.
#ifndef AD_WORLD_CABLE_H
#define AD_WORLD_CABLE_H

#include "world/gust_line.h"
#include "world/point_mass.h"

enum { AD_MAX_LINKS = AD_MAX_GUST_POINTS - 1 };

// A drag is the force over the square of the airspeed that causes it.
typedef struct ad_tow {
    ad_carrier_motion carrier;
    float tow_point_m[3];
    int link_count;
    float mass_kgpm, normal_drag_kgpm2, friction_kgpm2; // of each metre of cable
    float drogue_mass_kg, drogue_drag_kgpm;
} ad_tow;

// The wake about a point, to first order across the track.
typedef struct ad_local_wake {
    float at_m[3], velocity_mps[3], per_y[3], per_z[3];
} ad_local_wake;

// Node 0 is the tow point, link i joins nodes i and i + 1, and the last node is the drogue.
typedef struct ad_cable {
    ad_tow tow;
    float link_m;
    float rest_m[AD_MAX_LINKS + 1][3];
    float tension_n;                       // at the tow point, at rest
    ad_local_wake wakes[AD_MAX_LINKS + 1]; // about each link's middle at rest, then the drogue
} ad_cable;

typedef struct cable_state {
    vec3 position[AD_MAX_LINKS + 1], velocity[AD_MAX_LINKS + 1];
} cable_state;

static inline void rest_cable(const ad_cable *cable, cable_state *state) {
    for (int i = 0; i <= cable->tow.link_count; i++) {
        state->position[i] = vec3_splat(cable->rest_m[i]);
        state->velocity[i] = vec3_zero();
    }
}

// The mean air's velocity past a point that is fixed in the carrier's frame.
AD_INLINE vec3 steady_wind(const ad_cable *cable, int index, vec3 point) {
    const ad_local_wake *wake = &cable->wakes[index];
    vec3 air = vec3_splat(wake->velocity_mps);
    air = add_scaled(air, vec3_splat(wake->per_y), point.y - wake->at_m[1]);
    air = add_scaled(air, vec3_splat(wake->per_z), point.z - wake->at_m[2]);
    return sub(air, carried_velocity(cable->tow.carrier, point));
}

// Half of a link's air load: drag from the wind across it, and friction from the wind along it.
AD_INLINE vec3 half_link_load(const ad_cable *cable, vec3 direction, vec3 wind) {
    const real along = dot(wind, direction);
    const vec3 across = add_scaled(wind, direction, -along);
    const float half_m = 0.5f * cable->link_m;
    return add_scaled(scale(across, norm(across) * (half_m * cable->tow.normal_drag_kgpm2)),
                      direction, along * absolute(along) * (half_m * cable->tow.friction_kgpm2));
}

AD_INLINE vec3 drogue_load(const ad_tow *tow, vec3 wind) {
    return scale(wind, norm(wind) * tow->drogue_drag_kgpm);
}

AD_INLINE float node_mass(const ad_cable *cable, int node) {
    const float link_kg = cable->link_m * cable->tow.mass_kgpm;
    return node < cable->tow.link_count ? link_kg : 0.5f * link_kg + cable->tow.drogue_mass_kg;
}

// Gravity, with the centrifugal and Coriolis terms of a turning frame.
AD_INLINE vec3 apparent_gravity(ad_carrier_motion carrier, vec3 position, vec3 velocity) {
    const vec3 swept = add_scaled(carried_velocity(carrier, position), velocity, splat(2));
    return (vec3){carrier.turn_rate_radps * swept.y, -carrier.turn_rate_radps * swept.x,
                  splat(-AD_GRAVITY_MPS2)};
}

// Changes the velocities as the loads alone would, and finds each link's direction.
AD_INLINE void load_cable(const ad_cable *cable, cable_state *state, const gust_line *gusts,
                          float dt, int links, vec3 *directions) {
    const vec3 *position = state->position;
    vec3 *velocity = state->velocity;
    vec3 loads[AD_MAX_LINKS + 1];
    for (int i = 0; i < links; i++) {
        directions[i] = scale(sub(position[i + 1], position[i]), splat(1 / cable->link_m));
        const vec3 middle = scale(add(position[i], position[i + 1]), splat(0.5f));
        const vec3 wind = add_scaled(add(steady_wind(cable, i, middle), gust_at(gusts, i)),
                                     add(velocity[i], velocity[i + 1]), splat(-0.5f));
        loads[i] = half_link_load(cable, directions[i], wind);
    }
    const vec3 wind = add(steady_wind(cable, links, position[links]), gust_at(gusts, links));
    loads[links] = drogue_load(&cable->tow, sub(wind, velocity[links]));
    for (int i = 1; i <= links; i++) {
        const vec3 acceleration =
            add_scaled(apparent_gravity(cable->tow.carrier, position[i], velocity[i]),
                       add(loads[i - 1], loads[i]), splat(1 / node_mass(cable, i)));
        velocity[i] = add_scaled(velocity[i], acceleration, splat(dt));
    }
}

// One symplectic Euler step. The tensions are those that give every link its length at the step's
// end; each depends only on its neighbours, so one sweep down and one back up finds them all.
static inline void advance_cable(const ad_cable *restrict cable, cable_state *restrict state,
                                 const gust_line *restrict gusts, float dt) {
    const int links = cable->tow.link_count;
    if (links < 1) {
        return;
    }
    vec3 directions[AD_MAX_LINKS];
    load_cable(cable, state, gusts, dt, links, directions);
    const float per_kg = 1 / (cable->link_m * cable->tow.mass_kgpm);
    real impulse[AD_MAX_LINKS];  // if the next link had none
    real per_next[AD_MAX_LINKS]; // and what each unit of the next link's adds
    for (int i = 0; i < links; i++) {
        const real excess =
            (dot(directions[i], directions[i]) - 1.0f) * (0.5f * cable->link_m / dt);
        real stretching =
            excess + dot(directions[i], sub(state->velocity[i + 1], state->velocity[i]));
        real yield = splat(1 / node_mass(cable, i + 1));
        if (i > 0) {
            const real coupling = per_kg * dot(directions[i - 1], directions[i]);
            per_next[i - 1] *= coupling;
            yield += per_kg - coupling * per_next[i - 1];
            stretching += coupling * impulse[i - 1];
        }
        per_next[i] = 1.0f / yield;
        impulse[i] = stretching * per_next[i];
    }
    vec3 from_behind = vec3_zero();
    for (int i = links - 1; i >= 0; i--) {
        if (i + 1 < links) {
            impulse[i] += per_next[i] * impulse[i + 1];
        }
        const vec3 pull = scale(directions[i], impulse[i]);
        state->velocity[i + 1] = add_scaled(state->velocity[i + 1], sub(from_behind, pull),
                                            splat(1 / node_mass(cable, i + 1)));
        state->position[i + 1] =
            add_scaled(state->position[i + 1], state->velocity[i + 1], splat(dt));
        from_behind = pull;
    }
}

#endif

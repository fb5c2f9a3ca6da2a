#include "world/cable_rest.h"

#include <string.h>

// The wake changes little with the cable's shape, so a few rounds settle the two together.
enum { ROUNDS = 8, MAX_TURNS = 2000 };

static vec3 sample_point(const ad_cable *cable, int index) {
    const int next = index < cable->tow.link_count ? index + 1 : index;
    return scale(add(vec3_splat(cable->rest_m[index]), vec3_splat(cable->rest_m[next])), 0.5f);
}

static vec3 wake_slope(const ad_wake *wake, vec3 point, vec3 axis, float over_m) {
    return scale(sub(wake_velocity(wake, add_scaled(point, axis, over_m)),
                     wake_velocity(wake, add_scaled(point, axis, -over_m))),
                 0.5f / over_m);
}

static void sample_wake(const ad_wake *wake, ad_cable *cable) {
    for (int i = 0; i <= cable->tow.link_count; i++) {
        const vec3 point = sample_point(cable, i);
        ad_local_wake *local = &cable->wakes[i];
        ad_store_vec3(local->at_m, point);
        ad_store_vec3(local->velocity_mps, wake_velocity(wake, point));
        ad_store_vec3(local->per_y, wake_slope(wake, point, (vec3){0, 1, 0}, wake->core_radius_m));
        ad_store_vec3(local->per_z, wake_slope(wake, point, (vec3){0, 0, 1}, wake->core_radius_m));
    }
}

// A link lies along the force on its far end, which includes half of its own air load.
static vec3 settle_link(const ad_cable *cable, vec3 pull, vec3 wind, vec3 direction) {
    // As stiff as that load can be, so that the link never turns past its balance.
    const float restraint_n = cable->link_m * cable->tow.normal_drag_kgpm2 * norm(wind);
    for (int i = 0; i < MAX_TURNS; i++) {
        const vec3 force = add(pull, half_link_load(cable, direction, wind));
        const float across_mps =
            norm(cross(wind, direction)) + norm(cross(wind, pull)) / norm(pull);
        const vec3 next = add_scaled(force, direction, restraint_n * across_mps);
        const vec3 before = direction;
        direction = scale(next, 1 / norm(next));
        if (norm(sub(direction, before)) < 2e-7f) {
            break;
        }
    }
    return direction;
}

// From the drogue up, under the winds at the present shape.
static void balance(ad_cable *cable, vec3 *directions) {
    const int links = cable->tow.link_count;
    vec3 pull = drogue_load(&cable->tow, steady_wind(cable, links, sample_point(cable, links)));
    for (int i = links - 1; i >= 0; i--) {
        const vec3 gravity =
            apparent_gravity(cable->tow.carrier, vec3_splat(cable->rest_m[i + 1]), vec3_zero());
        pull = add_scaled(pull, gravity, node_mass(cable, i + 1));
        const vec3 wind = steady_wind(cable, i, sample_point(cable, i));
        directions[i] = settle_link(cable, pull, wind, directions[i]);
        pull = add_scaled(pull, half_link_load(cable, directions[i], wind), 2);
    }
    cable->tension_n = norm(pull);
}

static void lay_out(ad_cable *cable, const vec3 *directions) {
    vec3 node = vec3_splat(cable->tow.tow_point_m);
    ad_store_vec3(cable->rest_m[0], node);
    for (int i = 0; i < cable->tow.link_count; i++) {
        node = add_scaled(node, directions[i], cable->link_m);
        ad_store_vec3(cable->rest_m[i + 1], node);
    }
}

void ad_hang_cable(const ad_tow *tow, float length_m, const ad_wake *wake, ad_cable *cable) {
    *cable = (ad_cable){.tow = *tow, .link_m = length_m / (float)tow->link_count};
    vec3 directions[AD_MAX_LINKS];
    for (int i = 0; i < tow->link_count; i++) {
        directions[i] = (vec3){-0.96f, 0, -0.28f};
    }
    lay_out(cable, directions);
    for (int round = 0; round < ROUNDS; round++) {
        balance(cable, directions);
        lay_out(cable, directions);
        if (wake) {
            sample_wake(wake, cable);
        }
    }
}

float ad_cable_step_limit(const ad_cable *cable) {
    const ad_tow *tow = &cable->tow;
    const float speed_mps = tow->carrier.speed_mps;
    const float wave_mps = root(cable->tension_n / tow->mass_kgpm);
    const float crossings_per_s = greater(2 * wave_mps, speed_mps) / cable->link_m;
    const float cable_damping_per_s = 2 * tow->normal_drag_kgpm2 * speed_mps / tow->mass_kgpm;
    const float drogue_damping_per_s = 2 * tow->drogue_drag_kgpm * speed_mps / tow->drogue_mass_kg;
    // In trials of random cables in severe turbulence, some failed at half the fastest time scale.
    return 0.3f / greater(crossings_per_s, greater(cable_damping_per_s, drogue_damping_per_s));
}

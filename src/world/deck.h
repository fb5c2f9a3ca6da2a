// A multirotor's feet on another's deck: rigid contact with Coulomb friction.
//
// Each foot's force is held over a step, like any other load. After the step, projected
// Gauss-Seidel finds what the forces should have been, and both bodies get the difference. At rest
// there is none, so nothing creeps, and no spring limits the step.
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

typedef struct deck_contact {
    vec3 foot_force[AD_FEET]; // on the UAV, in the platform's axes
    vec3 force, torque;       // their sum, and its moment about the UAV's centre
} deck_contact;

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

// Adds a force and torque on the UAV, given in the platform's axes, and their reaction.
AD_INLINE void add_contact_loads(const ad_deck *deck, const deck_view *view, vec3 force,
                                 vec3 torque, surroundings *on_platform, surroundings *on_uav) {
    const vec3 in_world = to_world(&view->platform, force);
    on_uav->force = add(on_uav->force, in_world);
    on_uav->torque = add(on_uav->torque, to_body(&view->attitude, torque));
    on_platform->force = sub(on_platform->force, in_world);
    on_platform->torque =
        sub(on_platform->torque, add(torque, cross(between_centres(deck, view), force)));
}

// As if `extra` had also acted over the step that `craft` has just made.
AD_INLINE void amend_step(multirotor *craft, mask where, const surroundings *extra, float step_s) {
    rigid_body *body = &craft->body;
    const vec3 faster = scale(extra->force, craft->inverse_mass * step_s);
    const vec3 quicker = scale(per_axis(extra->torque, craft->inverse_inertia), splat(step_s));
    const real half_step = splat(0.5f * step_s);
    body->position =
        pick_vec3(where, add_scaled(body->position, faster, half_step), body->position);
    body->velocity = pick_vec3(where, add(body->velocity, faster), body->velocity);
    body->attitude =
        pick_quat(where, quat_nudged(body->attitude, scale(quicker, half_step)), body->attitude);
    body->rate = pick_vec3(where, add(body->rate, quicker), body->rate);
}

// The UAV's motion over the deck while the solver works on it, in the platform's axes. The solver
// leaves out how the forces turn the platform, and takes the UAV's least inertia for both tilt
// axes; the next step makes up for either.
typedef struct contact_problem {
    vec3 velocity, rate;
    real speed_per_force; // over a step
    vec3 rate_per_torque;
    vec3 force_per_speed; // at a foot
    vec3 lever[AD_FEET];
    real least_rise[AD_FEET]; // the vertical speed below which a foot needs a force
    mask over_deck[AD_FEET];
} contact_problem;

AD_INLINE void pose_contact(const ad_deck *deck, float step_s, const deck_view *view, mask near,
                            const multirotor *platform, const multirotor *uav,
                            contact_problem *problem) {
    const real tilting = step_s * greater(uav->inverse_inertia.x, uav->inverse_inertia.y);
    const real yawing = step_s * uav->inverse_inertia.z;
    const real moving = step_s * (uav->inverse_mass + platform->inverse_mass);
    const float span2 = deck->foot_offset_m[0] * deck->foot_offset_m[0] +
                        deck->foot_offset_m[1] * deck->foot_offset_m[1];
    const real sideways = 1.0f / (moving + tilting * (deck->leg_m * deck->leg_m) + yawing * span2);
    problem->velocity = velocity_over_deck(deck, view, &platform->body, &uav->body);
    problem->rate = sub(to_world(&view->attitude, uav->body.rate), platform->body.rate);
    problem->speed_per_force = moving;
    problem->rate_per_torque = (vec3){tilting, tilting, yawing};
    problem->force_per_speed = (vec3){sideways, sideways, 1.0f / (moving + tilting * span2)};
#pragma GCC unroll 4
    for (int foot = 0; foot < AD_FEET; foot++) {
        problem->lever[foot] = foot_lever(deck, view, foot);
        const vec3 at = add(view->position, problem->lever[foot]);
        // A foot above the deck may close its gap in the next step; one below is eased back out.
        problem->least_rise[foot] =
            at.z * pick(at.z > 0.0f, splat(-1 / step_s), splat(-0.2f / step_s));
        problem->over_deck[foot] = near & (level_square(at) < deck->radius_m * deck->radius_m) &
                                   (at.z > -deck->leg_m) & (view->attitude.z.z > 0.5f);
    }
}

AD_INLINE void relax_foot(const ad_deck *deck, contact_problem *problem, int foot, vec3 *force) {
    vec3 excess = add(problem->velocity, cross(problem->rate, problem->lever[foot]));
    excess.z -= problem->least_rise[foot];
    vec3 wanted = sub(*force, per_axis(excess, problem->force_per_speed));
    wanted = pick_vec3(problem->over_deck[foot] & (wanted.z > 0.0f), wanted, vec3_zero());
    const real grip = deck->friction * wanted.z;
    const mask slipping = level_square(wanted) > grip * grip;
    if (any(slipping)) {
        wanted = pick_vec3(slipping, level_limited(wanted, grip), wanted);
    }
    const vec3 change = sub(wanted, *force);
    problem->velocity = add_scaled(problem->velocity, change, problem->speed_per_force);
    problem->rate =
        add(problem->rate, per_axis(cross(problem->lever[foot], change), problem->rate_per_torque));
    *force = wanted;
}

AD_INLINE mask may_touch(const ad_deck *deck, const deck_view *view, const deck_contact *contact) {
    const float near_m = 2 * deck->leg_m + deck->foot_offset_m[0] + deck->foot_offset_m[1];
    return (absolute(view->position.z) < near_m) | (contact->force.z > 0.0f);
}

// Call after both vehicles have stepped under the last `contact`, with a fresh `view`. Only the
// lanes where may_touch() is `near` change.
static inline void settle_contact(const ad_deck *deck, float step_s, const deck_view *view,
                                  mask near, multirotor *platform, multirotor *uav,
                                  deck_contact *contact) {
    contact_problem problem;
    pose_contact(deck, step_s, view, near, platform, uav, &problem);
    // There and back, so that no foot is favoured.
    static const int diagonals_first[] = {0, 3, 1, 2, 1, 3, 0};
#pragma GCC unroll 7
    for (unsigned i = 0; i < sizeof diagonals_first / sizeof(int); i++) {
        relax_foot(deck, &problem, diagonals_first[i], &contact->foot_force[diagonals_first[i]]);
    }
    vec3 force = vec3_zero(), torque = vec3_zero();
#pragma GCC unroll 4
    for (int foot = 0; foot < AD_FEET; foot++) {
        force = add(force, contact->foot_force[foot]);
        torque = add(torque, cross(problem.lever[foot], contact->foot_force[foot]));
    }
    const mask loaded = (force.z > 0.0f) | (contact->force.z > 0.0f);
    surroundings on_platform = {0}, on_uav = {0};
    add_contact_loads(deck, view, sub(force, contact->force), sub(torque, contact->torque),
                      &on_platform, &on_uav);
    amend_step(platform, loaded, &on_platform, step_s);
    amend_step(uav, loaded, &on_uav, step_s);
    contact->force = force;
    contact->torque = pick_vec3(loaded, torque, contact->torque);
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

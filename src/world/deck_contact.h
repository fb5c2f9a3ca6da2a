// A multirotor's feet on another's deck: rigid contact with Coulomb friction.
//
// Each foot's force is held over a step, like any other load. After the step, a solver finds what
// the forces should have been, and both bodies get the difference. At rest there is none, so
// nothing creeps, and no spring limits the step.
#ifndef AD_WORLD_DECK_CONTACT_H
#define AD_WORLD_DECK_CONTACT_H

#include "world/deck.h"

typedef struct deck_contact {
    vec3 foot_force[AD_FEET]; // on the UAV, in the platform's axes
    vec3 force, torque;       // their sum, and its moment about the UAV's centre
} deck_contact;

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

// Where a foot is on the deck, or could reach it in the next step.
AD_INLINE mask may_touch(const ad_deck *deck, float step_s, const deck_view *view, vec3 velocity,
                         const deck_contact *contact) {
    const axes *uav = &view->attitude;
    const real lowest = view->position.z - deck->leg_m * uav->z.z -
                        deck->foot_offset_m[0] * absolute(uav->x.z) -
                        deck->foot_offset_m[1] * absolute(uav->y.z);
    const real reach = step_s * (1.0f + 2.0f * absolute(velocity.z));
    return ((lowest < reach) & (view->position.z > 0.0f) & (uav->z.z > 0.5f)) |
           (contact->force.z > 0.0f);
}

// The UAV's motion over the deck while the solver works on it, in the platform's axes. The solver
// leaves out how the forces turn the platform; the next step makes up for that.
typedef struct contact_problem {
    vec3 velocity, rate;
    real speed_per_force; // over a step
    vec3 lever[AD_FEET];
    real least_rise[AD_FEET]; // the vertical speed below which a foot needs a force
    mask over_deck[AD_FEET];
} contact_problem;

AD_INLINE void pose_contact(const ad_deck *deck, float step_s, const deck_view *view,
                            const multirotor *platform, const multirotor *uav,
                            contact_problem *problem) {
    problem->velocity = velocity_over_deck(deck, view, &platform->body, &uav->body);
    problem->rate = sub(to_world(&view->attitude, uav->body.rate), platform->body.rate);
    problem->speed_per_force = step_s * (uav->inverse_mass + platform->inverse_mass);
#pragma GCC unroll 4
    for (int foot = 0; foot < AD_FEET; foot++) {
        problem->lever[foot] = foot_lever(deck, view, foot);
        const vec3 at = add(view->position, problem->lever[foot]);
        // A foot above the deck may close its gap in the next step; one below is eased back out.
        problem->least_rise[foot] =
            at.z * pick(at.z > 0.0f, splat(-1 / step_s), splat(-0.2f / step_s));
        problem->over_deck[foot] =
            (level_square(at) < deck->radius_m * deck->radius_m) & (at.z > -deck->leg_m);
    }
}

// A diagonal matrix in the UAV's axes, times a vector in the platform's.
AD_INLINE vec3 through_body(const deck_view *view, vec3 diagonal, vec3 a) {
    return to_world(&view->attitude, per_axis(diagonal, to_body(&view->attitude, a)));
}

// A UAV that stands firmly needs no search: the force and torque that hold it still are shared
// among its feet directly. Sets the feet's forces, and returns true, where each can give its share.
AD_INLINE mask stand_firm(const ad_deck *deck, float step_s, const deck_view *view, mask near,
                          const multirotor *uav, const contact_problem *problem,
                          deck_contact *contact) {
    const axes *body = &view->attitude;
    const float half_x = deck->foot_offset_m[0], half_y = deck->foot_offset_m[1];
    const real *rise = problem->least_rise;
    const vec3 middle = scale(body->z, splat(-deck->leg_m)); // of the feet
    const vec3 rate =
        add_scaled(scale(body->x, (rise[2] + rise[3] - rise[0] - rise[1]) * (0.25f / half_y)),
                   body->y, (rise[0] + rise[2] - rise[1] - rise[3]) * (0.25f / half_x));
    vec3 velocity = cross(middle, rate);
    velocity.z += 0.25f * ((rise[0] + rise[1]) + (rise[2] + rise[3]));
    const vec3 force = add_scaled(contact->force, sub(velocity, problem->velocity),
                                  1.0f / problem->speed_per_force);
    const vec3 torque =
        add_scaled(contact->torque, through_body(view, uav->inertia, sub(rate, problem->rate)),
                   splat(1 / step_s));
    // Forces of `twist` x (foot - middle) add up to the torque about the middle, and to no force.
    const float per_square[3] = {0.25f / (half_y * half_y), 0.25f / (half_x * half_x),
                                 0.25f / (half_x * half_x + half_y * half_y)};
    const vec3 twist =
        through_body(view, vec3_splat(per_square), sub(torque, cross(middle, force)));
    mask firm = near & (body->z.z > 0.9995f);
    vec3 shares[AD_FEET];
#pragma GCC unroll 4
    for (int foot = 0; foot < AD_FEET; foot++) {
        shares[foot] =
            add_scaled(cross(twist, sub(problem->lever[foot], middle)), force, splat(0.25f));
        firm &= problem->over_deck[foot] & (shares[foot].z > 0.0f) &
                (level_square(shares[foot]) <= square(deck->friction * shares[foot].z));
    }
#pragma GCC unroll 4
    for (int foot = 0; foot < AD_FEET; foot++) {
        contact->foot_force[foot] = pick_vec3(firm, shares[foot], contact->foot_force[foot]);
    }
    return firm;
}

// Gives a foot the force that stops it, as far as the deck can. Returns the squared change.
AD_INLINE real relax_foot(const ad_deck *deck, const axes *rate_per_torque, vec3 force_per_speed,
                          mask where, contact_problem *problem, int foot, vec3 *force) {
    vec3 excess = add(problem->velocity, cross(problem->rate, problem->lever[foot]));
    excess.z -= problem->least_rise[foot];
    vec3 wanted = sub(*force, per_axis(excess, force_per_speed));
    wanted.z = pick(problem->over_deck[foot], greater(splat(0), wanted.z), splat(0));
    wanted = pick_vec3(where, level_limited(wanted, deck->friction * wanted.z), *force);
    const vec3 change = sub(wanted, *force);
    problem->velocity = add_scaled(problem->velocity, change, problem->speed_per_force);
    problem->rate =
        add(problem->rate, to_world(rate_per_torque, cross(problem->lever[foot], change)));
    *force = wanted;
    return dot(change, change);
}

// Projected Gauss-Seidel, for a UAV that strikes, rocks or slides. A small one on long legs needs
// many sweeps, so each lane goes on until its own forces settle.
static inline void relax_feet(const ad_deck *deck, float step_s, const deck_view *view,
                              mask unsettled, const multirotor *uav, contact_problem *problem,
                              deck_contact *contact) {
    enum { MOST_SWEEPS = 100 };
    const vec3 turning = scale(uav->inverse_inertia, splat(step_s));
    const axes rate_per_torque = {through_body(view, turning, (vec3){.x = splat(1)}),
                                  through_body(view, turning, (vec3){.y = splat(1)}),
                                  through_body(view, turning, (vec3){.z = splat(1)})};
    const float x2 = deck->foot_offset_m[0] * deck->foot_offset_m[0];
    const float y2 = deck->foot_offset_m[1] * deck->foot_offset_m[1];
    const real sideways = 1.0f / (problem->speed_per_force + turning.z * (x2 + y2) +
                                  greater(turning.x, turning.y) * (deck->leg_m * deck->leg_m));
    const real upwards = 1.0f / (problem->speed_per_force + turning.x * y2 + turning.y * x2);
    const real tolerance = square(0.003f * upwards); // moves a foot by 3 mm/s
    for (int sweep = 0; sweep < MOST_SWEEPS && any(unsettled); sweep++) {
        static const int diagonals_first[AD_FEET] = {0, 3, 1, 2};
        real change = splat(0);
#pragma GCC unroll 4
        for (int i = 0; i < AD_FEET; i++) {
            const int foot = diagonals_first[i];
            change += relax_foot(deck, &rate_per_torque, (vec3){sideways, sideways, upwards},
                                 unsettled, problem, foot, &contact->foot_force[foot]);
        }
        unsettled &= change > tolerance;
    }
}

// Call after both vehicles have stepped under the last `contact`, with a fresh `view`. Only the
// lanes where may_touch() is `near` change.
static inline void settle_contact(const ad_deck *deck, float step_s, const deck_view *view,
                                  mask near, multirotor *platform, multirotor *uav,
                                  deck_contact *contact) {
    contact_problem problem;
    pose_contact(deck, step_s, view, platform, uav, &problem);
    const mask moving =
        near & none_of(stand_firm(deck, step_s, view, near, uav, &problem, contact));
    if (any(moving)) {
        relax_feet(deck, step_s, view, moving, uav, &problem, contact);
    }
    vec3 force = vec3_zero(), torque = vec3_zero();
#pragma GCC unroll 4
    for (int foot = 0; foot < AD_FEET; foot++) {
        force = add(force, contact->foot_force[foot]);
        torque = add(torque, cross(problem.lever[foot], contact->foot_force[foot]));
    }
    const mask loaded = (force.z > 0.0f) | (contact->force.z > 0.0f);
    surroundings on_platform = {}, on_uav = {};
    add_contact_loads(deck, view, sub(force, contact->force), sub(torque, contact->torque),
                      &on_platform, &on_uav);
    amend_step(platform, loaded, &on_platform, step_s);
    amend_step(uav, loaded, &on_uav, step_s);
    contact->force = force;
    contact->torque = pick_vec3(loaded, torque, contact->torque);
}

#endif

// Six-degree-of-freedom flight of a multirotor with any rotor layout (multirotor paper, eq. 10-23).
// Velocity is kept in the world's axes and attitude as a quaternion, which has no singularity.
#ifndef AD_WORLD_MULTIROTOR_H
#define AD_WORLD_MULTIROTOR_H

#include "math/airframe.h"
#include "math/quat.h"

typedef struct rigid_body {
    vec3 position, velocity;
    quat attitude;
    vec3 rate; // about the body's axes
} rigid_body;

typedef struct multirotor {
    rigid_body body;
    real rotor_speed[AD_MAX_ROTORS];
    real thrust; // at the end of the last step
    // As built, not as designed
    real inverse_mass;
    vec3 inertia, inverse_inertia;
    real lag_up, lag_down; // the share of a speed error that is left after half a step
} multirotor;

// How far a vehicle is off its design, as factors.
typedef struct build_factors {
    real mass, inertia, lag;
} build_factors;

// What acts on a vehicle from outside, held over one step.
typedef struct surroundings {
    vec3 wind, force; // in the world's axes
    vec3 torque;      // about the body's axes
    real thrust_factor;
} surroundings;

// What all rotors do to the body at one instant.
typedef struct rotor_loads {
    real thrust;
    vec3 torque;
    real momentum; // angular, about the body's z
    real drag;     // N per m/s of edgewise air
} rotor_loads;

AD_INLINE surroundings only_wind(vec3 wind) {
    return (surroundings){wind, vec3_zero(), vec3_zero(), splat(1)};
}

// Level and at rest at the origin, with its rotors carrying its true weight. `hover_squares` is
// each rotor's squared speed for a newton of thrust and no torque.
static inline void multirotor_reset(const ad_airframe *frame, const float *hover_squares,
                                    float step_s, build_factors build, real heading,
                                    multirotor *craft) {
    const real mass = frame->mass_kg * build.mass;
    const vec3 inertia = scale(vec3_splat(frame->inertia_kgm2), build.inertia);
    *craft = (multirotor){
        .body.attitude = quat_of_heading(heading),
        .thrust = mass * AD_GRAVITY_MPS2,
        .inverse_mass = 1.0f / mass,
        .inertia = inertia,
        .inverse_inertia = {1.0f / inertia.x, 1.0f / inertia.y, 1.0f / inertia.z},
        .lag_up = exponential(-0.5f * step_s / (frame->lag_up_s * build.lag)),
        .lag_down = exponential(-0.5f * step_s / (frame->lag_down_s * build.lag)),
    };
    for (int i = 0; i < frame->rotor_count; i++) {
        craft->rotor_speed[i] = root(craft->thrust * hover_squares[i]);
    }
}

static inline void stop_rotors(multirotor *craft) {
    craft->thrust = splat(0);
    for (int i = 0; i < AD_MAX_ROTORS; i++) {
        craft->rotor_speed[i] = splat(0);
    }
}

// A stopped motor tends to a crawl, not to zero, which keeps slow subnormal numbers away.
AD_INLINE real steady_speed(const ad_airframe *frame, real throttle) {
    return pick(throttle < frame->throttle_cutoff, splat(1e-3f),
                throttle_line(frame, lesser(splat(1), throttle)));
}

// Adds one rotor to the sums of eq. 12 and 14, before their coefficients.
AD_INLINE void add_rotor(rotor_loads *sums, const ad_rotor *rotor, real speed) {
    const real squared = speed * speed;
    sums->thrust += squared;
    sums->torque.x += squared * rotor->y_m;
    sums->torque.y -= squared * rotor->x_m;
    sums->torque.z -= squared * rotor->spin;
    sums->momentum += speed * rotor->spin;
    sums->drag += speed;
}

AD_INLINE rotor_loads loads_of_sums(const ad_airframe *frame, rotor_loads sums, real factor) {
    const real lift = frame->thrust_coefficient * factor;
    return (rotor_loads){
        .thrust = sums.thrust * lift,
        .torque = per_axis(sums.torque, (vec3){lift, lift, splat(frame->torque_coefficient)}),
        .momentum = sums.momentum * frame->rotor_inertia_kgm2,
        .drag = sums.drag * frame->rotor_drag,
    };
}

// Advances the motors by a step, and gives their loads at its start, middle and end. A first-order
// lag under a held throttle has an exact solution, so no motor is too quick for the step.
AD_INLINE void spin_rotors(const ad_airframe *frame, multirotor *craft, const real *throttle,
                           real thrust_factor, rotor_loads loads[3]) {
    rotor_loads start = {}, middle = {}, end = {};
    for (int i = 0; i < frame->rotor_count; i++) {
        const real steady = steady_speed(frame, throttle[i]);
        const real excess = craft->rotor_speed[i] - steady;
        const real left = pick(excess < 0.0f, craft->lag_up, craft->lag_down);
        add_rotor(&start, &frame->rotors[i], craft->rotor_speed[i]);
        add_rotor(&middle, &frame->rotors[i], steady + excess * left);
        craft->rotor_speed[i] = steady + excess * left * left;
        add_rotor(&end, &frame->rotors[i], craft->rotor_speed[i]);
    }
    loads[0] = loads_of_sums(frame, start, thrust_factor);
    loads[1] = loads_of_sums(frame, middle, thrust_factor);
    loads[2] = loads_of_sums(frame, end, thrust_factor);
}

// Eq. 17, 21 and 23, with drag.
AD_INLINE rigid_body body_slope(const ad_airframe *frame, const multirotor *craft,
                                const surroundings *outside, const rotor_loads *rotors,
                                rigid_body body) {
    const vec3 up = up_of(body.attitude);
    const vec3 air = sub(outside->wind, body.velocity);
    // Rotor drag acts only in the rotors' plane, so its part along `up` is taken out again.
    const vec3 force =
        add_scaled(add_scaled(outside->force, up, rotors->thrust - rotors->drag * dot(air, up)),
                   air, rotors->drag + frame->body_drag * norm(air));
    vec3 acceleration = scale(force, craft->inverse_mass);
    acceleration.z -= AD_GRAVITY_MPS2;

    vec3 momentum = per_axis(craft->inertia, body.rate);
    momentum.z += rotors->momentum; // gives the gyroscopic torque of eq. 14
    vec3 torque = add(add(rotors->torque, outside->torque), cross(momentum, body.rate));
    torque.z -= rotors->drag * (frame->arm_m * frame->arm_m) * body.rate.z;
    return (rigid_body){body.velocity, acceleration, quat_slope(body.attitude, body.rate),
                        per_axis(craft->inverse_inertia, torque)};
}

// a + k b
AD_INLINE rigid_body body_add_scaled(rigid_body a, rigid_body b, float k) {
    const real by = splat(k);
    return (rigid_body){
        add_scaled(a.position, b.position, by), add_scaled(a.velocity, b.velocity, by),
        quat_add_scaled(a.attitude, b.attitude, by), add_scaled(a.rate, b.rate, by)};
}

// One step of classical Runge-Kutta. `step_s` is the one given to multirotor_reset().
static inline void multirotor_step(const ad_airframe *frame, float step_s, multirotor *craft,
                                   const real *throttle, const surroundings *outside) {
    rotor_loads loads[3];
    spin_rotors(frame, craft, throttle, outside->thrust_factor, loads);
    rigid_body slope = body_slope(frame, craft, outside, &loads[0], craft->body);
    rigid_body sum = slope;
#pragma GCC unroll 3
    for (int stage = 1; stage < 4; stage++) {
        const bool last = stage == 3;
        slope = body_slope(frame, craft, outside, &loads[last ? 2 : 1],
                           body_add_scaled(craft->body, slope, last ? step_s : 0.5f * step_s));
        sum = body_add_scaled(sum, slope, last ? 1 : 2);
    }
    rigid_body next = body_add_scaled(craft->body, sum, step_s / 6);
    next.attitude = quat_unit(next.attitude);
    craft->body = next;
    craft->thrust = loads[2].thrust;
}

AD_INLINE mask body_is_finite(const rigid_body *body) {
    const vec3 sum = add(add(body->position, body->velocity), body->rate);
    return is_finite(sum.x + sum.y + sum.z + body->attitude.w);
}

#endif

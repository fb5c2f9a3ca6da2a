// Geometric position control (Lee, Leok and McClamroch, CDC 2010): the wanted force gives thrust
// and attitude directly. An observer supplies the acceleration that the model does not explain:
// drag, wind, a wrong mass, another vehicle's wash or weight.
#ifndef AD_FLIGHT_GEOMETRIC_H
#define AD_FLIGHT_GEOMETRIC_H

#include "flight/setpoint.h"

typedef struct ad_geometric_axis {
    float position_gain, velocity_gain;
    // The observer's corrections in one step, for each m/s of surprise.
    float velocity_correction, disturbance_correction;
} ad_geometric_axis;

// Height answers without waiting for the attitude, so it can be held more tightly.
typedef struct ad_geometric {
    ad_geometric_axis level, vertical;
} ad_geometric;

#define AD_GAINS_OF(law, gain)                                                                     \
    ((vec3){splat((law)->level.gain), splat((law)->level.gain), splat((law)->vertical.gain)})

typedef struct disturbance_observer {
    vec3 velocity, disturbance;
} disturbance_observer;

// `thrust_acceleration` is what the rotors were expected to give over the last step.
AD_INLINE void observe_disturbance(const ad_geometric *law, float step_s,
                                   disturbance_observer *observer, vec3 thrust_acceleration,
                                   vec3 measured_velocity) {
    vec3 acceleration = add(thrust_acceleration, observer->disturbance);
    acceleration.z -= AD_GRAVITY_MPS2;
    const vec3 expected = add_scaled(observer->velocity, acceleration, splat(step_s));
    const vec3 surprise = sub(measured_velocity, expected);
    observer->velocity = add(expected, per_axis(surprise, AD_GAINS_OF(law, velocity_correction)));
    observer->disturbance =
        add(observer->disturbance, per_axis(surprise, AD_GAINS_OF(law, disturbance_correction)));
}

AD_INLINE thrust_demand geometric_demand(const ad_geometric *law, float mass_kg,
                                         const disturbance_observer *observer,
                                         const setpoint *wanted) {
    vec3 push = sub(wanted->acceleration, observer->disturbance);
    push = add(push, per_axis(wanted->position_error, AD_GAINS_OF(law, position_gain)));
    push = add(
        push, per_axis(sub(wanted->velocity, observer->velocity), AD_GAINS_OF(law, velocity_gain)));
    // Some thrust must remain, or its direction would mean nothing.
    const real upward = greater(splat(0.3f * AD_GRAVITY_MPS2), push.z + AD_GRAVITY_MPS2);
    const real per_upward = 1.0f / upward;
    return (thrust_demand){{push.x * per_upward, push.y * per_upward, splat(1)}, upward * mass_kg};
}

#endif

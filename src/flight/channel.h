// One control channel: a value with a bounded rate, which has to cover a distance (its integral
// over time) and end at zero. It ramps to a cruise, holds it, and ramps back.
#ifndef AD_FLIGHT_CHANNEL_H
#define AD_FLIGHT_CHANNEL_H

#include "math/lanes.h"

typedef struct control_channel {
    real value, distance;
    real low, high; // bounds on the cruise, either side of zero
    real rate;
} control_channel;

// Mirrors the channel so that its cruise is not negative, and returns the sign that does so.
AD_INLINE real face_forwards(control_channel *one) {
    const real beyond_stop = one->distance - 0.5f * one->value * absolute(one->value) / one->rate;
    const real sign = with_sign(splat(1), beyond_stop);
    *one = (control_channel){sign * one->value, sign * one->distance, splat(0),
                             pick(sign > 0.0f, one->high, -one->low), one->rate};
    return sign;
}

// The rest take a channel that faces forwards.
AD_INLINE real peak_squared(const control_channel *one) {
    return greater(splat(0), one->rate * one->distance + 0.5f * square(one->value));
}

AD_INLINE real least_time(const control_channel *one) {
    const real cruise = lesser(root(peak_squared(one)), one->high);
    const real change = absolute(cruise - one->value);
    const real on_ramps = 0.5f * (change * (cruise + one->value) + square(cruise)) / one->rate;
    const real holding = pick(cruise < one->high, splat(0), (one->distance - on_ramps) / one->high);
    return (change + cruise) / one->rate + holding;
}

// The cruise that ends at `time`, which is no less than the least.
AD_INLINE real cruise_for(const control_channel *one, real time) {
    const real stopping_s = one->value / one->rate;
    const real beyond_stop = one->distance - 0.5f * one->value * stopping_s;
    const real spare_s = greater(splat(1e-6f), time - stopping_s);
    const real middle = 0.5f * (one->rate * time + one->value);
    const real faster = middle - root(greater(splat(0), square(middle) - peak_squared(one)));
    const mask slows = (one->value > 0.0f) & (beyond_stop < one->value * spare_s);
    return lesser(pick(slows, beyond_stop / spare_s, faster), one->high);
}

// The fastest value from which the channel stops within `distance`, of either sign. Near the end
// it is distance / settling_s.
AD_INLINE real stopping_value(real distance, real rate, float settling_s) {
    const real knee = rate * settling_s;
    return with_sign(root(square(knee) + 2.0f * rate * absolute(distance)) - knee, distance);
}

// The value `time` from now, of a channel that holds `cruise` and ends at `deadline`.
AD_INLINE real value_at(const control_channel *one, real cruise, real deadline, real time) {
    const real last_ramp = one->rate * greater(splat(0), deadline - time);
    const real first_ramp = one->rate * time;
    const real held = lesser(last_ramp, greater(-last_ramp, cruise));
    return lesser(one->value + first_ramp, greater(one->value - first_ramp, held));
}

#endif

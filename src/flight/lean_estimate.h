// How a UAV and its platform lean in steady flight. The platform does not report its attitude, but
// both fly in the same air: the UAV's own lean gives the wind, and the wind gives the deck's tilt.
//
// A lean is a level vector: the tangent of the tilt, towards where the thrust points.
#ifndef AD_FLIGHT_LEAN_ESTIMATE_H
#define AD_FLIGHT_LEAN_ESTIMATE_H

#include "math/level.h"

// The lean that holds a vehicle against its drag, for each m/s of airspeed and for its square.
typedef struct ad_drag_lean {
    float linear, quadratic;
} ad_drag_lean;

typedef struct ad_lean_model {
    ad_drag_lean uav, platform;
} ad_lean_model;

typedef struct lean_estimate {
    vec3 wind, mean_wind;
    real gust_square; // the mean square of the lean that gusts ask for
    vec3 held;        // the UAV's lean over the last moment
    real airspeed;    // the platform's
    vec3 uav, deck;   // when the UAV keeps pace with the platform
} lean_estimate;

AD_INLINE real lean_per_speed(ad_drag_lean drag, real airspeed) {
    return drag.linear + drag.quadratic * airspeed;
}

// Over the last step the UAV's velocity changed by `gained`, with its thrust along `up`. What the
// lean and the expected drag leave unexplained of that moves the wind.
AD_INLINE void observe_wind(const ad_lean_model *model, float step_s, lean_estimate *lean, vec3 up,
                            vec3 velocity, vec3 gained) {
    const float smoothing_s = 1;
    const vec3 air = sub(velocity, lean->wind);
    const real airspeed = level_norm(air);
    const vec3 now = scale(up, 1.0f / greater(splat(0.5f), up.z));
    const vec3 spare = add_scaled(now, air, -lean_per_speed(model->uav, airspeed));
    const vec3 unexplained =
        add_scaled(scale(gained, splat(1 / AD_GRAVITY_MPS2)), spare, splat(-step_s));
    const real slope = lean_per_speed(model->uav, 2.0f * airspeed);
    const real gain = 1.0f / (smoothing_s * slope);
    lean->wind.x += gain * unexplained.x;
    lean->wind.y += gain * unexplained.y;
    const vec3 gust = sub(lean->wind, lean->mean_wind);
    lean->mean_wind = add_scaled(lean->mean_wind, gust, splat(step_s / 2));
    lean->gust_square += (level_square(gust) * square(slope) - lean->gust_square) * (step_s / 5);
    lean->held = add_scaled(lean->held, sub(now, lean->held), splat(step_s / 0.3f));
}

AD_INLINE void update_leans(const ad_lean_model *model, float step_s, lean_estimate *lean,
                            vec3 pad_velocity, vec3 pad_acceleration) {
    const real share = splat(step_s / 0.4f);
    const vec3 air = {pad_velocity.x - lean->wind.x, pad_velocity.y - lean->wind.y, splat(0)};
    const vec3 turning =
        scale((vec3){pad_acceleration.x, pad_acceleration.y, splat(0)}, splat(1 / AD_GRAVITY_MPS2));
    lean->airspeed = level_norm(air);
    const vec3 uav = add_scaled(turning, air, lean_per_speed(model->uav, lean->airspeed));
    const vec3 deck = add_scaled(turning, air, lean_per_speed(model->platform, lean->airspeed));
    lean->uav = add_scaled(lean->uav, sub(level_limited(uav, splat(1)), lean->uav), share);
    lean->deck = add_scaled(lean->deck, sub(level_limited(deck, splat(1)), lean->deck), share);
}

// The unit vector along a lean.
AD_INLINE vec3 up_of_lean(vec3 lean) {
    return scale((vec3){lean.x, lean.y, splat(1)}, 1.0f / root(1.0f + level_square(lean)));
}

#endif

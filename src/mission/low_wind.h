// The wind that multirotors fly in: a steady mean, and Dryden gusts in its axes. Vehicles that are
// docking are much nearer each other than a gust is long, so they share one.
#ifndef AD_MISSION_LOW_WIND_H
#define AD_MISSION_LOW_WIND_H

#include "mission/multirotor_settings.h"

typedef struct ad_low_wind {
    float speed_mps, step_s;
    bool gusty;
    ad_dryden dryden;
} ad_low_wind;

typedef struct low_wind {
    turn towards;
    gust_state gusts;
    vec3 velocity;
} low_wind;

// Far from the channels of starts and sensors.
enum { AD_GUST_CHANNEL = 100 };

static inline ad_low_wind ad_low_wind_at(const ad_multirotor_wind *wind, float height_m,
                                         float step_s) {
    return (ad_low_wind){wind->speed_mps, step_s, wind->turbulence != AD_TURBULENCE_NONE,
                         ad_dryden_at(height_m, wind->turbulence)};
}

AD_INLINE void update_wind_velocity(const ad_low_wind *model, low_wind *wind) {
    vec3 along = gust_velocity(&model->dryden, &wind->gusts);
    along.x += model->speed_mps;
    wind->velocity = turn_about_z(along, wind->towards);
}

static inline low_wind draw_wind(const ad_low_wind *model, random_key key, real towards) {
    low_wind wind = {.towards = turn_of(towards), .gusts = draw_gusts(key, AD_GUST_CHANNEL)};
    update_wind_velocity(model, &wind);
    return wind;
}

// A step on, for a vehicle with this velocity over the ground.
AD_INLINE void advance_wind(const ad_low_wind *model, low_wind *wind, vec3 velocity, random_key key,
                            whole tick) {
    if (model->gusty) {
        // A frozen field would stand still for a vehicle that drifts with it. Real air does not.
        const real airspeed = greater(splat(1), norm(sub(velocity, wind->velocity)));
        advance_gusts(&model->dryden, &wind->gusts, airspeed * model->step_s, key, tick,
                      AD_GUST_CHANNEL);
        update_wind_velocity(model, wind);
    }
}

#endif

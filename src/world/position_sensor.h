// A sensor that reports a position at a fixed rate, late and with noise.
#ifndef AD_WORLD_POSITION_SENSOR_H
#define AD_WORLD_POSITION_SENSOR_H

#include "math/random.h"
#include "math/vec3.h"

enum { AD_SENSOR_QUEUE = 8 };

typedef struct ad_position_sensor {
    int32_t period_steps;
    int32_t latency_steps; // less than AD_SENSOR_QUEUE periods
    float noise_m;         // standard deviation on each axis
} ad_position_sensor;

typedef struct position_sensor {
    whole since_sample;
    vec3 queue[AD_SENSOR_QUEUE]; // newest first
} position_sensor;

typedef struct position_fix {
    mask is_new;
    vec3 position;
} position_fix;

// As if the target had long been at `position`.
static inline void start_sensor(position_sensor *sensor, vec3 position) {
    sensor->since_sample = splat_whole(0);
    for (int i = 0; i < AD_SENSOR_QUEUE; i++) {
        sensor->queue[i] = position;
    }
}

// Call it once a step, with the true position. It uses two random channels.
AD_INLINE position_fix sense_position(const ad_position_sensor *model, position_sensor *sensor,
                                      vec3 position, random_key key, whole tick, uint32_t channel) {
    const int oldest = model->latency_steps / model->period_steps;
    const mask samples = sensor->since_sample + 1 >= model->period_steps;
    sensor->since_sample = pick_whole(samples, splat_whole(0), sensor->since_sample + 1);
    for (int i = oldest; i >= 0; i--) {
        sensor->queue[i] =
            pick_vec3(samples, i > 0 ? sensor->queue[i - 1] : position, sensor->queue[i]);
    }
    position_fix fix = {sensor->since_sample == model->latency_steps % model->period_steps,
                        sensor->queue[oldest]};
    if (any(fix.is_new)) {
        const real_pair level = draw_normals(key, tick, channel);
        const vec3 noise = {level.first, level.second, draw_normals(key, tick, channel + 1).first};
        fix.position = add_scaled(fix.position, noise, splat(model->noise_m));
    }
    return fix;
}

#endif

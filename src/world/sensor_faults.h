// What can go wrong with a position sensor's fixes: dropouts, jumps and a bias.
#ifndef AD_WORLD_SENSOR_FAULTS_H
#define AD_WORLD_SENSOR_FAULTS_H

#include "world/position_sensor.h"
#include "world/spells.h"

enum { AD_SENSOR_FAULT_CHANNELS = 2 };

typedef struct ad_sensor_faults {
    ad_spells dropouts, jumps;
    float jump_m, bias_m[3];
} ad_sensor_faults;

// It starts zeroed.
typedef struct sensor_faults {
    mask is_out, has_jumped;
    vec3 jump;
} sensor_faults;

// Uniform over the sphere.
AD_INLINE vec3 draw_on_sphere(random_key key, whole tick, uint32_t channel) {
    const real_pair draw = draw_uniforms(key, tick, channel);
    const real up = 2.0f * draw.first - 1.0f;
    const turn bearing = turn_of((2 * AD_PI) * draw.second);
    const real level = root(1.0f - square(up));
    return (vec3){level * bearing.cos, level * bearing.sin, up};
}

AD_INLINE position_fix spoil_fix(const ad_sensor_faults *model, sensor_faults *faults,
                                 position_fix fix, random_key key, whole tick, uint32_t channel) {
    if ((model->dropouts.begin > 0 || model->jump_m > 0) && any(fix.is_new)) {
        const real_pair draw = draw_uniforms(key, tick, channel);
        faults->is_out = spell_after(model->dropouts, faults->is_out, fix.is_new, draw.first);
        const mask jumped = spell_after(model->jumps, faults->has_jumped, fix.is_new, draw.second);
        const vec3 drawn = scale(draw_on_sphere(key, tick, channel + 1), splat(model->jump_m));
        faults->jump =
            pick_vec3(jumped, pick_vec3(faults->has_jumped, faults->jump, drawn), vec3_zero());
        faults->has_jumped = jumped;
    }
    return (position_fix){fix.is_new & none_of(faults->is_out),
                          add(fix.position, add(faults->jump, vec3_splat(model->bias_m)))};
}

#endif

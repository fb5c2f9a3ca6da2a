// White Gaussian noise for sensors, which need a dozen draws at every tick.
#ifndef AD_WORLD_SENSOR_NOISE_H
#define AD_WORLD_SENSOR_NOISE_H

#include "math/random.h"
#include "math/vec3.h"

// Box-Muller on the two halves of a word: twice the draws of draw_normals() for each run of the
// generator, at the price of tails that end at 4.85 standard deviations.
AD_INLINE real_pair normals_from_word(word bits) {
    const real unit = (to_real((whole)(bits >> 16)) + 0.5f) * (1.0f / 65536);
    const real radius = root(-2.0f * logarithm(unit));
    const turn direction = turn_of(to_real((whole)(bits & 0xffffU)) * (2 * AD_PI / 65536));
    return (real_pair){radius * direction.cos, radius * direction.sin};
}

// Fills `noise` with `count` vectors (at most four) of independent standard normal draws, from
// `channel` and the two after it.
AD_INLINE void draw_noise(random_key key, whole tick, uint32_t channel, int count, vec3 *noise) {
    real draws[12];
#pragma GCC unroll 3
    for (int at = 0; at < 3 * count; at += 4) {
        const word_pair bits = threefry(key, (word_pair){(word)tick, splat_word(channel + at / 4)});
        const real_pair first = normals_from_word(bits.first);
        const real_pair second = normals_from_word(bits.second);
        draws[at] = first.first;
        draws[at + 1] = first.second;
        draws[at + 2] = second.first;
        draws[at + 3] = second.second;
    }
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        noise[i] = (vec3){draws[3 * i], draws[3 * i + 1], draws[3 * i + 2]};
    }
}

#endif

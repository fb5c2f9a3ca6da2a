// Counter-based random numbers. A draw is a pure function of seed, episode, tick and channel, so
// it does not depend on which lane or thread flies the episode, or on what else was drawn.
#ifndef AD_MATH_RANDOM_H
#define AD_MATH_RANDOM_H

#include "math/elementary.h"

typedef struct word_pair {
    word first, second;
} word_pair;

typedef struct real_pair {
    real first, second;
} real_pair;

// The key of one episode's draws.
typedef word_pair random_key;

// Threefry-2x32 with 20 rounds (Salmon et al., SC11). It needs only add, rotate and xor, which
// every vector unit has.
AD_INLINE word_pair threefry(random_key key, word_pair counter) {
    static const int rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};
    const word keys[3] = {key.first, key.second, key.first ^ key.second ^ 0x1bd11bdaU};
    word a = counter.first + keys[0];
    word b = counter.second + keys[1];
#pragma GCC unroll 20
    for (uint32_t round = 1; round <= 20; round++) {
        const int by = rotations[(round - 1) % 8];
        a += b;
        b = ((b << by) | (b >> (32 - by))) ^ a;
        if (round % 4 == 0) {
            a += keys[round / 4 % 3];
            b += keys[(round / 4 + 1) % 3] + round / 4;
        }
    }
    return (word_pair){a, b};
}

// Keys for episodes `first`, `first` + 1, ... across the lanes. Campaigns count episodes from 0.
// Tuning, training and validation count from the bases below, so that no seed given to `run`
// repeats a start that they used.
#define AD_TUNING_EPISODES (UINT64_C(1) << 40)
#define AD_TRAINING_EPISODES (UINT64_C(2) << 40)
#define AD_VALIDATION_EPISODES (UINT64_C(3) << 40)

AD_INLINE random_key episode_keys(uint64_t seed, uint64_t first) {
    const random_key seed_key = {splat_word((uint32_t)seed), splat_word((uint32_t)(seed >> 32))};
    const word low = lane_numbers() + (uint32_t)first;
    const word carry = (word)count_of(low < (uint32_t)first);
    return threefry(seed_key, (word_pair){low, carry + (uint32_t)(first >> 32)});
}

// Strictly between 0 and 1.
AD_INLINE real unit_from_bits(word bits) {
    return (to_real((whole)(bits >> 9)) + 0.5f) * (1.0f / 8388608);
}

// Two independent draws, uniform between 0 and 1.
AD_INLINE real_pair draw_uniforms(random_key key, whole tick, uint32_t channel) {
    const word_pair bits = threefry(key, (word_pair){(word)tick, splat_word(channel)});
    return (real_pair){unit_from_bits(bits.first), unit_from_bits(bits.second)};
}

// Two independent standard normal draws (Box-Muller).
AD_INLINE real_pair draw_normals(random_key key, whole tick, uint32_t channel) {
    const real_pair uniform = draw_uniforms(key, tick, channel);
    const real radius = root(-2.0f * logarithm(uniform.first));
    const turn direction = turn_of((2 * AD_PI) * uniform.second);
    return (real_pair){radius * direction.cos, radius * direction.sin};
}

// A start condition: uniform within `spread` of `centre`. Tick -1 is kept for these.
static inline real draw_start(random_key key, uint32_t channel, float centre, float spread) {
    return centre + spread * (2.0f * draw_uniforms(key, splat_whole(-1), channel).first - 1.0f);
}

#endif

// One random draw after another, for code that sets up a scene.
#ifndef AD_VISION_DICE_H
#define AD_VISION_DICE_H

#include "math/random.h"

typedef struct dice {
    random_key key;
    uint32_t channel;
    int32_t rolls;
} dice;

// Channels of an episode's key, far above those that missions draw from.
enum { DICE_SCENERY = 0x10000, DICE_LOOK, DICE_SAMPLE };

static inline dice dice_for(uint64_t seed, uint64_t index, uint32_t channel) {
    return (dice){episode_keys(seed, index), channel, 0};
}

static inline float roll(dice *d, float low, float high) {
    return low + (high - low) * draw_uniforms(d->key, d->rolls++, d->channel).first;
}

// Uniform in its logarithm.
static inline float roll_scale(dice *d, float low, float high) {
    return low * exponential(roll(d, 0, logarithm(high / low)));
}

static inline float roll_angle(dice *d) {
    return roll(d, -AD_PI, AD_PI);
}

static inline bool roll_chance(dice *d, float chance) {
    return roll(d, 0, 1) < chance;
}

// From 0 to `count` - 1.
static inline int roll_index(dice *d, int count) {
    return (int)roll(d, 0, (float)count) % count;
}

#endif

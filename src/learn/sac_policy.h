// The tanh-squashed Gaussian policy, across the rows of a batch. Arrays are [feature][row].
#ifndef AD_LEARN_SAC_POLICY_H
#define AD_LEARN_SAC_POLICY_H

#include <stdint.h>

// Names a set of random draws. Row r of a batch draws as row `first_row` + r, so the draws do not
// depend on how a batch is divided.
typedef struct ad_sac_dice {
    uint64_t seed, stream;
    int first_row;
} ad_sac_dice;

typedef struct ad_sac_draw {
    int rows, actions;      // `rows` is a multiple of 16
    float *head;            // the actor's output: the means, then the log standard deviations
    float *offset;          // the draw less the mean, before squashing
    float *log_probability; // one for each row
} ad_sac_draw;

typedef struct ad_sac_policy {
    void (*random_bits)(ad_sac_dice dice, int rows, uint32_t *bits);
    // From `draw->head`, fills the rest of `draw` and `actions`.
    void (*sample)(const ad_sac_draw *draw, ad_sac_dice dice, float *actions);
    // Turns `draw->head` into the gradient of a loss, given that loss's slopes in the actions and
    // in each row's log-probability.
    void (*backward)(const ad_sac_draw *draw, const float *action_gradient,
                     float log_probability_gradient);
} ad_sac_policy;

#endif

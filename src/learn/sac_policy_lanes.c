#include "learn/sac_policy.h"

#include "math/random.h"
#include "nn/arrays.h"

static const float LEAST_LOG_DEVIATION = -20;
static const float MOST_LOG_DEVIATION = 2;
static const float LOG_ROOT_TWO_PI = 0.9189385332f;
static const float LOG_TWO = 0.6931471806f;

AD_INLINE random_key shared_key(ad_sac_dice dice) {
    const random_key keys = episode_keys(dice.seed, dice.stream);
    return (random_key){splat_word(whole_lane_of((whole)keys.first, 0)),
                        splat_word(whole_lane_of((whole)keys.second, 0))};
}

AD_INLINE word row_numbers(ad_sac_dice dice, int row) {
    return lane_numbers() + (uint32_t)(dice.first_row + row);
}

static void random_bits(ad_sac_dice dice, int rows, uint32_t *bits) {
    const random_key key = shared_key(dice);
    for (int row = 0; row < rows; row += AD_LANES) {
        const word drawn = threefry(key, (word_pair){row_numbers(dice, row), splat_word(0)}).first;
        memcpy(bits + row, &drawn, sizeof drawn);
    }
}

// ln(1 - tanh^2 u), in a form that stays finite and exact where tanh u rounds to 1.
AD_INLINE real log_tanh_slope(real u) {
    return 2.0f * (LOG_TWO - absolute(u) - logarithm(1.0f + exponential(-2.0f * absolute(u))));
}

static void sample(const ad_sac_draw *draw, ad_sac_dice dice, float *actions) {
    const random_key key = shared_key(dice);
    const float *log_deviations = draw->head + draw->actions * draw->rows;
    for (int row = 0; row < draw->rows; row += AD_LANES) {
        real log_probability = splat(0);
        for (int action = 0; action < draw->actions; action++) {
            const int at = action * draw->rows + row;
            const real noise = draw_normals(key, (whole)row_numbers(dice, row), action).first;
            const real log_deviation =
                clamp(load(log_deviations + at), LEAST_LOG_DEVIATION, MOST_LOG_DEVIATION);
            const real offset = exponential(log_deviation) * noise;
            const real u = load(draw->head + at) + offset;
            log_probability -=
                0.5f * square(noise) + log_deviation + LOG_ROOT_TWO_PI + log_tanh_slope(u);
            store(draw->offset + at, offset);
            store(actions + at, hyperbolic_tangent(u));
        }
        store(draw->log_probability + row, log_probability);
    }
}

static void backward(const ad_sac_draw *draw, const float *action_gradient,
                     float log_probability_gradient) {
    const int count = draw->actions * draw->rows;
    float *log_deviations = draw->head + count;
    for (int at = 0; at < count; at += AD_LANES) {
        const real offset = load(draw->offset + at);
        const real action = hyperbolic_tangent(load(draw->head + at) + offset);
        const real slope = load(action_gradient + at) * (1.0f - square(action)) +
                           (2.0f * log_probability_gradient) * action;
        const real log_deviation = load(log_deviations + at);
        const mask unclamped =
            (log_deviation > LEAST_LOG_DEVIATION) & (log_deviation < MOST_LOG_DEVIATION);
        store(draw->head + at, slope);
        store(log_deviations + at,
              pick(unclamped, slope * offset - log_probability_gradient, splat(0)));
    }
}

const ad_sac_policy AD_WIDE(ad_sac_policy) = {random_bits, sample, backward};

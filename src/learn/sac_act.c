// Asking the networks outside an update. This is always in fp32, as the exported actor flies.
#include "learn/sac_agent.h"

#include "math/elementary.h"

#include <string.h>

// Takes as many of the remaining rows as a worker has room for, and says how many that is.
static int load_observations(ad_sac *sac, const float *observations, size_t first, size_t count) {
    const int width = sac->settings.observations;
    const size_t room = sac->shard_rows;
    const int rows = count - first < room ? count - first : room;
    ad_transpose(sac->workers[0].inputs, sac->shard_rows, observations + first * width, width, rows,
                 width);
    return rows;
}

void ad_sac_act(ad_sac *sac, const float *observations, size_t count, bool explore,
                float *actions) {
    ad_sac_worker *w = &sac->workers[0];
    const int step = sac->shard_rows;
    const int width = sac->settings.actions;
    float *chosen = w->inputs + sac->settings.observations * step;
    const uint64_t stream = ad_sac_stream(AD_SAC_ACTING, sac->counters.explorations);
    sac->counters.explorations += explore;
    for (size_t first = 0; first < count; first += step) {
        const int rows = load_observations(sac, observations, first, count);
        ad_mlp_evaluate(&sac->actor.net, w->inputs, rows, step, w->actor_trace, w->draw.head);
        float *out = actions + first * width;
        if (explore) {
            sac->policy->sample(&w->draw, (ad_sac_dice){sac->counters.seed, stream, first}, chosen);
        }
        ad_transpose(out, width, explore ? chosen : w->draw.head, step, width, rows);
        for (int i = 0; !explore && i < rows * width; i++) {
            out[i] = hyperbolic_tangent(out[i]);
        }
    }
}

void ad_sac_value(ad_sac *sac, const float *observations, const float *actions, size_t count,
                  float *values) {
    ad_sac_worker *w = &sac->workers[0];
    const int step = sac->shard_rows;
    const int width = sac->settings.actions;
    for (size_t first = 0; first < count; first += step) {
        const int rows = load_observations(sac, observations, first, count);
        ad_transpose(w->inputs + sac->settings.observations * step, step, actions + first * width,
                     width, rows, width);
        for (int i = 0; i < 2; i++) {
            ad_mlp_evaluate(&sac->critics[i].net, w->inputs, rows, step, w->critic_traces[0],
                            w->values[i]);
        }
        for (int row = 0; row < rows; row++) {
            values[first + row] = lesser(w->values[0][row], w->values[1][row]);
        }
    }
}

void ad_sac_copy_actor(const ad_sac *sac, const ad_sac_actor *to) {
    const ad_mlp_layers from = ad_mlp_layers_of(sac->actor.net.shape, sac->actor.net.parameters);
    const int observations = sac->settings.observations;
    const int hidden = sac->settings.hidden;
    const int actions = sac->settings.actions;
    ad_transpose(to->weights[0], observations, from.w0, hidden, observations, hidden);
    ad_transpose(to->weights[1], hidden, from.w1, hidden, hidden, hidden);
    memcpy(to->weights[2], from.w2, sizeof(float) * actions * hidden);
    memcpy(to->biases[0], from.b0, sizeof(float) * hidden);
    memcpy(to->biases[1], from.b1, sizeof(float) * hidden);
    memcpy(to->biases[2], from.b2, sizeof(float) * actions);
}

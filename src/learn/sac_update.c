// One update. Equation numbers are those of Haarnoja et al., "Soft Actor-Critic Algorithms and
// Applications" (2018).
#include "learn/sac_agent.h"

#include "core/error.h"
#include "math/lanes.h"

#include <math.h>

static ad_sac_dice dice_for(const ad_sac *sac, ad_sac_purpose purpose, int shard) {
    return (ad_sac_dice){sac->counters.seed, ad_sac_stream(purpose, sac->counters.updates),
                         shard * sac->shard_rows};
}

static float temperature_of(const ad_sac *sac) {
    return expf(sac->temperature.logarithm);
}

// Replaces the actions in `inputs` with a draw from the policy at its observations.
static void draw_actions(const ad_sac *sac, ad_sac_worker *w, ad_sac_dice dice, float *inputs) {
    ad_mlp_forward(&sac->actor.net, &w->work, inputs, w->actor_trace, w->draw.head);
    sac->policy->sample(&w->draw, dice, inputs + sac->settings.observations * sac->shard_rows);
}

// The reward plus the discounted soft value of the next state (eq. 3).
static void set_goals(const ad_sac *sac, ad_sac_worker *w, int number) {
    const ad_sac_shard *shard = &sac->shards[number];
    draw_actions(sac, w, dice_for(sac, AD_SAC_NEXT_ACTIONS, number), shard->next_inputs);
    for (int i = 0; i < 2; i++) {
        ad_mlp_forward(&sac->targets[i], &w->work, shard->next_inputs, w->actor_trace,
                       w->values[i]);
    }
    const float temperature = temperature_of(sac);
    for (int row = 0; row < sac->shard_rows; row++) {
        const float soft_value = lesser(w->values[0][row], w->values[1][row]) -
                                 temperature * w->draw.log_probability[row];
        w->goals[row] =
            shard->rewards[row] + sac->settings.discount * shard->continues[row] * soft_value;
    }
}

// Eq. 5, for each critic.
void ad_sac_critic_gradients(void *agent, int number, int worker) {
    ad_sac *sac = agent;
    ad_sac_worker *w = &sac->workers[worker];
    ad_sac_shard *shard = &sac->shards[number];
    sac->policy->random_bits(dice_for(sac, AD_SAC_SAMPLING, number), sac->shard_rows, w->bits);
    ad_replay_sample(&sac->replay, w->bits, sac->shard_rows, shard->rewards);
    set_goals(sac, w, number);
    const float share = 1.0f / sac->settings.batch;
    double loss = 0;
    for (int i = 0; i < 2; i++) {
        const ad_sac_learner *critic = &sac->critics[i];
        float *slopes = w->values[i];
        ad_mlp_forward(&critic->net, &w->work, shard->inputs, w->actor_trace, slopes);
        for (int row = 0; row < sac->shard_rows; row++) {
            const float miss = slopes[row] - w->goals[row];
            loss += 0.5 * miss * miss;
            slopes[row] = miss * share;
        }
        ad_mlp_parameter_gradient(&critic->net, &w->work, shard->inputs, w->actor_trace, slopes,
                                  critic->gradients[number]);
    }
    shard->critic_loss = loss;
}

// Sums the actor's loss, and turns each critic's values into the loss's slope in them.
static void judge_actions(const ad_sac *sac, ad_sac_worker *w, ad_sac_shard *shard) {
    const float share = 1.0f / sac->settings.batch;
    double value = 0;
    double log_probability = 0;
    for (int row = 0; row < sac->shard_rows; row++) {
        const int least = w->values[1][row] < w->values[0][row];
        value += w->values[least][row];
        log_probability += w->draw.log_probability[row];
        w->values[least][row] = -share;
        w->values[!least][row] = 0;
    }
    shard->log_probability = log_probability;
    shard->actor_loss = temperature_of(sac) * log_probability - value;
}

// Eq. 9, with the lesser of the two critics.
void ad_sac_actor_gradient(void *agent, int number, int worker) {
    ad_sac *sac = agent;
    const ad_sac_settings *s = &sac->settings;
    ad_sac_worker *w = &sac->workers[worker];
    ad_sac_shard *shard = &sac->shards[number];
    draw_actions(sac, w, dice_for(sac, AD_SAC_ACTOR_ACTIONS, number), shard->inputs);
    for (int i = 0; i < 2; i++) {
        ad_mlp_forward(&sac->critics[i].net, &w->work, shard->inputs, w->critic_traces[i],
                       w->values[i]);
    }
    judge_actions(sac, w, shard);
    for (int i = 1; i >= 0; i--) {
        ad_mlp_input_gradient(&sac->critics[i].net, &w->work, w->critic_traces[i], w->values[i],
                              s->observations, w->action_gradients[i]);
    }
    ad_blend(w->action_gradients[0], 1, w->action_gradients[1], 1, s->actions * sac->shard_rows);
    sac->policy->backward(&w->draw, w->action_gradients[0], temperature_of(sac) / s->batch);
    ad_mlp_parameter_gradient(&sac->actor.net, &w->work, shard->inputs, w->actor_trace,
                              w->draw.head, sac->actor.gradients[number]);
}

static ad_sac_report report_of(const ad_sac *sac) {
    ad_sac_shard total = {};
    for (int i = 0; i < sac->shard_count; i++) {
        total.critic_loss += sac->shards[i].critic_loss;
        total.actor_loss += sac->shards[i].actor_loss;
        total.log_probability += sac->shards[i].log_probability;
    }
    return (ad_sac_report){
        .critic_loss = total.critic_loss / sac->settings.batch,
        .actor_loss = total.actor_loss / sac->settings.batch,
        .temperature = temperature_of(sac),
        .entropy = -total.log_probability / sac->settings.batch,
    };
}

// Eq. 18 with the temperature's logarithm in its place, so that it moves as fast at any size.
float ad_sac_temperature_gradient(const ad_sac *sac) {
    return report_of(sac).entropy - sac->settings.target_entropy;
}

static void descend(const ad_sac *sac, ad_adam adam, ad_gradient_parts gradient, size_t count,
                    float rate) {
    ad_adam_step(adam, gradient, count, rate * sac->rate_scale, sac->counters.updates + 1);
}

// Steps the learner's slice of this number, of which there is one for each worker.
static ad_mlp_slice train(const ad_sac *sac, ad_sac_learner *learner, float rate, int number) {
    const ad_mlp_slice slice = ad_mlp_slice_of(learner->net.shape, number, sac->worker_count);
    const size_t at = slice.first;
    const ad_adam adam = {learner->adam.parameters + at, learner->adam.mean + at,
                          learner->adam.mean_square + at};
    float *parts[AD_CREW_LIMIT];
    for (int shard = 0; shard < sac->shard_count; shard++) {
        parts[shard] = learner->gradients[shard] + at;
    }
    descend(sac, adam, (ad_gradient_parts){parts, sac->shard_count}, slice.count, rate);
    ad_mlp_refresh_slice(&learner->net, slice);
    return slice;
}

static void train_critics(void *agent, int number, [[maybe_unused]] int worker) {
    ad_sac *sac = agent;
    const float tau = sac->settings.tau;
    for (int i = 0; i < 2; i++) {
        const ad_mlp_slice slice = train(sac, &sac->critics[i], sac->settings.critic_rate, number);
        ad_blend(sac->targets[i].parameters + slice.first, 1 - tau,
                 sac->critics[i].net.parameters + slice.first, tau, slice.count);
    }
}

static void train_actor(void *agent, int number, [[maybe_unused]] int worker) {
    ad_sac *sac = agent;
    train(sac, &sac->actor, sac->settings.actor_rate, number);
}

static void train_temperature(ad_sac *sac) {
    const ad_adam adam = {&sac->temperature.logarithm, &sac->temperature.mean,
                          &sac->temperature.mean_square};
    float *const gradient = &(float){ad_sac_temperature_gradient(sac)};
    descend(sac, adam, (ad_gradient_parts){&gradient, 1}, 1, sac->settings.temperature_rate);
}

ad_status ad_sac_update(ad_sac *sac, float rate_scale, ad_sac_report *report, ad_error *error) {
    if (sac->replay.added == 0) {
        return AD_FAIL(error, AD_FAILED, "SAC cannot update before it remembers a step");
    }
    sac->rate_scale = rate_scale;
    ad_crew_run(sac->crew, ad_sac_critic_gradients, sac, sac->shard_count);
    ad_crew_run(sac->crew, train_critics, sac, sac->worker_count);
    ad_crew_run(sac->crew, ad_sac_actor_gradient, sac, sac->shard_count);
    *report = report_of(sac);
    ad_crew_run(sac->crew, train_actor, sac, sac->worker_count);
    train_temperature(sac);
    sac->counters.updates++;
    for (int i = 0; i < sac->worker_count; i++) {
        AD_TRY(ad_mlp_workspace_check(&sac->workers[i].work, error));
    }
    if (!isfinite(report->critic_loss) || !isfinite(report->actor_loss)) {
        return AD_FAIL(error, AD_FAILED,
                       "training diverged at update %llu; lower the learning rates or the rewards",
                       (unsigned long long)sac->counters.updates);
    }
    return AD_OK;
}

void ad_sac_refresh(ad_sac *sac) {
    ad_mlp_refresh(&sac->actor.net);
    for (int i = 0; i < 2; i++) {
        ad_mlp_refresh(&sac->critics[i].net);
    }
}

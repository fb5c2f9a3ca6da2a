// The inside of an agent, for the sac*.c files and their tests.
//
// A batch is cut into shards of fixed size. Any thread may compute a shard's gradient, and the
// shards are summed in order, so the number of threads changes no bit of the result.
#ifndef AD_LEARN_SAC_AGENT_H
#define AD_LEARN_SAC_AGENT_H

#include "learn/sac.h"
#include "learn/sac_policy.h"
#include "nn/crew.h"
#include "nn/kernels.h"
#include "nn/mlp.h"

// Each purpose draws from its own range of streams.
typedef enum ad_sac_purpose {
    AD_SAC_WEIGHTS,
    AD_SAC_ACTING,
    AD_SAC_SAMPLING,
    AD_SAC_NEXT_ACTIONS,
    AD_SAC_ACTOR_ACTIONS,
} ad_sac_purpose;

// A network that gradients train.
typedef struct ad_sac_learner {
    ad_mlp net;
    ad_adam adam;
    float *gradients[AD_CREW_LIMIT]; // one for each shard
} ad_sac_learner;

// Some rows of the batch, each array [feature][row], and the sums of their losses.
typedef struct ad_sac_shard {
    float *rewards, *continues; // `rewards` owns the memory of all four
    float *inputs;              // observations, then actions: what a critic reads
    float *next_inputs;
    double critic_loss, actor_loss, log_probability;
} ad_sac_shard;

// One thread's scratch space, for one shard at a time.
typedef struct ad_sac_worker {
    ad_mlp_workspace work;
    float *memory; // holds all of the arrays below
    ad_mlp_trace actor_trace, critic_traces[2];
    ad_sac_draw draw;
    float *inputs, *values[2], *goals, *action_gradients[2];
    uint32_t *bits;
} ad_sac_worker;

struct ad_sac {
    ad_sac_settings settings;
    const ad_sac_policy *policy;
    ad_sac_learner actor, critics[2];
    ad_mlp targets[2];
    struct {
        float logarithm, mean, mean_square; // the last two are Adam's
    } temperature;
    struct {
        uint64_t seed, updates, explorations;
    } counters;
    ad_replay replay;
    float rate_scale; // of the update under way
    int shard_count, shard_rows, worker_count;
    ad_sac_shard shards[AD_CREW_LIMIT];
    ad_sac_worker workers[AD_CREW_LIMIT];
    ad_crew *crew;
};

static inline uint64_t ad_sac_stream(ad_sac_purpose purpose, uint64_t number) {
    return (uint64_t)(purpose + 1) << 56 | number; // far above any episode's number
}

// The two halves of an update, as jobs over shards. The first samples the shard; both leave
// gradients and losses, and change no parameter.
ad_crew_job ad_sac_critic_gradients, ad_sac_actor_gradient;

// The slope of the temperature's loss in its logarithm, once the second half has run.
float ad_sac_temperature_gradient(const ad_sac *sac);

// Call after changing parameters outside an update.
void ad_sac_refresh(ad_sac *sac);

#endif

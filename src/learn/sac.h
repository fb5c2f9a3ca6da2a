// Soft actor-critic (Haarnoja et al., 2018) with twin critics and a learned temperature. It knows
// nothing of the environment: the caller acts, remembers what happened and asks for updates.
//
// Arrays are [row][feature], and actions lie in [-1, 1]. One thread may call an agent at a time.
// Results repeat exactly on one type of CPU, whatever the number of threads.
#ifndef AD_LEARN_SAC_H
#define AD_LEARN_SAC_H

#include "files/safetensors.h"
#include "learn/replay.h"
#include "nn/matmul.h"

typedef struct ad_sac_settings {
    int observations, actions;
    int hidden; // units in each of the two hidden layers; a multiple of 16
    int batch;  // a multiple of 16; each 128 rows can keep one thread busy
    float actor_rate, critic_rate, temperature_rate;
    float discount;
    float tau;            // how far the target critics move towards the critics in an update
    float target_entropy; // nats
    float initial_temperature;
    int replay_capacity;
    ad_precision precision; // of the hidden layers' products in updates
    int threads;
    uint64_t seed;
} ad_sac_settings;

// Means over an update's batch.
typedef struct ad_sac_report {
    float critic_loss; // squared error, averaged over the two critics
    float actor_loss;  // temperature * log-probability - value
    float temperature;
    float entropy; // nats
} ad_sac_report;

// Where ad_sac_copy_actor() puts the layers. The deterministic action is
// tanh(W2 relu(W1 relu(W0 observation + b0) + b1) + b2).
typedef struct ad_sac_actor {
    float *weights[3]; // [hidden][observations], [hidden][hidden], [actions][hidden]
    float *biases[3];
} ad_sac_actor;

typedef struct ad_sac ad_sac;

// The recovery paper's table 1, on one thread.
ad_sac_settings ad_sac_defaults(int observations, int actions);

ad_status ad_sac_create(const ad_sac_settings *settings, ad_sac **created, ad_error *error);
void ad_sac_destroy(ad_sac *sac);

// The precision in use: never AD_PRECISION_AUTO.
ad_precision ad_sac_precision(const ad_sac *sac);
uint64_t ad_sac_update_count(const ad_sac *sac);

// Draws from the policy if `explore`. Otherwise takes its centre, and changes nothing in the agent.
void ad_sac_act(ad_sac *sac, const float *observations, size_t count, bool explore, float *actions);

// The lesser of the two critics' values.
void ad_sac_value(ad_sac *sac, const float *observations, const float *actions, size_t count,
                  float *values);

ad_status ad_sac_remember(ad_sac *sac, const ad_experience *steps, ad_error *error);

// One step of both critics, their targets, the actor and the temperature, with every learning
// rate multiplied by `rate_scale`. Fails if nothing is remembered yet or a loss is not finite.
ad_status ad_sac_update(ad_sac *sac, float rate_scale, ad_sac_report *report, ad_error *error);

void ad_sac_copy_actor(const ad_sac *sac, const ad_sac_actor *to);

// The whole state as tensors named "sac.*", which hold until the agent next changes.
enum { AD_SAC_STATE_COUNT = 16 };
void ad_sac_state(const ad_sac *sac, ad_tensor tensors[AD_SAC_STATE_COUNT]);

// Takes the state from a file that holds those tensors, among any others. With the same settings,
// the agent then continues exactly as the saved one would have. A failure changes nothing.
ad_status ad_sac_restore(ad_sac *sac, const ad_safetensors *file, ad_error *error);

#endif

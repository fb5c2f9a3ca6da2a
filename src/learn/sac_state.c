// An agent's whole state as tensors, for checkpoints.
#include "learn/sac_agent.h"

#include "core/error.h"

#include <string.h>

static const uint64_t FORMAT_VERSION = 1;

// The first two tensors and the last are checked before they are copied.
enum { VERSION = 0, ADDED = 1, ROWS = AD_SAC_STATE_COUNT - 1 };

static ad_tensor per_parameter(const char *name, const ad_mlp *net, const float *values) {
    return (ad_tensor){name, AD_F32, 1, {ad_mlp_parameter_count(net->shape)}, values};
}

#define LEARNER(name, learner)                                                                     \
    per_parameter(name, &(learner).net, (learner).net.parameters),                                 \
        per_parameter(name ".adam_mean", &(learner).net, (learner).adam.mean),                     \
        per_parameter(name ".adam_mean_square", &(learner).net, (learner).adam.mean_square)

void ad_sac_state(const ad_sac *sac, ad_tensor tensors[AD_SAC_STATE_COUNT]) {
    const ad_replay *replay = &sac->replay;
    const ad_tensor state[] = {
        [VERSION] = {"sac.format_version", AD_U64, 0, {}, &FORMAT_VERSION},
        [ADDED] = {"sac.replay.added", AD_U64, 0, {}, &replay->added},
        {"sac.counters", AD_U64, 1, {3}, &sac->counters},
        {"sac.temperature", AD_F32, 1, {3}, &sac->temperature},
        LEARNER("sac.actor", sac->actor),
        LEARNER("sac.critic0", sac->critics[0]),
        LEARNER("sac.critic1", sac->critics[1]),
        per_parameter("sac.target0", &sac->targets[0], sac->targets[0].parameters),
        per_parameter("sac.target1", &sac->targets[1], sac->targets[1].parameters),
        {"sac.replay.rows", AD_F32, 2, {ad_replay_size(replay), replay->width}, replay->rows},
    };
    static_assert(sizeof state == AD_SAC_STATE_COUNT * sizeof *state, "update the count");
    memcpy(tensors, state, sizeof state);
}

// Points `saved` at the file's tensors, if each fits this agent.
static ad_status find_state(const ad_sac *sac, const ad_safetensors *file, ad_tensor *saved,
                            ad_error *error) {
    ad_sac_state(sac, saved);
    uint64_t version = 0;
    AD_TRY(ad_safetensors_read(file, saved[VERSION], &version, error));
    if (version != FORMAT_VERSION) {
        return AD_FAIL(error, AD_BAD_INPUT, "it has format version %llu, and this program reads %d",
                       (unsigned long long)version, (int)FORMAT_VERSION);
    }
    ad_replay replay = sac->replay;
    AD_TRY(ad_safetensors_read(file, saved[ADDED], &replay.added, error));
    saved[ROWS].shape[0] = ad_replay_size(&replay);
    for (int i = 0; i < AD_SAC_STATE_COUNT; i++) {
        AD_TRY(ad_safetensors_require(file, &saved[i], error));
    }
    return AD_OK;
}

ad_status ad_sac_restore(ad_sac *sac, const ad_safetensors *file, ad_error *error) {
    ad_tensor saved[AD_SAC_STATE_COUNT];
    if (find_state(sac, file, saved, error) != AD_OK) {
        return AD_FAIL(error, AD_BAD_INPUT, "the saved agent does not fit these settings: %s",
                       error->message);
    }
    ad_tensor live[AD_SAC_STATE_COUNT];
    ad_sac_state(sac, live);
    for (int i = VERSION + 1; i < AD_SAC_STATE_COUNT; i++) {
        memcpy((void *)live[i].data, saved[i].data, ad_tensor_bytes(&saved[i]));
    }
    ad_sac_refresh(sac);
    return AD_OK;
}

// Making an agent and taking it apart.
#include "learn/sac_agent.h"

#include "core/error.h"
#include "core/widths.h"

#include <math.h>
#include <stdlib.h>

AD_DECLARE_WIDTHS(ad_sac_policy, ad_sac_policy);

// Fewer rows waste the matrix products; more spill out of a core's cache.
enum { SHARD_ROWS = 128 };

ad_sac_settings ad_sac_defaults(int observations, int actions) {
    return (ad_sac_settings){
        .observations = observations,
        .actions = actions,
        .hidden = 256,
        .batch = 512,
        .actor_rate = 1e-3f,
        .critic_rate = 2e-3f,
        .temperature_rate = 1e-3f,
        .discount = 0.99f,
        .tau = 0.005f,
        .target_entropy = -(float)actions,
        .initial_temperature = 1,
        .replay_capacity = 1000000,
        .precision = AD_PRECISION_AUTO,
        .threads = 1,
    };
}

static ad_status check_settings(const ad_sac_settings *s, ad_error *error) {
    const struct {
        const char *name;
        double value, low, high;
    } ranges[] = {
        {"number of observations", s->observations, 1, 4096},
        {"number of actions", s->actions, 1, 256},
        {"hidden width", s->hidden, AD_COLUMN_MULTIPLE, 4096},
        {"batch", s->batch, AD_COLUMN_MULTIPLE, 65536},
        {"actor's rate", s->actor_rate, 0, 1},
        {"critics' rate", s->critic_rate, 0, 1},
        {"temperature's rate", s->temperature_rate, 0, 1},
        {"discount", s->discount, 0, 1},
        {"tau", s->tau, 0, 1},
        {"target entropy", s->target_entropy, -1e6, 1e6},
        {"initial temperature", s->initial_temperature, 1e-12, 1e6},
        {"replay capacity", s->replay_capacity, 1, 1e9},
        {"number of threads", s->threads, 1, 1e6},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (!(ranges[i].value >= ranges[i].low && ranges[i].value <= ranges[i].high)) {
            return AD_FAIL(error, AD_BAD_INPUT, "SAC's %s must be from %g to %g, not %g",
                           ranges[i].name, ranges[i].low, ranges[i].high, ranges[i].value);
        }
    }
    if (s->hidden % AD_COLUMN_MULTIPLE != 0 || s->batch % AD_COLUMN_MULTIPLE != 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "SAC's hidden width (%d) and batch (%d) must be multiples of %d", s->hidden,
                       s->batch, AD_COLUMN_MULTIPLE);
    }
    if (s->precision == AD_PRECISION_BF16 && !ad_has_bf16()) {
        return AD_FAIL(error, AD_BAD_INPUT, "this CPU has no bf16 arithmetic; use fp32 or auto");
    }
    return AD_OK;
}

static int shard_count_for(int batch) {
    int count = AD_CREW_LIMIT;
    while (count > 1 && (batch < count * SHARD_ROWS || batch % (count * AD_COLUMN_MULTIPLE) != 0)) {
        count--;
    }
    return count;
}

static ad_status init_worker(const ad_sac *sac, ad_sac_worker *w, ad_error *error) {
    const ad_sac_settings *s = &sac->settings;
    const size_t rows = sac->shard_rows;
    AD_TRY(ad_mlp_workspace_init(&w->work, sac->shard_rows, s->hidden, s->precision,
                                 ad_sparse_is_faster(s->precision), error));
    w->draw = (ad_sac_draw){.rows = sac->shard_rows, .actions = s->actions};
    const struct {
        float **array;
        int features;
    } parts[] = {
        {&w->actor_trace.first, s->hidden},
        {&w->actor_trace.second, s->hidden},
        {&w->critic_traces[0].first, s->hidden},
        {&w->critic_traces[0].second, s->hidden},
        {&w->critic_traces[1].first, s->hidden},
        {&w->critic_traces[1].second, s->hidden},
        {&w->draw.head, 2 * s->actions},
        {&w->draw.offset, s->actions},
        {&w->draw.log_probability, 1},
        {&w->inputs, s->observations + s->actions},
        {&w->values[0], 1},
        {&w->values[1], 1},
        {&w->goals, 1},
        {&w->action_gradients[0], s->actions},
        {&w->action_gradients[1], s->actions},
    };
    size_t starts[sizeof parts / sizeof *parts + 1] = {};
    const size_t count = sizeof parts / sizeof *parts;
    for (size_t i = 0; i < count; i++) {
        starts[i + 1] = starts[i] + rows * parts[i].features;
    }
    w->memory = ad_new_floats(starts[count]);
    w->bits = calloc(rows, sizeof *w->bits);
    if (!w->memory || !w->bits) {
        return AD_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        *parts[i].array = w->memory + starts[i];
    }
    return AD_OK;
}

// In the order of a replay row, with room after it for the next actions.
static ad_status init_shard(const ad_sac *sac, ad_sac_shard *shard, ad_error *error) {
    const size_t rows = sac->shard_rows;
    const size_t inputs = sac->settings.observations + sac->settings.actions;
    shard->rewards = ad_new_floats(rows * (2 + 2 * inputs));
    if (!shard->rewards) {
        return AD_OUT_OF_MEMORY(error);
    }
    shard->continues = shard->rewards + rows;
    shard->inputs = shard->continues + rows;
    shard->next_inputs = shard->inputs + rows * inputs;
    return AD_OK;
}

static ad_status init_network(ad_sac *sac, ad_mlp *net, ad_mlp_shape shape, int number,
                              ad_error *error) {
    return ad_mlp_init(net, shape, sac->settings.seed, ad_sac_stream(AD_SAC_WEIGHTS, number),
                       error);
}

static ad_status init_learner(ad_sac *sac, ad_sac_learner *learner, ad_mlp_shape shape, int number,
                              ad_error *error) {
    AD_TRY(init_network(sac, &learner->net, shape, number, error));
    const size_t count = ad_mlp_parameter_count(shape);
    learner->adam = (ad_adam){learner->net.parameters, ad_new_floats(count), ad_new_floats(count)};
    bool allocated = learner->adam.mean && learner->adam.mean_square;
    for (int shard = 0; shard < sac->shard_count; shard++) {
        learner->gradients[shard] = ad_new_floats(count);
        allocated = allocated && learner->gradients[shard];
    }
    return allocated ? AD_OK : AD_OUT_OF_MEMORY(error);
}

static ad_status init_parts(ad_sac *sac, ad_error *error) {
    const ad_sac_settings *s = &sac->settings;
    for (int i = 0; i < sac->worker_count; i++) {
        AD_TRY(init_worker(sac, &sac->workers[i], error));
    }
    for (int i = 0; i < sac->shard_count; i++) {
        AD_TRY(init_shard(sac, &sac->shards[i], error));
    }
    const ad_mlp_shape actor = {s->observations, s->hidden, 2 * s->actions};
    const ad_mlp_shape critic = {s->observations + s->actions, s->hidden, 1};
    for (int i = 0; i < 2; i++) {
        AD_TRY(init_learner(sac, &sac->critics[i], critic, i, error));
        AD_TRY(init_network(sac, &sac->targets[i], critic, i, error));
    }
    AD_TRY(init_learner(sac, &sac->actor, actor, 2, error));
    AD_TRY(ad_replay_init(&sac->replay, s->observations, s->actions, s->replay_capacity, error));
    return ad_crew_create(sac->worker_count, &sac->crew, error);
}

ad_status ad_sac_create(const ad_sac_settings *settings, ad_sac **created, ad_error *error) {
    static const ad_sac_policy *const policies[] = AD_WIDTHS(ad_sac_policy);
    AD_TRY(check_settings(settings, error));
    ad_sac *sac = calloc(1, sizeof *sac);
    if (!sac) {
        return AD_OUT_OF_MEMORY(error);
    }
    sac->settings = *settings;
    if (settings->precision == AD_PRECISION_AUTO) {
        sac->settings.precision = ad_has_bf16() ? AD_PRECISION_BF16 : AD_PRECISION_FP32;
    }
    sac->policy = policies[ad_width_index(0)];
    sac->temperature.logarithm = logf(settings->initial_temperature);
    sac->counters.seed = settings->seed;
    sac->shard_count = shard_count_for(settings->batch);
    sac->shard_rows = settings->batch / sac->shard_count;
    sac->worker_count = settings->threads < sac->shard_count ? settings->threads : sac->shard_count;
    const ad_status status = init_parts(sac, error);
    if (status != AD_OK) {
        ad_sac_destroy(sac);
        return status;
    }
    *created = sac;
    return AD_OK;
}

static void free_learner(ad_sac_learner *learner) {
    ad_mlp_free(&learner->net);
    free(learner->adam.mean);
    free(learner->adam.mean_square);
    for (int shard = 0; shard < AD_CREW_LIMIT; shard++) {
        free(learner->gradients[shard]);
    }
}

void ad_sac_destroy(ad_sac *sac) {
    if (!sac) {
        return;
    }
    ad_crew_destroy(sac->crew);
    ad_replay_free(&sac->replay);
    free_learner(&sac->actor);
    for (int i = 0; i < 2; i++) {
        free_learner(&sac->critics[i]);
        ad_mlp_free(&sac->targets[i]);
    }
    for (int i = 0; i < AD_CREW_LIMIT; i++) {
        free(sac->shards[i].rewards);
        ad_mlp_workspace_free(&sac->workers[i].work);
        free(sac->workers[i].memory);
        free(sac->workers[i].bits);
    }
    free(sac);
}

ad_precision ad_sac_precision(const ad_sac *sac) {
    return sac->settings.precision;
}

uint64_t ad_sac_update_count(const ad_sac *sac) {
    return sac->counters.updates;
}

ad_status ad_sac_remember(ad_sac *sac, const ad_experience *steps, ad_error *error) {
    return ad_replay_add(&sac->replay, steps, error);
}

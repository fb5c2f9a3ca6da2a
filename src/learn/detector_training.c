#include "learn/detector_training.h"

#include "core/memory.h"
#include "learn/detector_loss.h"
#include "learn/detector_mosaic.h"
#include "learn/render_pool.h"
#include "nn/crew.h"
#include "nn/kernels.h"
#include "nn/muon.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A batch is cut into shards, which threads take. Each is normalised by its own statistics.
enum { SHARDS = 4, SHARD_IMAGES = AD_DETECTOR_BATCH / SHARDS };

static const float WEIGHT_DECAY = 0.05f; // decoupled, and only where Muon steps
static const float STATISTICS_SHARE = 0.01f;
// Shares of the training. At its end the network learns with the statistics that it will run with.
static const float WARMING = 0.02f, COOLING_FROM = 0.25f, FIXED_STATISTICS_FROM = 0.85f;

typedef struct worker {
    ad_network net;
    int parameters_step; // the step whose parameters `net` holds
    ad_pool_worker rendering;
    ad_labelled_image mosaics[SHARD_IMAGES];
    ad_object objects[SHARD_IMAGES][AD_MAX_OBJECTS];
    ad_status status;
    ad_error error;
} worker;

typedef struct trainer {
    ad_detector_model *model;
    const ad_detector_training *training;
    int step; // from 1
    bool fixed_statistics;
    ad_crew *crew;
    int worker_count;
    worker workers[SHARDS];
    ad_render_pool pool;
    ad_adam adam;
    ad_muon muons[AD_MAX_NET_LAYERS]; // for the layers that have one
    float rate;
    float *gradients[SHARDS];
    double losses[SHARDS], smooth_loss;
} trainer;

static void render_job(void *context, int fresh, int worker_index) {
    trainer *t = context;
    worker *w = &t->workers[worker_index];
    if (w->status == AD_OK) {
        w->status = ad_render_fresh_frame(&t->pool, fresh, &w->rendering, &w->error);
    }
}

static ad_status learn_shard(trainer *t, int shard, worker *w) {
    if (w->parameters_step != t->step) {
        AD_TRY(ad_network_set_parameters(&w->net, t->model->parameters, &w->error));
        w->parameters_step = t->step;
        w->net.fixed_statistics = t->fixed_statistics;
    }
    const ad_mosaic_sources sources = {
        t->training->renders ? ad_pool_frames(&t->pool) : (ad_labelled_images){},
        t->training->photos,
    };
    dice d = dice_for(t->training->seed, (uint64_t)t->step * SHARDS + shard, DICE_MOSAIC);
    for (int i = 0; i < SHARD_IMAGES; i++) {
        ad_draw_mosaic(&sources, &d, &w->mosaics[i]);
        ad_network_set_image(&w->net, i, w->mosaics[i].image.pixels);
    }
    AD_TRY(ad_network_forward(&w->net, &w->error));
    t->losses[shard] = 0;
    for (int i = 0; i < SHARD_IMAGES; i++) {
        t->losses[shard] += ad_detector_loss(&w->net, i, w->objects[i], w->mosaics[i].object_count);
    }
    ad_network_backward(&w->net, t->gradients[shard]);
    return AD_OK;
}

static void shard_job(void *context, int shard, int worker_index) {
    trainer *t = context;
    worker *w = &t->workers[worker_index];
    w->status = w->status == AD_OK ? learn_shard(t, shard, w) : w->status;
}

static ad_status run_jobs(trainer *t, ad_crew_job *job, int count, ad_error *error) {
    ad_crew_run(t->crew, job, t, count);
    for (const worker *w = t->workers; w < t->workers + t->worker_count; w++) {
        if (w->status != AD_OK) {
            *error = w->error;
            return w->status;
        }
    }
    return AD_OK;
}

// Muon steps the weights of full, normalised convolutions, and Adam all the rest.
static bool takes_muon(const ad_net_layer *layer) {
    return layer->normalised && layer->groups == 1;
}

static void update_job(void *context, int index, int worker_index) {
    trainer *t = context;
    worker *w = &t->workers[worker_index];
    const ad_net_layer *layer = &t->model->architecture.layers[index];
    float *parts[SHARDS], *weight_parts[SHARDS];
    for (int shard = 0; shard < SHARDS; shard++) {
        parts[shard] = t->gradients[shard] + layer->biases;
        weight_parts[shard] = t->gradients[shard] + layer->weights;
    }
    const size_t at = layer->biases;
    const size_t count = layer->weights - at + (takes_muon(layer) ? 0 : layer->weight_count);
    const ad_adam adam = {t->adam.parameters + at, t->adam.mean + at, t->adam.mean_square + at};
    ad_adam_step(adam, (ad_gradient_parts){parts, SHARDS}, count, t->rate, t->step);
    if (takes_muon(layer) && w->status == AD_OK) {
        w->status =
            ad_muon_step(&t->muons[index], t->model->parameters + layer->weights, weight_parts,
                         SHARDS, t->rate, 1 - t->rate * WEIGHT_DECAY, &w->error);
    }
}

static ad_status update(trainer *t, float done, ad_error *error) {
    const ad_architecture *net = &t->model->architecture;
    t->rate = t->training->rate * fminf(fminf(done / WARMING, 1), (1 - done) / (1 - COOLING_FROM));
    for (int shard = 0; shard < SHARDS; shard++) {
        // At first, the plain mean of all that were seen.
        const float share = fmaxf(STATISTICS_SHARE, 1.0f / ((t->step - 1) * SHARDS + shard + 1));
        ad_take_statistics(net, t->gradients[shard], t->fixed_statistics ? 0 : share,
                           t->model->parameters);
    }
    return run_jobs(t, update_job, net->layer_count, error);
}

static void extend_curve(const trainer *t) {
    enum { MOST_POINTS = 500 };
    FILE *curve = t->training->curve;
    const int steps = t->training->steps;
    if (curve && t->step == 1) {
        fputs("step,loss\n", curve);
    }
    if (curve && (steps - t->step) % (1 + (steps - 1) / MOST_POINTS) == 0) {
        fprintf(curve, "%d,%.9g\n", t->step, t->smooth_loss);
    }
}

static ad_status take_step(trainer *t, ad_error *error) {
    const float done = (t->step - 0.5f) / t->training->steps;
    t->fixed_statistics = done > FIXED_STATISTICS_FROM;
    if (t->training->renders) {
        AD_TRY(ad_turn_pool(&t->pool, t->step - 1, error));
        AD_TRY(run_jobs(t, render_job, AD_FRESH_FRAMES, error));
    }
    AD_TRY(run_jobs(t, shard_job, SHARDS, error));
    double loss = 0;
    for (int shard = 0; shard < SHARDS; shard++) {
        loss += t->losses[shard] / AD_DETECTOR_BATCH;
    }
    if (!isfinite(loss)) {
        return AD_FAIL(error, AD_FAILED, "training diverged at step %d", t->step);
    }
    AD_TRY(update(t, done, error));
    t->smooth_loss += (loss - t->smooth_loss) / fmin(t->step, 100);
    extend_curve(t);
    char note[64];
    snprintf(note, sizeof note, "step %d, loss %.2f", t->step, t->smooth_loss);
    return ad_report_progress(&t->training->progress, done, note, error);
}

static ad_status equip_worker(worker *w, const ad_detector_model *model, ad_error *error) {
    const ad_detector_info *input = &model->info;
    for (int i = 0; i < SHARD_IMAGES; i++) {
        w->mosaics[i].objects = w->objects[i];
        AD_TRY(ad_shape_image(&w->mosaics[i].image, input->width, input->height, input->channels,
                              error));
    }
    const ad_network_shape shape = {SHARD_IMAGES, input->height, input->width, .training = true};
    return ad_network_init(&w->net, &model->architecture, shape, error);
}

static ad_status train(trainer *t, ad_error *error) {
    const size_t bytes = t->model->architecture.parameter_count * sizeof(float);
    t->adam =
        (ad_adam){t->model->parameters, ad_new_vector_memory(bytes), ad_new_vector_memory(bytes)};
    bool enough = t->adam.mean && t->adam.mean_square;
    for (int shard = 0; shard < SHARDS; shard++) {
        t->gradients[shard] = ad_new_vector_memory(bytes);
        enough = enough && t->gradients[shard];
    }
    AD_TRY(enough ? ad_crew_create(t->worker_count, &t->crew, error) : AD_OUT_OF_MEMORY(error));
    for (int i = 0; i < t->worker_count; i++) {
        AD_TRY(equip_worker(&t->workers[i], t->model, error));
    }
    for (int i = 1; i < t->model->architecture.layer_count; i++) {
        const ad_net_layer *layer = &t->model->architecture.layers[i];
        if (takes_muon(layer)) {
            AD_TRY(ad_muon_init(&t->muons[i], layer->channels,
                                layer->weight_count / layer->channels, error));
        }
    }
    for (t->step = 1; t->step <= t->training->steps; t->step++) {
        AD_TRY(take_step(t, error));
    }
    return AD_OK;
}

static void free_trainer(trainer *t) {
    ad_crew_destroy(t->crew);
    for (int i = 0; i < SHARDS; i++) {
        ad_network_free(&t->workers[i].net);
        ad_free_pool_worker(&t->workers[i].rendering);
        for (int image = 0; image < SHARD_IMAGES; image++) {
            ad_free_image(&t->workers[i].mosaics[image].image);
        }
        free(t->gradients[i]);
    }
    for (int i = 0; i < AD_MAX_NET_LAYERS; i++) {
        ad_muon_free(&t->muons[i]);
    }
    ad_free_pool(&t->pool);
    free(t->adam.mean);
    free(t->adam.mean_square);
    free(t);
}

ad_status ad_train_detector(ad_detector_model *model, const ad_detector_training *training,
                            ad_error *error) {
    trainer *t = calloc(1, sizeof *t);
    if (!t) {
        return AD_OUT_OF_MEMORY(error);
    }
    t->model = model;
    t->training = training;
    t->worker_count = training->threads < SHARDS ? training->threads : SHARDS;
    t->pool.seed = training->seed;
    t->pool.input = model->info;
    model->info.built_in_pad = training->renders;
    const ad_status status = train(t, error);
    free_trainer(t);
    return status;
}

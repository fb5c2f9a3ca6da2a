#include "campaign/crew.h"

#include "campaign/campaign.h"
#include "campaign/crew_flyer.h"
#include "campaign/fingerprint.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// How far dealing may run ahead of the caller, which bounds the memory of waiting results.
enum { AHEAD_PER_THREAD = 4 * AD_LARGEST_BATCH, MOST_AHEAD = 1 << 22 };

// Episodes are counted through all variants.
struct ad_rank_crew {
    const ad_ranks *ranks;
    const ad_scenario *scenario;
    ad_orders orders; // rank 0's own
    int threads;
    uint64_t end;
    pthread_t flyers, server;
    bool has_flyers, has_server;
    ad_result received[AD_LARGEST_BATCH]; // the server's
    // The rest changes only under `lock`.
    pthread_mutex_t lock;
    pthread_cond_t arrival;
    ad_scenario variant; // being dealt, prepared
    uint64_t variant_end, fingerprint;
    uint64_t dealt, taken;
    ad_batch *flown; // in order
    ad_status status;
    ad_error error;
};

static ad_status accept(ad_rank_crew *crew, int rank, const ad_request *request,
                        const ad_result *results) {
    if (request->status != AD_OK) {
        return AD_FAIL(&crew->error, request->status, "rank %d: %s", rank, request->error.message);
    }
    if (request->count > 0) {
        ad_batch *batch = nullptr;
        AD_TRY(ad_new_batch(request->count, &batch, &crew->error));
        memcpy(batch->results, results, request->count * sizeof *results);
        batch->from = request->from;
        batch->is_flown = true;
        ad_queue_batch(&crew->flown, batch);
    }
    return AD_OK;
}

static ad_status start_variant(ad_rank_crew *crew) {
    const uint64_t index = crew->dealt / crew->scenario->runs;
    crew->variant_end = (index + 1) * crew->scenario->runs;
    ad_scenario_free(&crew->variant);
    AD_TRY(ad_scenario_variant(crew->scenario, (int)index, &crew->variant, &crew->error));
    return ad_fingerprint(&crew->variant, &crew->fingerprint, &crew->error);
}

static ad_status deal(ad_rank_crew *crew, const ad_request *request, ad_job *job, void *settings) {
    const uint64_t ahead = MIN((uint64_t)crew->threads * AHEAD_PER_THREAD, MOST_AHEAD);
    if (crew->dealt == crew->end || crew->dealt - crew->taken >= ahead) {
        return AD_OK;
    }
    AD_TRY(crew->dealt < crew->variant_end ? AD_OK : start_variant(crew));
    const ad_scenario *variant = &crew->variant;
    const bool solo = ad_solo_flight_of(variant->mission, variant->model);
    const ad_kernel *kernel = nullptr;
    AD_TRY(
        ad_choose_kernel(variant->mission, solo ? 1 : crew->orders.lanes, &kernel, &crew->error));
    const uint64_t least = (uint64_t)AD_FIRST_BATCH_PER_LANE * kernel->lanes;
    const uint64_t share = ad_batch_share(MAX(request->wanted[solo], least),
                                          crew->end - crew->dealt, crew->threads, kernel->lanes);
    *job = (ad_job){.from = crew->dealt,
                    .count = MIN(share, crew->variant_end - crew->dealt),
                    .fingerprint = crew->fingerprint};
    memcpy(settings, variant->settings, variant->mission->settings_size);
    crew->dealt += job->count;
    return AD_OK;
}

static void exchange(ad_rank_crew *crew, int rank, const ad_request *request,
                     const ad_result *results, ad_job *job, void *settings) {
    *job = (ad_job){};
    pthread_mutex_lock(&crew->lock);
    if (crew->status == AD_OK) {
        crew->status = accept(crew, rank, request, results);
    }
    if (crew->status == AD_OK) {
        crew->status = deal(crew, request, job, settings);
    }
    job->is_end = job->count == 0 && (crew->status != AD_OK || crew->dealt == crew->end);
    pthread_cond_signal(&crew->arrival);
    pthread_mutex_unlock(&crew->lock);
}

static void exchange_here(void *crew, const ad_request *request, const ad_result *results,
                          ad_job *job, void *settings) {
    exchange(crew, 0, request, results, job, settings);
}

static void *fly_here(void *crew) {
    ad_fly_for(&(ad_dealer){exchange_here, crew}, &((ad_rank_crew *)crew)->orders);
    return nullptr;
}

// A thread of its own, so that no rank waits while rank 0 flies or writes.
static void *serve(void *context) {
    ad_rank_crew *crew = context;
    const ad_ranks *ranks = crew->ranks;
    alignas(max_align_t) char settings[crew->scenario->mission->settings_size];
    for (int flying = crew->threads - crew->orders.threads; flying > 0;) {
        ad_request request;
        ad_job job;
        const int rank = ranks->receive(AD_ANY_RANK, &request, sizeof request);
        ranks->receive(rank, crew->received, request.count * sizeof(ad_result));
        exchange(crew, rank, &request, crew->received, &job, settings);
        ranks->send(rank, &job, sizeof job);
        ranks->send(rank, settings, job.count > 0 ? sizeof settings : 0);
        flying -= job.is_end;
    }
    return nullptr;
}

static void send_to_all(const ad_ranks *ranks, const ad_orders *orders) {
    for (int rank = 1; rank < ranks->count; rank++) {
        ranks->send(rank, orders, sizeof *orders);
    }
}

static void muster(ad_rank_crew *crew) {
    const ad_ranks *ranks = crew->ranks;
    while (ad_missions[crew->orders.mission] != crew->scenario->mission) {
        crew->orders.mission++;
    }
    send_to_all(ranks, &crew->orders);
    crew->threads = crew->orders.threads =
        crew->orders.threads ? crew->orders.threads : ranks->threads;
    for (int rank = 1; rank < ranks->count; rank++) {
        int threads = 0;
        ranks->receive(rank, &threads, sizeof threads);
        crew->threads += threads;
    }
}

ad_status ad_start_crew(const ad_ranks *ranks, const ad_scenario *scenario, uint64_t skipped,
                        int threads, int lanes, ad_rank_crew **crew, ad_error *error) {
    ad_rank_crew *self = *crew = malloc(sizeof *self);
    if (!self) {
        return AD_OUT_OF_MEMORY(error);
    }
    *self = (ad_rank_crew){.ranks = ranks,
                           .scenario = scenario,
                           .orders = {.threads = threads,
                                      .lanes = lanes,
                                      .runs = scenario->runs,
                                      .seed = scenario->seed},
                           .end = (uint64_t)scenario->runs * ad_variant_count(&scenario->sweep),
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .arrival = PTHREAD_COND_INITIALIZER,
                           .dealt = skipped,
                           .taken = skipped};
    muster(self);
    self->has_server = pthread_create(&self->server, nullptr, serve, self) == 0;
    self->has_flyers = pthread_create(&self->flyers, nullptr, fly_here, self) == 0;
    return self->has_server && self->has_flyers
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "cannot start a thread");
}

ad_status ad_take_from_crew(ad_rank_crew *crew, ad_batch **batch, ad_error *error) {
    pthread_mutex_lock(&crew->lock);
    while (crew->status == AD_OK && !(crew->flown && crew->flown->from == crew->taken)) {
        pthread_cond_wait(&crew->arrival, &crew->lock);
    }
    const ad_status status = crew->status;
    if (status == AD_OK) {
        *batch = crew->flown;
        crew->flown = crew->flown->next;
        crew->taken += (*batch)->count;
    } else {
        *error = crew->error;
    }
    pthread_mutex_unlock(&crew->lock);
    return status;
}

int ad_crew_ranks(const ad_rank_crew *crew) {
    return crew->ranks->count;
}

int ad_crew_threads(const ad_rank_crew *crew) {
    return crew->threads;
}

void ad_stop_crew(ad_rank_crew *crew) {
    if (!crew) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->status = AD_FAILED;
    pthread_mutex_unlock(&crew->lock);
    if (crew->has_server) {
        pthread_join(crew->server, nullptr);
    } else {
        serve(crew);
    }
    if (crew->has_flyers) {
        pthread_join(crew->flyers, nullptr);
    }
    for (ad_batch *each = crew->flown; each; each = crew->flown) {
        crew->flown = each->next;
        ad_free_batch(each);
    }
    ad_scenario_free(&crew->variant);
    free(crew);
}

void ad_dismiss_ranks(const ad_ranks *ranks) {
    send_to_all(ranks, &(ad_orders){.dismisses = true});
}

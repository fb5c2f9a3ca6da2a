#include "campaign/crew_flyer.h"

#include "campaign/campaign.h"
#include "campaign/crew.h"
#include "campaign/fingerprint.h"

#include <omp.h>
#include <pthread.h>
#include <sys/param.h>
#include <unistd.h>

enum { ASK_AGAIN_US = 10000 };

typedef struct flyer {
    const ad_orders *orders;
    ad_scenario variant; // of the last job, prepared
    uint64_t fingerprint;
    ad_request request;
    ad_result results[AD_LARGEST_BATCH];
} flyer;

static ad_status prepare(flyer *self, const ad_job *job, void *settings, ad_error *error) {
    if (self->variant.model && self->fingerprint == job->fingerprint) {
        return AD_OK;
    }
    ad_scenario_free(&self->variant);
    const ad_scenario sent = {.mission = ad_missions[self->orders->mission],
                              .settings = settings,
                              .runs = self->orders->runs,
                              .seed = self->orders->seed,
                              .episode = AD_NO_EPISODE};
    AD_TRY(ad_scenario_variant(&sent, 0, &self->variant, error));
    AD_TRY(ad_fingerprint(&self->variant, &self->fingerprint, error));
    return self->fingerprint == job->fingerprint
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT,
                         "a file that the scenario names differs from the one that rank 0 read");
}

static ad_status fly(flyer *self, const ad_job *job, void *settings, ad_error *error) {
    AD_TRY(prepare(self, job, settings, error));
    const ad_scenario *variant = &self->variant;
    const ad_campaign campaign = {.mission = variant->mission,
                                  .model = variant->model,
                                  .seed = variant->seed,
                                  .lanes = self->orders->lanes};
    const double start_s = omp_get_wtime();
    AD_TRY(ad_fly_range(&campaign, job->from % variant->runs, job->count, self->results, error));
    uint64_t *wanted = &self->request.wanted[!!ad_solo_flight_of(variant->mission, variant->model)];
    // Growing from what was flown, since the end of a variant cuts a job short.
    const uint64_t grown = ad_grow_batch(job->count, omp_get_wtime() - start_s);
    *wanted = MAX(*wanted, grown);
    return AD_OK;
}

static void work(const ad_dealer *dealer, const ad_orders *orders) {
    flyer self = {.orders = orders};
    ad_request *request = &self.request;
    alignas(max_align_t) char settings[ad_missions[orders->mission]->settings_size];
    while (true) {
        ad_job job;
        dealer->exchange(dealer->context, request, self.results, &job, settings);
        if (job.is_end) {
            break;
        }
        if (job.count == 0) {
            usleep(ASK_AGAIN_US);
        } else {
            request->status = fly(&self, &job, settings, &request->error);
        }
        request->from = job.from;
        request->count = request->status == AD_OK ? job.count : 0;
    }
    ad_scenario_free(&self.variant);
}

// A loop, so that the count of ends is right even if OpenMP grants fewer threads.
void ad_fly_for(const ad_dealer *dealer, const ad_orders *orders) {
#pragma omp parallel for num_threads(orders->threads)
    for (int i = 0; i < orders->threads; i++) {
        work(dealer, orders);
    }
}

typedef struct line {
    const ad_ranks *ranks;
    size_t settings_size;
    pthread_mutex_t lock;
} line;

static void ask_rank_0(void *context, const ad_request *request, const ad_result *results,
                       ad_job *job, void *settings) {
    line *shared = context;
    pthread_mutex_lock(&shared->lock);
    shared->ranks->send(0, request, sizeof *request);
    shared->ranks->send(0, results, request->count * sizeof *results);
    shared->ranks->receive(0, job, sizeof *job);
    shared->ranks->receive(0, settings, job->count > 0 ? shared->settings_size : 0);
    pthread_mutex_unlock(&shared->lock);
}

void ad_serve_rank_0(const ad_ranks *ranks) {
    while (true) {
        ad_orders orders;
        ranks->receive(0, &orders, sizeof orders);
        if (orders.dismisses) {
            return;
        }
        orders.threads = orders.threads ? orders.threads : ranks->threads;
        ranks->send(0, &orders.threads, sizeof orders.threads);
        line shared = {ranks, ad_missions[orders.mission]->settings_size,
                       PTHREAD_MUTEX_INITIALIZER};
        ad_fly_for(&(ad_dealer){ask_rank_0, &shared}, &orders);
    }
}

#include "campaign/campaign.h"

#include "campaign/csv.h"
#include "core/text.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Lanes idle while the last episodes of a batch end, so batches grow: until one takes long enough
// to delay progress and Ctrl-C, or its memory would count on a machine with many threads.
enum { FIRST_BATCH_PER_LANE = 4, LARGEST_BATCH = 2048 };
static const double long_batch_s = 0.25;

typedef struct batch {
    struct batch *next;
    uint64_t from, count; // counted from the campaign's first episode
    char *rows;
    size_t rows_size;
    ad_result results[];
} batch;

// What the threads share. They change it only under `lock`.
typedef struct dispatch {
    const ad_campaign *campaign;
    const ad_kernel *kernel;
    int threads;
    omp_lock_t lock;
    uint64_t claimed;
    batch *early; // flown, and waiting for the batches before them; in order
    ad_tally tally;
    ad_status status;
    ad_error *error;
} dispatch;

ad_status ad_choose_kernel(const ad_mission *mission, int lanes, const ad_kernel **kernel,
                           ad_error *error) {
    const int index = ad_width_index(lanes);
    if (index < 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "cannot fly %d lanes: the widths are 1, 4, 8 and 16, and this CPU runs up "
                       "to %d",
                       lanes, mission->kernels[ad_width_index(0)]->lanes);
    }
    *kernel = mission->kernels[index];
    return AD_OK;
}

int ad_thread_count(int threads) {
    return threads > 0 ? threads : omp_get_max_threads();
}

static void free_batch(batch *done) {
    free(done->rows);
    free(done);
}

// The next episodes to fly, or nullptr. Batches shrink towards the end, so threads finish together.
static batch *claim(dispatch *shared, uint64_t wanted) {
    const uint64_t left = shared->campaign->runs - shared->claimed;
    if (left == 0 || shared->status != AD_OK) {
        return nullptr;
    }
    const uint64_t share = roundup(howmany(left, shared->threads), shared->kernel->lanes);
    const uint64_t count = MIN(left, MIN(wanted, share));
    batch *next = calloc(1, sizeof *next + count * sizeof(ad_result));
    if (!next) {
        shared->status = AD_OUT_OF_MEMORY(shared->error);
        return nullptr;
    }
    next->from = shared->claimed;
    next->count = count;
    shared->claimed += count;
    return next;
}

static ad_status fly(const dispatch *shared, batch *work, ad_error *error) {
    const ad_campaign *campaign = shared->campaign;
    const uint64_t first = campaign->first + work->from;
    ad_solo_flight *solo = ad_solo_flight_of(campaign->mission, campaign->model);
    AD_TRY(solo ? solo(campaign->model, campaign->seed, first, work->count, nullptr, work->results,
                       error)
                : ad_fly_episodes(shared->kernel, campaign->model, campaign->seed, first,
                                  work->count, work->results, error));
    if (!campaign->rows) {
        return AD_OK;
    }
    FILE *rows = open_memstream(&work->rows, &work->rows_size);
    if (!rows) {
        return AD_OUT_OF_MEMORY(error);
    }
    ad_write_runs(rows, campaign->mission, first, work->results, work->count,
                  campaign->row_end ? campaign->row_end : "");
    const bool failed = ferror(rows);
    return fclose(rows) == 0 && !failed ? AD_OK : AD_OUT_OF_MEMORY(error);
}

static ad_status reduce(dispatch *shared, const batch *done) {
    const ad_campaign *campaign = shared->campaign;
    for (uint64_t i = 0; i < done->count; i++) {
        ad_tally_result(&shared->tally, campaign->first + done->from + i, &done->results[i]);
    }
    if (campaign->collect) {
        campaign->collect(campaign->collector, done->from, done->results, done->count);
    }
    if (done->rows && fwrite(done->rows, 1, done->rows_size, campaign->rows) != done->rows_size) {
        return AD_FAIL(shared->error, AD_FAILED, "cannot write runs.csv: %m");
    }
    const ad_summary *summary = shared->tally.summary;
    char note[AD_KEY_SIZE];
    snprintf(note, sizeof note, "%" PRIu64 " flown, %" PRIu64 " failed", summary->runs,
             summary->runs - summary->outcomes[AD_SUCCESS]);
    return ad_report_progress(&campaign->progress, (double)summary->runs / (double)campaign->runs,
                              note, shared->error);
}

// Queues a flown batch and reduces those whose turn has come. No thread waits for another's batch.
static void hand_in(dispatch *shared, batch *done) {
    batch **place = &shared->early;
    while (*place && (*place)->from < done->from) {
        place = &(*place)->next;
    }
    done->next = *place;
    *place = done;
    while (shared->early &&
           (shared->early->from == shared->tally.summary->runs || shared->status != AD_OK)) {
        batch *next = shared->early;
        shared->early = next->next;
        if (shared->status == AD_OK) {
            shared->status = reduce(shared, next);
        }
        free_batch(next);
    }
}

static void work(dispatch *shared) {
    uint64_t wanted = (uint64_t)FIRST_BATCH_PER_LANE * shared->kernel->lanes;
    omp_set_lock(&shared->lock);
    for (batch *next = claim(shared, wanted); next; next = claim(shared, wanted)) {
        omp_unset_lock(&shared->lock);
        const double start_s = omp_get_wtime();
        ad_error error;
        const ad_status status = fly(shared, next, &error);
        const double took_s = omp_get_wtime() - start_s;
        if (took_s < long_batch_s) {
            wanted = MIN(wanted * (took_s < long_batch_s / 8 ? 8 : 2), LARGEST_BATCH);
        }
        omp_set_lock(&shared->lock);
        if (status != AD_OK) {
            shared->status = status;
            *shared->error = error;
        }
        hand_in(shared, next);
    }
    omp_unset_lock(&shared->lock);
}

ad_status ad_fly_campaign(const ad_campaign *campaign, ad_summary *summary, ad_error *error) {
    const double start_s = omp_get_wtime();
    dispatch shared = {.campaign = campaign, .error = error};
    if (campaign->runs == 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "a campaign needs at least one run");
    }
    const int lanes = ad_solo_flight_of(campaign->mission, campaign->model) ? 1 : campaign->lanes;
    AD_TRY(ad_choose_kernel(campaign->mission, lanes, &shared.kernel, error));
    shared.threads = (int)MIN((uint64_t)ad_thread_count(campaign->threads),
                              howmany(campaign->runs, shared.kernel->lanes));
    AD_TRY(ad_start_tally(&shared.tally, campaign->mission, campaign->runs, summary, error));
    omp_init_lock(&shared.lock);
#pragma omp parallel num_threads(shared.threads)
    work(&shared);
    omp_destroy_lock(&shared.lock);
    if (shared.status == AD_OK) {
        ad_finish_tally(&shared.tally);
    }
    free(shared.tally.values);
    summary->seed = campaign->seed;
    summary->lanes = shared.kernel->lanes;
    summary->threads = shared.threads;
    summary->wall_s = omp_get_wtime() - start_s;
    return shared.status;
}

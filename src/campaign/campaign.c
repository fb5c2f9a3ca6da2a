#include "campaign/campaign.h"

#include "campaign/checkpoint.h"
#include "campaign/crew.h"
#include "campaign/csv.h"
#include "core/text.h"
#include "core/text_stream.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// What the threads share. They change it only under `lock`.
typedef struct dispatch {
    const ad_campaign *campaign;
    const ad_kernel *kernel;
    int threads;
    omp_lock_t lock;
    uint64_t claimed;
    ad_batch *early; // flown, and waiting for the batches before them; in order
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

ad_status ad_fly_range(const ad_campaign *campaign, uint64_t from, uint64_t count,
                       ad_result *results, ad_error *error) {
    if (campaign->known) {
        *results = *campaign->known;
        return AD_OK;
    }
    const uint64_t first = campaign->first + from;
    ad_solo_flight *solo = ad_solo_flight_of(campaign->mission, campaign->model);
    if (solo) {
        return solo(campaign->model, campaign->seed, first, count, nullptr, results, error);
    }
    const ad_kernel *kernel = nullptr;
    AD_TRY(ad_choose_kernel(campaign->mission, campaign->lanes, &kernel, error));
    return ad_fly_episodes(kernel, campaign->model, campaign->seed, first, count, results, error);
}

static ad_status next_batch(const dispatch *shared, uint64_t wanted, ad_batch **next) {
    const ad_campaign *campaign = shared->campaign;
    ad_checkpoint *checkpoint = campaign->checkpoint;
    if (checkpoint && checkpoint->passed < checkpoint->resumed) {
        return ad_read_checkpoint(checkpoint, next, shared->error);
    }
    if (campaign->crew) {
        return ad_take_from_crew(campaign->crew, next, shared->error);
    }
    return ad_new_batch(ad_batch_share(wanted, campaign->runs - shared->claimed, shared->threads,
                                       shared->kernel->lanes),
                        next, shared->error);
}

// The next episodes, or nullptr.
static ad_batch *claim(dispatch *shared, uint64_t wanted) {
    if (shared->claimed == shared->campaign->runs || shared->status != AD_OK) {
        return nullptr;
    }
    ad_batch *next = nullptr;
    shared->status = next_batch(shared, wanted, &next);
    if (next) {
        next->from = shared->claimed;
        shared->claimed += next->count;
    }
    return next;
}

static ad_status write_rows(const ad_campaign *campaign, ad_batch *work, ad_error *error) {
    if (!campaign->rows) {
        return AD_OK;
    }
    ad_text_stream rows;
    AD_TRY(ad_open_text(&rows, error));
    ad_write_runs(rows.stream, campaign->mission, campaign->first + work->from, work->results,
                  work->count, campaign->row_end ? campaign->row_end : "");
    AD_TRY(ad_close_text(&rows, AD_OK, &work->rows, error));
    work->rows_size = rows.size;
    return AD_OK;
}

static ad_status reduce(dispatch *shared, const ad_batch *done) {
    const ad_campaign *campaign = shared->campaign;
    if (done->is_recorded) {
        shared->tally.summary->resumed += done->count;
    } else if (campaign->checkpoint) {
        AD_TRY(ad_add_to_checkpoint(campaign->checkpoint, done, shared->error));
    }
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
static void hand_in(dispatch *shared, ad_batch *done) {
    ad_queue_batch(&shared->early, done);
    while (shared->early &&
           (shared->early->from == shared->tally.summary->runs || shared->status != AD_OK)) {
        ad_batch *next = shared->early;
        shared->early = next->next;
        if (shared->status == AD_OK) {
            shared->status = reduce(shared, next);
        }
        ad_free_batch(next);
    }
}

static ad_status complete(const ad_campaign *campaign, ad_batch *next, uint64_t *wanted,
                          ad_error *error) {
    if (!next->is_flown) {
        const double start_s = omp_get_wtime();
        AD_TRY(ad_fly_range(campaign, next->from, next->count, next->results, error));
        *wanted = ad_grow_batch(*wanted, omp_get_wtime() - start_s);
    }
    return write_rows(campaign, next, error);
}

static void work(dispatch *shared) {
    uint64_t wanted = (uint64_t)AD_FIRST_BATCH_PER_LANE * shared->kernel->lanes;
    omp_set_lock(&shared->lock);
    for (ad_batch *next = claim(shared, wanted); next; next = claim(shared, wanted)) {
        omp_unset_lock(&shared->lock);
        ad_error error;
        const ad_status status = complete(shared->campaign, next, &wanted, &error);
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
    // Beside a crew, these threads only turn its results into rows.
    shared.threads = (int)MIN((uint64_t)ad_thread_count(campaign->threads),
                              howmany(campaign->runs, shared.kernel->lanes));
    AD_TRY(ad_start_tally(&shared.tally, campaign->mission, campaign->runs, summary, error));
    shared.tally.sample = campaign->sample;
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
    summary->threads = campaign->crew ? ad_crew_threads(campaign->crew) : shared.threads;
    summary->ranks = campaign->crew ? ad_crew_ranks(campaign->crew) : 1;
    summary->wall_s = omp_get_wtime() - start_s;
    return shared.status;
}

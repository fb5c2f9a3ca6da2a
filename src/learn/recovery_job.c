#include "learn/recovery_job.h"

#include "campaign/campaign.h"
#include "files/file.h"
#include "files/policy_file.h"
#include "learn/recovery_checkpoint.h"

#include <omp.h>
#include <stdlib.h>

// The most that a kill can lose. A checkpoint holds the whole replay, so it is not saved oftener.
static const double checkpoint_interval_s = 15;

typedef struct training_run {
    const ad_training_job *job;
    char *origin;
    ad_training *training;
} training_run;

ad_status ad_name_training_paths(const char *policy, ad_training_paths *paths, ad_error *error) {
    snprintf(paths->policy, PATH_MAX, "%s", policy);
    snprintf(paths->curve, PATH_MAX, "%s.curve.csv", policy);
    snprintf(paths->checkpoint, PATH_MAX, "%s.checkpoint", policy);
    snprintf(paths->best_so_far, PATH_MAX, "%s.so-far", policy);
    if (snprintf(paths->curve_so_far, PATH_MAX, "%s.so-far.curve.csv", policy) >= PATH_MAX) {
        return AD_FAIL(error, AD_BAD_INPUT, "the policy's path is too long");
    }
    return AD_OK;
}

static ad_status start_afresh(training_run *run, ad_error *error) {
    const ad_training_job *job = run->job;
    const int threads = ad_thread_count(job->threads);
    ad_training_destroy(run->training);
    run->training = nullptr;
    return ad_training_create(job->settings, job->seed, threads, &run->training, error);
}

static ad_status start_or_resume(training_run *run, ad_error *error) {
    const char *checkpoint = run->job->paths.checkpoint;
    AD_TRY(start_afresh(run, error));
    if (!ad_file_exists(checkpoint)) {
        return AD_OK;
    }
    const ad_status status = ad_load_checkpoint(run->training, run->origin, checkpoint, error);
    if (status != AD_BAD_INPUT) {
        return status;
    }
    return run->job->replaces ? start_afresh(run, error)
                              : AD_FAIL(error, status, "cannot resume from %s; --force starts over",
                                        error->message);
}

static ad_status save_results_so_far(const training_run *run, ad_error *error) {
    const ad_training_paths *paths = &run->job->paths;
    const ad_training_record *record = &run->training->record;
    AD_TRY(ad_save_curve(record, paths->curve_so_far, error));
    return record->point_count == 0
               ? AD_OK
               : ad_policy_save(paths->best_so_far, &record->best, run->origin, error);
}

static ad_status save_progress(const training_run *run, ad_error *error) {
    const ad_training_paths *paths = &run->job->paths;
    AD_TRY(ad_save_checkpoint(run->training, run->origin, paths->checkpoint, error));
    return save_results_so_far(run, error);
}

static ad_status report_progress(const training_run *run, ad_error *error) {
    const ad_training *training = run->training;
    char note[80] = "exploring";
    if (training->record.point_count > 0) {
        const ad_validation *best = &ad_best_point(&training->record)->validation;
        snprintf(note, sizeof note, "best so far docks %.2f%%, in %.1f s",
                 100 * best->docked / best->runs, best->mean_time_s);
    }
    const double done = (double)ad_sac_update_count(training->sac) / training->settings.updates;
    return ad_report_progress(&run->job->progress, done, note, error);
}

static ad_status train_to_the_end(const training_run *run, ad_error *error) {
    double saved_s = omp_get_wtime();
    while (!ad_training_done(run->training)) {
        if (report_progress(run, error) != AD_OK) {
            AD_TRY(save_progress(run, error));
            return AD_FAIL(error, AD_FAILED, "interrupted; the same command resumes from %s",
                           run->job->paths.checkpoint);
        }
        if (omp_get_wtime() - saved_s >= checkpoint_interval_s) {
            AD_TRY(save_progress(run, error));
            saved_s = omp_get_wtime();
        }
        AD_TRY(ad_training_round(run->training, error));
    }
    return AD_OK;
}

static ad_status put_in_place(const char *finished, const char *path, bool replaces,
                              char kept[PATH_MAX], ad_error *error) {
    AD_TRY(replaces ? AD_OK : ad_keep_earlier(path, kept, error));
    return ad_move_file(finished, path, error);
}

static ad_status run_job(training_run *run, ad_training_outcome *outcome, ad_error *error) {
    const ad_training_job *job = run->job;
    const ad_training_paths *paths = &job->paths;
    AD_TRY(start_or_resume(run, error));
    const ad_training *training = run->training;
    outcome->resumed_at = ad_sac_update_count(training->sac);
    outcome->precision = ad_sac_precision(training->sac);
    AD_TRY(train_to_the_end(run, error));
    // Earlier results are touched only once the new ones are whole on the disk.
    AD_TRY(save_results_so_far(run, error));
    AD_TRY(put_in_place(paths->curve_so_far, paths->curve, job->replaces, outcome->kept, error));
    AD_TRY(put_in_place(paths->best_so_far, paths->policy, job->replaces, outcome->kept, error));
    outcome->best = *ad_best_point(&training->record);
    outcome->stability = training->record.stability;
    remove(paths->checkpoint);
    return AD_OK;
}

ad_status ad_train_policy(const ad_training_job *job, ad_training_outcome *outcome,
                          ad_error *error) {
    *outcome = (ad_training_outcome){};
    AD_TRY(ad_check_writable(job->paths.policy, error));
    training_run run = {.job = job};
    AD_TRY(ad_training_origin(job->settings, job->seed, &run.origin, error));
    const ad_status status = run_job(&run, outcome, error);
    ad_training_destroy(run.training);
    free(run.origin);
    return status;
}

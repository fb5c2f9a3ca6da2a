#include "report/results.h"

#include "files/file.h"
#include "files/scenario_writer.h"
#include "report/html.h"
#include "report/json.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

// In the order in which they move into place: a folder with a summary is whole.
enum { SCENARIO, RUNS, TRACE, REPORT, SUMMARY, FILE_COUNT };
static const char *const names[FILE_COUNT] = {"scenario.yaml", "runs.csv", "trace.csv",
                                              "report.html", "summary.json"};

static ad_status check_folder(const ad_results *results, ad_error *error) {
    const char *folder = results->replay.folder;
    struct stat existing;
    if (!*folder || (stat(folder, &existing) == 0 && !S_ISDIR(existing.st_mode))) {
        return AD_FAIL(error, AD_BAD_INPUT, "'%s' is not a folder", folder);
    }
    for (int i = FILE_COUNT - 1; i >= 0; i--) {
        char path[PATH_MAX];
        AD_TRY(ad_join_path(path, folder, names[i], error));
        AD_TRY(ad_check_replace(path, results->replaces, error));
    }
    return AD_OK;
}

static ad_status write_files(ad_study *study, const ad_results *results, ad_output *files,
                             ad_error *error) {
    const char *folder = results->replay.folder;
    for (int i = 0; i < FILE_COUNT; i++) {
        char path[PATH_MAX];
        AD_TRY(ad_join_path(path, folder, names[i], error));
        AD_TRY(ad_output_open(&files[i], path, error));
    }
    if (study->scenario->episode == AD_NO_EPISODE) {
        ad_output_discard(&files[TRACE]);
    }
    AD_TRY(ad_write_scenario(files[SCENARIO].stream, study->scenario,
                             "Everything that aerodock " AD_VERSION " flew for this folder. "
                             "Running this file gives the same results.",
                             folder, error));
    study->runs = files[RUNS].stream;
    study->trace = files[TRACE].stream;
    study->keeps_flights = true;
    const ad_status status = ad_fly_study(study, error);
    study->runs = study->trace = NULL;
    AD_TRY(status);
    AD_TRY(ad_write_report(files[REPORT].stream, study, results->title, &results->replay, error));
    return ad_write_json(files[SUMMARY].stream, ad_study_json(study), error);
}

static ad_status remove_earlier(const ad_output *file, ad_error *error) {
    return unlink(file->path) == 0 || errno == ENOENT
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "cannot replace %s: %m", file->path);
}

static ad_status move_into_place(const ad_results *results, ad_output *files, ad_error *error) {
    for (int i = 0; i < FILE_COUNT; i++) {
        AD_TRY(files[i].stream ? ad_output_flush(&files[i], error) : AD_OK);
    }
    AD_TRY(check_folder(results, error)); // another run may have finished there meanwhile
    AD_TRY(remove_earlier(&files[SUMMARY], error));
    for (int i = 0; i < FILE_COUNT; i++) {
        AD_TRY(files[i].stream ? ad_output_commit(&files[i], error)
                               : remove_earlier(&files[i], error));
    }
    return AD_OK;
}

ad_status ad_record_study(ad_study *study, const ad_results *results, ad_error *error) {
    AD_TRY(check_folder(results, error));
    ad_output files[FILE_COUNT] = {0};
    ad_status status = write_files(study, results, files, error);
    if (status == AD_OK) {
        status = move_into_place(results, files, error);
    }
    for (int i = 0; i < FILE_COUNT; i++) {
        ad_output_discard(&files[i]);
    }
    return status;
}

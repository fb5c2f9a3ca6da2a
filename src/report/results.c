#include "report/results.h"

#include "files/file.h"
#include "files/scenario_writer.h"
#include "report/html.h"
#include "report/json.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// In the order in which they move into place: a folder with a summary is whole.
enum { SCENARIO, RUNS, TRACE, REPORT, SUMMARY, FILE_COUNT };
static const char *const names[FILE_COUNT] = {"scenario.yaml", "runs.csv", "trace.csv",
                                              "report.html", "summary.json"};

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
    study->runs = study->trace = nullptr;
    AD_TRY(status);
    AD_TRY(ad_write_report(files[REPORT].stream, study, results->title, &results->replay, error));
    return ad_write_json(files[SUMMARY].stream, ad_study_json(study), error);
}

static ad_status make_keeping_folder(ad_results *results, ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(ad_join_path(path, results->replay.folder, "", error));
    AD_TRY(ad_name_for_earlier(results->kept, path, error));
    if (mkdir(results->kept, 0777) != 0) {
        return AD_FAIL(error, AD_FAILED, "cannot make the folder %s: %m", results->kept);
    }
    // The scenario that is kept goes on finding the files that it names.
    AD_TRY(ad_join_path(path, results->replay.folder, AD_INPUTS_FOLDER, error));
    if (!ad_file_exists(path)) {
        return AD_OK;
    }
    AD_TRY(ad_join_path(path, results->kept, AD_INPUTS_FOLDER, error));
    return symlink("../" AD_INPUTS_FOLDER, path) == 0
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "cannot make the link %s: %m", path);
}

static ad_status make_way(ad_results *results, const char *path, ad_error *error) {
    if (!ad_file_exists(path)) {
        return AD_OK;
    }
    if (results->replaces) {
        return unlink(path) == 0 ? AD_OK : AD_FAIL(error, AD_FAILED, "cannot replace %s: %m", path);
    }
    AD_TRY(*results->kept ? AD_OK : make_keeping_folder(results, error));
    char kept[PATH_MAX];
    AD_TRY(ad_join_path(kept, results->kept, basename(path), error));
    return rename(path, kept) == 0 ? AD_OK
                                   : AD_FAIL(error, AD_FAILED, "cannot move %s aside: %m", path);
}

static ad_status swap_files(ad_results *results, ad_output *files, ad_error *error) {
    for (int i = FILE_COUNT - 1; i >= 0; i--) {
        AD_TRY(make_way(results, files[i].path, error));
    }
    for (int i = 0; i < FILE_COUNT; i++) {
        AD_TRY(files[i].stream ? ad_output_commit(&files[i], error) : AD_OK);
    }
    return AD_OK;
}

// Under a lock on the folder, so that two runs that end together never mix their files.
static ad_status move_into_place(ad_results *results, ad_output *files, ad_error *error) {
    for (int i = 0; i < FILE_COUNT; i++) {
        AD_TRY(files[i].stream ? ad_output_flush(&files[i], error) : AD_OK);
    }
    const int folder = open(results->replay.folder, O_RDONLY | O_CLOEXEC);
    if (folder < 0) {
        return AD_FAIL(error, AD_FAILED, "cannot open %s: %m", results->replay.folder);
    }
    flock(folder, LOCK_EX);
    const ad_status status = swap_files(results, files, error);
    close(folder);
    return status;
}

ad_status ad_record_study(ad_study *study, ad_results *results, ad_error *error) {
    const char *folder = results->replay.folder;
    struct stat existing;
    if (!*folder || (stat(folder, &existing) == 0 && !S_ISDIR(existing.st_mode))) {
        return AD_FAIL(error, AD_BAD_INPUT, "'%s' is not a folder", folder);
    }
    ad_output files[FILE_COUNT] = {};
    ad_status status = write_files(study, results, files, error);
    if (status == AD_OK) {
        status = move_into_place(results, files, error);
    }
    for (int i = 0; i < FILE_COUNT; i++) {
        ad_output_discard(&files[i]);
    }
    return status;
}

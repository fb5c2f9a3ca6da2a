#include "report/results.h"

#include "files/file.h"
#include "files/scenario_writer.h"
#include "report/html.h"
#include "report/json.h"
#include "report/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// In the order in which they move into place: a folder with a summary is whole.
enum { SCENARIO, RUNS, TRACE, REPORT, SUMMARY, FILE_COUNT };
static const char *const names[FILE_COUNT] = {"scenario.yaml", "runs.csv", "trace.csv",
                                              "report.html", "summary.json"};

// So that a scenario in a folder inside `results` goes on finding the files that it names.
static ad_status link_inputs(const char *results, const char *folder, ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(ad_join_path(path, results, AD_INPUTS_FOLDER, error));
    if (!ad_file_exists(path)) {
        return AD_OK;
    }
    AD_TRY(ad_join_path(path, folder, AD_INPUTS_FOLDER, error));
    return symlink("../" AD_INPUTS_FOLDER, path) == 0 || errno == EEXIST
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "cannot make the link %s: %m", path);
}

static bool has_file(const ad_study *study, int file) {
    return file != TRACE || study->scenario->episode != AD_NO_EPISODE;
}

// The scenario is whole first: a stopped run can be taken up from it.
static ad_status start_files(const ad_study *study, const char *results, const char *aside,
                             ad_output *files, ad_error *error) {
    for (int i = 0; i < FILE_COUNT; i++) {
        char path[PATH_MAX];
        AD_TRY(ad_join_path(path, aside, names[i], error));
        AD_TRY(has_file(study, i) ? ad_output_open(&files[i], path, error) : AD_OK);
    }
    AD_TRY(ad_write_scenario(files[SCENARIO].stream, study->scenario,
                             "Everything that aerodock " AD_VERSION " flew for this folder. "
                             "Running this file gives the same results.",
                             results, error));
    AD_TRY(link_inputs(results, aside, error));
    return ad_output_commit(&files[SCENARIO], error);
}

static ad_status write_files(ad_study *study, const ad_results *results, const char *aside,
                             ad_output *files, ad_error *error) {
    AD_TRY(start_files(study, results->replay.folder, aside, files, error));
    study->runs = files[RUNS].stream;
    study->trace = files[TRACE].stream;
    study->keeps_flights = true;
    const ad_status status = ad_fly_study(study, error);
    study->runs = study->trace = nullptr;
    AD_TRY(status);
    AD_TRY(ad_write_report(files[REPORT].stream, study, results->title, &results->replay, error));
    AD_TRY(ad_write_json(files[SUMMARY].stream, ad_study_json(study), error));
    for (int i = 0; i < FILE_COUNT; i++) {
        AD_TRY(files[i].stream ? ad_output_commit(&files[i], error) : AD_OK);
    }
    return AD_OK;
}

static ad_status make_keeping_folder(ad_results *results, ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(ad_join_path(path, results->replay.folder, "", error));
    AD_TRY(ad_name_for_earlier(results->kept, path, error));
    if (mkdir(results->kept, 0777) != 0) {
        return AD_FAIL(error, AD_FAILED, "cannot make the folder %s: %m", results->kept);
    }
    return link_inputs(results->replay.folder, results->kept, error);
}

static ad_status make_way(ad_results *results, const char *path, ad_error *error) {
    if (!ad_file_exists(path)) {
        return AD_OK;
    }
    if (results->replaces) {
        return ad_remove_file(path, error);
    }
    AD_TRY(*results->kept ? AD_OK : make_keeping_folder(results, error));
    char kept[PATH_MAX];
    AD_TRY(ad_join_path(kept, results->kept, basename(path), error));
    return ad_move_file(path, kept, error);
}

static ad_status swap_files(const ad_study *study, ad_results *results, const char *aside,
                            ad_error *error) {
    char from[PATH_MAX];
    char to[PATH_MAX];
    for (int i = FILE_COUNT - 1; i >= 0; i--) {
        AD_TRY(ad_join_path(to, results->replay.folder, names[i], error));
        AD_TRY(make_way(results, to, error));
    }
    for (int i = 0; i < FILE_COUNT; i++) {
        AD_TRY(ad_join_path(from, aside, names[i], error));
        AD_TRY(ad_join_path(to, results->replay.folder, names[i], error));
        AD_TRY(has_file(study, i) ? ad_move_file(from, to, error) : AD_OK);
    }
    return AD_OK;
}

// Under a lock on the folder, so that two runs that end together never mix their files.
static ad_status move_into_place(const ad_study *study, ad_results *results, const char *aside,
                                 ad_error *error) {
    const int folder = open(results->replay.folder, O_RDONLY | O_CLOEXEC);
    if (folder < 0) {
        return AD_FAIL(error, AD_FAILED, "cannot open %s: %m", results->replay.folder);
    }
    flock(folder, LOCK_EX);
    const ad_status status = swap_files(study, results, aside, error);
    close(folder);
    return status;
}

ad_status ad_record_study(ad_study *study, ad_results *results, ad_error *error) {
    const char *folder = results->replay.folder;
    for (int i = 0; i < FILE_COUNT; i++) {
        AD_TRY(ad_check_writable_in(folder, names[i], error));
    }
    ad_unfinished unfinished;
    ad_notes notes = {};
    AD_TRY(ad_open_unfinished(folder, study->scenario, &unfinished, &notes, error));
    if (results->tell) {
        results->tell(&notes);
    }
    ad_output files[FILE_COUNT] = {};
    study->checkpoint = &unfinished.checkpoint;
    ad_status status = write_files(study, results, unfinished.folder, files, error);
    study->checkpoint = nullptr;
    for (int i = 0; i < FILE_COUNT; i++) {
        ad_output_discard(&files[i]);
    }
    if (status == AD_OK) {
        status = move_into_place(study, results, unfinished.folder, error);
    }
    results->can_resume = ad_close_unfinished(&unfinished, status == AD_OK);
    return status;
}

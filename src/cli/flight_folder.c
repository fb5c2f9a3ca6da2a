#include "cli/flight_folder.h"

#include "files/file.h"
#include "report/html.h"
#include "report/json.h"

#include <errno.h>

ad_status load_landing(const invocation *call, const scenario_options *options,
                       ad_scenario *scenario, ad_error *error) {
    AD_TRY(load_scenario(call, options, scenario, error));
    if (scenario->mission != &ad_landing_mission) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s is a %s scenario; expected a landing, such as landing-day",
                       call->words[0], scenario->mission->name);
    }
    if (((const ad_landing_model *)scenario->model)->settings.fleet.count > 1) {
        return AD_FAIL(error, AD_BAD_INPUT, "fleet.count: an autopilot flies one UAV; expected 1");
    }
    return AD_OK;
}

ad_command_line typed_words(const invocation *call) {
    ad_command_line line = {""};
    for (int i = 0; i < call->count; i++) {
        ad_add_argument(&line, call->words[i]);
    }
    return line;
}

ad_status make_way_in_folder(const char *folder, const char *name, char path[PATH_MAX],
                             ad_error *error) {
    char kept[PATH_MAX];
    AD_TRY(ad_join_path(path, folder, name, error));
    AD_TRY(ad_keep_earlier(path, kept, error));
    if (*kept) {
        fprintf(stderr, "aerodock: kept what was there as %s\n", kept);
    }
    return AD_OK;
}

ad_status open_in_folder(const char *folder, const char *name, FILE **stream, ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(ad_check_writable_in(folder, name, error));
    // An earlier flight's summary would pass for this one's, if this one never ends.
    AD_TRY(make_way_in_folder(folder, "summary.json", path, error));
    AD_TRY(make_way_in_folder(folder, "report.html", path, error));
    AD_TRY(make_way_in_folder(folder, name, path, error));
    AD_TRY(ad_write_file(path, "", 0, error)); // which makes the folders above it
    *stream = fopen(path, "we");
    return *stream ? AD_OK : AD_FAIL(error, AD_FAILED, "cannot write %s: %m", path);
}

ad_status close_in_folder(FILE **stream, const char *name, ad_error *error) {
    const bool failed = *stream && (ferror(*stream) | (fclose(*stream) != 0));
    *stream = nullptr;
    return failed ? AD_FAIL(error, AD_FAILED, "could not write all of %s", name) : AD_OK;
}

ad_status write_flight_results(const char *folder, const ad_mission *mission, ad_variant *flown,
                               const char *title, json_t *summary, ad_error *error) {
    ad_mission without_settings = *mission;
    without_settings.params = (const ad_param[]){{}};
    const ad_scenario scenario = {
        .mission = &without_settings,
        .seed = (int64_t)flown->summary.seed,
        .episode = flown->summary.runs == 1 ? (int64_t)flown->flights[0].episode : AD_NO_EPISODE};
    const ad_study study = {.scenario = &scenario, .variants = flown, .variant_count = 1};
    ad_replay_plan replay = {ad_start_command(program_invocation_name), folder};
    ad_append(replay.start.text, sizeof replay.start.text, " %s", title);
    char path[PATH_MAX];
    ad_output output;
    AD_TRY(make_way_in_folder(folder, "report.html", path, error));
    AD_TRY(ad_output_open(&output, path, error));
    AD_TRY(ad_output_finish(&output, ad_write_report(output.stream, &study, title, &replay, error),
                            error));
    AD_TRY(make_way_in_folder(folder, "summary.json", path, error));
    AD_TRY(ad_output_open(&output, path, error));
    return ad_output_finish(&output, ad_write_json(output.stream, json_incref(summary), error),
                            error);
}

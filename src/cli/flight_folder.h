// What `onboard` and `sitl` share. Their flights cannot be flown again, so logs are written as they
// go, for a crash to leave, and the report at the end.
#ifndef AD_CLI_FLIGHT_FOLDER_H
#define AD_CLI_FLIGHT_FOLDER_H

#include "campaign/study.h"
#include "cli/command.h"
#include "mission/landing.h"
#include "report/replay.h"

// As load_scenario(), for a landing of one UAV.
ad_status load_landing(const invocation *call, const scenario_options *options,
                       ad_scenario *scenario, ad_error *error);

// The command as it was typed, after a space. Call it before parse_options().
ad_command_line typed_words(const invocation *call);

// Gives the path of `name` in the folder. Whatever is there already is kept as NAME.earlier-N.
ad_status make_way_in_folder(const char *folder, const char *name, char path[PATH_MAX],
                             ad_error *error);

ad_status open_in_folder(const char *folder, const char *name, FILE **stream, ad_error *error);

// Also takes nullptr. Reports any write that failed.
ad_status close_in_folder(FILE **stream, const char *name, ad_error *error);

// Writes summary.json and report.html. `mission` needs only its name and tables.
ad_status write_flight_results(const char *folder, const ad_mission *mission, ad_variant *flown,
                               const char *title, json_t *summary, ad_error *error);

#endif

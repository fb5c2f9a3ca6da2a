// Scenarios as complete, commented YAML that reads back to the same settings.
#ifndef AD_FILES_SCENARIO_WRITER_H
#define AD_FILES_SCENARIO_WRITER_H

#include "files/scenario.h"

#include <stdio.h>

#define AD_INPUTS_FOLDER "inputs"
#define AD_NO_COPIES                                                                               \
    "" // as a `folder`: names the copies, which tell contents apart, and makes none

// Writes `about` as the opening comment. Given a `folder`, it copies the files that the scenario
// names into folder/inputs and names the copies, so that the folder stands alone; given nullptr, it
// writes their absolute paths.
ad_status ad_write_scenario(FILE *stream, const ad_scenario *scenario, const char *about,
                            const char *folder, ad_error *error);

// The same into memory. Release `*text` with free(); after a failure it is nullptr.
ad_status ad_scenario_text(const ad_scenario *scenario, const char *about, const char *folder,
                           char **text, ad_error *error);

// One setting's value on one line, for people to read: a path is only its file's name.
ad_phrase ad_value_label(const ad_setting *setting, const void *settings);

// Writes words in lines of at most 100 columns, each after `indent` spaces and `prefix`.
void ad_write_wrapped(FILE *stream, int indent, const char *prefix, const char *text);

#endif

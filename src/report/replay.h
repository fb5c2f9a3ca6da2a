// The command that flies one episode again, as text that is safe to paste into a shell.
#ifndef AD_REPORT_REPLAY_H
#define AD_REPORT_REPLAY_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ad_command_line {
    char text[4 * PATH_MAX];
} ad_command_line;

// A line with only the program, in quotes if it needs them.
ad_command_line ad_start_command(const char *program);

// Adds a space and one argument, in quotes if it needs them.
void ad_add_argument(ad_command_line *line, const char *argument);

typedef struct ad_replay_plan {
    ad_command_line start; // what selects the scenario: "aerodock run SCENARIO ..."
    const char *folder;    // each replay's results go to a folder inside it
} ad_replay_plan;

// `variant` is negative unless there is a sweep.
ad_command_line ad_replay_command(const ad_replay_plan *replay, int variant, uint64_t episode);

#endif

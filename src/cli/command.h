// What the commands share: their table, option parsing, and output.
#ifndef AD_CLI_COMMAND_H
#define AD_CLI_COMMAND_H

#include "core/notes.h"
#include "core/progress.h"
#include "files/scenario.h"

#include <jansson.h>

enum { EXIT_NOT_MET = 3, MAX_REPEATS = 256, NOT_GIVEN = -1 };

typedef struct command command;
typedef struct command_option command_option;

#define PURPOSE "guidance and simulation for mid-air docking"
#define EXIT_STATUSES "0 done, 1 failed while running, 2 bad input, 3 a --require was not met."

// Ends with nullptr.
extern const command *const commands[];

// Gets a command's tables of options: its own, then those of every command, then nullptr.
typedef struct describer {
    void (*take)(void *context, const command *self, const command_option *const *tables);
    void *context;
} describer;

// One use of a command.
typedef struct invocation {
    const command *command;
    int count;
    char **words; // from the command's name on; after parse_options(), only the operands
    bool json;
    int exit_status;              // for a command that returns AD_OK
    const struct ad_ranks *ranks; // under a launcher, on rank 0; otherwise nullptr
    describer describe;           // if set, parse_options() calls it, and the command ends there
} invocation;

struct command {
    const char *name, *operands, *summary;
    int min_operands, max_operands;
    bool spreads;        // over a launcher's ranks
    const char *details; // ends the help text: what it writes, and examples
    ad_status (*run)(invocation *call, ad_error *error);
};

typedef struct repeated {
    const char *items[MAX_REPEATS];
    size_t count;
} repeated;

static inline ad_texts texts_of(const repeated *values) {
    return (ad_texts){values->items, values->count};
}

// An option fills one of its four targets. A table ends with a row whose name is nullptr.
struct command_option {
    const char *name, *value, *help; // `value` stands for the value in the help text
    bool *flag;
    const char **text;
    repeated *list;
    int64_t *whole, min, max;
};

// Adds --json and --help. With --help it sets `call->describe` and returns a failure, which ends
// the command and is not reported.
ad_status parse_options(invocation *call, const command_option *options, ad_error *error);

// Runs a command only as far as its parse_options(), which must come before any effect.
void describe_command(const command *self, describer describe);

// `word` is --NAME or --NAME=VALUE.
ad_status find_option(const command_option *const *tables, const char *word,
                      const command_option **found, ad_error *error);

// For an option that was read as text. Leaves `value` as it is if `text` is nullptr.
ad_status parse_number_option(const char *name, const char *text, double min, double max,
                              double *value, ad_error *error);

// For --size WIDTHxHEIGHT.
ad_status parse_size_option(const char *text, int *across, int *down, ad_error *error);

// The options of every command that takes a scenario.
typedef struct scenario_options {
    repeated sets;
    int64_t seed, threads;
} scenario_options;

#define SCENARIO_DEFAULTS ((scenario_options){.seed = NOT_GIVEN})

// clang-format off
#define SCENARIO_OPTIONS(common)                                                                   \
    {"set", "KEY=VALUE", "override a setting, with the value in YAML (repeatable)",                \
     .list = &(common).sets},                                                                      \
    {"seed", "S", "seed of the random draws (default: the scenario's, or 1)",                      \
     .whole = &(common).seed, .max = INT64_MAX},                                                   \
    {"threads", "T", "threads to use (default: one for each core)",                                \
     .whole = &(common).threads, .min = 1, .max = 1024}
// clang-format on

// Reads the scenario that the first operand names, with --set and --seed applied. It refuses a
// sweep, which only `run` flies.
ad_status read_scenario(const invocation *call, const scenario_options *options,
                        ad_scenario *scenario, ad_error *error);

// The same, and prepares it.
ad_status load_scenario(const invocation *call, const scenario_options *options,
                        ad_scenario *scenario, ad_error *error);

// Says on standard error which stated settings the scenario's law or model leaves unused.
void note_ignored(const ad_scenario *scenario);

// Says there if the scenario flies a policy outside what it was trained for.
ad_status note_retraining(const ad_scenario *scenario, ad_error *error);

// Progress on standard error: a bar on a terminal, and otherwise a line now and then. From this
// call on, Ctrl-C and SIGTERM make the job stop at its next report; a second one ends it at once.
ad_progress start_progress(void);

// Clears the bar. Call it before printing.
void end_progress(void);

// Says on standard error where earlier results were moved to, unless `kept` is empty.
void note_kept(const char *kept);

// Prints each on standard error.
void print_notes(const ad_notes *notes);

// The signal that asked the job to stop, or 0.
int stop_signal(void);

#endif

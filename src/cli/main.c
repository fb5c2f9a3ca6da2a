#include "cli/command.h"

#include "cli/ranks.h"
#include "report/json.h"

#include <signal.h>
#include <string.h>

extern const command run_command;
extern const command presets_command;
extern const command pad_command;
extern const command detect_command;
extern const command hazard_command;
extern const command train_detector_command;
extern const command settings_command;
extern const command train_command;
extern const command tune_command;
extern const command cfd_command;
extern const command vehicle_command;
extern const command export_command;
extern const command onboard_command;
extern const command sitl_command;
extern const command manual_command;
extern const command complete_command;

// clang-format off
const command *const commands[] = {
    &run_command,
    &presets_command,
    &settings_command,
    &tune_command,
    &train_command,
    &hazard_command,
    &cfd_command,
    &vehicle_command,
    &pad_command,
    &detect_command,
    &train_detector_command,
    &export_command,
    &onboard_command,
    &sitl_command,
    &manual_command,
    &complete_command,
    nullptr,
};
// clang-format on

static void print_usage(FILE *stream) {
    fputs("aerodock " AD_VERSION ": " PURPOSE "\n\n"
          "Usage: aerodock COMMAND [OPTIONS]\n\nCommands:\n",
          stream);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, "  %-15s %s\n", (*each)->name, (*each)->summary);
    }
    fputs("\nEvery command takes --help and --json. To start, list the presets and run one.\n"
          "Exit status: " EXIT_STATUSES "\n",
          stream);
}

static ad_status dispatch(invocation *call, ad_error *error) {
    const char *name = call->words[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return AD_OK;
    }
    if (strcmp(name, "--version") == 0) {
        puts("aerodock " AD_VERSION);
        return AD_OK;
    }
    ad_nearest nearest = {.typed = name};
    for (const command *const *each = commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0) {
            call->command = *each;
            const ad_status status = run_on_ranks(call, error);
            return call->describe.take ? AD_OK : status;
        }
        ad_offer_name(&nearest, (*each)->name);
    }
    return AD_FAIL(error, AD_BAD_INPUT, "unknown command '%s'; did you mean '%s'?", name,
                   nearest.name);
}

static void print_error(const invocation *call, ad_error *error) {
    fprintf(stderr, "aerodock: %s\n", error->message);
    if (call->json) {
        ad_write_json(stdout, json_pack("{s:o}", "error", ad_json_text(error->message)), error);
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return AD_BAD_INPUT;
    }
    signal(SIGXFSZ, SIG_IGN); // so that a limit on file size is an error, and is cleaned up after
    invocation call = {.count = argc - 1, .words = argv + 1};
    // Known early, so that an error in the options is JSON too.
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        call.json |= strcmp(argv[i], "--json") == 0;
    }
    ad_error error;
    ad_status status = dispatch(&call, &error);
    end_progress();
    if (status == AD_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        status = AD_FAIL(&error, AD_FAILED, "cannot write to standard output");
    }
    if (status == AD_OK) {
        return call.exit_status;
    }
    print_error(&call, &error);
    if (stop_signal()) {
        raise(stop_signal()); // a calling script stops only if we end by the signal
    }
    return (int)status;
}

#include "cli/command.h"

#include "core/text_stream.h"
#include "files/presets.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

// A hyphen is a minus sign, so that options can be searched for and copied.
static void put_span(FILE *page, const char *text, size_t length) {
    fputs(*text == '.' ? "\\&" : "", page);
    for (const char *c = text; c < text + length; c++) {
        const char *escape = *c == '\\'   ? "\\e"
                             : *c == '-'  ? "\\-"
                             : *c == '\'' ? "\\(aq"
                             : *c == '`'  ? "\\(ga"
                                          : nullptr;
        escape ? fputs(escape, page) : fputc(*c, page);
    }
}

static void put(FILE *page, const char *before, const char *text, const char *after) {
    fputs(before, page);
    put_span(page, text, strlen(text));
    fputs(after, page);
}

// In a command's details, blank lines part the paragraphs, and examples are indented.
static void put_details(FILE *page, const char *text) {
    fputs(".PP\n", page);
    while (*text) {
        const size_t length = strcspn(text, "\n");
        const bool is_example = *text == ' ';
        fputs(length == 0 ? ".PP" : is_example ? ".EX\n" : "", page);
        put_span(page, text, length);
        fputs(is_example ? "\n.EE\n" : "\n", page);
        text += length + (text[length] == '\n');
    }
}

static void put_command(void *page, const command *self, const command_option *const *tables) {
    put(page, ".SS aerodock ", self->name, " ");
    put(page, "", self->operands, "\n");
    put(page, "", self->summary, ".\n");
    for (const command_option *option = tables[0]; option->name; option++) {
        put(page, ".TP\n\\fB\\-\\-", option->name, "\\fR");
        put(page, " \\fI", option->value ? option->value : "", "\\fR\n");
        put(page, "", option->help, "\n");
    }
    put_details(page, self->details);
}

static void put_page(FILE *page) {
    fputs(".TH AERODOCK 1 \"\" \"aerodock " AD_VERSION "\" \"User Commands\"\n.nh\n.ad l\n", page);
    put(page, ".SH NAME\naerodock \\- ", PURPOSE, "\n");
    fputs(".SH SYNOPSIS\n.B aerodock\n.I COMMAND\n.RI [ OPTIONS ]\n"
          ".SH DESCRIPTION\n"
          "aerodock simulates and guides two dockings: recovering a fixed-wing UAV to a drogue\n"
          "behind a transport, and landing a quadcopter on a flying hexacopter.\n"
          "A SCENARIO is a YAML file or the name of a preset.\n.PP\n"
          "Every command takes \\fB\\-\\-help\\fR, and \\fB\\-\\-json\\fR for one JSON object on\n"
          "standard output. Progress goes to standard error.\n.SH COMMANDS\n",
          page);
    for (const command *const *each = commands; *each; each++) {
        describe_command(*each, (describer){put_command, page});
    }
    fputs(".SH PRESETS\n", page);
    for (ad_preset preset = {}; ad_next_preset(&preset);) {
        put(page, ".TP\n.B ", preset.name, "\n");
        put(page, "", preset.about, "\n");
    }
    put(page, ".SH EXIT STATUS\n", EXIT_STATUSES, "\n");
    fputs(
        ".SH ENVIRONMENT\n.TP\n.B OMP_NUM_THREADS\nThe default of \\fB\\-\\-threads\\fR.\n"
        ".TP\n.B AERODOCK_MPI\nWith 0, each process that mpirun or srun starts runs on its own.\n",
        page);
}

static ad_status manual(invocation *call, ad_error *error) {
    AD_TRY(parse_options(call, (command_option[]){{}}, error));
    if (!call->json) {
        put_page(stdout);
        return AD_OK;
    }
    ad_text_stream page;
    AD_TRY(ad_open_text(&page, error));
    put_page(page.stream);
    char *text;
    AD_TRY(ad_close_text(&page, AD_OK, &text, error));
    json_t *object = json_pack("{s:i, s:s}", "format", AD_SUMMARY_FORMAT, "page", text);
    free(text);
    return ad_write_json(stdout, object, error);
}

const command manual_command = {
    .name = "manual",
    .operands = "",
    .summary = "Print the man page",
    .details = "To read it without installing it:\n\n  aerodock manual | man -l -\n",
    .run = manual,
};

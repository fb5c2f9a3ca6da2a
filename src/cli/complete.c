#include "cli/command.h"

#include "files/presets.h"
#include "files/text_lines.h"
#include "report/json.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

typedef struct completion {
    char **words; // from the command's name on
    int last;     // the word being typed
    const char *scenario;
    const char *paths; // what the shell should add: files, folders, or none but the words
    json_t *found;     // each word, with its help
} completion;

// Offers the typed word with `end` in place of `rest`, its tail, if that carries it on.
static void offer(completion *self, const char *rest, const char *end, const char *help) {
    if (strncmp(end, rest, strlen(rest)) == 0) {
        char word[PATH_MAX];
        snprintf(word, sizeof word, "%s%s", self->words[self->last], end + strlen(rest));
        json_object_set_new(self->found, word, json_string(help));
    }
}

static void offer_values(completion *self, const char *rest, const ad_param *param) {
    const char *const flags[] = {"true", "false", nullptr};
    const char *comma = strrchr(rest, ',');
    const char *const *values = param->type == AD_PARAM_FLAG     ? flags
                                : param->type == AD_PARAM_CHOICE ? param->choices
                                                                 : nullptr;
    for (; values && *values; values++) {
        offer(self, comma ? comma + 1 : rest, *values, "");
    }
    self->paths = param->type == AD_PARAM_PATH ? "files" : self->paths;
}

// One level of the dotted key at a time.
static void offer_keys(completion *self, const char *rest, const ad_param *rows) {
    for (const ad_param *row = rows; row->key; row++) {
        const bool is_group = row->type == AD_PARAM_GROUP;
        char key[AD_KEY_SIZE];
        const int length = snprintf(key, sizeof key, "%s%c", row->key, is_group ? '.' : '=');
        if (strncmp(rest, key, length) != 0) {
            offer(self, rest, key, row->help);
        } else if (is_group) {
            offer_keys(self, rest + length, row->fields);
        } else {
            offer_values(self, rest + length, row);
        }
    }
}

// Those of the scenario's mission, or of all until one is known. A pipe is not read.
static void offer_settings(completion *self, const char *rest) {
    ad_scenario scenario = {};
    struct stat file;
    if (self->scenario && (stat(self->scenario, &file) != 0 || S_ISREG(file.st_mode))) {
        ad_scenario_read(self->scenario, (ad_texts){}, (ad_texts){}, &scenario, &(ad_error){});
    }
    for (const ad_mission *const *mission = ad_missions; *mission; mission++) {
        if (!scenario.mission || scenario.mission == *mission) {
            offer_keys(self, rest, (*mission)->params);
        }
    }
    ad_scenario_free(&scenario);
}

// `placeholder` is the help text's name for a value or an operand, such as FILE or c|onnx.
static void offer_value(completion *self, const char *rest, const char *placeholder) {
    char name[AD_KEY_SIZE] = "";
    sscanf(placeholder + strspn(placeholder, "["), "%127[^]. =]", name);
    if (strchr(name, '|')) {
        for (char *choices = name; choices;) {
            offer(self, rest, strsep(&choices, "|"), "");
        }
        return;
    }
    if (ad_is_among(name, "KEY")) {
        offer_settings(self, rest);
    }
    for (ad_preset preset = {}; ad_is_among(name, "SCENARIO PRESET") && ad_next_preset(&preset);) {
        offer(self, rest, preset.name, preset.about);
    }
    for (int i = 0; ad_is_among(name, "MISSION") && ad_missions[i]; i++) {
        offer(self, rest, ad_missions[i]->name, "");
    }
    self->paths = ad_is_among(name, "SCENARIO FILE CSV INPUT PARTS") ? "files"
                  : ad_is_among(name, "DIR")                         ? "folders"
                                                                     : self->paths;
}

static void offer_options(completion *self, const command_option *const *tables) {
    for (; *tables; tables++) {
        for (const command_option *option = *tables; option->name; option++) {
            char word[AD_KEY_SIZE];
            snprintf(word, sizeof word, "--%s", option->name);
            offer(self, self->words[self->last], word, option->help);
        }
    }
}

// The option that `word` names, if it takes a value.
static const command_option *valued_option(const command_option *const *tables, const char *word) {
    const command_option *option = nullptr;
    return find_option(tables, word, &option, &(ad_error){}) == AD_OK && option->value ? option
                                                                                       : nullptr;
}

static void offer_in(void *context, const command *chosen, const command_option *const *tables) {
    completion *self = context;
    const command_option *waiting = nullptr; // for its value
    int operands = 0;
    for (int i = 1; i < self->last; i++) {
        const char *word = self->words[i];
        if (!waiting && *word != '-' && operands++ == 0) {
            self->scenario = word;
        }
        waiting = waiting || strchr(word, '=') ? nullptr : valued_option(tables, word);
    }
    const char *typed = self->words[self->last];
    const command_option *joined = strchr(typed, '=') ? valued_option(tables, typed) : nullptr;
    if (waiting) {
        offer_value(self, typed, waiting->value);
    } else if (joined) {
        offer_value(self, strchr(typed, '=') + 1, joined->value);
    } else if (*typed == '-' || operands >= chosen->max_operands) {
        offer_options(self, tables);
    } else {
        offer_value(self, typed, chosen->operands);
    }
}

static ad_status complete(invocation *call, ad_error *error) {
    AD_TRY(parse_options(call, (command_option[]){{}}, error));
    completion self = {call->words, call->count - 1, .paths = "words", .found = json_object()};
    for (const command *const *each = commands; *each; each++) {
        if (self.last == 0) {
            offer(&self, self.words[0], (*each)->name, (*each)->summary);
        } else if (strcmp((*each)->name, self.words[0]) == 0) {
            describe_command(*each, (describer){offer_in, &self});
        }
    }
    if (call->json) {
        return ad_write_json(
            stdout, json_pack("{s:s, s:o}", "kind", self.paths, "words", self.found), error);
    }
    puts(self.paths);
    const char *word = nullptr;
    json_t *help = nullptr;
    json_object_foreach(self.found, word, help) {
        printf("%s%s%s\n", word, json_string_length(help) ? "\t" : "", json_string_value(help));
    }
    json_decref(self.found);
    return AD_OK;
}

const command complete_command = {
    .name = "complete",
    .operands = "-- WORD...",
    .summary = "Suggest endings for a command line, as the shells' completion asks",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .details = "The first line says whether files, folders or only words fit the last WORD. Each\n"
               "other line has a word and, after a tab, its help.\n\n"
               "  aerodock complete -- run landing-slow --set control.\n",
    .run = complete,
};

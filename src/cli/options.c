#include "cli/command.h"

#include "core/image.h"
#include "core/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void print_option(const command_option *option) {
    char usage[AD_KEY_SIZE];
    snprintf(usage, sizeof usage, "--%s %s", option->name, option->value ? option->value : "");
    printf("  %-20s %s\n", usage, option->help);
}

static void print_help([[maybe_unused]] void *context, const command *self,
                       const command_option *const *tables) {
    printf("Usage: aerodock %s %s [OPTIONS]\n\n%s.\n\nOptions:\n", self->name, self->operands,
           self->summary);
    for (; *tables; tables++) {
        for (const command_option *option = *tables; option->name; option++) {
            print_option(option);
        }
    }
    printf("\n%s", self->details);
}

ad_status find_option(const command_option *const *tables, const char *word,
                      const command_option **found, ad_error *error) {
    char name[AD_KEY_SIZE] = "";
    sscanf(word + strspn(word, "-"), "%127[^=]", name);
    ad_nearest nearest = {.typed = name};
    for (; *tables; tables++) {
        for (*found = *tables; (*found)->name; (*found)++) {
            if (strncmp(word, "--", 2) == 0 && strcmp((*found)->name, name) == 0) {
                return AD_OK;
            }
            ad_offer_name(&nearest, (*found)->name);
        }
    }
    return AD_FAIL(error, AD_BAD_INPUT, "unknown option '%s'; did you mean '--%s'?", word,
                   nearest.name);
}

static ad_status store(const command_option *option, const char *value, ad_error *error) {
    if (!value != !option->value) {
        return AD_FAIL(error, AD_BAD_INPUT, "--%s takes %s", option->name,
                       value ? "no value" : "a value");
    }
    if (!value) {
        *option->flag = true;
    } else if (option->text) {
        *option->text = value;
    } else if (option->list && option->list->count < MAX_REPEATS) {
        option->list->items[option->list->count++] = value;
    } else if (option->list) {
        return AD_FAIL(error, AD_BAD_INPUT, "--%s may be given %d times at most", option->name,
                       MAX_REPEATS);
    } else if (!ad_parse_whole(value, option->min, option->max, option->whole)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--%s: expected a whole number from %" PRId64 " to %" PRId64 ", found '%s'",
                       option->name, option->min, option->max, value);
    }
    return AD_OK;
}

// Takes the option at `*at`, and its value. An option is never taken for another's value.
static ad_status take_option(const invocation *call, const command_option *const *tables, int *at,
                             ad_error *error) {
    const char *word = strcmp(call->words[*at], "-h") == 0 ? "--help" : call->words[*at];
    const command_option *option = nullptr;
    AD_TRY(find_option(tables, word, &option, error));
    const char *equals = strchr(word, '=');
    if (!equals && option->value && *at + 1 < call->count &&
        strncmp(call->words[*at + 1], "--", 2) != 0) {
        return store(option, call->words[++*at], error);
    }
    return store(option, equals ? equals + 1 : nullptr, error);
}

static ad_status check_operands(const invocation *call, ad_error *error) {
    const command *self = call->command;
    if (call->count > self->max_operands) {
        return AD_FAIL(error, AD_BAD_INPUT, "unexpected argument '%s'; see aerodock %s --help",
                       call->words[self->max_operands], self->name);
    }
    if (call->count < self->min_operands) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s needs %s; see aerodock %s --help", self->name,
                       self->operands, self->name);
    }
    return AD_OK;
}

ad_status parse_options(invocation *call, const command_option *options, ad_error *error) {
    bool help = false;
    const command_option common[] = {
        {"json", nullptr, "print one JSON object on standard output", .flag = &call->json},
        {"help", nullptr, "print this help", .flag = &help},
        {},
    };
    const command_option *const tables[] = {options, common, nullptr};
    int operands = 0;
    bool only_operands = false;
    for (int at = 1; at < call->count; at++) {
        char *word = call->words[at];
        if (only_operands || word[0] != '-' || !word[1]) {
            call->words[operands++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else {
            AD_TRY(take_option(call, tables, &at, error));
        }
    }
    call->describe.take = help ? print_help : call->describe.take;
    if (call->describe.take) {
        call->describe.take(call->describe.context, call->command, tables);
        return AD_FAIL(error, AD_FAILED, "only described");
    }
    call->count = operands;
    return check_operands(call, error);
}

void describe_command(const command *self, describer describe) {
    invocation call = {self, 1, (char *[]){(char *)self->name}, .describe = describe};
    self->run(&call, &(ad_error){});
}

ad_status parse_number_option(const char *name, const char *text, double min, double max,
                              double *value, ad_error *error) {
    if (text && !(ad_parse_number(text, value) && *value >= min && *value <= max)) {
        return AD_FAIL(error, AD_BAD_INPUT, "--%s: expected a number from %g to %g, found '%s'",
                       name, min, max, text);
    }
    return AD_OK;
}

ad_status parse_size_option(const char *text, int *across, int *down, ad_error *error) {
    char width[AD_NUMBER_SIZE] = "";
    const size_t split = strcspn(text, "xX");
    int64_t sides[2];
    snprintf(width, sizeof width, "%.*s", (int)split, text);
    if (!text[split] || !ad_parse_whole(width, 1, AD_MAX_IMAGE_SIDE, &sides[0]) ||
        !ad_parse_whole(text + split + 1, 1, AD_MAX_IMAGE_SIDE, &sides[1])) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--size: expected WIDTHxHEIGHT, such as 640x480, found '%s'", text);
    }
    *across = (int)sides[0];
    *down = (int)sides[1];
    return AD_OK;
}

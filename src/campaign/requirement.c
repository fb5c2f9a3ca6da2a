#include "campaign/requirement.h"

#include "core/error.h"
#include "core/number.h"
#include "core/text.h"
#include "files/text_lines.h"

#include <stdio.h>
#include <string.h>

typedef struct search {
    ad_nearest nearest;
    double value;
    bool is_rate;
} search;

// A figure goes by its name, with or without the group that holds it in summary.json.
static void offer(search *wanted, const char *group, const char *name, double value) {
    const size_t skipped =
        strncasecmp(wanted->nearest.typed, group, strlen(group)) == 0 ? strlen(group) : 0;
    char full[AD_KEY_SIZE];
    snprintf(full, sizeof full, "%.*s%s", (int)skipped, group, name);
    ad_offer_name(&wanted->nearest, full);
    if (strcasecmp(wanted->nearest.typed, full) == 0) {
        wanted->value = value;
        wanted->is_rate = strncmp(name, "success_", strlen("success_")) == 0;
    }
}

static void offer_figures(search *wanted, const ad_mission *mission, const ad_summary *summary) {
    offer(wanted, "", "success_rate", summary->success_rate);
    offer(wanted, "", "success_ci95.low", summary->success_ci95[0]);
    offer(wanted, "", "success_ci95.high", summary->success_ci95[1]);
    offer(wanted, "", "runs", (double)summary->runs);
    for (int i = 0; i < AD_OUTCOME_COUNT; i++) {
        offer(wanted, "outcomes.", ad_outcome_names[i], (double)summary->outcomes[i]);
    }
    for (int i = 0; mission->metrics[i].name; i++) {
        for (int figure = 0; figure < AD_FIGURE_COUNT; figure++) {
            char name[AD_KEY_SIZE];
            snprintf(name, sizeof name, "%s.%s", mission->metrics[i].name, ad_figure_names[figure]);
            offer(wanted, "metrics.", name, ad_figure(&summary->metrics[i], figure));
        }
    }
}

ad_status ad_judge(const char *requirement, const ad_mission *mission, const ad_summary *summary,
                   ad_verdict *verdict, ad_error *error) {
    char name[AD_KEY_SIZE];
    char sign[4];
    char number[AD_KEY_SIZE];
    char extra = 0;
    double bound = 0;
    if (sscanf(requirement, " %127[^<>=! ] %3[<>=] %127s %c", name, sign, number, &extra) != 3 ||
        !ad_is_among(sign, "< <= > >= = ==") || !ad_parse_number(number, &bound)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--require %s: expected a figure, one of < <= > >= ==, and a number, in "
                       "quotes for the shell: 'success_rate>=0.99'",
                       requirement);
    }
    search wanted = {.nearest.typed = name};
    offer_figures(&wanted, mission, summary);
    if (wanted.nearest.distance > 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "--require %s: unknown figure '%s'; did you mean '%s'?",
                       requirement, name, wanted.nearest.name);
    }
    if (wanted.is_rate && (bound < 0 || bound > 1)) {
        return AD_FAIL(error, AD_BAD_INPUT, "--require %s: a rate is from 0 to 1, so 99%% is 0.99",
                       requirement);
    }
    verdict->value = wanted.value;
    verdict->met = (strchr(sign, '<') && wanted.value < bound) ||
                   (strchr(sign, '>') && wanted.value > bound) ||
                   (strchr(sign, '=') && wanted.value == bound);
    return AD_OK;
}

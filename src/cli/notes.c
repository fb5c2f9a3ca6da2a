// What commands say on standard error when nothing has failed.
#include "cli/command.h"

#include "campaign/choices.h"
#include "learn/policy_range.h"

#include <string.h>

void note_ignored(const ad_scenario *scenario) {
    for (size_t i = 0; i < scenario->origins.count; i++) {
        const ad_origin *origin = &scenario->origins.items[i];
        const ad_phrase why = ad_why_ignored(scenario, origin);
        if (*why.text) {
            fprintf(stderr, "aerodock: %s: %s\n", origin->place.text, why.text);
        }
    }
}

ad_status note_retraining(const ad_scenario *scenario, ad_error *error) {
    ad_phrase why;
    AD_TRY(ad_why_retrain(scenario, &why, error));
    if (*why.text) {
        fprintf(stderr, "aerodock: %s\n", why.text);
    }
    return AD_OK;
}

void note_kept(const char *kept) {
    if (*kept) {
        fprintf(stderr, "aerodock: kept what was there as %s (--force replaces it)\n", kept);
    }
}

void print_notes(const ad_notes *notes) {
    for (const char *line = notes->text; *line; line += strspn(line, "\n")) {
        const int length = (int)strcspn(line, "\n");
        fprintf(stderr, "aerodock: %.*s\n", length, line);
        line += length;
    }
}

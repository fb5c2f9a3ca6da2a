// Scenarios with their bases, --set, --sweep and --require.
#include "input.h"

#include "campaign/requirement.h"
#include "core/error.h"
#include "files/scenario_writer.h"
#include "files/text_lines.h"
#include "mission/landing_settings.h"

#include <string.h>

// It exists, as the reader requires, and its content comes from the input.
static const char file[] = "/dev/null";

static ad_status read_file(ad_scenario *scenario, ad_error *error) {
    return ad_scenario_read(file, (ad_texts){}, (ad_texts){}, scenario, error);
}

static ad_status only_read(ad_error *error) {
    ad_scenario scenario;
    AD_TRY(read_file(&scenario, error));
    ad_scenario_free(&scenario);
    return AD_OK;
}

// Scenery takes long to draw, and depends on no setting.
static bool is_rendered(const ad_scenario *scenario) {
    return scenario->mission->params == ad_landing_params &&
           ((const ad_landing_settings *)scenario->settings)->camera.mode == AD_CAMERA_RENDERED;
}

static ad_status prepare(ad_error *error) {
    ad_scenario scenario, variant = {};
    AD_TRY(read_file(&scenario, error));
    const int last = ad_variant_count(&scenario.sweep) - 1;
    const ad_status status =
        is_rendered(&scenario) ? AD_OK : ad_scenario_variant(&scenario, last, &variant, error);
    ad_scenario_free(&variant);
    ad_scenario_free(&scenario);
    return status;
}

// Frees the scenario. Use free() on the text.
static char *written(ad_scenario *scenario) {
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    ad_error error;
    REQUIRE(stream && ad_write_scenario(stream, scenario, "", nullptr, &error) == AD_OK);
    fclose(stream);
    ad_scenario_free(scenario);
    return text;
}

static ad_status write_back(ad_error *error) {
    ad_scenario scenario;
    AD_TRY(read_file(&scenario, error));
    char *first = written(&scenario);
    offer(first, strlen(first));
    REQUIRE(read_file(&scenario, error) == AD_OK);
    char *second = written(&scenario);
    REQUIRE(strcmp(first, second) == 0);
    free(first);
    free(second);
    return AD_OK;
}

// The pieces are the lines of --set, those of --sweep, and a file.
static ad_status read_options(ad_error *error) {
    enum { MOST = 12 };
    const ad_bytes pieces[] = {next_piece(), next_piece()};
    const char *items[2][MOST];
    ad_texts texts[] = {{items[0], 0}, {items[1], 0}};
    for (int k = 0; k < 2; k++) {
        ad_lines lines = {.rest = pieces[k].data};
        for (const char *line; texts[k].count < MOST && (line = ad_next_line(&lines));) {
            items[k][texts[k].count++] = line;
        }
    }
    ad_scenario scenario;
    const ad_status status = ad_scenario_read(file, texts[0], texts[1], &scenario, error);
    ad_scenario_free(&scenario);
    free(pieces[0].data);
    free(pieces[1].data);
    return status;
}

static ad_status judge(ad_error *error) {
    static const ad_summary summary;
    char *text = next_piece().data;
    ad_status status = AD_BAD_INPUT;
    for (const ad_mission *const *mission = ad_missions; *mission && status != AD_OK; mission++) {
        status = ad_judge(text, *mission, &summary, &(ad_verdict){}, error);
    }
    free(text);
    return status;
}

const fuzz_reader fuzz_readers[] = {
    {"scenario", only_read},   {"prepared", prepare},  {"round trip", write_back},
    {"options", read_options}, {"requirement", judge}, {},
};

#include "report/html.h"

#include "campaign/choices.h"
#include "files/embedded.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

// Beyond this many variants the report keeps only their summaries, to stay small.
enum { DETAILED_VARIANTS = 100 };

static json_t *columns_json(const ad_column *columns) {
    json_t *list = json_array();
    for (; columns->name; columns++) {
        json_array_append_new(list, json_pack("{s:s, s:s?, s:s?}", "name", columns->name, "help",
                                              columns->help, "plot", columns->plot));
    }
    return list;
}

static json_t *floats_json(const float *values, size_t count, size_t stride) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, ad_json_number(values[i * stride]));
    }
    return list;
}

static json_t *flight_json(const ad_mission *mission, const ad_trace *trace) {
    json_t *columns = json_array();
    for (int i = 0; i < trace->columns; i++) {
        const size_t rows =
            i == 0 || (i < ad_column_count(mission->trace) && mission->trace[i].plot) ? trace->rows
                                                                                      : 0;
        json_array_append_new(columns, floats_json(trace->values + i, rows, trace->columns));
    }
    return json_pack("{s:I, s:s, s:o, s:o, s:o}", "episode", (json_int_t)trace->episode, "outcome",
                     ad_outcome_names[trace->result.outcome], "start",
                     floats_json(trace->result.start, ad_column_count(mission->starts), 1),
                     "metrics",
                     floats_json(trace->result.metrics, ad_column_count(mission->metrics), 1),
                     "columns", columns);
}

static json_t *histogram_json(const ad_spread *spread) {
    json_t *bins = json_array();
    for (int i = 0; i < AD_HISTOGRAM_BINS; i++) {
        json_array_append_new(bins, json_integer(spread->histogram[i]));
    }
    return json_pack("{s:o, s:I, s:I}", "bins", bins, "min_episode",
                     (json_int_t)spread->min_episode, "max_episode",
                     (json_int_t)spread->max_episode);
}

static json_t *failures_json(const ad_summary *summary, const ad_replay *replay, int variant) {
    json_t *list = json_array();
    for (int outcome = AD_SUCCESS + 1; outcome < AD_OUTCOME_COUNT; outcome++) {
        for (uint64_t i = 0; i < summary->outcomes[outcome] && i < AD_LISTED_FAILURES; i++) {
            const uint64_t episode = summary->examples[outcome][i];
            json_array_append_new(
                list, json_pack("{s:I, s:s, s:o}", "episode", (json_int_t)episode, "outcome",
                                ad_outcome_names[outcome], "replay",
                                ad_json_text(ad_replay_command(replay, variant, episode).text)));
        }
    }
    return list;
}

static json_t *detail_json(const ad_study *study, const ad_replay *replay, int index) {
    const ad_mission *mission = study->scenario->mission;
    const ad_variant *variant = &study->variants[index];
    json_t *histograms = json_array();
    for (int i = 0; mission->metrics[i].name; i++) {
        json_array_append_new(histograms, histogram_json(&variant->summary.metrics[i]));
    }
    json_t *flights = json_array();
    for (int i = 0; i < variant->flight_count; i++) {
        json_array_append_new(flights, flight_json(mission, &variant->flights[i]));
    }
    const bool is_sweep = study->scenario->sweep.count > 0;
    return json_pack("{s:o, s:o, s:o}", "histograms", histograms, "flights", flights, "failures",
                     failures_json(&variant->summary, replay, is_sweep ? index : -1));
}

static json_t *report_json(const ad_study *study, const char *title, const ad_replay *replay) {
    const ad_mission *mission = study->scenario->mission;
    json_t *variants = json_array();
    json_t *details = json_array();
    for (int i = 0; i < study->variant_count; i++) {
        json_array_append_new(variants, ad_variant_json(study, i));
        if (i < DETAILED_VARIANTS) {
            json_array_append_new(details, detail_json(study, replay, i));
        }
    }
    char seed[AD_KEY_SIZE]; // as text, since JavaScript rounds large integers
    snprintf(seed, sizeof seed, "%lld", (long long)study->scenario->seed);
    return json_pack("{s:o, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "title", ad_json_text(title),
                     "choices", ad_describe_choices(study->scenario).text, "seed", seed, "rerun",
                     ad_json_text(replay->start.text), "starts", columns_json(mission->starts),
                     "metrics", columns_json(mission->metrics), "trace",
                     columns_json(mission->trace), "variants", variants, "details", details);
}

// No text of a user's can close the script element, since no '<' is left.
static int write_escaped(const char *text, size_t size, void *stream) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<') {
            fputs("\\u003c", stream);
        } else {
            fputc(text[i], stream);
        }
    }
    return 0;
}

// The page holds {{NAME}} for each embedded file that belongs in it, and {{data}}.
ad_status ad_write_report(FILE *stream, const ad_study *study, const char *title,
                          const ad_replay *replay, ad_error *error) {
    json_t *data = report_json(study, title, replay);
    if (!data) {
        return AD_OUT_OF_MEMORY(error);
    }
    const char *page = ad_find_embedded("web/report.html")->data;
    for (const char *mark = strstr(page, "{{"); mark; mark = strstr(page, "{{")) {
        fwrite(page, 1, mark - page, stream);
        char name[AD_KEY_SIZE] = "";
        sscanf(mark, "{{%127[^}]", name);
        const ad_embedded *file = ad_find_embedded(name);
        if (file) {
            fputs(file->data, stream);
        } else {
            json_dump_callback(data, write_escaped, stream, JSON_COMPACT | JSON_REAL_PRECISION(7));
        }
        page = mark + strlen(name) + strlen("{{}}");
    }
    fputs(page, stream);
    json_decref(data);
    return AD_OK;
}

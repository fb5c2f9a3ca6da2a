#include "campaign/csv.h"

#include "campaign/statistics.h"
#include "core/number.h"
#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LINE_SIZE = (AD_MAX_TRACE_COLUMNS + 2) * (AD_NUMBER_SIZE + 1) };
static_assert(AD_MAX_STARTS + AD_MAX_METRICS <= AD_MAX_TRACE_COLUMNS, "a run must fit in a line");

static void write_names(FILE *stream, const ad_column *columns) {
    for (; columns->name; columns++) {
        fprintf(stream, ",%s", columns->name);
    }
}

void ad_write_runs_header(FILE *stream, const ad_mission *mission, const char *end) {
    fputs("episode,outcome", stream);
    write_names(stream, mission->starts);
    write_names(stream, mission->metrics);
    fprintf(stream, "%s\n", end);
}

void ad_write_trace_header(FILE *stream, const ad_mission *mission, const char *end) {
    fputs(mission->trace->name, stream);
    write_names(stream, mission->trace + 1);
    fprintf(stream, "%s\n", end);
}

static char *put_cells(char *text, const float *values, int count) {
    for (int i = 0; i < count; i++) {
        *text++ = ',';
        text = isnan(values[i]) ? text : ad_put_nine_digits(text, values[i]);
    }
    return text;
}

void ad_write_runs(FILE *stream, const ad_mission *mission, uint64_t first,
                   const ad_result *results, size_t count, const char *end) {
    const int starts = ad_column_count(mission->starts);
    const int metrics = ad_column_count(mission->metrics);
    for (size_t i = 0; i < count; i++) {
        char cells[LINE_SIZE];
        *put_cells(put_cells(cells, results[i].start, starts), results[i].metrics, metrics) = '\0';
        fprintf(stream, "%" PRIu64 ",%s%s%s\n", first + i, ad_outcome_names[results[i].outcome],
                cells, end);
    }
}

void ad_write_trace_row(FILE *stream, const ad_mission *mission, const float *values,
                        const char *end) {
    char cells[LINE_SIZE];
    *put_cells(cells, values, ad_column_count(mission->trace)) = '\0';
    fprintf(stream, "%s%s\n", cells + 1, end);
}

void ad_append_cell(char *cells, size_t size, const char *text) {
    double number = 0;
    const bool is_formula = *text && strchr("=+-@\t\r", *text) && !ad_parse_number(text, &number);
    const char *quote = strpbrk(text, ",;\"\r\n") ? "\"" : "";
    ad_append(cells, size, ",%s%s", quote, is_formula ? "'" : "");
    for (; *text; text++) {
        ad_append(cells, size, "%s%c", *text == '"' ? "\"" : "", *text);
    }
    ad_append(cells, size, "%s", quote);
}

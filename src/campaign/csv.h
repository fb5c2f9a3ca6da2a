// runs.csv and trace.csv. Floats have nine significant digits; a missing one is an empty cell.
// Every line finishes with `end`, the cells that a sweep adds, each after its comma.
#ifndef AD_CAMPAIGN_CSV_H
#define AD_CAMPAIGN_CSV_H

#include "mission/mission.h"

#include <stdio.h>

void ad_write_runs_header(FILE *stream, const ad_mission *mission, const char *end);
void ad_write_runs(FILE *stream, const ad_mission *mission, uint64_t first,
                   const ad_result *results, size_t count, const char *end);

void ad_write_trace_header(FILE *stream, const ad_mission *mission, const char *end);
void ad_write_trace_row(FILE *stream, const ad_mission *mission, const float *values,
                        const char *end);

// Adds a comma and a cell to the string `cells`, such that a spreadsheet never runs it as a
// formula.
void ad_append_cell(char *cells, size_t size, const char *text);

#endif

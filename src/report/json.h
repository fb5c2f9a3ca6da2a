// summary.json, and pieces of it. Each call returns a new reference, or nullptr without memory.
#ifndef AD_REPORT_JSON_H
#define AD_REPORT_JSON_H

#include "campaign/study.h"

#include <jansson.h>

enum { AD_SUMMARY_FORMAT = 1 };

// Null for NaN and infinity, which JSON lacks.
json_t *ad_json_number(double value);

// Takes text that is not UTF-8 too, as a path may be.
json_t *ad_json_text(const char *text);

// A setting's value: a number, flag or list where it is one, and otherwise its label.
json_t *ad_setting_json(const ad_setting *setting, const void *settings);

json_t *ad_summary_json(const ad_mission *mission, const ad_summary *summary);

// One variant's summary, with its swept values and verdicts.
json_t *ad_variant_json(const ad_study *study, int index);

// The only variant's summary, or those of a sweep under "variants".
json_t *ad_study_json(const ad_study *study);

// Writes indented JSON and a newline, and releases `value`.
ad_status ad_write_json(FILE *stream, json_t *value, ad_error *error);

#endif

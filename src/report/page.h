// An HTML page that works offline: a template of web/, with its scripts and data inside it.
#ifndef AD_REPORT_PAGE_H
#define AD_REPORT_PAGE_H

#include "aerodock/status.h"

#include <jansson.h>
#include <stdio.h>

// Releases `data`, which may be nullptr for want of memory.
ad_status ad_write_page(FILE *stream, const char *template, json_t *data, ad_error *error);

// Floats as base64, which is half the size of their digits and far quicker to write.
json_t *ad_packed_floats(const float *values, size_t count);

// Writes MODEL.curve.html, from MODEL.curve.csv and what the training's --json prints. Unless it
// `replaces` one, an earlier page is kept under another name.
ad_status ad_save_curve_page(const char *model, json_t *result, bool replaces, ad_error *error);

#endif

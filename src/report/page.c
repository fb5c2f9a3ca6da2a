#include "report/page.h"

#include "core/error.h"
#include "core/param.h"
#include "files/embedded.h"
#include "files/file.h"
#include "report/json.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// No text of a user's can close the script element, since no '<' is left.
static int write_escaped(const char *text, size_t size, void *stream) {
    const char *end = text + size;
    for (const char *mark; (mark = memchr(text, '<', end - text)); text = mark + 1) {
        fwrite(text, 1, mark - text, stream);
        fputs("\\u003c", stream);
    }
    fwrite(text, 1, end - text, stream);
    return 0;
}

// A template holds {{NAME}} for each embedded file that belongs in it, and {{data}}.
ad_status ad_write_page(FILE *stream, const char *template, json_t *data, ad_error *error) {
    if (json_object_set_new(data, "version", json_string(AD_VERSION)) != 0) {
        json_decref(data);
        return AD_OUT_OF_MEMORY(error);
    }
    const char *page = ad_find_embedded(template)->data;
    for (const char *mark = strstr(page, "{{"); mark; mark = strstr(page, "{{")) {
        fwrite(page, 1, mark - page, stream);
        char name[AD_KEY_SIZE] = "";
        sscanf(mark, "{{%127[^}]", name);
        if (strcmp(name, "data") == 0) {
            json_dump_callback(data, write_escaped, stream, JSON_COMPACT | JSON_REAL_PRECISION(12));
        } else {
            fputs(ad_find_embedded(name)->data, stream);
        }
        page = mark + strlen(name) + strlen("{{}}");
    }
    fputs(page, stream);
    json_decref(data);
    return AD_OK;
}

json_t *ad_packed_floats(const float *values, size_t count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = (const uint8_t *)values;
    const size_t size = count * sizeof *values;
    char *text = malloc(4 * (size / 3 + 1));
    if (!text) {
        return nullptr;
    }
    size_t length = 0;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8 | (at + i < size ? bytes[at + i] : 0);
        }
        for (size_t i = 0; i < 4; i++) {
            text[length++] = at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=';
        }
    }
    json_t *packed = json_stringn_nocheck(text, length);
    free(text);
    return packed;
}

static ad_status save_page(const char *path, const char *template, json_t *data, ad_error *error) {
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    const ad_status status = ad_write_page(output.stream, template, json_incref(data), error);
    return ad_output_finish(&output, status, error);
}

ad_status ad_save_curve_page(const char *model, json_t *result, bool replaces, ad_error *error) {
    enum { CURVE_LIMIT = 1 << 20 };
    char curve_path[PATH_MAX], path[PATH_MAX], kept[PATH_MAX];
    snprintf(curve_path, sizeof curve_path, "%s.curve.csv", model);
    if (snprintf(path, sizeof path, "%s.curve.html", model) >= PATH_MAX) {
        return AD_FAIL(error, AD_BAD_INPUT, "the path of the curve's page is too long");
    }
    AD_TRY(replaces ? AD_OK : ad_keep_earlier(path, kept, error));
    ad_bytes curve;
    AD_TRY(ad_read_file(curve_path, CURVE_LIMIT, &curve, error));
    json_t *data = json_pack("{s:O, s:o}", "result", result, "curve", ad_json_text(curve.data));
    const ad_status status = save_page(path, "web/curves.html", data, error);
    json_decref(data);
    free(curve.data);
    return status;
}

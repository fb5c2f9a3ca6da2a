#include "files/scenario_writer.h"

#include "core/error.h"
#include "core/hash.h"
#include "core/number.h"
#include "core/text_stream.h"
#include "files/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 100, MAX_INPUT_BYTES = 1 << 30 };

typedef struct writer {
    FILE *stream;
    const void *settings;
    const char *folder;
    bool is_label;
    ad_status status; // of the first copy that failed
    ad_error *error;
} writer;

void ad_write_wrapped(FILE *stream, int indent, const char *prefix, const char *text) {
    const size_t room = COLUMNS - indent - strlen(prefix);
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        const char *space = length > room ? memrchr(text, ' ', room + 1) : nullptr;
        length = space ? (size_t)(space - text) : length;
        fprintf(stream, "%*s%s%.*s\n", indent, "", prefix, (int)length, text);
        text += length + (text[length] != '\0');
    }
}

// A copy's folder is named after its content, so it never replaces a different file.
static ad_status copy_input(const char *path, const char *folder, char name[PATH_MAX],
                            ad_error *error) {
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, MAX_INPUT_BYTES, &bytes, error));
    const uint64_t hash = ad_hash(AD_EMPTY_HASH, bytes.data, bytes.size);
    snprintf(name, PATH_MAX, AD_INPUTS_FOLDER "/%016" PRIx64 "/%s", hash, basename(path));
    char copy[PATH_MAX];
    ad_status status = ad_join_path(copy, folder, name, error);
    if (status == AD_OK && *folder) {
        status = ad_write_file(copy, bytes.data, bytes.size, error);
    }
    free(bytes.data);
    return status;
}

static void write_path(writer *out, const char *path) {
    if (out->is_label) {
        fputs(*path ? basename(path) : "\"\"", out->stream);
        return;
    }
    char copy[PATH_MAX] = "";
    if (*path && out->folder && out->status == AD_OK) {
        out->status = copy_input(path, out->folder, copy, out->error);
        path = copy;
    }
    fputc('"', out->stream);
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        fprintf(out->stream, *c < ' ' || *c == '"' || *c == '\\' ? "\\x%02x" : "%c", *c);
    }
    fputc('"', out->stream);
}

static void write_numbers(FILE *stream, const ad_param *param, const float *values) {
    fputs(param->type == AD_PARAM_NUMBERS ? "[" : "", stream);
    for (int i = 0; i < ad_number_count(param); i++) {
        fprintf(stream, "%s%s", i ? ", " : "",
                isnan(values[i]) && param->word ? param->word : ad_shortest(values[i]).text);
    }
    fputs(param->type == AD_PARAM_NUMBERS ? "]" : "", stream);
}

// On one line, in YAML's flow style.
static void write_value(writer *out, const ad_setting *setting) {
    const ad_param *param = &setting->param;
    const void *value = (const char *)out->settings + setting->offset;
    switch (param->type) {
    case AD_PARAM_NUMBER:
    case AD_PARAM_NUMBERS:
        write_numbers(out->stream, param, value);
        break;
    case AD_PARAM_INTEGER:
        fprintf(out->stream, "%d", *(const int *)value);
        break;
    case AD_PARAM_FLAG:
        fputs(*(const bool *)value ? "true" : "false", out->stream);
        break;
    case AD_PARAM_CHOICE:
        fputs(param->choices[*(const int *)value], out->stream);
        break;
    case AD_PARAM_PATH:
        write_path(out, value);
        break;
    case AD_PARAM_GROUP:
        for (const ad_param *row = param->fields; row->key; row++) {
            const ad_setting field = ad_field_of(setting, row);
            fprintf(out->stream, "%s%s: ", row == param->fields ? "{" : ", ", row->key);
            write_value(out, &field);
        }
        fputc('}', out->stream);
        break;
    case AD_PARAM_LIST:
        fputc('[', out->stream);
        for (int i = 0; i < ad_list_length(setting, out->settings); i++) {
            const ad_setting item = ad_item_of(setting, i);
            fputs(i ? ", " : "", out->stream);
            write_value(out, &item);
        }
        fputc(']', out->stream);
        break;
    }
}

ad_phrase ad_value_label(const ad_setting *setting, const void *settings) {
    ad_phrase label = {""};
    writer out = {fmemopen(label.text, sizeof label.text - 1, "w"), settings, .is_label = true};
    if (out.stream) {
        write_value(&out, setting);
        fclose(out.stream);
    }
    return label;
}

static void write_help(FILE *stream, int indent, const ad_param *param) {
    char help[2 * sizeof(ad_phrase)] = "";
    ad_append(help, sizeof help, "%s", param->help);
    if (param->type == AD_PARAM_CHOICE || param->type == AD_PARAM_LIST) {
        ad_append(help, sizeof help, " (%s)", ad_describe_values(param).text);
    }
    ad_write_wrapped(stream, indent, "# ", help);
}

static void write_group(writer *out, const ad_setting *group, int indent) {
    for (const ad_param *row = group->param.fields; row->key; row++) {
        const ad_setting field = ad_field_of(group, row);
        const int items = row->type == AD_PARAM_LIST ? ad_list_length(&field, out->settings) : 0;
        fputs(indent == 0 ? "\n" : "", out->stream);
        write_help(out->stream, indent, row);
        fprintf(out->stream, "%*s%s:", indent, "", row->key);
        if (row->type == AD_PARAM_GROUP) {
            fputc('\n', out->stream);
            write_group(out, &field, indent + 2);
            continue;
        }
        for (int i = 0; i < items; i++) {
            const ad_setting item = ad_item_of(&field, i);
            fprintf(out->stream, "\n%*s  - ", indent, "");
            write_value(out, &item);
        }
        if (items == 0) {
            fputc(' ', out->stream);
            write_value(out, &field);
        }
        fputc('\n', out->stream);
    }
}

static void write_sweep(writer *out, const ad_sweep *sweep) {
    fputs(sweep->count ? "\n# Every combination of these is flown, from the same starts\nsweep:\n"
                       : "",
          out->stream);
    for (const ad_axis *axis = sweep->axes; axis < sweep->axes + sweep->count; axis++) {
        fprintf(out->stream, "  %s: [", axis->setting.key);
        for (int i = 0; i < axis->count; i++) {
            out->settings = axis->values + i * axis->stride;
            fputs(i ? ", " : "", out->stream);
            write_value(out, &axis->setting);
        }
        fputs("]\n", out->stream);
    }
}

ad_status ad_write_scenario(FILE *stream, const ad_scenario *scenario, const char *about,
                            const char *folder, ad_error *error) {
    ad_write_wrapped(stream, 0, "# ", about);
    fprintf(stream, "format: %d\nmission: %s\nruns: %" PRId64 "\nseed: %" PRId64 "\n",
            AD_SCENARIO_FORMAT, scenario->mission->name, scenario->runs, scenario->seed);
    if (scenario->episode != AD_NO_EPISODE) {
        fprintf(stream,
                "# Only this episode is flown, unless --runs is given\nepisode: %" PRId64 "\n",
                scenario->episode);
    }
    writer out = {stream, scenario->settings, folder, .error = error};
    const ad_setting root = ad_root_setting(scenario->mission->params);
    write_group(&out, &root, 0);
    write_sweep(&out, &scenario->sweep);
    return out.status;
}

ad_status ad_scenario_text(const ad_scenario *scenario, const char *about, const char *folder,
                           char **text, ad_error *error) {
    *text = nullptr;
    ad_text_stream memory;
    AD_TRY(ad_open_text(&memory, error));
    const ad_status status = ad_write_scenario(memory.stream, scenario, about, folder, error);
    return ad_close_text(&memory, status, text, error);
}

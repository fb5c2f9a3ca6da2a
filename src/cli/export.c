#include "cli/command.h"

#include "files/detector_file.h"
#include "files/export.h"
#include "files/file.h"
#include "files/policy_file.h"
#include "files/presets.h"
#include "nn/architecture.h"
#include "report/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 48 };

typedef enum source_kind { POLICY, DETECTOR, SCENARIO } source_kind;
static const char *const kind_names[] = {"policy", "detector", "scenario"};

typedef struct export_job {
    const char *source, *path; // the path is "" for a shipped model
    source_kind kind;
    const char *format, *out, *name;
    char default_name[LONGEST_NAME + 1];
    bool as_c, force;
    ad_detector_paths detector;
    int64_t width, height;
    repeated sets;
} export_job;

// Both kinds of weights file open with small whole numbers, so have zeros where no text has. A
// policy's header is short, and has a key that a detector's lacks.
static source_kind kind_of_file(const char *path) {
    char head[1 << 16] = {};
    FILE *file = fopen(path, "rb");
    const size_t size = file ? fread(head, 1, sizeof head - 1, file) : 0;
    if (file) {
        fclose(file);
    }
    if (size <= 8 || head[5] || head[6] || head[7]) {
        return SCENARIO;
    }
    return head[8] == '{' && strstr(head + 8, "\"aerodock\"") ? POLICY : DETECTOR;
}

static ad_status identify(export_job *job, ad_error *error) {
    const bool shipped_policy = strcasecmp(job->source, "shipped-policy") == 0;
    if (shipped_policy || strcasecmp(job->source, "shipped-detector") == 0) {
        job->path = "";
        job->kind = shipped_policy ? POLICY : DETECTOR;
        return AD_OK;
    }
    ad_preset preset;
    const bool is_preset = ad_find_preset(job->source, &preset);
    if (!is_preset && !ad_file_exists(job->source)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "'%s' is not a file, a preset, shipped-policy or shipped-detector",
                       job->source);
    }
    job->path = job->source;
    job->kind = is_preset ? SCENARIO : kind_of_file(job->path);
    return AD_OK;
}

static ad_status choose_format(export_job *job, ad_error *error) {
    if (!job->out) {
        return AD_FAIL(error, AD_BAD_INPUT, "export needs --out FILE, such as --out policy.onnx");
    }
    const char *dot = strrchr(job->out, '.');
    const char *format = job->format ? job->format : dot ? dot + 1 : "";
    job->as_c = strcasecmp(format, "c") == 0;
    if (!job->as_c && strcasecmp(format, "onnx") != 0) {
        return job->format
                   ? AD_FAIL(error, AD_BAD_INPUT, "--format: expected c or onnx, found '%s'",
                             format)
                   : AD_FAIL(error, AD_BAD_INPUT, "export needs --format c or --format onnx");
    }
    job->format = job->as_c ? "c" : "onnx";
    if (job->kind == (job->as_c ? DETECTOR : SCENARIO)) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s is taken for a %s, which exports only as %s",
                       job->source, kind_names[job->kind], job->as_c ? "onnx" : "c");
    }
    return AD_OK;
}

static bool is_identifier(const char *name) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_') {
        length++;
    }
    return isalpha((unsigned char)name[0]) && !name[length] && length <= LONGEST_NAME;
}

static ad_status check_options(const export_job *job, ad_error *error) {
    if (job->kind != DETECTOR &&
        (job->detector.cfg || job->detector.names || job->width || job->height)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--cfg, --names, --width and --height are for a detector, and %s is a %s",
                       job->source, kind_names[job->kind]);
    }
    if (job->kind != SCENARIO && job->sets.count > 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "--set is for a scenario, and %s is a %s", job->source,
                       kind_names[job->kind]);
    }
    if (job->name && !job->as_c) {
        return AD_FAIL(error, AD_BAD_INPUT, "--name is for --format c");
    }
    if (job->name && !is_identifier(job->name)) {
        return AD_FAIL(
            error, AD_BAD_INPUT,
            "--name: expected a letter, then letters, digits or _, %d at most; found '%s'",
            LONGEST_NAME, job->name);
    }
    return ad_check_replace(job->out, job->force, error);
}

static ad_status export_policy(export_job *job, ad_error *error) {
    ad_policy *policy;
    AD_TRY(ad_policy_load(job->path, &policy, error));
    job->name = job->as_c && !job->name ? "recovery_policy" : job->name;
    const ad_status status = job->as_c ? ad_export_policy_c(policy, job->name, job->out, error)
                                       : ad_export_policy_onnx(policy, job->out, error);
    free(policy);
    return status;
}

static ad_status export_detector(export_job *job, ad_error *error) {
    ad_detector_model *model;
    job->detector.model = job->path;
    AD_TRY(ad_load_detector(&job->detector, &model, error));
    const ad_detector_info *info = ad_detector_model_info(model);
    const ad_status status =
        ad_export_detector_onnx(model, job->width ? job->width : info->width,
                                job->height ? job->height : info->height, job->out, error);
    ad_detector_model_free(model);
    return status;
}

static ad_status export_scenario(export_job *job, ad_error *error) {
    ad_scenario scenario;
    AD_TRY(ad_scenario_load(job->path, texts_of(&job->sets), &scenario, error));
    snprintf(job->default_name, sizeof job->default_name, "%s_scenario", scenario.mission->name);
    job->name = job->name ? job->name : job->default_name;
    ad_status status = note_retraining(&scenario, error);
    if (status == AD_OK) {
        status = ad_export_scenario_c(&scenario, job->name, job->out, error);
    }
    ad_scenario_free(&scenario);
    return status;
}

static ad_status report(const export_job *job, bool json, ad_error *error) {
    if (json) {
        return ad_write_json(stdout,
                             json_pack("{s:i, s:o, s:s, s:s, s:s*}", "format", AD_SUMMARY_FORMAT,
                                       "file", ad_json_text(job->out), "kind",
                                       kind_names[job->kind], "language", job->format, "name",
                                       job->name),
                             error);
    }
    printf("Wrote the %s to %s.\n", kind_names[job->kind], job->out);
    if (job->as_c) {
        printf("Link it with libaerodock_flight.a, and declare: extern const ad_flight_data %s;\n",
               job->name);
    }
    return AD_OK;
}

static ad_status run_export(invocation *call, ad_error *error) {
    export_job job = {};
    const command_option options[] = {
        {"format", "c|onnx", "what to write (default: by the ending of --out)",
         .text = &job.format},
        {"out", "FILE", "where to write it", .text = &job.out},
        {"force", nullptr, "replace that file", .flag = &job.force},
        {"name", "NAME", "of the constant that a C file defines", .text = &job.name},
        {"set", "KEY=VALUE", "override a scenario's setting (repeatable)", .list = &job.sets},
        {"cfg", "FILE", "the cfg file that goes with Darknet weights", .text = &job.detector.cfg},
        {"names", "FILE", "class names for Darknet weights, one a line",
         .text = &job.detector.names},
        {"width", "W", "of a detector's input (default: the model's)", .whole = &job.width,
         .min = 1, .max = AD_MAX_INPUT_SIDE},
        {"height", "H", "of a detector's input (default: the model's)", .whole = &job.height,
         .min = 1, .max = AD_MAX_INPUT_SIDE},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    job.source = call->words[0];
    AD_TRY(identify(&job, error));
    AD_TRY(choose_format(&job, error));
    AD_TRY(check_options(&job, error));
    AD_TRY(job.kind == POLICY     ? export_policy(&job, error)
           : job.kind == DETECTOR ? export_detector(&job, error)
                                  : export_scenario(&job, error));
    return report(&job, call->json, error);
}

const command export_command = {
    .name = "export",
    .operands = "FILE --format c|onnx --out FILE",
    .summary = "Write a policy, detector or scenario's guidance as C or ONNX",
    .min_operands = 1,
    .max_operands = 1,
    .details = "FILE is a policy (c or onnx), a detector (onnx), or a scenario or preset (c).\n"
               "The built-in models are called shipped-policy and shipped-detector. Examples:\n"
               "  aerodock export shipped-policy --format c --out policy.c\n"
               "  aerodock export yolo.weights --cfg yolo.cfg --format onnx --out yolo.onnx\n"
               "  aerodock export landing-day --format c --out landing_scenario.c\n",
    .run = run_export,
};

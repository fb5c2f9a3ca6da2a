#include "learn/recovery_checkpoint.h"

#include "core/error.h"
#include "core/text_stream.h"
#include "files/file.h"
#include "files/scenario_writer.h"
#include "files/tensor_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ad_file_kind kind = {"checkpoint", "1"};
static const size_t file_limit = (size_t)1 << 30;

enum { OWN_TENSORS = 8 };

static void write_settings(FILE *stream, const ad_setting *group, const void *settings) {
    for (const ad_param *row = group->param.fields; row->key; row++) {
        const ad_setting field = ad_field_of(group, row);
        if (strcmp(field.key, "guidance") == 0) {
            continue; // the policy being trained takes its place
        }
        if (row->type == AD_PARAM_GROUP) {
            write_settings(stream, &field, settings);
        } else {
            fprintf(stream, "%s: %s\n", field.key, ad_value_label(&field, settings).text);
        }
    }
}

ad_status ad_training_origin(const ad_recovery_settings *settings, uint64_t seed, char **text,
                             ad_error *error) {
    ad_text_stream memory;
    AD_TRY(ad_open_text(&memory, error));
    const ad_setting root = ad_root_setting(ad_recovery_params);
    fprintf(memory.stream, "seed: %" PRIu64 "\n", seed);
    write_settings(memory.stream, &root, settings);
    return ad_close_text(&memory, AD_OK, text, error);
}

static bool has_line(const char *text, const char *line, size_t length) {
    while (*text && strncmp(text, line, length) != 0) {
        text += strcspn(text, "\n");
        text += *text != '\0';
    }
    return *text != '\0';
}

// Settings that the checkpoint does not mention are ones that a later version has added.
static ad_status check_origin(const char *saved, const char *current, ad_error *error) {
    for (const char *line = saved; *line;) {
        const size_t length = strcspn(line, "\n");
        const size_t with_end = length + (line[length] != '\0');
        if (!has_line(current, line, with_end)) {
            return AD_FAIL(error, AD_BAD_INPUT, "it is of a run with `%.*s`", (int)length, line);
        }
        line += with_end;
    }
    return AD_OK;
}

#define DOUBLES_IN(x) (sizeof(x) / sizeof(double))

// The flights come last.
static void own_tensors(const ad_training *training, ad_tensor tensors[OWN_TENSORS]) {
    const ad_training_record *record = &training->record;
    const ad_recovery_flights *flights = &training->flights;
    const size_t lanes = (size_t)flights->kernel->lanes;
    const size_t weights = (sizeof record->best - offsetof(ad_policy, weights1)) / sizeof(float);
    const ad_tensor own[OWN_TENSORS] = {
        {"tally", AD_F64, 1, {DOUBLES_IN(ad_training_tally)}, &record->tally},
        {"points", AD_I32, 0, {}, &record->point_count},
        {"curve", AD_F64, 2, {AD_MAX_VALIDATIONS, DOUBLES_IN(ad_curve_point)}, record->curve},
        {"best.weights", AD_F32, 1, {weights}, record->best.weights1},
        {"best.stability", AD_F64, 1, {DOUBLES_IN(ad_stability)}, &record->stability},
        {"next_episode", AD_U64, 0, {}, &flights->next_episode},
        {"histories",
         AD_U64,
         2,
         {AD_CASE_COUNT, sizeof(ad_case_history) / sizeof(uint64_t)},
         flights->histories},
        {"flights",
         AD_U32,
         2,
         {flights->states_size / sizeof(uint32_t) / lanes, lanes},
         flights->states},
    };
    memcpy(tensors, own, sizeof own);
}

ad_status ad_save_checkpoint(const ad_training *training, const char *origin, const char *path,
                             ad_error *error) {
    ad_tensor tensors[OWN_TENSORS + AD_SAC_STATE_COUNT];
    own_tensors(training, tensors);
    ad_sac_state(training->sac, tensors + OWN_TENSORS);
    return ad_save_tensors(path, kind, origin, tensors, OWN_TENSORS + AD_SAC_STATE_COUNT, error);
}

static ad_status restore(ad_training *training, const char *origin, const ad_safetensors *file,
                         ad_error *error) {
    AD_TRY(ad_check_kind(file, kind, error));
    AD_TRY(ad_check_sum(file, error));
    AD_TRY(check_origin(ad_safetensors_metadata(file, "origin"), origin, error));
    AD_TRY(ad_sac_restore(training->sac, file, error));
    ad_tensor tensors[OWN_TENSORS];
    own_tensors(training, tensors);
    for (int i = 0; i < OWN_TENSORS - 1; i++) {
        AD_TRY(ad_safetensors_read(file, tensors[i], (void *)tensors[i].data, error));
    }
    // Flights saved at another lane width do not fit. Training then goes on with new ones: on
    // another type of CPU it would not repeat exactly anyway.
    ad_error unfit;
    (void)ad_safetensors_read(file, tensors[OWN_TENSORS - 1], training->flights.states, &unfit);
    if (training->record.point_count < 0 ||
        training->record.point_count > ad_points_due(training)) {
        return AD_FAIL(error, AD_BAD_INPUT, "it is damaged: its curve is longer than its run");
    }
    return AD_OK;
}

ad_status ad_load_checkpoint(ad_training *training, const char *origin, const char *path,
                             ad_error *error) {
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, file_limit, &bytes, error));
    ad_safetensors file;
    ad_status status = ad_safetensors_parse(bytes.data, bytes.size, &file, error);
    if (status == AD_OK) {
        status = restore(training, origin, &file, error);
        ad_safetensors_free(&file);
    }
    free(bytes.data);
    return ad_in_file(path, status, error);
}

static void write_point(FILE *stream, const ad_curve_point *point) {
    const ad_validation *flown = &point->validation;
    const double cells[] = {
        point->updates,
        point->transitions,
        point->training_docked,
        point->training_return,
        point->critic_loss,
        point->actor_loss,
        point->temperature,
        point->entropy,
        flown->docked / flown->runs,
        flown->breaches / flown->runs,
        flown->mean_time_s,
        flown->cost,
    };
    for (size_t i = 0; i < DOUBLES_IN(cells); i++) {
        fputs(i ? "," : "", stream);
        if (!isnan(cells[i])) {
            fprintf(stream, "%.9g", cells[i]);
        }
    }
    fputc('\n', stream);
}

ad_status ad_save_curve(const ad_training_record *record, const char *path, ad_error *error) {
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    fputs("updates,transitions,training_success_rate,training_return,critic_loss,actor_loss,"
          "temperature,entropy,success_rate,breach_rate,time_s,cost_s\n",
          output.stream);
    for (int i = 0; i < record->point_count; i++) {
        write_point(output.stream, &record->curve[i]);
    }
    return ad_output_commit(&output, error);
}

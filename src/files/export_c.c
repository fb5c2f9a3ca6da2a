// Constant data for aerodock/flight.h. Each struct that is written has the layout of the one that
// the library reads in its place.
#include "files/export.h"

#include "aerodock/flight.h"
#include "core/error.h"
#include "core/number.h"
#include "files/file.h"
#include "files/scenario_writer.h"
#include "flight/recovery_setup.h"
#include "mission/landing.h"
#include "mission/recovery.h"

#include <stdlib.h>
#include <string.h>

enum { FLOATS_A_LINE = 6, WORDS_A_LINE = 7 };

#define END_OF(type, member) (offsetof(type, member) + sizeof((type *)0)->member)

typedef struct policy_array {
    const char *name;
    size_t offset, count;
} policy_array;

#define ARRAY(within, member)                                                                      \
    {#member, offsetof(ad_policy, within member), sizeof((ad_policy *)0)->within member / 4}

// All that follows the action count, in order.
static const policy_array policy_arrays[] = {
    ARRAY(interface., decision_interval_s),
    ARRAY(interface., span),
    ARRAY(interface., knee),
    ARRAY(interface., log_weight),
    ARRAY(interface., braking_mps2),
    ARRAY(interface., log_range),
    ARRAY(interface.field., damping_per_s),
    ARRAY(interface.field., attraction_per_s),
    ARRAY(interface.field., repulsion_per_s),
    ARRAY(interface.field., repulsion_range_m),
    ARRAY(, weights1),
    ARRAY(, bias1),
    ARRAY(, weights2),
    ARRAY(, bias2),
    ARRAY(, weights3),
    ARRAY(, bias3),
    {},
};

static void write_floats(FILE *stream, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char text[AD_NUMBER_SIZE];
        *ad_put_nine_digits(text, values[i]) = '\0';
        fprintf(stream, "%s%s%sf,", i % FLOATS_A_LINE ? " " : "\n        ", text,
                strpbrk(text, ".e") ? "" : ".0");
    }
}

static void write_policy(FILE *stream, const ad_policy *policy, const char *name) {
    fputs(
        "// The inputs' normalisation, the actions' scaling, the field's gains, and the layers as\n"
        "// [output][input]. aerodock's src/flight/policy.h describes each.\n"
        "static const struct {\n    int32_t action_count;\n",
        stream);
    for (const policy_array *array = policy_arrays; array->name; array++) {
        fprintf(stream, "    float %s[%zu];\n", array->name, array->count);
    }
    fprintf(stream, "} %s_policy = {\n    .action_count = %d,\n", name,
            policy->interface.action_count);
    for (const policy_array *array = policy_arrays; array->name; array++) {
        fprintf(stream, "    .%s = {", array->name);
        write_floats(stream, (const float *)((const char *)policy + array->offset), array->count);
        fputs("\n    },\n", stream);
    }
    fputs("};\n\n", stream);
}

static void write_opening(FILE *stream, const char *what, const char *name) {
    fprintf(stream,
            "// %s, exported by aerodock " AD_VERSION ". Compile it as C.\n"
            "#include <aerodock/flight.h>\n\n"
            "// Declare this where you use it.\nextern const ad_flight_data %s;\n\n",
            what, name);
}

static void write_closing(FILE *stream, const char *name, const char *kind, const char *part) {
    fprintf(stream,
            "const ad_flight_data %s = {\n    .format = %d,\n    .kind = %s,\n"
            "    .size = sizeof %s_%s,\n    .content = &%s_%s,\n};\n",
            name, AD_FLIGHT_FORMAT, kind, name, part, name, part);
}

ad_status ad_export_policy_c(const ad_policy *policy, const char *name, const char *path,
                             ad_error *error) {
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    write_opening(output.stream, "A recovery policy", name);
    write_policy(output.stream, policy, name);
    write_closing(output.stream, name, "AD_FLIGHT_POLICY", "policy");
    return ad_output_commit(&output, error);
}

// Words cannot be read or compared, so the settings that they came from stand above them.
static ad_status write_settings(FILE *stream, const ad_scenario *scenario, ad_error *error) {
    const char *about = "The scenario, for the record. To change a setting, export again.";
    char *text;
    AD_TRY(ad_scenario_text(scenario, about, nullptr, &text, error));
    for (size_t at = 0; text[at]; at++) {
        fputs(at > 0 && text[at - 1] != '\n' ? "" : text[at] == '\n' ? "//" : "// ", stream);
        fputc(text[at], stream);
    }
    free(text);
    return AD_OK;
}

static uint32_t word_at(const void *data, size_t index) {
    uint32_t bits;
    memcpy(&bits, (const char *)data + index * sizeof bits, sizeof bits);
    return bits;
}

// Zeros at the end are left to the compiler.
static void write_words(FILE *stream, const void *data, size_t size) {
    size_t count = size / sizeof(uint32_t);
    while (count > 1 && word_at(data, count - 1) == 0) {
        count--;
    }
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "%s0x%08x,", i % WORDS_A_LINE ? " " : "\n        ", word_at(data, i));
    }
}

static void write_landing(FILE *stream, const ad_landing_model *model, const char *name) {
    fprintf(stream, "static const uint32_t %s_guidance[%zu] = {", name, sizeof model->lander / 4);
    write_words(stream, &model->lander, sizeof model->lander);
    fputs("\n};\n\n", stream);
    write_closing(stream, name, "AD_FLIGHT_LANDING", "guidance");
}

// The pointer's size is the target's, so the words stop before it and go on after it.
static void write_recovery(FILE *stream, const ad_recovery_model *model, const char *name) {
    static_assert(offsetof(ad_recovery_guidance, policy) == 0, "the pointer must come first");
    ad_recovery_setup setup;
    memset(&setup, 0, sizeof setup);
    setup.step_s = model->step_s;
    setup.decision_steps = model->block_steps;
    memcpy(setup.drogue_m, model->drogue_m, sizeof setup.drogue_m);
    setup.tracker = model->realism.tracker;
    setup.watch = model->realism.watch;
    setup.pilot = model->pilot;
    const ad_recovery_guidance *guidance = &model->guidance;
    const size_t before = END_OF(ad_recovery_setup, pilot);
    const size_t after = END_OF(ad_recovery_guidance, hazard) - sizeof(void *);
    if (guidance->law == AD_LAW_PRL) {
        write_policy(stream, guidance->policy, name);
    }
    fprintf(stream,
            "static const struct {\n    uint32_t pilot[%zu];\n    const void *policy;\n"
            "    uint32_t field[%zu];\n} %s_guidance = {\n    .pilot = {",
            before / 4, after / 4, name);
    write_words(stream, &setup, before);
    fputs("\n    },\n", stream);
    if (guidance->law == AD_LAW_PRL) {
        fprintf(stream, "    .policy = &%s_policy,\n", name);
    }
    fputs("    .field = {", stream);
    write_words(stream, (const char *)guidance + sizeof(void *), after);
    fputs("\n    },\n};\n\n", stream);
    write_closing(stream, name, "AD_FLIGHT_RECOVERY", "guidance");
}

static ad_status check_flyable(const ad_scenario *scenario, ad_error *error) {
    if (scenario->mission == &ad_landing_mission) {
        return AD_OK;
    }
    if (scenario->mission != &ad_recovery_mission) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the flight library guides a recovery or a landing, and this mission is %s",
                       scenario->mission->name);
    }
    if (((const ad_recovery_model *)scenario->model)->guidance.law == AD_LAW_RAM) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "guidance.law: ram flies at the hazard, and is for simulation only");
    }
    return AD_OK;
}

ad_status ad_export_scenario_c(const ad_scenario *scenario, const char *name, const char *path,
                               ad_error *error) {
    AD_TRY(check_flyable(scenario, error));
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    write_opening(output.stream, "A scenario's guidance", name);
    const ad_status status = write_settings(output.stream, scenario, error);
    fputc('\n', output.stream);
    if (scenario->mission == &ad_landing_mission) {
        write_landing(output.stream, scenario->model, name);
    } else {
        write_recovery(output.stream, scenario->model, name);
    }
    return ad_output_finish(&output, status, error);
}

// Constant data for aerodock/flight.h. Each struct that is written has the layout of the one that
// the library reads in its place.
#include "files/export.h"

#include "aerodock/flight.h"
#include "core/error.h"
#include "core/number.h"
#include "files/file.h"

#include <string.h>

enum { FLOATS_A_LINE = 6 };

typedef struct policy_array {
    const char *name;
    size_t offset, count;
} policy_array;

#define ARRAY(within, member)                                                                      \
    { #member, offsetof(ad_policy, within member), sizeof((ad_policy *)0)->within member / 4 }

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
    {0},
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

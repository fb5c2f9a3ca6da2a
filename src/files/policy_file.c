#include "files/policy_file.h"

#include "core/error.h"
#include "files/embedded.h"
#include "files/file.h"
#include "files/tensor_file.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static const ad_file_kind kind = {"policy", "1"};
static const char shipped[] = "models/recovery-policy.safetensors";

enum { FILE_LIMIT = 16 << 20, HIDDEN = AD_POLICY_HIDDEN, STATES = AD_POLICY_STATES };
enum { BY_ACTIONS = 0 }; // a row count that is the policy's action count

// Where a tensor lives in ad_policy, and the range of its numbers.
typedef struct policy_part {
    const char *name;
    size_t offset;
    int rows, columns; // no columns: a vector
    float low, high;
} policy_part;

#define AT(member) offsetof(ad_policy, member)

static const policy_part parts[] = {
    {"layer1.weight", AT(weights1), HIDDEN, AD_POLICY_INPUTS, -FLT_MAX, FLT_MAX},
    {"layer1.bias", AT(bias1), HIDDEN, 0, -FLT_MAX, FLT_MAX},
    {"layer2.weight", AT(weights2), HIDDEN, HIDDEN, -FLT_MAX, FLT_MAX},
    {"layer2.bias", AT(bias2), HIDDEN, 0, -FLT_MAX, FLT_MAX},
    {"layer3.weight", AT(weights3), BY_ACTIONS, HIDDEN, -FLT_MAX, FLT_MAX},
    {"layer3.bias", AT(bias3), BY_ACTIONS, 0, -FLT_MAX, FLT_MAX},
    {"input.span", AT(interface.span), STATES, 0, 1e-6f, 1e9f},
    {"input.knee", AT(interface.knee), AD_POLICY_FEATURES, 0, 1e-6f, 1e9f},
    {"input.log_weight", AT(interface.log_weight), AD_POLICY_FEATURES, 0, 0, 1e3f},
    {"input.braking_mps2", AT(interface.braking_mps2), 3, 0, 1e-4f, 1e4f},
    {"action.log_range", AT(interface.log_range), AD_AXIS_GAINS, 0, 0, 20},
    {"action.interval_s", AT(interface.decision_interval_s), 1, 0, 1e-3f, 100},
    {"field.damping_per_s", AT(interface.field.damping_per_s), 3, 0, 0, 1e4f},
    {"field.attraction_per_s", AT(interface.field.attraction_per_s), 3, 0, 0, 1e4f},
    {"field.repulsion_per_s", AT(interface.field.repulsion_per_s), 3, 0, 0, 1e4f},
    {"field.repulsion_range_m", AT(interface.field.repulsion_range_m), 3, 0, 1e-3f, 1e6f},
};
enum { PART_COUNT = sizeof parts / sizeof parts[0] };

static ad_tensor tensor_of(const policy_part *part, const ad_policy *policy) {
    const int rows = part->rows == BY_ACTIONS ? policy->interface.action_count : part->rows;
    return (ad_tensor){part->name,
                       AD_F32,
                       part->columns ? 2 : 1,
                       {rows, part->columns},
                       (const char *)policy + part->offset};
}

static ad_status read_part(const ad_safetensors *file, const policy_part *part, ad_policy *policy,
                           ad_error *error) {
    const ad_tensor wanted = tensor_of(part, policy);
    float *values = (float *)((char *)policy + part->offset);
    AD_TRY(ad_safetensors_read(file, wanted, values, error));
    for (size_t i = 0; i < ad_tensor_bytes(&wanted) / sizeof(float); i++) {
        if (!(values[i] >= part->low && values[i] <= part->high)) {
            return AD_FAIL(error, AD_BAD_INPUT, "it is damaged: %s holds %g", part->name,
                           values[i]);
        }
    }
    return AD_OK;
}

// Takes what its caller wants from a policy file.
typedef ad_status reader(const ad_safetensors *file, void *to, ad_error *error);

static ad_status read_policy(const ad_safetensors *file, void *to, ad_error *error) {
    ad_policy *policy = to;
    const ad_tensor *last_bias = ad_safetensors_find(file, "layer3.bias");
    const bool two_gains = last_bias && last_bias->shape[0] == AD_TWO_GAINS;
    policy->interface.action_count = two_gains ? AD_TWO_GAINS : AD_AXIS_GAINS;
    for (int i = 0; i < PART_COUNT; i++) {
        AD_TRY(read_part(file, &parts[i], policy, error));
    }
    return ad_check_sum(file, error);
}

static ad_status read_origin(const ad_safetensors *file, void *to, ad_error *error) {
    char **origin = (char **)to;
    *origin = strdup(ad_safetensors_metadata(file, "origin"));
    return *origin ? AD_OK : AD_OUT_OF_MEMORY(error);
}

static ad_status parse_policy(const char *name, const char *bytes, size_t size, reader *read,
                              void *to, ad_error *error) {
    ad_safetensors file;
    ad_status status = ad_safetensors_parse(bytes, size, &file, error);
    if (status == AD_OK) {
        status = ad_check_kind(&file, kind, error);
        status = status == AD_OK ? read(&file, to, error) : status;
        ad_safetensors_free(&file);
    }
    return ad_in_file(name, status, error);
}

static ad_status read_file(const char *path, reader *read, void *to, ad_error *error) {
    if (path[0] == '\0') {
        const ad_embedded *file = ad_find_embedded(shipped);
        return parse_policy(shipped, file->data, file->size, read, to, error);
    }
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, FILE_LIMIT, &bytes, error));
    const ad_status status = parse_policy(path, bytes.data, bytes.size, read, to, error);
    free(bytes.data);
    return status;
}

ad_status ad_policy_load(const char *path, ad_policy **policy, ad_error *error) {
    *policy = calloc(1, sizeof **policy);
    const ad_status status =
        *policy ? read_file(path, read_policy, *policy, error) : AD_OUT_OF_MEMORY(error);
    if (status != AD_OK) {
        free(*policy);
        *policy = nullptr;
    }
    return status;
}

ad_status ad_policy_origin(const char *path, char **origin, ad_error *error) {
    return read_file(path, read_origin, (void *)origin, error);
}

ad_status ad_policy_save(const char *path, const ad_policy *policy, const char *origin,
                         ad_error *error) {
    ad_tensor tensors[PART_COUNT];
    for (int i = 0; i < PART_COUNT; i++) {
        tensors[i] = tensor_of(&parts[i], policy);
    }
    return ad_save_tensors(path, kind, origin, tensors, PART_COUNT, error);
}

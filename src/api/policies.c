// The host API: policies.
#include "api/queries.h"
#include "api/shared.h"
#include "files/policy_file.h"

#include <stdlib.h>
#include <string.h>

ad_status ad_open_policy(const char *path, ad_policy **policy, ad_error *error) {
    AD_USE_C_LOCALE;
    *policy = nullptr;
    return ad_policy_load(path ? path : "", policy, error);
}

void ad_close_policy(ad_policy *policy) {
    free(policy);
}

ad_policy_facts ad_describe_policy(const ad_policy *policy) {
    const ad_policy_interface *interface = &policy->interface;
    const ad_field_gains *field = &interface->field;
    ad_policy_facts facts = {.action_count = interface->action_count,
                             .interval_s = interface->decision_interval_s};
    memcpy(facts.damping_per_s, field->damping_per_s, sizeof facts.damping_per_s);
    memcpy(facts.repulsion_range_m, field->repulsion_range_m, sizeof facts.repulsion_range_m);
    return facts;
}

void ad_decide_gains(const ad_policy *policy, const float *errors, size_t count, float *actions,
                     float *gains_per_s) {
    ad_widest_queries()->decisions(policy, errors, count, actions, gains_per_s);
}

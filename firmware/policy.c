#include "flight/policy.h"

#include "bridge.h"

bool ad_flight_policy_gains(const ad_flight_data *policy, const ad_flight_docking_error *error,
                            ad_flight_gains *gains) {
    if (!holds(policy, AD_FLIGHT_POLICY, sizeof(ad_policy))) {
        return false;
    }
    const ad_policy *network = policy->content;
    const ad_field_gains *field = &network->interface.field;
    real actions[AD_AXIS_GAINS];
    policy_actions(network, inward_error(error), actions);
    const field_scales used = scaled_gains(field, scales_for_actions(&network->interface, actions));
    *gains = (ad_flight_gains){
        outward(used.attraction),
        outward(used.repulsion),
        outward(vec3_splat(field->damping_per_s)),
        outward(vec3_splat(field->repulsion_range_m)),
        network->interface.decision_interval_s,
    };
    return true;
}

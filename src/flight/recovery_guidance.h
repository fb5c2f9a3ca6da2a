// Guidance of a fixed-wing UAV to a drogue by the two potential-field laws. recovery_pilot.h adds
// min-time, the capture and the safety filter.
#ifndef AD_FLIGHT_RECOVERY_GUIDANCE_H
#define AD_FLIGHT_RECOVERY_GUIDANCE_H

#include "flight/policy.h"
#include "math/flight_path.h"

typedef enum ad_recovery_law {
    AD_LAW_APF,
    AD_LAW_PRL,
    AD_LAW_MIN_TIME,
    AD_LAW_RAM
} ad_recovery_law;

typedef struct ad_recovery_guidance {
    const ad_policy *policy; // under PRL
    int32_t law;             // an ad_recovery_law, whose size differs between targets
    ad_field_gains field;    // under PRL, the policy's
    ad_prism hazard;
} ad_recovery_guidance;

// In the carrier's frame.
typedef struct recovery_navigation {
    vec3 position;
    flight_path path;
    docking_error error;
    vec3 drogue_acceleration;
} recovery_navigation;

// The slow loop, run once in each decision interval.
static inline field_scales decide_scales(const ad_recovery_guidance *guidance,
                                         docking_error error) {
    if (guidance->law != AD_LAW_PRL) {
        const vec3 ones = {splat(1), splat(1), splat(1)};
        return (field_scales){ones, ones};
    }
    real actions[AD_AXIS_GAINS];
    policy_actions(guidance->policy, error, actions);
    return scales_for_actions(&guidance->policy->interface, actions);
}

// The fast loop, run at every step. The aircraft applies its own limits to the result.
AD_INLINE path_rates recovery_command(const ad_recovery_guidance *guidance, field_scales scales,
                                      const recovery_navigation *navigation) {
    const vec3 closing = field_acceleration(&guidance->field, scales, navigation->error,
                                            &guidance->hazard, navigation->position);
    return rates_for(navigation->path, add(closing, navigation->drogue_acceleration));
}

#endif

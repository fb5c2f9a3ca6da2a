// The landing mission's world, for a UAV whose autopilot and guidance are other programs.
//
// The UAV starts on a stand in mid-air, just under the scenario's start, which saves a long climb.
// The platform sets off once it has risen from there. It lands, is judged as any landing is, and
// then has to take off again.
#ifndef AD_MISSION_REHEARSAL_H
#define AD_MISSION_REHEARSAL_H

#include "mission/landing_state.h"

typedef enum ad_rehearsal_act { AD_ACT_LAUNCH, AD_ACT_LAND, AD_ACT_TAKE_OFF } ad_rehearsal_act;

// A camera frame on its way.
typedef struct ad_exposure {
    int64_t exposed_steps, due_steps;
    landing_state world;
} ad_exposure;

enum { AD_MAX_EXPOSURES = 16 };

typedef struct ad_rehearsal {
    ad_landing_model model;
    landing_state world;
    ad_rehearsal_act act;
    int64_t steps;
    float in_act_s;
    vec3 position;       // the UAV's, from the stand
    vec3 specific_force; // as its accelerometer feels it
    ad_result result;    // AD_FLYING until it is over
    // Private
    rigid_body on_stand;
    vec3 stand_place, unfelt;
    float frame_clock, aloft_s;
    ad_exposure exposures[AD_MAX_EXPOSURES];
    int64_t exposed, delivered;
} ad_rehearsal;

// The columns of its results and trace.
ad_mission ad_rehearsal_tables(void);

// `landing` is a prepared scenario's model; `step_s` is the autopilot's.
ad_status ad_start_rehearsal(const ad_landing_model *landing, float step_s, uint64_t seed,
                             uint64_t episode, ad_rehearsal *rehearsal, ad_error *error);

// Takes a throttle for each of the UAV's rotors. `landing` gives the camera's true latency.
void ad_step_rehearsal(ad_rehearsal *rehearsal, const ad_landing_model *landing,
                       const float *throttles);

// The next frame that has arrived, or nullptr. It lasts until the next step.
const ad_exposure *ad_take_exposure(ad_rehearsal *rehearsal);

// What the `model` camera makes of it.
pad_sighting ad_model_sighting(const ad_rehearsal *rehearsal, const ad_exposure *exposure);

// The platform's GNSS, if a report arrives at this step. The position is from the stand.
bool ad_take_platform_report(const ad_rehearsal *rehearsal, float *age_s, vec3 *position,
                             vec3 *velocity);

void ad_trace_rehearsal(const ad_rehearsal *rehearsal, float row[AD_MAX_TRACE_COLUMNS]);

#endif

// The recovery mission: a fixed-wing UAV flies to a carrier's drogue and stays out of its wake.
#ifndef AD_MISSION_RECOVERY_H
#define AD_MISSION_RECOVERY_H

#include "flight/recovery_pilot.h"
#include "mission/mission.h"
#include "mission/recovery_realism.h"
#include "mission/recovery_settings.h"
#include "world/point_mass.h"

extern const ad_mission ad_recovery_mission;

typedef struct ad_recovery_model {
    float step_s;
    int32_t step_limit;
    int32_t block_steps; // under PRL, the decision interval
    ad_carrier_motion carrier;
    float carrier_heading_rad;
    float wind_mps, wind_towards_rad;
    ad_point_mass_limits limits;
    float drogue_m[3]; // at rest
    float drogue_clearance_m;
    ad_prism hazard;
    ad_obstacles obstacles;
    ad_recovery_start start;
    ad_recovery_capture capture;
    ad_recovery_guidance guidance;
    ad_recovery_pilot pilot;
    bool is_ideal; // as in the paper: nothing in `realism` acts, and the rule is rendezvous
    ad_recovery_realism realism;
    bool is_commanded; // by ad_recovery_trainer.command(), in place of any law
} ad_recovery_model;

// Checks the settings against each other, and derives the model. Only PRL needs a `policy`.
ad_status ad_prepare_recovery(const ad_recovery_settings *settings, const ad_policy *policy,
                              ad_recovery_model *model, ad_error *error);

// What a learner sees of one lane between decisions.
typedef struct ad_recovery_observation {
    float inputs[AD_POLICY_INPUTS];
    float error[AD_POLICY_STATES];
    float clearance_m; // now; or, if it came as near as the drogue, the least since last decision
    float speed_mps, gamma_rad, psi_rad; // the UAV's own
    int32_t steps;
    ad_outcome outcome;
} ad_recovery_observation;

// Flies the states of the kernel of the same width with a learner's actions in place of the
// policy's. The model's law must be PRL; only its policy's interface is read.
typedef struct ad_recovery_trainer {
    // `actions` holds action_count numbers for each lane.
    void (*act)(const ad_recovery_model *model, void *state, const float *actions);
    void (*observe)(const ad_recovery_model *model, const void *state,
                    ad_recovery_observation *lanes);
    // For a model that is commanded: u1, u2 and u3 for each lane, as shares of their limits.
    void (*command)(const ad_recovery_model *model, void *state, const float *shares);
} ad_recovery_trainer;

AD_DECLARE_WIDTHS(ad_kernel, ad_recovery_kernel);
AD_DECLARE_WIDTHS(ad_recovery_trainer, ad_recovery_trainer);

#endif

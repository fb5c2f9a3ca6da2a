// An autopilot's gains, from what a scenario states and otherwise from the vehicle.
#ifndef AD_DESIGN_AUTOPILOT_DESIGN_H
#define AD_DESIGN_AUTOPILOT_DESIGN_H

#include "flight/autopilot.h"

// In these, NaN is a gain that follows from the vehicle.
typedef struct ad_pid_design {
    float p, i, d, gain_scale;
    float position_gain_per_s;
} ad_pid_design;

typedef struct ad_rbf_design {
    int basis;
    float learning_rate, momentum[2];
    float gain_rate_per_s, leak_per_s, min_gain_factor, max_gain_factor;
} ad_rbf_design;

typedef struct ad_geometric_design {
    float level_radps, vertical_radps, observer_ratio;
} ad_geometric_design;

typedef struct ad_autopilot_design {
    ad_control_law law;
    float max_tilt_deg;
    float angle_gain_per_s, rate_gain_per_s;
    ad_pid_design pid;
    ad_rbf_design rbf;
    ad_geometric_design geometric;
} ad_autopilot_design;

// Completes `pilot`, whose frame and mixer ad_design_multirotor() has made.
void ad_design_autopilot(const ad_autopilot_design *design, float step_s, ad_autopilot *pilot);

// The acceleration that paths may ask of it in any direction, leaving room for corrections.
float ad_path_acceleration_mps2(const ad_autopilot *pilot);

#endif

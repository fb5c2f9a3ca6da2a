// A multirotor as a scenario describes it, and the airframe and mixer that follow from that.
#ifndef AD_DESIGN_MULTIROTOR_DESIGN_H
#define AD_DESIGN_MULTIROTOR_DESIGN_H

#include "aerodock/status.h"
#include "flight/mixer.h"

typedef enum ad_spin { AD_ANTICLOCKWISE, AD_CLOCKWISE } ad_spin;

typedef struct ad_rotor_place {
    float x_m, y_m;
    ad_spin spin;
} ad_rotor_place;

// Half-ranges of how far each vehicle that flies is off its design, as shares.
typedef struct ad_build_spread {
    float mass, inertia, motor_lag;
} ad_build_spread;

typedef struct ad_multirotor_design {
    float mass_kg;
    float inertia_kgm2[3];
    // An even ring of rotors, unless some are listed
    int rotor_count;
    float arm_m, first_rotor_deg;
    ad_rotor_place rotors[AD_MAX_ROTORS];
    int listed_rotors;
    float rotor_radius_m, rotor_inertia_kgm2;
    float thrust_coefficient, torque_per_thrust_m;
    float motor_lag_s, motor_lag_down_s;
    float idle_speed_radps, max_speed_radps, throttle_cutoff;
    float drag_area_m2, rotor_drag_per_s;
    ad_build_spread spread;
} ad_multirotor_design;

// Refuses a vehicle that cannot hover under control, with a message that starts with one of the
// keys under `name`. It may have to carry `load_kg` besides itself. The mixer's model of the motors
// is left to ad_design_autopilot().
ad_status ad_design_multirotor(const char *name, const ad_multirotor_design *design, float load_kg,
                               ad_airframe *frame, ad_mixer *mixer, ad_error *error);

// The thrust, with no torque, at which the first rotor reaches full speed.
float ad_full_thrust_n(const ad_airframe *frame, const ad_mixer *mixer);

#endif

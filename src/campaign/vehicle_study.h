// From a vehicle's parts and its thrust-stand log to the settings of a scenario.
#ifndef AD_CAMPAIGN_VEHICLE_STUDY_H
#define AD_CAMPAIGN_VEHICLE_STUDY_H

#include "files/parts_file.h"
#include "files/stand_log.h"

typedef struct ad_vehicle_request {
    const char *parts, *stand; // either may be nullptr; `stand` replaces the one that `parts` names
    ad_stand_options stand_options;
    bool balance;
} ad_vehicle_request;

typedef struct ad_vehicle_study {
    ad_vehicle_file file; // with the settings that were found, and the parts as balanced
    const ad_multirotor_design *design;
    ad_parts as_listed;
    ad_mass_properties mass, mass_as_listed; // if there are parts
    bool is_balanced;
    ad_stand_log log;
    ad_motor_fit fit; // if there are readings
    // NaN unless all that they depend on is known:
    double thrust_to_weight, hover_throttle;
    double rotor_thrust_coefficient; // eq. 10's, which has no unit
    char unknown[512];               // the keys that a scenario would take from its base
    ad_notes notes;
} ad_vehicle_study;

// Refuses a vehicle that is known not to hover. Free `*study` whether or not this succeeds.
ad_status ad_study_vehicle(const ad_vehicle_request *request, ad_vehicle_study **study,
                           ad_error *error);

void ad_free_vehicle_study(ad_vehicle_study *study);

#endif

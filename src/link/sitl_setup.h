// How a software-in-the-loop autopilot has to be set up to fly one of our vehicles: its frame,
// gains that suit it, and values that are safe over a deck.
#ifndef AD_LINK_SITL_SETUP_H
#define AD_LINK_SITL_SETUP_H

#include "link/firmware.h"
#include "math/airframe.h"

#include <stdio.h>

typedef struct ad_sitl_setup {
    const ad_firmware *firmware;
    const ad_airframe *frame;
    int output_of_rotor[AD_MAX_ROTORS];
    int frame_type; // ArduCopter's
} ad_sitl_setup;

// Refuses a layout of rotors that the firmware has no frame for.
ad_status ad_plan_sitl(const ad_firmware *firmware, const ad_airframe *frame, ad_sitl_setup *setup,
                       ad_error *error);

// Lines of a parameter file for ArduCopter, and of a start-up script for PX4.
void ad_write_sitl_parameters(FILE *stream, const ad_sitl_setup *setup);
void ad_write_sitl_parameter(FILE *stream, const ad_sitl_setup *setup, const char *name,
                             double value);

// From the autopilot's outputs to our rotors' throttles.
void ad_throttles_of(const ad_sitl_setup *setup, const float *outputs, float *throttles);

#endif

// Reads an autopilot's parameters, and judges them by a table of rules. It never sets one.
#ifndef AD_LINK_PARAMETER_CHECK_H
#define AD_LINK_PARAMETER_CHECK_H

#include "link/firmware.h"

enum { AD_MAX_RULES = 16 };

typedef struct ad_parameter_check {
    const ad_firmware *firmware;
    const ad_parameter_rule *rules; // nullptr until the firmware is known
    float values[AD_MAX_RULES];
    bool known[AD_MAX_RULES];
    int next;
} ad_parameter_check;

void ad_ask_parameter(ad_channel *channel, uint8_t system, const char *name);

// Asks for those that are missing. With none missing it asks for one in turn, since a ground
// station may change them at any time.
void ad_ask_parameters(ad_parameter_check *check, ad_channel *channel, uint8_t system);

// False if the value is absurd.
bool ad_take_parameter(ad_parameter_check *check, const mavlink_message_t *packet);

// nullptr once all have been read.
const char *ad_missing_parameter(const ad_parameter_check *check);

// Writes a line, with the value to set, for each that breaks a rule that refuses, or else for each
// that breaks one that warns. Returns whether there are any.
bool ad_list_faults(const ad_parameter_check *check, bool warnings, char *text, size_t size);

#endif

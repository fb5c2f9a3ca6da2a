// What differs between PX4 and ArduCopter: their modes, and the parameters that matter over a deck.
#ifndef AD_LINK_FIRMWARE_H
#define AD_LINK_FIRMWARE_H

#include "link/channel.h"

typedef enum ad_mode_kind {
    AD_MODE_AUTOMATIC, // any but the two below
    AD_MODE_OURS,      // Offboard or Guided
    AD_MODE_STICKS,    // the pilot flies
} ad_mode_kind;

typedef enum ad_rule_test { AD_BETWEEN, AD_NONE_OF, AD_BITS_SET, AD_BITS_CLEAR } ad_rule_test;

// A table of rules ends with a nullptr name.
typedef struct ad_parameter_rule {
    const char *name;
    ad_rule_test test;
    float low, high; // AD_BETWEEN
    uint32_t bits;   // the other tests; for AD_NONE_OF, a bit for each unsafe value
    float advised;   // where the test is not of bits
    const char *why;
    bool only_warns;
} ad_parameter_rule;

// MAV_CMD_DO_SET_MODE's second and third parameters.
typedef struct ad_mode {
    uint8_t main, sub;
} ad_mode;

typedef struct ad_firmware {
    const char *name, *our_mode_name;
    ad_mode our_mode, hold_mode;
    ad_mode_kind (*kind_of)(uint32_t custom_mode);
    const ad_parameter_rule *guiding_rules, *target_rules;
} ad_firmware;

extern const ad_firmware ad_px4, ad_arducopter;

// nullptr unless the heartbeat is a multirotor's that runs one of the two.
const ad_firmware *ad_firmware_of(const mavlink_heartbeat_t *heartbeat);

void ad_send_mode(ad_channel *channel, uint8_t system, ad_mode mode);

// For ArduCopter: to 3 m above where it was armed.
void ad_send_takeoff(ad_channel *channel, uint8_t system);

#endif

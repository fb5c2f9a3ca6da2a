// What a vehicle's messages say of it, in our axes and on our clock. Every field that is used is
// range-checked, and a message with one absurd field is dropped whole.
#ifndef AD_LINK_TELEMETRY_H
#define AD_LINK_TELEMETRY_H

#include "flight/setpoint.h"
#include "link/clock_sync.h"
#include "link/earth.h"
#include "link/firmware.h"

typedef enum ad_topic {
    AD_HEARTBEAT,
    AD_ATTITUDE,
    AD_LOCAL_POSITION,
    AD_GLOBAL_POSITION,
    AD_THRUST,
    AD_LANDED_STATE,
    AD_TOPICS,
} ad_topic;

typedef struct ad_telemetry {
    // Set these, and zero the rest.
    ad_channel *channel;
    uint8_t system;
    int64_t assumed_latency_us; // until the clocks are synchronised
    // When each topic's values were true, which on a congested link is long before they came. For a
    // topic without a stamp, when it came. 0 for never.
    int64_t taken_us[AD_TOPICS];
    ad_clock_sync clock;
    const ad_firmware *firmware;
    ad_mode_kind mode;
    bool armed, failsafe, says_landed;
    own_motion motion;
    vec3 local_position;
    ad_geodetic place;
    vec3 place_velocity;
    float thrust; // the share of full thrust that its autopilot asks for
    // Private
    int counts[AD_TOPICS]; // since the last request for streams
    int jumps[AD_TOPICS];
} ad_telemetry;

// False if the message is absurd.
bool ad_take_telemetry(ad_telemetry *vehicle, const mavlink_message_t *packet, int64_t now_us);

// Call once a second. Asks for each topic that came at under 3/4 of its rate; 0 is not wanted.
void ad_ask_streams(ad_telemetry *vehicle, const int rates_hz[AD_TOPICS]);

// For one message of a topic, now.
void ad_ask_once(const ad_telemetry *vehicle, ad_topic topic);

static inline float age_of(int64_t then_us, int64_t now_us) {
    return then_us ? 1e-6f * (float)(now_us - then_us) : INFINITY;
}

// Its motion and place, carried on from their messages to `at_us`.
own_motion ad_motion_at(const ad_telemetry *vehicle, int64_t at_us);
ad_geodetic ad_place_at(const ad_telemetry *vehicle, int64_t at_us);

#endif

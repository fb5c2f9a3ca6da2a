// MAVLink over a port: framing, signing, and who is listened to.
#ifndef AD_LINK_CHANNEL_H
#define AD_LINK_CHANNEL_H

#include "link/port.h"

#include <mavlink/ardupilotmega/mavlink.h>

enum { AD_SIGNING_KEY_SIZE = 32, AD_MAX_HEEDED = 2 };

typedef struct ad_link_counts {
    int64_t received, sent;
    int64_t corrupt, badly_signed, foreign, absurd; // all ignored
} ad_link_counts;

// Gets every packet that is sent or heeded.
typedef struct ad_packet_tap {
    void (*packet)(void *context, const uint8_t *bytes, size_t size);
    void *context;
} ad_packet_tap;

typedef struct ad_channel {
    // Set these, and zero the rest. A channel whose port is not open sends nothing.
    uint8_t system, component;     // ours
    uint8_t heeded[AD_MAX_HEEDED]; // the systems that we listen to; 0 is none
    uint8_t heeded_component;
    ad_packet_tap tap;
    ad_port port;
    ad_link_counts counts;
    // Private
    struct sockaddr_in addresses[AD_MAX_HEEDED];
    mavlink_status_t reading, writing;
    mavlink_message_t partial;
    mavlink_signing_t signing;
    mavlink_signing_streams_t streams;
    uint8_t bytes[1 << 16];
    size_t used, filled;
} ad_channel;

// From now on it signs what it sends, and ignores what is not signed with this key.
void ad_sign_channel(ad_channel *channel, const uint8_t key[AD_SIGNING_KEY_SIZE], uint8_t link_id);

// The next message that is heeded; false when none is waiting.
bool ad_receive(ad_channel *channel, mavlink_message_t *packet);

// Makes these the next bytes that ad_receive() reads, in place of the port's.
void ad_inject(ad_channel *channel, const uint8_t *bytes, size_t size);

// `payload` is the struct of message `id`. `system` chooses the address, where there are several.
void ad_send(ad_channel *channel, uint8_t system, uint32_t id, const void *payload);

// To a system's autopilot. The command's target is filled in here.
void ad_send_command(ad_channel *channel, uint8_t system, mavlink_command_long_t request);

#endif

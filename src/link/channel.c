#include "link/channel.h"

#include <string.h>
#include <time.h>

// In units of 10 microseconds since the start of 2015.
static uint64_t signing_time(void) {
    const time_t epoch = 1420070400;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec < epoch ? 0 : (uint64_t)(now.tv_sec - epoch) * 100000 + now.tv_nsec / 10000;
}

void ad_sign_channel(ad_channel *channel, const uint8_t key[AD_SIGNING_KEY_SIZE], uint8_t link_id) {
    channel->signing = (mavlink_signing_t){.flags = MAVLINK_SIGNING_FLAG_SIGN_OUTGOING,
                                           .link_id = link_id,
                                           .timestamp = signing_time()};
    memcpy(channel->signing.secret_key, key, AD_SIGNING_KEY_SIZE);
    channel->reading.signing = channel->writing.signing = &channel->signing;
    channel->reading.signing_streams = &channel->streams;
}

static int slot_of(const ad_channel *channel, uint8_t system) {
    for (int slot = 0; slot < AD_MAX_HEEDED; slot++) {
        if (system != 0 && channel->heeded[slot] == system) {
            return slot;
        }
    }
    return -1;
}

static void show_tap(const ad_channel *channel, const uint8_t *bytes, size_t size) {
    if (channel->tap.packet) {
        channel->tap.packet(channel->tap.context, bytes, size);
    }
}

// Only a heeded message moves the address that replies go to.
static bool heed(ad_channel *channel, uint8_t framing, const mavlink_message_t *packet) {
    ad_link_counts *counts = &channel->counts;
    if (framing != MAVLINK_FRAMING_OK) {
        // A message that is newer than our headers has a checksum that we cannot work out.
        counts->corrupt +=
            framing == MAVLINK_FRAMING_BAD_CRC && mavlink_get_msg_entry(packet->msgid) != nullptr;
        counts->badly_signed += framing == MAVLINK_FRAMING_BAD_SIGNATURE;
        return false;
    }
    const int slot = slot_of(channel, packet->sysid);
    if (slot < 0 || packet->compid != channel->heeded_component) {
        counts->foreign++;
        return false;
    }
    counts->received++;
    channel->addresses[slot] = channel->port.sender;
    uint8_t bytes[MAVLINK_MAX_PACKET_LEN];
    show_tap(channel, bytes, mavlink_msg_to_send_buffer(bytes, packet));
    return true;
}

// Reads a limited number of times, so that a flood cannot hold up the caller.
bool ad_receive(ad_channel *channel, mavlink_message_t *packet) {
    enum { MAX_READS = 64 };
    for (int reads = 0; reads < MAX_READS; reads++) {
        while (channel->used < channel->filled) {
            const uint8_t framing =
                mavlink_frame_char_buffer(&channel->partial, &channel->reading,
                                          channel->bytes[channel->used++], packet, nullptr);
            if (framing != MAVLINK_FRAMING_INCOMPLETE && heed(channel, framing, packet)) {
                return true;
            }
        }
        channel->used = 0;
        channel->filled = channel->port.opened
                              ? ad_read_port(&channel->port, channel->bytes, sizeof channel->bytes)
                              : 0;
        if (channel->filled == 0) {
            break;
        }
    }
    return false;
}

void ad_inject(ad_channel *channel, const uint8_t *bytes, size_t size) {
    memcpy(channel->bytes, bytes, size);
    channel->used = 0;
    channel->filled = size;
}

void ad_send(ad_channel *channel, uint8_t system, uint32_t id, const void *payload) {
    if (!channel->port.opened) {
        return;
    }
    if (channel->writing.signing) {
        const uint64_t now = signing_time();
        uint64_t *stamp = &channel->signing.timestamp;
        *stamp = now > *stamp ? now : *stamp;
    }
    const mavlink_msg_entry_t *entry = mavlink_get_msg_entry(id);
    mavlink_message_t packet = {.msgid = id};
    // A generated struct has its fields in their order on the wire.
    memcpy(_MAV_PAYLOAD_NON_CONST(&packet), payload, entry->max_msg_len);
    mavlink_finalize_message_buffer(&packet, channel->system, channel->component, &channel->writing,
                                    entry->min_msg_len, entry->max_msg_len, entry->crc_extra);
    uint8_t bytes[MAVLINK_MAX_PACKET_LEN];
    const size_t size = mavlink_msg_to_send_buffer(bytes, &packet);
    const int slot = slot_of(channel, system);
    ad_write_port(&channel->port, bytes, size, &channel->addresses[slot < 0 ? 0 : slot]);
    channel->counts.sent++;
    show_tap(channel, bytes, size);
}

void ad_send_command(ad_channel *channel, uint8_t system, mavlink_command_long_t request) {
    request.target_system = system;
    request.target_component = MAV_COMP_ID_AUTOPILOT1;
    ad_send(channel, system, MAVLINK_MSG_ID_COMMAND_LONG, &request);
}

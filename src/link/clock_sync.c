#include "link/clock_sync.h"

#include <stdlib.h>

void ad_ask_time(ad_clock_sync *sync, ad_channel *channel, uint8_t system, int64_t now_us) {
    enum { DRIFT_US = 100 }; // generous, for two crystals between two questions
    // The odd nanoseconds keep our questions to two systems apart.
    const int64_t stamp_ns = now_us * 1000 + system;
    sync->asked_ns[sync->asked_count] = stamp_ns;
    sync->asked_count = (sync->asked_count + 1) % AD_SYNC_QUESTIONS;
    sync->doubt_us += DRIFT_US;
    ad_send(channel, system, MAVLINK_MSG_ID_TIMESYNC, &(mavlink_timesync_t){.ts1 = stamp_ns});
}

// The quickest round trip says the most. One that cannot be squared with it is a bad message, and
// several in a row are a clock that has been reset.
static void learn(ad_clock_sync *sync, int64_t offset_us, int64_t doubt_us) {
    enum { SLACK_US = 20000, DISPUTES_TO_RESET = 3 };
    const bool agrees = llabs(offset_us - sync->offset_us) <= sync->doubt_us + doubt_us + SLACK_US;
    sync->disputes = agrees ? 0 : sync->disputes + 1;
    if (!sync->known || sync->disputes >= DISPUTES_TO_RESET ||
        (agrees && doubt_us <= sync->doubt_us)) {
        sync->known = true;
        sync->offset_us = offset_us;
        sync->doubt_us = doubt_us;
        sync->disputes = 0;
    }
}

// Answers are matched on ts1 alone, since PX4's carry arbitrary target ids.
void ad_take_timesync(ad_clock_sync *sync, ad_channel *channel, const mavlink_message_t *packet,
                      int64_t now_us) {
    mavlink_timesync_t times;
    mavlink_msg_timesync_decode(packet, &times);
    if (times.tc1 == 0) {
        ad_send(channel, packet->sysid, MAVLINK_MSG_ID_TIMESYNC,
                &(mavlink_timesync_t){.tc1 = now_us * 1000, .ts1 = times.ts1});
        return;
    }
    for (int i = 0; i < AD_SYNC_QUESTIONS; i++) {
        if (times.tc1 > 0 && times.ts1 > 0 && sync->asked_ns[i] == times.ts1) {
            const int64_t half_trip_us = (now_us - times.ts1 / 1000) / 2;
            learn(sync, times.tc1 / 1000 - (now_us - half_trip_us), half_trip_us);
            sync->asked_ns[i] = 0;
        }
    }
}

int64_t ad_age_of_stamp(const ad_clock_sync *sync, uint32_t boot_ms, int64_t now_us) {
    const uint32_t their_now_ms = (uint32_t)((now_us + sync->offset_us) / 1000);
    return (int32_t)(their_now_ms - boot_ms) * INT64_C(1000); // right across the stamp's wrap
}

// Another system's clock against ours, from TIMESYNC round trips.
#ifndef AD_LINK_CLOCK_SYNC_H
#define AD_LINK_CLOCK_SYNC_H

#include "link/channel.h"

enum { AD_SYNC_QUESTIONS = 8 };

typedef struct ad_clock_sync {
    bool known;
    int64_t offset_us; // theirs minus ours
    int64_t doubt_us;  // half the round trip that gave it, and growing with drift since
    // Private
    int64_t asked_ns[AD_SYNC_QUESTIONS];
    int asked_count, disputes;
} ad_clock_sync;

// Call a few times a second.
void ad_ask_time(ad_clock_sync *sync, ad_channel *channel, uint8_t system, int64_t now_us);

// Answers a question, or learns from an answer to one of ours.
void ad_take_timesync(ad_clock_sync *sync, ad_channel *channel, const mavlink_message_t *packet,
                      int64_t now_us);

// How long ago their clock showed `boot_ms`. The offset must be known.
int64_t ad_age_of_stamp(const ad_clock_sync *sync, uint32_t boot_ms, int64_t now_us);

#endif

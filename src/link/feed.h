// What a simulator sends `onboard` over TCP in place of a camera: frames with the time of their
// exposure and, in lockstep, the time itself. docs/sitl.md gives the format.
#ifndef AD_LINK_FEED_H
#define AD_LINK_FEED_H

#include "core/image.h"
#include "link/port.h"

enum { AD_FEED_MAGIC = 0x31464441 }; // "ADF1"

typedef enum ad_feed_kind {
    AD_FEED_TIME,     // nothing else
    AD_FEED_FRAME,    // grey pixels follow
    AD_FEED_SIGHTING, // a frame, with the pad already found in it
    AD_FEED_NO_PAD,   // the same, with none found
} ad_feed_kind;

typedef struct ad_feed_record {
    uint32_t magic, kind;
    int64_t now_us, exposed_us; // on the simulator's clock
    uint16_t width, height;
    float position_m[3]; // of the pad from the camera: forward, left, up
    float bearing_sigma_rad, range_sigma_m;
} ad_feed_record;

// Waits until the simulator, whose port this is, has a listener. False after `timeout_ms`.
bool ad_accept_feed(ad_port *port, int timeout_ms);

// Connects to the simulator, trying for a few seconds.
ad_status ad_connect_feed(const char *url, ad_port *port, ad_error *error);

// These wait for the other side, and return false once it has gone. `frame` may be nullptr.
bool ad_write_feed(ad_port *port, const ad_feed_record *record, const ad_image *frame);

// In lockstep, one byte answers each record once everything up to its time has been done.
bool ad_write_feed_answer(ad_port *port);
bool ad_read_feed_answer(ad_port *port);

// Sets `ended` when the simulator has gone.
ad_status ad_read_feed(ad_port *port, ad_feed_record *record, ad_image *frame, bool *ended,
                       ad_error *error);

#endif

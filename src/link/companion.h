// The companion's logic: it listens to both vehicles, decides whether it may fly, and guides. It
// has no clock, thread or file of its own, so it runs alike in flight, in lockstep and on a log.
#ifndef AD_LINK_COMPANION_H
#define AD_LINK_COMPANION_H

#include "link/guide.h"
#include "link/landing_target.h"
#include "link/parameter_check.h"

typedef enum ad_duty {
    AD_WAITING,   // for what `lacks` says
    AD_READY,     // for the pilot to hand over
    AD_GUIDING,   // the guide flies
    AD_BLIND,     // the autopilot has gone quiet: it is told to climb, in case it still hears
    AD_PARTING,   // clear of the platform and about to end: the autopilot is asked to hold
    AD_REPORTING, // it only sends LANDING_TARGET
    AD_ENDED,
} ad_duty;

typedef enum ad_camera_news { AD_NO_FRAME, AD_NEW_FRAME, AD_CAMERA_GONE } ad_camera_news;

// What has come from outside since the last step.
typedef struct ad_news {
    ad_camera_news camera;
    int64_t exposed_us;
    pad_sighting sighting; // of a new frame, without its age
    bool stop;
} ad_news;

typedef struct ad_companion {
    // Set these, and zero the rest. The two vehicles may share a channel.
    ad_telemetry uav, platform;
    ad_guide guide;
    int report_rate_hz; // of the platform's position, as the lander expects it
    bool only_reports, on_deck;
    void (*note)(void *context, const char *text);
    void *context;
    // To read
    ad_duty duty;
    char lacks[96];
    char unsafe[768]; // the parameters that made it end
    int handovers, landings, takeoffs;
    int64_t frame_us, sighting_us, setpoints, longest_gap_us;
    vec3 sighting;
    // Private
    ad_parameter_check parameters;
    ad_target_history history;
    vec3 parked_offset;
    bool stopping, was_offered, needs_sticks, has_warned;
    int64_t tick_us, duty_us, setpoint_us, command_us, poll_us, chores_us, chores;
} ad_companion;

extern const char *const ad_duty_names[];

// Call about once in each of the lander's steps; it catches up on any that it has missed.
void ad_step_companion(ad_companion *companion, int64_t now_us, const ad_news *news);

#endif

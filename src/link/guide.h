// The simulator's lander, flying through an autopilot that takes velocities. Velocities need no
// origin, so neither a different home nor a reset of the autopilot's position moves the UAV.
#ifndef AD_LINK_GUIDE_H
#define AD_LINK_GUIDE_H

#include "flight/lander.h"
#include "link/contact.h"
#include "link/telemetry.h"

typedef enum ad_stage {
    AD_STAGE_LANDING,
    AD_STAGE_SECURING, // pressing onto the deck, until the signs of contact agree
    AD_STAGE_LIFTING,  // off the deck, straight up at its velocity
    AD_STAGE_LEAVING,  // to a station above and beside the platform, and holding there
    AD_STAGE_STUCK,    // it would not lift
} ad_stage;

typedef struct ad_guide {
    // Set these, and zero the rest.
    ad_lander lander;
    float deck_height_m, deck_radius_m;
    // Set it to give up the landing. ad_start_guide() clears it, unless that is for a take-off.
    bool stays_away;
    // To read, after each tick
    ad_stage stage;
    lander_state state;
    vec3 velocity, acceleration;
    bool wants_disarm;
    float hover_thrust;
    // Private
    ad_contact_watch contact;
    bool has_asked_disarm;
    float in_stage_s;
    vec3 first_deck_velocity, aside;
    pad_sighting sighting;
    int64_t exposed_us, report_us;
} ad_guide;

void ad_start_guide(ad_guide *guide, const ad_telemetry *uav, const ad_telemetry *platform,
                    bool on_deck, int64_t now_us);

// The next tick takes it.
void ad_offer_sighting(ad_guide *guide, const pad_sighting *sighting, int64_t exposed_us);

void ad_tick_guide(ad_guide *guide, const ad_telemetry *uav, const ad_telemetry *platform,
                   int64_t tick_us);

// Whether it could stop here without the platform running into it, or has tried for long enough.
bool ad_guide_is_done(const ad_guide *guide);

bool ad_guide_is_on_deck(const ad_guide *guide);

// What to ask for when the UAV's own motion is unknown.
vec3 ad_blind_velocity(const ad_guide *guide);

const char *ad_guide_phase_name(ad_stage stage, int phase);
const char *ad_alarm_text(const ad_guide *guide);

#endif

// Whether the UAV stands on the deck. Neither autopilot can be relied on to say so on a deck that
// moves, and a disarm in the air is a crash, so three signs from different sensors must agree.
#ifndef AD_LINK_CONTACT_H
#define AD_LINK_CONTACT_H

#include <math.h>

// Taken while the autopilot is being told to descend briskly.
typedef struct ad_contact_signs {
    bool fresh;                             // all the telemetry behind them is
    float height_m, off_centre_m, unseen_s; // by the camera
    float climb_mps;                        // over the deck, by both vehicles' navigation
    float thrust_share;                     // of what it took to hover
    bool says_landed;
} ad_contact_signs;

typedef enum ad_contact { AD_CONTACT_UNSURE, AD_CONTACT_STANDING, AD_CONTACT_MISSED } ad_contact;

typedef struct ad_contact_watch {
    float watched_s, agreed_s;
} ad_contact_watch;

static inline ad_contact ad_watch_contact(ad_contact_watch *watch, const ad_contact_signs *signs,
                                          float deck_radius_m, float step_s) {
    const float agree_s = 0.25f, give_up_s = 3;
    const bool at_deck = fabsf(signs->height_m) < 0.15f && signs->off_centre_m < deck_radius_m &&
                         signs->unseen_s < 5;
    const bool still = fabsf(signs->climb_mps) < 0.2f;
    const bool carried = signs->thrust_share < 0.7f || signs->says_landed;
    watch->watched_s += step_s;
    watch->agreed_s = signs->fresh && at_deck && still && carried ? watch->agreed_s + step_s : 0;
    if (watch->agreed_s >= agree_s) {
        return AD_CONTACT_STANDING;
    }
    const bool falls = signs->height_m < -0.2f || signs->off_centre_m > deck_radius_m;
    return falls || watch->watched_s > give_up_s ? AD_CONTACT_MISSED : AD_CONTACT_UNSURE;
}

#endif

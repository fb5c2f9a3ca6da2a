#include "link/guide.h"

// How late an autopilot follows a velocity, and a position gain that is well damped in spite of it.
static const float autopilot_lag_s = 0.4f, gain_per_s = 1;
static const float lift_mps = 1, lifted_m = 0.6f, station_height_m = 3;

static void enter(ad_guide *guide, ad_stage stage) {
    guide->stage = stage;
    guide->in_stage_s = 0;
    guide->contact = (ad_contact_watch){};
    guide->aside = vec3_zero();
}

// The lander's estimate starts only when two reports have agreed.
static vec3 deck_velocity(const ad_guide *guide) {
    const pad_estimate *estimate = &guide->state.estimate;
    return estimate->started ? pad_state(estimate, PAD_VELOCITY) : guide->first_deck_velocity;
}

void ad_start_guide(ad_guide *guide, const ad_telemetry *uav, const ad_telemetry *platform,
                    bool on_deck, int64_t now_us) {
    *guide = (ad_guide){.lander = guide->lander,
                        .deck_height_m = guide->deck_height_m,
                        .deck_radius_m = guide->deck_radius_m,
                        .stays_away = on_deck,
                        .stage = on_deck ? AD_STAGE_LIFTING : AD_STAGE_LANDING,
                        .hover_thrust = uav->thrust,
                        .first_deck_velocity = platform->place_velocity};
    // A real camera's latency is not known beforehand.
    guide->lander.filter.depth = AD_HISTORY_TICKS;
    const own_motion own = ad_motion_at(uav, now_us);
    guide->lander.guard.lag_s = autopilot_lag_s;
    guide->lander.guard.gain_per_s = gain_per_s;
    guide->lander.starts_on_deck = on_deck;
    lander_reset(&guide->lander, &guide->state, &own);
    guide->state.now.in_phase_s = 1; // on the deck, it has long been parked
    ad_tick_guide(guide, uav, platform, now_us);
}

void ad_offer_sighting(ad_guide *guide, const pad_sighting *sighting, int64_t exposed_us) {
    guide->sighting = *sighting;
    guide->exposed_us = exposed_us;
}

static lander_input measurements(ad_guide *guide, const ad_telemetry *uav,
                                 const ad_telemetry *platform, int64_t tick_us) {
    lander_input input = {.own = ad_motion_at(uav, tick_us), .place = uav->local_position};
    const int64_t report_us = platform->taken_us[AD_GLOBAL_POSITION];
    if (report_us != guide->report_us && age_of(uav->taken_us[AD_GLOBAL_POSITION], tick_us) < 1) {
        guide->report_us = report_us;
        input.report = (platform_report){true, fmaxf(0, age_of(report_us, tick_us)),
                                         offset_between(ad_place_at(uav, tick_us), platform->place),
                                         platform->place_velocity};
        input.report.offset.z += guide->deck_height_m;
    }
    if (guide->sighting.valid && guide->exposed_us <= tick_us) {
        input.sighting = guide->sighting;
        input.sighting.age_s = age_of(guide->exposed_us, tick_us);
        guide->sighting.valid = false;
    }
    return input;
}

static float station_distance_m(const ad_guide *guide) {
    return guide->lander.plan.keep_away_m + 2;
}

// Across the platform's track, on the side where the UAV is.
static vec3 way_aside(const ad_guide *guide) {
    const vec3 along = deck_velocity(guide), at = guide->state.now.position;
    const vec3 across =
        level_norm(along) > 0.3f ? (vec3){-along.y, along.x, 0} : (vec3){at.x + 1e-3f, at.y, 0};
    return scale(across, (dot(across, at) < 0 ? -1 : 1) / level_norm(across));
}

// Straight up first, since the platform's rotors lie to every side.
static vec3 station(ad_guide *guide) {
    const approach *now = &guide->state.now;
    const bool may_move_aside =
        now->position.z > 1 || now->off_centre > guide->lander.plan.keep_away_m;
    if (guide->stays_away && may_move_aside && level_square(guide->aside) == 0) {
        guide->aside = way_aside(guide);
    }
    return add_scaled((vec3){0, 0, station_height_m}, guide->aside, station_distance_m(guide));
}

static void follow(ad_guide *guide, const setpoint *wanted) {
    guide->velocity = add_scaled(wanted->velocity, wanted->position_error, gain_per_s);
    guide->acceleration = wanted->acceleration;
}

static void land(ad_guide *guide, const ad_telemetry *uav) {
    const float smoothing_s = 2;
    if (guide->state.phase == AD_SECURE) {
        enter(guide, AD_STAGE_SECURING);
    } else if (guide->stays_away) {
        enter(guide, AD_STAGE_LEAVING);
    } else if (guide->state.phase != AD_TOUCH_DOWN) {
        guide->hover_thrust +=
            (uav->thrust - guide->hover_thrust) * guide->lander.filter.step_s / smoothing_s;
    }
}

// No position is corrected: on its legs the UAV cannot move, and would tip over trying. Once a
// disarm has been sent it may arrive at any time, so the UAV never leaves the deck again.
static void secure(ad_guide *guide, const ad_telemetry *uav, const ad_telemetry *platform,
                   int64_t tick_us) {
    const float press_mps = 1, fresh_s = 0.2f;
    const approach *now = &guide->state.now;
    const ad_contact_signs signs = {
        .fresh = age_of(uav->taken_us[AD_HEARTBEAT], tick_us) < fresh_s && // for the mode
                 age_of(uav->taken_us[AD_LOCAL_POSITION], tick_us) < fresh_s &&
                 age_of(uav->taken_us[AD_THRUST], tick_us) < fresh_s &&
                 age_of(platform->taken_us[AD_GLOBAL_POSITION], tick_us) < 2,
        .height_m = now->over_deck,
        .off_centre_m = now->off_centre,
        .unseen_s = now->unseen_s,
        .climb_mps = uav->motion.velocity.z - platform->place_velocity.z,
        .thrust_share = uav->thrust / guide->hover_thrust,
        .says_landed = uav->says_landed,
    };
    const ad_contact contact = ad_watch_contact(&guide->contact, &signs, guide->deck_radius_m,
                                                guide->lander.filter.step_s);
    guide->state.now.in_phase_s = 0; // or the lander would take it as known that it is parked
    guide->wants_disarm = contact == AD_CONTACT_STANDING;
    guide->has_asked_disarm |= guide->wants_disarm;
    guide->velocity = add(deck_velocity(guide), (vec3){0, 0, -press_mps});
    guide->acceleration = pad_state(&guide->state.estimate, PAD_ACCELERATION);
    if (contact == AD_CONTACT_MISSED && !guide->has_asked_disarm) {
        lander_go_around(&guide->state, true);
        enter(guide, AD_STAGE_LIFTING);
    }
}

// The autopilot takes its own time to spool up, and PX4 says that it flies long before it does. So
// the lander stays parked, which teaches it the GNSS disagreement, until the UAV is seen to rise.
static void lift(ad_guide *guide, const ad_telemetry *uav, const ad_telemetry *platform) {
    const float patience_s = 10, settling_s = 0.5f, rising_mps = 0.15f;
    const bool rises = !uav->says_landed && guide->state.estimate.started &&
                       guide->in_stage_s > settling_s &&
                       uav->motion.velocity.z - platform->place_velocity.z > rising_mps;
    lander_go_around(&guide->state, guide->state.phase == AD_SECURE && rises);
    const bool is_parked = guide->state.phase == AD_SECURE;
    const vec3 at = guide->state.now.position;
    const float gain = is_parked || at.z < 0.05f ? 0 : gain_per_s;
    guide->velocity = add(deck_velocity(guide), (vec3){-gain * at.x, -gain * at.y, lift_mps});
    guide->acceleration = pad_state(&guide->state.estimate, PAD_ACCELERATION);
    if (!is_parked && at.z > lifted_m) {
        enter(guide, AD_STAGE_LEAVING);
    } else if (guide->in_stage_s > patience_s) {
        enter(guide, is_parked || uav->says_landed ? AD_STAGE_STUCK : AD_STAGE_LEAVING);
    }
}

void ad_tick_guide(ad_guide *guide, const ad_telemetry *uav, const ad_telemetry *platform,
                   int64_t tick_us) {
    lander_input input = measurements(guide, uav, platform, tick_us);
    input.orders = (landing_orders){guide->stage == AD_STAGE_LEAVING, station(guide)};
    const setpoint wanted = lander_step(&guide->lander, &guide->state, &input);
    follow(guide, &wanted);
    guide->in_stage_s += guide->lander.filter.step_s;
    if (guide->stage == AD_STAGE_LANDING) {
        land(guide, uav);
    } else if (guide->stage == AD_STAGE_LEAVING && guide->state.phase == AD_SECURE) {
        enter(guide, AD_STAGE_SECURING); // it was too low to turn back
    }
    if (guide->stage == AD_STAGE_SECURING) {
        secure(guide, uav, platform, tick_us);
    } else if (guide->stage == AD_STAGE_LIFTING) {
        lift(guide, uav, platform);
    } else if (guide->stage == AD_STAGE_LEAVING && !guide->stays_away &&
               guide->state.now.position.z > 0.6f * station_height_m) {
        enter(guide, AD_STAGE_LANDING);
    }
}

bool ad_guide_is_done(const ad_guide *guide) {
    const float patience_s = 15;
    const vec3 at = guide->state.now.position;
    const bool is_clear =
        at.z > 0.7f * station_height_m && dot(at, guide->aside) > 0.8f * station_distance_m(guide);
    // Time spent landing is not time spent trying to leave.
    return (guide->stage == AD_STAGE_LEAVING && is_clear) ||
           (guide->stage != AD_STAGE_LANDING && guide->in_stage_s > patience_s);
}

bool ad_guide_is_on_deck(const ad_guide *guide) {
    return guide->stage == AD_STAGE_SECURING ||
           (guide->stage == AD_STAGE_LIFTING && guide->state.phase == AD_SECURE);
}

// From below the deck's level a climb could be into the platform.
vec3 ad_blind_velocity(const ad_guide *guide) {
    if (guide->has_asked_disarm) {
        return guide->velocity;
    }
    const bool is_above = guide->state.now.position.z > -0.2f;
    return add(deck_velocity(guide), (vec3){0, 0, is_above ? 1.5f * lift_mps : 0});
}

const char *ad_guide_phase_name(ad_stage stage, int phase) {
    static const char *const stages[] = {
        [AD_STAGE_SECURING] = "securing",
        [AD_STAGE_LIFTING] = "lifting",
        [AD_STAGE_LEAVING] = "standing off",
        [AD_STAGE_STUCK] = "stuck",
    };
    static const char *const phases[] = {
        [AD_RENDEZVOUS] = "rendezvous", [AD_ALIGN] = "align",         [AD_DESCEND] = "descend",
        [AD_TOUCH_DOWN] = "touch down", [AD_GO_AROUND] = "go around",
    };
    const bool is_named = phase < (int)(sizeof phases / sizeof *phases) && phases[phase];
    const char *landing = is_named ? phases[phase] : "holding off";
    return stage == AD_STAGE_LANDING ? landing : stages[stage];
}

const char *ad_alarm_text(const ad_guide *guide) {
    switch (guide->state.alarm) {
    case AD_LINK_LOST:
        return "the platform's telemetry has stopped";
    case AD_TOO_ROUGH:
        return "the deck moves too roughly";
    case AD_CAMERA_TURNED:
        return "the camera is mounted turned; see --camera-turn-deg";
    default:
        return "the pad is not of deck.pad_size_m";
    }
}

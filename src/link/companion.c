#include "link/companion.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SETPOINT_US = 20000, JITTER_US = 4000, CHORES_US = 250000, CHORES_PER_SECOND = 4 };

// How old each may be. The heartbeat is asked for often, but may come only once a second.
static const float motion_limit_s = 0.5f, heartbeat_limit_s = 2.5f, platform_limit_s = 1.5f;

const char *const ad_duty_names[] = {"waiting", "ready",     "guiding", "blind",
                                     "parting", "reporting", "ended"};

// For the log, and for the pilot's ground station.
__attribute__((format(printf, 2, 3))) static void say(ad_companion *c, const char *format, ...) {
    char text[256];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    c->note(c->context, text);
    mavlink_statustext_t status = {.severity = MAV_SEVERITY_NOTICE};
    memcpy(status.text, text, strnlen(text, sizeof status.text));
    ad_send(c->uav.channel, c->uav.system, MAVLINK_MSG_ID_STATUSTEXT, &status);
}

static void begin(ad_companion *c, ad_duty duty, int64_t now_us) {
    c->duty = duty;
    c->duty_us = now_us;
}

static bool has_control(const ad_companion *c) {
    return c->duty == AD_GUIDING || c->duty == AD_BLIND || c->duty == AD_PARTING;
}

static void listen_to(ad_companion *c, ad_channel *channel, int64_t now_us) {
    enum { MOST_IN_A_STEP = 2000 };
    mavlink_message_t packet;
    for (int i = 0; i < MOST_IN_A_STEP && ad_receive(channel, &packet); i++) {
        ad_telemetry *vehicle = packet.sysid == c->uav.system ? &c->uav : &c->platform;
        const bool is_parameter = vehicle == &c->uav && packet.msgid == MAVLINK_MSG_ID_PARAM_VALUE;
        channel->counts.absurd += !(is_parameter ? ad_take_parameter(&c->parameters, &packet)
                                                 : ad_take_telemetry(vehicle, &packet, now_us));
    }
}

static void send_heartbeat(const ad_companion *c, const ad_telemetry *to) {
    const uint8_t idle = c->duty == AD_WAITING ? MAV_STATE_BOOT : MAV_STATE_STANDBY;
    ad_send(to->channel, to->system, MAVLINK_MSG_ID_HEARTBEAT,
            &(mavlink_heartbeat_t){.type = MAV_TYPE_ONBOARD_CONTROLLER,
                                   .autopilot = MAV_AUTOPILOT_INVALID,
                                   .system_status = has_control(c) ? MAV_STATE_ACTIVE : idle,
                                   .mavlink_version = MAVLINK_VERSION});
}

static void do_chores(ad_companion *c, int64_t now_us) {
    static const int uav_rates_hz[AD_TOPICS] = {[AD_HEARTBEAT] = 20,      [AD_ATTITUDE] = 50,
                                                [AD_LOCAL_POSITION] = 50, [AD_GLOBAL_POSITION] = 20,
                                                [AD_THRUST] = 25,         [AD_LANDED_STATE] = 25};
    const int platform_rates_hz[AD_TOPICS] = {[AD_GLOBAL_POSITION] = c->report_rate_hz};
    const bool each_second = c->chores++ % CHORES_PER_SECOND == 0;
    c->chores_us = now_us + CHORES_US;
    if (each_second) {
        send_heartbeat(c, &c->uav);
    }
    if (each_second && !c->only_reports) {
        send_heartbeat(c, &c->platform);
    }
    if (c->uav.firmware) {
        ad_ask_time(&c->uav.clock, c->uav.channel, c->uav.system, now_us);
        ad_ask_parameters(&c->parameters, c->uav.channel, c->uav.system);
    }
    if (c->uav.firmware && each_second) {
        ad_ask_streams(&c->uav, uav_rates_hz);
    }
    if (c->platform.taken_us[AD_HEARTBEAT]) {
        ad_ask_time(&c->platform.clock, c->platform.channel, c->platform.system, now_us);
    }
    if (c->platform.taken_us[AD_HEARTBEAT] && each_second) {
        ad_ask_streams(&c->platform, platform_rates_hz);
    }
}

// The mode comes in the heartbeat, whose rate PX4 keeps at 1 Hz whatever it is asked.
static void poll_mode(ad_companion *c, int64_t now_us) {
    enum { POLL_US = 40000 };
    if (c->uav.firmware == &ad_px4 && !c->only_reports &&
        now_us - c->poll_us >= POLL_US - JITTER_US) {
        c->poll_us = now_us;
        ad_ask_once(&c->uav, AD_HEARTBEAT);
    }
}

static void check_parameters(ad_companion *c) {
    const ad_firmware *firmware = c->uav.firmware;
    if (firmware && firmware != c->parameters.firmware && !has_control(c)) {
        c->parameters = (ad_parameter_check){.firmware = firmware,
                                             .rules = c->only_reports ? firmware->target_rules
                                                                      : firmware->guiding_rules};
        say(c, "found %s as system %d", firmware->name, c->uav.system);
    }
    if (!c->parameters.rules || ad_missing_parameter(&c->parameters) || *c->unsafe) {
        return;
    }
    char warnings[200];
    if (!c->has_warned && ad_list_faults(&c->parameters, true, warnings, sizeof warnings)) {
        say(c, "before taking off from the deck,%s", warnings + strlen("\n "));
        c->has_warned = true;
    }
    if (ad_list_faults(&c->parameters, false, c->unsafe, sizeof c->unsafe)) {
        say(c, "refused: unsafe parameters");
        c->stopping = true;
    }
}

static bool is_quiet(const ad_telemetry *vehicle, ad_topic topic, float limit_s, int64_t now_us) {
    return age_of(vehicle->taken_us[topic], now_us) > limit_s;
}

static bool motion_is_quiet(const ad_companion *c, int64_t now_us) {
    return is_quiet(&c->uav, AD_HEARTBEAT, heartbeat_limit_s, now_us) ||
           is_quiet(&c->uav, AD_ATTITUDE, motion_limit_s, now_us) ||
           is_quiet(&c->uav, AD_LOCAL_POSITION, motion_limit_s, now_us);
}

static bool camera_is_quiet(const ad_companion *c, int64_t now_us) {
    return age_of(c->frame_us, now_us) > 0.5f + c->guide.lander.plan.lost_after_s;
}

static const char *what_guiding_lacks(const ad_companion *c, int64_t now_us) {
    const float farthest_m = 500;
    const ad_telemetry *uav = &c->uav;
    if (is_quiet(uav, AD_GLOBAL_POSITION, motion_limit_s, now_us) ||
        is_quiet(uav, AD_THRUST, motion_limit_s, now_us) ||
        is_quiet(uav, AD_LANDED_STATE, heartbeat_limit_s, now_us)) {
        return "the autopilot's global position, thrust and landed state";
    }
    if (is_quiet(&c->platform, AD_GLOBAL_POSITION, platform_limit_s, now_us)) {
        return "the platform's position";
    }
    if (norm(offset_between(uav->place, c->platform.place)) > farthest_m) {
        return "the platform to be within 500 m";
    }
    if (uav->failsafe) {
        return "the autopilot's failsafe to end";
    }
    if (c->needs_sticks) {
        return "the pilot to fly by the sticks";
    }
    return c->on_deck || (uav->armed && !uav->says_landed) ? nullptr : "the pilot to take off";
}

// Where the autopilot has never been heard, the messages that were ignored may tell why.
static const char *missing_heartbeat(const ad_telemetry *uav) {
    const ad_link_counts *counts = &uav->channel->counts;
    const bool never = uav->taken_us[AD_HEARTBEAT] == 0;
    if (never && counts->badly_signed > 0) {
        return "the autopilot's heartbeat; messages come that are not signed with --key";
    }
    if (never && counts->foreign > 0) {
        return "the autopilot's heartbeat; messages come from other ids, so check --system-id";
    }
    return "the autopilot's heartbeat";
}

// nullptr if nothing.
static const char *what_it_lacks(const ad_companion *c, int64_t now_us) {
    if (is_quiet(&c->uav, AD_HEARTBEAT, heartbeat_limit_s, now_us)) {
        return missing_heartbeat(&c->uav);
    }
    if (!c->uav.firmware) {
        return "a multirotor that runs PX4 or ArduCopter";
    }
    const char *parameter = ad_missing_parameter(&c->parameters);
    if (parameter) {
        return parameter;
    }
    if (!c->uav.clock.known) {
        return "the autopilot's answer to TIMESYNC";
    }
    if (motion_is_quiet(c, now_us)) {
        return "the autopilot's attitude and velocity";
    }
    if (camera_is_quiet(c, now_us)) {
        return "camera frames";
    }
    return c->only_reports ? nullptr : what_guiding_lacks(c, now_us);
}

// PX4 says that it is flying as soon as it is armed on a fast deck, so only distance tells that the
// pilot has flown it off.
static void watch_parking(ad_companion *c, int64_t now_us) {
    const float gone_m = 1.5f;
    if (is_quiet(&c->uav, AD_GLOBAL_POSITION, motion_limit_s, now_us) ||
        is_quiet(&c->platform, AD_GLOBAL_POSITION, platform_limit_s, now_us)) {
        return;
    }
    const vec3 offset =
        offset_between(ad_place_at(&c->platform, now_us), ad_place_at(&c->uav, now_us));
    if (!c->uav.armed) {
        c->parked_offset = offset;
    } else if (!c->uav.says_landed && norm(sub(offset, c->parked_offset)) > gone_m) {
        c->on_deck = false;
    }
}

// A handover is the moment at which the vehicle becomes both armed and in our mode. One that comes
// too early is not kept for later.
static void stand_by(ad_companion *c, bool is_handed_over, int64_t now_us) {
    const ad_telemetry *uav = &c->uav;
    c->needs_sticks &= uav->armed && (uav->mode != AD_MODE_STICKS || uav->failsafe);
    watch_parking(c, now_us);
    const char *lacks = what_it_lacks(c, now_us);
    if (is_handed_over && !lacks && !c->only_reports) {
        say(c, "handed over: %s", c->on_deck ? "taking off" : "landing");
        c->handovers++;
        c->setpoint_us = 0;
        ad_start_guide(&c->guide, uav, &c->platform, c->on_deck, now_us);
        c->on_deck = false;
        begin(c, AD_GUIDING, now_us);
        return;
    }
    if (is_handed_over && !c->only_reports) {
        say(c, "handover refused: waiting for %s", lacks);
    }
    if (!lacks && c->was_offered && !c->only_reports) {
        lacks = "the pilot to leave this mode and enter it again";
    }
    const ad_duty ready = c->only_reports ? AD_REPORTING : AD_READY;
    if (!lacks && c->duty != ready) {
        say(c, c->only_reports ? "sending the landing target" : "ready: switch to %s",
            uav->firmware->our_mode_name);
    }
    snprintf(c->lacks, sizeof c->lacks, "%s", lacks ? lacks : "");
    begin(c, lacks ? AD_WAITING : ready, now_us);
}

// An autopilot may return to our mode by itself when a failsafe clears, so from here on only a
// pilot who has had the sticks can hand over.
static void let_go(ad_companion *c, const char *why, int64_t now_us) {
    say(c, "let go: %s", why);
    c->needs_sticks = true;
    begin(c, AD_WAITING, now_us);
}

static void watch_guide(ad_companion *c, int64_t now_us) {
    if (motion_is_quiet(c, now_us)) {
        say(c, "the autopilot's telemetry has stopped");
        begin(c, AD_BLIND, now_us);
    } else if (c->guide.stage == AD_STAGE_STUCK) {
        let_go(c, "it did not lift off", now_us);
        c->on_deck = true;
    } else if ((c->stopping || camera_is_quiet(c, now_us)) && !c->guide.stays_away) {
        say(c, "%s: moving clear", c->stopping ? "stopping" : "camera lost");
        c->guide.stays_away = true;
    } else if (c->stopping && ad_guide_is_done(&c->guide)) {
        begin(c, AD_PARTING, now_us);
    }
}

static void keep_control(ad_companion *c, int64_t now_us) {
    const float blind_s = 1.5f, parting_s = 2;
    const float in_duty_s = age_of(c->duty_us, now_us);
    if (!c->uav.armed) {
        c->on_deck = ad_guide_is_on_deck(&c->guide);
        c->landings += c->guide.stage == AD_STAGE_SECURING;
        let_go(c, c->on_deck ? "disarmed on the deck" : "disarmed", now_us);
    } else if (c->uav.mode != AD_MODE_OURS) {
        let_go(c, "the mode changed", now_us);
    } else if (c->duty == AD_GUIDING) {
        watch_guide(c, now_us);
    } else if (in_duty_s > (c->duty == AD_BLIND ? blind_s : parting_s)) {
        let_go(c, c->duty == AD_BLIND ? "link lost" : "the autopilot did not hold", now_us);
    }
}

static void send_velocity(ad_companion *c, vec3 velocity, vec3 acceleration, int64_t now_us) {
    const vec3 v = swap_level_axes(velocity), a = swap_level_axes(acceleration);
    const uint16_t ignored =
        POSITION_TARGET_TYPEMASK_X_IGNORE | POSITION_TARGET_TYPEMASK_Y_IGNORE |
        POSITION_TARGET_TYPEMASK_Z_IGNORE |
        POSITION_TARGET_TYPEMASK_YAW_IGNORE; // a yaw rate of 0 holds the heading
    ad_send(c->uav.channel, c->uav.system, MAVLINK_MSG_ID_SET_POSITION_TARGET_LOCAL_NED,
            &(mavlink_set_position_target_local_ned_t){
                .time_boot_ms = (uint32_t)((now_us + c->uav.clock.offset_us) / 1000),
                .vx = v.x,
                .vy = v.y,
                .vz = v.z,
                .afx = a.x,
                .afy = a.y,
                .afz = a.z,
                .type_mask = ignored,
                .target_system = c->uav.system,
                .target_component = MAV_COMP_ID_AUTOPILOT1,
                .coordinate_frame = MAV_FRAME_LOCAL_NED});
}

static bool command_is_due(ad_companion *c, int64_t interval_us, int64_t now_us) {
    const bool due = now_us - c->command_us >= interval_us;
    c->command_us = due ? now_us : c->command_us;
    return due;
}

static void send_orders(ad_companion *c, int64_t now_us) {
    const float forced = 21196;
    const ad_guide *guide = &c->guide;
    ad_channel *channel = c->uav.channel;
    if (c->duty == AD_BLIND) {
        send_velocity(c, ad_blind_velocity(guide), vec3_zero(), now_us);
        return;
    }
    // ArduCopter leaves the ground only by NAV_TAKEOFF, and a setpoint would cancel that. It would
    // then brake over the ground, so setpoints start the moment that it lifts.
    if (guide->stage == AD_STAGE_LIFTING && c->uav.says_landed &&
        c->parameters.firmware == &ad_arducopter) {
        if (command_is_due(c, 1000000, now_us)) {
            ad_send_takeoff(channel, c->uav.system);
        }
        return;
    }
    send_velocity(c, guide->velocity, guide->acceleration, now_us);
    if (guide->wants_disarm && command_is_due(c, 100000, now_us)) {
        ad_send_command(
            channel, c->uav.system,
            (mavlink_command_long_t){.command = MAV_CMD_COMPONENT_ARM_DISARM, .param2 = forced});
    }
    if (c->duty == AD_PARTING && command_is_due(c, 250000, now_us)) {
        ad_send_mode(channel, c->uav.system, c->parameters.firmware->hold_mode);
    }
}

static void send_setpoint(ad_companion *c, int64_t now_us) {
    if (has_control(c)) {
        const int64_t gap_us = c->setpoint_us ? now_us - c->setpoint_us : 0;
        c->longest_gap_us = gap_us > c->longest_gap_us ? gap_us : c->longest_gap_us;
        c->setpoints++;
        send_orders(c, now_us);
    } else if (c->duty == AD_READY && c->uav.firmware == &ad_px4) {
        // PX4 enters Offboard only while setpoints stream, and ignores them until then.
        const vec3 parked = {c->platform.place_velocity.x, c->platform.place_velocity.y, -1};
        send_velocity(c, c->on_deck ? parked : c->uav.motion.velocity, vec3_zero(), now_us);
    }
    c->setpoint_us = now_us;
}

static void note_progress(ad_companion *c, ad_stage stage, int alarm) {
    const ad_guide *guide = &c->guide;
    c->takeoffs += stage == AD_STAGE_LIFTING && guide->stage == AD_STAGE_LEAVING;
    if (stage == AD_STAGE_SECURING && guide->stage != stage) {
        say(c, "contact not confirmed: going around");
    }
    if (guide->state.alarm != alarm && guide->state.alarm != AD_NO_ALARM) {
        say(c, "holding off: %s", ad_alarm_text(guide));
    }
}

static void run_ticks(ad_companion *c, int64_t now_us, const ad_news *news) {
    enum { LONGEST_STALL_US = 1000000 };
    const int64_t step_us = llroundf(1e6f * c->guide.lander.filter.step_s);
    if (now_us - c->tick_us > LONGEST_STALL_US) {
        c->tick_us = now_us - step_us;
    }
    if (news->camera == AD_NEW_FRAME && news->sighting.valid) {
        c->sighting = news->sighting.position;
        c->sighting_us = news->exposed_us;
        ad_offer_sighting(&c->guide, &news->sighting, news->exposed_us);
        if (c->duty == AD_REPORTING) {
            ad_send_landing_target(&c->history, &c->uav, &c->guide.lander.filter, &news->sighting,
                                   news->exposed_us, c->tick_us);
        }
    }
    while (now_us - c->tick_us >= step_us / 2) {
        c->tick_us += step_us;
        if (c->only_reports) {
            ad_remember_pose(&c->history, &c->uav, c->tick_us);
        } else if (c->duty == AD_GUIDING || c->duty == AD_PARTING) {
            const ad_stage stage = c->guide.stage;
            const int alarm = c->guide.state.alarm;
            ad_tick_guide(&c->guide, &c->uav, &c->platform, c->tick_us);
            note_progress(c, stage, alarm);
        }
    }
}

void ad_step_companion(ad_companion *companion, int64_t now_us, const ad_news *news) {
    ad_companion *c = companion;
    listen_to(c, c->uav.channel, now_us);
    listen_to(c, c->platform.channel, now_us);
    check_parameters(c);
    c->stopping |= news->stop;
    if (news->camera != AD_NO_FRAME) {
        c->frame_us = news->camera == AD_NEW_FRAME ? news->exposed_us : 0;
    }
    // A vehicle that is in our mode when first heard, or heard again, was not handed over.
    const bool is_offered = (c->uav.armed && c->uav.mode == AD_MODE_OURS) ||
                            is_quiet(&c->uav, AD_HEARTBEAT, heartbeat_limit_s, now_us);
    const bool is_handed_over = is_offered && !c->was_offered && c->uav.mode == AD_MODE_OURS;
    c->was_offered = is_offered;
    if (has_control(c)) {
        keep_control(c, now_us);
    } else if (c->stopping) {
        begin(c, AD_ENDED, now_us);
        return;
    } else {
        stand_by(c, is_handed_over, now_us);
    }
    run_ticks(c, now_us, news);
    if (now_us - c->setpoint_us >= SETPOINT_US - JITTER_US) {
        send_setpoint(c, now_us);
    }
    poll_mode(c, now_us);
    if (now_us >= c->chores_us) {
        do_chores(c, now_us);
    }
}

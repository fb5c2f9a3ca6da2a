#include "link/safety_pilot.h"

#include "link/parameter_check.h"

#include <stdio.h>
#include <string.h>

enum { UAV = 1, GROUND_STATION = 255 };

ad_status ad_open_safety_pilot(const ad_firmware *firmware, ad_safety_pilot *pilot,
                               ad_error *error) {
    *pilot = (ad_safety_pilot){.firmware = firmware,
                               .channel = {.system = GROUND_STATION,
                                           .component = MAV_COMP_ID_MISSIONPLANNER,
                                           .heeded = {UAV},
                                           .heeded_component = MAV_COMP_ID_AUTOPILOT1},
                               .uav = {.channel = &pilot->channel, .system = UAV}};
    return ad_open_port("udp:" AD_PILOT_PORT, &pilot->channel.port, error);
}

static void listen_in(ad_safety_pilot *pilot, int64_t now_us) {
    mavlink_message_t packet;
    while (ad_receive(&pilot->channel, &packet)) {
        if (packet.msgid == MAVLINK_MSG_ID_HEARTBEAT) {
            ad_take_telemetry(&pilot->uav, &packet, now_us);
        } else if (packet.msgid == MAVLINK_MSG_ID_PARAM_VALUE) {
            mavlink_param_value_t said;
            mavlink_msg_param_value_decode(&packet, &said);
            if (strncmp(pilot->sought, said.param_id, sizeof said.param_id) == 0) {
                *pilot->sought = '\0';
            }
        } else if (packet.msgid == MAVLINK_MSG_ID_STATUSTEXT) {
            mavlink_statustext_t said;
            mavlink_msg_statustext_decode(&packet, &said);
            if (said.severity <= MAV_SEVERITY_WARNING) {
                snprintf(pilot->last_text, sizeof pilot->last_text, "%.50s", said.text);
            }
        }
    }
}

static void arm(ad_safety_pilot *pilot) {
    ad_send_command(&pilot->channel, UAV,
                    (mavlink_command_long_t){.command = MAV_CMD_COMPONENT_ARM_DISARM, .param1 = 1});
}

static void climb(ad_safety_pilot *pilot) {
    const ad_mode px4_takeoff = {4, 2};
    const bool is_px4 = pilot->firmware == &ad_px4;
    if (!pilot->uav.armed) {
        ad_send_mode(&pilot->channel, UAV, is_px4 ? px4_takeoff : pilot->firmware->our_mode);
        arm(pilot);
    } else if (!is_px4) {
        ad_send_takeoff(&pilot->channel, UAV);
    }
}

void ad_step_safety_pilot(ad_safety_pilot *pilot, int64_t now_us) {
    const bool was_seeking = *pilot->sought; // the caller may have another name
    listen_in(pilot, now_us);
    ad_send(&pilot->channel, UAV, MAVLINK_MSG_ID_HEARTBEAT,
            &(mavlink_heartbeat_t){.type = MAV_TYPE_GCS,
                                   .autopilot = MAV_AUTOPILOT_INVALID,
                                   .mavlink_version = MAVLINK_VERSION});
    const bool is_ours = pilot->uav.mode == AD_MODE_OURS;
    if (*pilot->sought) {
        ad_ask_parameter(&pilot->channel, UAV, pilot->sought);
    } else if (pilot->task == AD_PILOT_CLIMB && !was_seeking) {
        climb(pilot);
    } else if (pilot->task == AD_PILOT_HOLD) {
        ad_send_mode(&pilot->channel, UAV, pilot->firmware->hold_mode);
    } else if (pilot->task == AD_PILOT_HAND_OVER && !is_ours) {
        ad_send_mode(&pilot->channel, UAV, pilot->firmware->our_mode);
    } else if (pilot->task == AD_PILOT_HAND_OVER && !pilot->uav.armed) {
        arm(pilot);
    } else if (pilot->task == AD_PILOT_HAND_OVER) {
        pilot->task = AD_PILOT_WATCH;
    }
}

#include "link/telemetry.h"

static const uint32_t message_ids[AD_TOPICS] = {
    MAVLINK_MSG_ID_HEARTBEAT,          MAVLINK_MSG_ID_ATTITUDE,
    MAVLINK_MSG_ID_LOCAL_POSITION_NED, MAVLINK_MSG_ID_GLOBAL_POSITION_INT,
    MAVLINK_MSG_ID_ATTITUDE_TARGET,    MAVLINK_MSG_ID_EXTENDED_SYS_STATE,
};

static const float top_speed_mps = 80;

// False for NaN too.
static bool within(vec3 a, float limit) {
    return fabsf(a.x) <= limit && fabsf(a.y) <= limit && fabsf(a.z) <= limit;
}

// False for a stamp from the future, from long ago, or from before the topic's last.
static bool note_stamp(ad_telemetry *vehicle, ad_topic topic, uint32_t boot_ms, int64_t now_us) {
    enum { EARLIEST_US = -100000, LATEST_US = 2000000, REORDERED_US = 30000 };
    const int64_t age_us = vehicle->clock.known ? ad_age_of_stamp(&vehicle->clock, boot_ms, now_us)
                                                : vehicle->assumed_latency_us;
    const int64_t taken_us = now_us - (age_us > 0 ? age_us : 0);
    if (age_us < EARLIEST_US - vehicle->clock.doubt_us || age_us > LATEST_US ||
        taken_us < vehicle->taken_us[topic] - REORDERED_US) {
        return false;
    }
    vehicle->taken_us[topic] = taken_us;
    return true;
}

static bool take_heartbeat(ad_telemetry *vehicle, const mavlink_message_t *packet) {
    mavlink_heartbeat_t beat;
    mavlink_msg_heartbeat_decode(packet, &beat);
    vehicle->firmware = ad_firmware_of(&beat);
    vehicle->mode =
        vehicle->firmware ? vehicle->firmware->kind_of(beat.custom_mode) : AD_MODE_AUTOMATIC;
    vehicle->armed = beat.base_mode & MAV_MODE_FLAG_SAFETY_ARMED;
    vehicle->failsafe = beat.system_status >= MAV_STATE_CRITICAL;
    return true;
}

static bool take_attitude(ad_telemetry *vehicle, const mavlink_message_t *packet, int64_t now_us) {
    const float top_rate_radps = 35; // a gyro's range
    mavlink_attitude_t said;
    mavlink_msg_attitude_decode(packet, &said);
    const vec3 rate = {said.rollspeed, said.pitchspeed, said.yawspeed};
    if (!within((vec3){said.roll, 2 * said.pitch, said.yaw / 2}, 3.15f) ||
        !within(rate, top_rate_radps) ||
        !note_stamp(vehicle, AD_ATTITUDE, said.time_boot_ms, now_us)) {
        return false;
    }
    float q[4];
    mavlink_euler_to_quaternion(said.roll, said.pitch, said.yaw, q);
    vehicle->motion.attitude = swap_attitude((quat){q[0], {q[1], q[2], q[3]}});
    vehicle->motion.rate = swap_body_axes(rate);
    return true;
}

// A value that the vehicle could not have reached since the last is believed only if it persists.
static bool is_believed(ad_telemetry *vehicle, ad_topic topic, vec3 change, float slack,
                        float fastest, int64_t now_us) {
    enum { JUMPS_TO_BELIEVE = 4 };
    const bool jumps = !within(change, slack + fastest * age_of(vehicle->taken_us[topic], now_us));
    vehicle->jumps[topic] = jumps ? vehicle->jumps[topic] + 1 : 0;
    return !jumps || vehicle->jumps[topic] >= JUMPS_TO_BELIEVE;
}

static bool take_local(ad_telemetry *vehicle, const mavlink_message_t *packet, int64_t now_us) {
    const float farthest_m = 1e6f, top_acceleration_mps2 = 40;
    mavlink_local_position_ned_t said;
    mavlink_msg_local_position_ned_decode(packet, &said);
    const vec3 position = swap_level_axes((vec3){said.x, said.y, said.z});
    const vec3 velocity = swap_level_axes((vec3){said.vx, said.vy, said.vz});
    if (!within(position, farthest_m) || !within(velocity, top_speed_mps)) {
        return false;
    }
    if (!is_believed(vehicle, AD_LOCAL_POSITION, sub(velocity, vehicle->motion.velocity), 1,
                     top_acceleration_mps2, now_us) ||
        !note_stamp(vehicle, AD_LOCAL_POSITION, said.time_boot_ms, now_us)) {
        return false;
    }
    vehicle->local_position = position;
    vehicle->motion.velocity = velocity;
    return true;
}

static bool take_global(ad_telemetry *vehicle, const mavlink_message_t *packet, int64_t now_us) {
    mavlink_global_position_int_t said;
    mavlink_msg_global_position_int_decode(packet, &said);
    const ad_geodetic place = {said.lat * 1e-7, said.lon * 1e-7, said.alt * 1e-3};
    const vec3 velocity = scale(swap_level_axes((vec3){said.vx, said.vy, said.vz}), 0.01f);
    const bool has_fix = said.lat != 0 || said.lon != 0; // ArduPilot sends zeros until then
    if (!has_fix || fabs(place.latitude_deg) > 90 || fabs(place.longitude_deg) > 180 ||
        place.altitude_m < -1000 || place.altitude_m > 12000 || !within(velocity, top_speed_mps) ||
        !is_believed(vehicle, AD_GLOBAL_POSITION, offset_between(vehicle->place, place), 20,
                     top_speed_mps, now_us) ||
        !note_stamp(vehicle, AD_GLOBAL_POSITION, said.time_boot_ms, now_us)) {
        return false;
    }
    vehicle->place = place;
    vehicle->place_velocity = velocity;
    return true;
}

static bool take_thrust(ad_telemetry *vehicle, const mavlink_message_t *packet, int64_t now_us) {
    mavlink_attitude_target_t said;
    mavlink_msg_attitude_target_decode(packet, &said);
    if (!(said.thrust >= 0 && said.thrust <= 1.01f) ||
        !note_stamp(vehicle, AD_THRUST, said.time_boot_ms, now_us)) {
        return false;
    }
    vehicle->thrust = said.thrust;
    return true;
}

static bool take_topic(ad_telemetry *vehicle, ad_topic topic, const mavlink_message_t *packet,
                       int64_t now_us) {
    switch (topic) {
    case AD_HEARTBEAT:
        vehicle->taken_us[topic] = now_us;
        return take_heartbeat(vehicle, packet);
    case AD_ATTITUDE:
        return take_attitude(vehicle, packet, now_us);
    case AD_LOCAL_POSITION:
        return take_local(vehicle, packet, now_us);
    case AD_GLOBAL_POSITION:
        return take_global(vehicle, packet, now_us);
    case AD_THRUST:
        return take_thrust(vehicle, packet, now_us);
    default:
        vehicle->taken_us[topic] = now_us;
        vehicle->says_landed =
            mavlink_msg_extended_sys_state_get_landed_state(packet) == MAV_LANDED_STATE_ON_GROUND;
        return true;
    }
}

bool ad_take_telemetry(ad_telemetry *vehicle, const mavlink_message_t *packet, int64_t now_us) {
    if (packet->msgid == MAVLINK_MSG_ID_TIMESYNC) {
        ad_take_timesync(&vehicle->clock, vehicle->channel, packet, now_us);
    }
    for (ad_topic topic = 0; topic < AD_TOPICS; topic++) {
        if (packet->msgid == message_ids[topic]) {
            if (!take_topic(vehicle, topic, packet, now_us)) {
                return false;
            }
            vehicle->counts[topic]++;
        }
    }
    return true;
}

void ad_ask_streams(ad_telemetry *vehicle, const int rates_hz[AD_TOPICS]) {
    for (ad_topic topic = 0; topic < AD_TOPICS; topic++) {
        if (4 * vehicle->counts[topic] < 3 * rates_hz[topic]) {
            ad_send_command(vehicle->channel, vehicle->system,
                            (mavlink_command_long_t){.command = MAV_CMD_SET_MESSAGE_INTERVAL,
                                                     .param1 = (float)message_ids[topic],
                                                     .param2 = 1e6f / (float)rates_hz[topic]});
        }
        vehicle->counts[topic] = 0;
    }
}

void ad_ask_once(const ad_telemetry *vehicle, ad_topic topic) {
    ad_send_command(vehicle->channel, vehicle->system,
                    (mavlink_command_long_t){.command = MAV_CMD_REQUEST_MESSAGE,
                                             .param1 = (float)message_ids[topic]});
}

own_motion ad_motion_at(const ad_telemetry *vehicle, int64_t at_us) {
    const float longest_s = 0.1f;
    const float ahead_s =
        clamp(age_of(vehicle->taken_us[AD_ATTITUDE], at_us), -longest_s, longest_s);
    own_motion motion = vehicle->motion;
    motion.attitude = quat_nudged(motion.attitude, scale(motion.rate, ahead_s));
    return motion;
}

ad_geodetic ad_place_at(const ad_telemetry *vehicle, int64_t at_us) {
    return place_beside(
        vehicle->place,
        scale(vehicle->place_velocity, age_of(vehicle->taken_us[AD_GLOBAL_POSITION], at_us)));
}

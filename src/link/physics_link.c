#include "link/physics_link.h"

#include "core/number.h"
#include "math/level.h"
#include "world/sensor_noise.h"

#include <stdio.h>
#include <string.h>

enum { PATIENCE_MS = 250, BOOTING_PATIENCE_MS = 2 };

ad_status ad_open_physics(const ad_firmware *firmware, random_key key, ad_physics_link *link,
                          ad_error *error) {
    *link = (ad_physics_link){.firmware = firmware,
                              .step_us = ad_physics_step_us(firmware),
                              .channel = {.system = 1,
                                          .component = MAV_COMP_ID_PERIPHERAL,
                                          .heeded = {1},
                                          .heeded_component = MAV_COMP_ID_AUTOPILOT1},
                              .key = key,
                              .sent_steps = -1};
    return ad_open_port(firmware == &ad_px4 ? "tcpin:4560" : "udp:9002", &link->channel.port,
                        error);
}

void ad_close_physics(ad_physics_link *link) {
    ad_close_port(&link->channel.port);
}

static char *put_list(char *at, const char *key, const float *values, int count) {
    at = stpcpy(at, key);
    for (int i = 0; i < count; i++) {
        *at++ = i ? ',' : '[';
        at = ad_put_nine_digits(at, values[i]);
    }
    return stpcpy(at, "]");
}

static char *put_vector(char *at, const char *key, vec3 v) {
    return put_list(at, key, (float[]){v.x, v.y, v.z}, 3);
}

// ArduPilot adds its own sensor noise and GNSS lag. It truncates each step to whole microseconds,
// so the steps are stated a hair long.
static void send_json(ad_physics_link *link, const ad_true_motion *motion) {
    const quat q = swap_attitude(motion->attitude);
    char text[640];
    char *at = text + sprintf(text, "\n{\"timestamp\":%.10f,\"no_time_sync\":1,",
                              (double)(motion->steps + 1) * (1e-6 * link->step_us + 1e-9));
    at = put_vector(at, "\"imu\":{\"gyro\":", swap_body_axes(motion->rate));
    at = put_vector(at, ",\"accel_body\":", swap_body_axes(motion->specific_force));
    at = put_vector(at, "},\"position\":", swap_level_axes(motion->position));
    at = put_list(at, ",\"quaternion\":", (float[]){q.w, q.v.x, q.v.y, q.v.z}, 4);
    at = put_vector(at, ",\"velocity\":", swap_level_axes(motion->velocity));
    at = stpcpy(at, "}\n");
    ad_write_port(&link->channel.port, text, at - text, &link->channel.port.sender);
}

// A packet that ArduPilot repeats, because we were slow, is not a new step.
static bool read_servos(ad_physics_link *link) {
    enum { MAGIC_16 = 18458, MAGIC_32 = 29569, SHORTEST = 40 };
    struct {
        uint16_t magic, frame_rate;
        uint32_t frame_count;
        uint16_t pwm_us[32];
    } packet;
    ad_await_port(&link->channel.port, PATIENCE_MS);
    if (ad_read_port(&link->channel.port, &packet, sizeof packet) < SHORTEST ||
        (packet.magic != MAGIC_16 && packet.magic != MAGIC_32) ||
        (link->in_lockstep && packet.frame_count == link->frame_count)) {
        return false;
    }
    link->in_lockstep = true;
    link->frame_count = packet.frame_count;
    for (int i = 0; i < AD_MAX_ROTORS; i++) {
        link->outputs[i] = clamp(1e-3f * (float)(packet.pwm_us[i] - 1000), 0, 1);
    }
    return true;
}

static ad_exchange exchange_json(ad_physics_link *link, const ad_true_motion *motion) {
    if (link->in_lockstep && link->sent_steps != motion->steps) {
        link->sent_steps = motion->steps;
        send_json(link, motion);
    }
    return read_servos(link) ? AD_ANSWERED : AD_ABSENT;
}

static uint64_t hil_time_us(const ad_physics_link *link, const ad_true_motion *motion) {
    return (uint64_t)(motion->steps + 1) * link->step_us;
}

static void send_hil_gps(ad_physics_link *link, const ad_true_motion *motion) {
    vec3 noise[2];
    draw_noise(link->key, (whole)motion->steps, 210, 2, noise);
    const ad_geodetic place =
        place_beside(AD_SITL_HOME, add_scaled(motion->position, noise[0], 0.03f));
    const vec3 cmps = scale(swap_level_axes(add_scaled(motion->velocity, noise[1], 0.03f)), 100);
    ad_send(&link->channel, 1, MAVLINK_MSG_ID_HIL_GPS,
            &(mavlink_hil_gps_t){.time_usec = hil_time_us(link, motion),
                                 .lat = (int32_t)lround(place.latitude_deg * 1e7),
                                 .lon = (int32_t)lround(place.longitude_deg * 1e7),
                                 .alt = (int32_t)lround(place.altitude_m * 1e3),
                                 .eph = 50,
                                 .epv = 80,
                                 .vel = (uint16_t)level_norm(cmps),
                                 .vn = (int16_t)lroundf(cmps.x),
                                 .ve = (int16_t)lroundf(cmps.y),
                                 .vd = (int16_t)lroundf(cmps.z),
                                 .cog = UINT16_MAX,
                                 .fix_type = GPS_FIX_TYPE_3D_FIX,
                                 .satellites_visible = 16});
}

// PX4 takes a sensor without noise to be stuck.
static void send_hil_sensors(ad_physics_link *link, const ad_true_motion *motion) {
    enum { IMU = 0x3f, COMPASS_AND_BAROMETER = 0x1bc0, SLOW_EVERY = 5 };
    const vec3 field_gauss = {0.0128f, 0.2150f, -0.4310f};
    const axes body = axes_of(motion->attitude);
    vec3 noise[4];
    draw_noise(link->key, (whole)motion->steps, 200, 4, noise);
    const vec3 force = swap_body_axes(add_scaled(motion->specific_force, noise[0], 0.1f));
    const vec3 rate = swap_body_axes(add_scaled(motion->rate, noise[1], 0.01f));
    const vec3 field = swap_body_axes(add_scaled(to_body(&body, field_gauss), noise[2], 0.002f));
    const double altitude_m = AD_SITL_HOME.altitude_m + motion->position.z + 0.1 * noise[3].x;
    ad_send(&link->channel, 1, MAVLINK_MSG_ID_HIL_SENSOR,
            &(mavlink_hil_sensor_t){
                .time_usec = hil_time_us(link, motion),
                .xacc = force.x,
                .yacc = force.y,
                .zacc = force.z,
                .xgyro = rate.x,
                .ygyro = rate.y,
                .zgyro = rate.z,
                .xmag = field.x,
                .ymag = field.y,
                .zmag = field.z,
                .abs_pressure = (float)(1013.25 * pow(1 - 2.25577e-5 * altitude_m, 5.25588)),
                .pressure_alt = (float)altitude_m,
                .temperature = 15,
                .fields_updated = IMU | (motion->steps % SLOW_EVERY ? 0 : COMPASS_AND_BAROMETER)});
}

// True once the outputs for this time have come.
static bool read_controls(ad_physics_link *link, uint64_t time_us) {
    bool is_current = false;
    mavlink_message_t packet;
    while (!is_current && ad_receive(&link->channel, &packet)) {
        if (packet.msgid == MAVLINK_MSG_ID_HIL_ACTUATOR_CONTROLS) {
            mavlink_hil_actuator_controls_t said;
            mavlink_msg_hil_actuator_controls_decode(&packet, &said);
            const bool armed = said.mode & MAV_MODE_FLAG_SAFETY_ARMED;
            for (int i = 0; i < AD_MAX_ROTORS; i++) {
                link->outputs[i] = armed ? fminf(1, fmaxf(1e-3f, said.controls[i])) : 0;
            }
            link->in_lockstep = true;
            is_current = said.time_usec >= time_us;
        }
    }
    return is_current;
}

static ad_exchange exchange_hil(ad_physics_link *link, const ad_true_motion *motion) {
    enum { GPS_EVERY = 25 };
    ad_port *port = &link->channel.port;
    if (port->fd < 0) {
        ad_await_port(port, PATIENCE_MS);
        read_controls(link, 0); // which accepts the connection
        return AD_ABSENT;
    }
    if (motion->steps % GPS_EVERY == 0) {
        send_hil_gps(link, motion);
    }
    send_hil_sensors(link, motion);
    const int patience_ms = link->in_lockstep ? PATIENCE_MS : BOOTING_PATIENCE_MS;
    const int64_t until_us = ad_now_us() + 1000 * patience_ms;
    do {
        ad_await_port(port, patience_ms);
        if (read_controls(link, hil_time_us(link, motion))) {
            return AD_ANSWERED;
        }
    } while (ad_now_us() < until_us && port->fd >= 0);
    return AD_UNANSWERED;
}

ad_exchange ad_exchange_physics(ad_physics_link *link, const ad_true_motion *motion) {
    return link->firmware == &ad_px4 ? exchange_hil(link, motion) : exchange_json(link, motion);
}

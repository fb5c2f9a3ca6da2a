// MAVLink as the companion takes it, telemetry logs, signing keys, the simulator's feed of frames,
// the autopilots' motor outputs, and links' URLs. Nothing here opens a port.
#include "input.h"

#include "core/error.h"
#include "files/mavlink_files.h"
#include "files/scenario.h"
#include "link/companion.h"
#include "link/feed.h"
#include "link/physics_link.h"
#include "mission/landing.h"

#include <string.h>
#include <unistd.h>

enum { UAV = 1, PLATFORM = 2, START_US = 1000000, STEP_US = 20000, MOST_STEPS = 400 };

static ad_channel channel;
static ad_companion companion;

static void ignore([[maybe_unused]] void *context, [[maybe_unused]] const char *text) {
}

static void start_companion(bool only_reports, bool on_deck) {
    static ad_scenario scenario;
    ad_error error;
    REQUIRE(scenario.model ||
            ad_scenario_load("landing-slow", (ad_texts){}, &scenario, &error) == AD_OK);
    const ad_landing_model *model = scenario.model;
    channel = (ad_channel){
        .system = UAV, .heeded = {UAV, PLATFORM}, .heeded_component = MAV_COMP_ID_AUTOPILOT1};
    companion = (ad_companion){.uav = {.channel = &channel, .system = UAV},
                               .platform = {.channel = &channel, .system = PLATFORM},
                               .guide = {.lander = model->lander,
                                         .deck_height_m = model->settings.deck.height_m,
                                         .deck_radius_m = model->settings.deck.radius_m},
                               .only_reports = only_reports,
                               .on_deck = on_deck,
                               .note = ignore};
}

// Whatever it has been told, it must ask for a motion that a multirotor could have.
static void step(int64_t now_us, const ad_news *news) {
    ad_step_companion(&companion, now_us, news);
    REQUIRE(norm(companion.guide.velocity) < 1000 && norm(companion.guide.acceleration) < 1000);
}

static FILE *stream_of(ad_bytes bytes) {
    FILE *stream = fmemopen(bytes.data, bytes.size + 1, "r");
    REQUIRE(stream);
    return stream;
}

static ad_status replay_log(bool is_signed, ad_error *error) {
    const ad_bytes bytes = next_piece();
    FILE *stream = stream_of(bytes);
    start_companion(false, false);
    if (is_signed) {
        ad_sign_channel(&channel, (uint8_t[AD_SIGNING_KEY_SIZE]){}, 0);
    }
    int64_t now_us = 0;
    for (ad_tlog_entry entry; ad_read_tlog_entry(stream, &entry);) {
        now_us = entry.unix_us > now_us ? entry.unix_us : now_us;
        ad_inject(&channel, entry.packet, entry.size);
        step(now_us, &(ad_news){});
    }
    fclose(stream);
    free(bytes.data);
    return channel.counts.received > 0 ? AD_OK : AD_FAIL(error, AD_BAD_INPUT, "nothing was heeded");
}

static ad_status replay_plain_log(ad_error *error) {
    return replay_log(false, error);
}

static ad_status replay_signed_log(ad_error *error) {
    return replay_log(true, error);
}

// Random bytes never pass a checksum, so a flight's input is a script of payloads.
enum { SIGHTING = 0, SAFE_PARAMETERS = 255 };
typedef struct script_line {
    uint8_t system; // or one of the two above
    uint8_t id;
    uint8_t steps;  // to take afterwards
    uint8_t camera; // an ad_camera_news, then bits for a sighting and for a stop
    uint8_t payload[28];
} script_line;

static uint8_t *pack(uint8_t *at, const script_line *line, int64_t now_us) {
    const mavlink_msg_entry_t *entry = mavlink_get_msg_entry(line->id);
    if (!entry) {
        return at;
    }
    mavlink_message_t packet = {.msgid = line->id};
    uint32_t words[MAVLINK_MAX_PAYLOAD_LEN / 4 + 1] = {};
    memcpy(words, line->payload, sizeof line->payload);
    if (line->id == MAVLINK_MSG_ID_ATTITUDE_TARGET) {
        words[8] = words[1]; // the thrust lies beyond a line's payload
    }
    if (line->id >= MAVLINK_MSG_ID_ATTITUDE && line->id <= MAVLINK_MSG_ID_ATTITUDE_TARGET) {
        words[0] += (uint32_t)(now_us / 1000); // a script's stamps count from now
    }
    memcpy(_MAV_PAYLOAD_NON_CONST(&packet), words, entry->max_msg_len);
    mavlink_finalize_message_buffer(&packet, line->system, MAV_COMP_ID_AUTOPILOT1,
                                    &(mavlink_status_t){}, entry->min_msg_len, entry->max_msg_len,
                                    entry->crc_extra);
    return at + mavlink_msg_to_send_buffer(at, &packet);
}

enum { STREAMS = 8 };

// Each step sends the latest message of each stream again, so that a short script flies for long.
static void send_streams(const script_line *streams, int64_t now_us) {
    uint8_t bytes[STREAMS * MAVLINK_MAX_PACKET_LEN], *at = bytes;
    for (int i = 0; i < STREAMS && streams[i].system; i++) {
        at = pack(at, &streams[i], now_us);
    }
    ad_inject(&channel, bytes, at - bytes);
}

static void keep_stream(script_line *streams, const script_line *line) {
    const bool is_stream =
        line->id != MAVLINK_MSG_ID_PARAM_VALUE && line->id != MAVLINK_MSG_ID_TIMESYNC;
    for (script_line *kept = streams; is_stream && kept < streams + STREAMS; kept++) {
        if (!kept->system || (kept->system == line->system && kept->id == line->id)) {
            *kept = *line;
            return;
        }
    }
}

static void send_line(const script_line *line, int64_t now_us) {
    uint8_t packet[MAVLINK_MAX_PACKET_LEN];
    ad_inject(&channel, packet, pack(packet, line, now_us) - packet);
    step(now_us, &(ad_news){});
}

static void send_safe_parameters(int64_t now_us) {
    for (const ad_parameter_rule *rule = companion.parameters.rules; rule && rule->name; rule++) {
        mavlink_param_value_t reply = {.param_value = rule->test == AD_BITS_SET ? (float)rule->bits
                                                                                : rule->advised,
                                       .param_type = MAV_PARAM_TYPE_REAL32};
        memcpy(reply.param_id, rule->name, strnlen(rule->name, sizeof reply.param_id));
        script_line line = {.system = UAV, .id = MAVLINK_MSG_ID_PARAM_VALUE};
        memcpy(line.payload, &reply, MAVLINK_MSG_ID_PARAM_VALUE_LEN);
        send_line(&line, now_us);
    }
}

static ad_status follow_script(bool only_reports, bool on_deck, ad_error *error) {
    const ad_bytes bytes = next_piece();
    start_companion(only_reports, on_deck);
    script_line line, streams[STREAMS] = {};
    ad_news news = {};
    int64_t now_us = START_US;
    for (size_t at = 0; at + sizeof line <= bytes.size; at += sizeof line) {
        memcpy(&line, bytes.data + at, sizeof line);
        news.camera = line.camera % 4 % 3;
        news.stop = line.camera & 8;
        news.sighting.valid = line.camera & 4;
        if (line.system == SIGHTING) {
            const int8_t *at_4cm = (const int8_t *)line.payload;
            news.sighting.position = scale((vec3){at_4cm[0], at_4cm[1], at_4cm[2]}, 0.04f);
            news.sighting.bearing_sigma_rad = news.sighting.range_sigma_m =
                1e-3f * (float)(1 + line.payload[3]);
        } else if (line.system == SAFE_PARAMETERS) {
            send_safe_parameters(now_us);
        } else {
            send_line(&line, now_us);
            keep_stream(streams, &line);
        }
        for (int i = 0; i < line.steps && now_us < START_US + MOST_STEPS * STEP_US; i++) {
            news.exposed_us = now_us += STEP_US;
            send_streams(streams, now_us);
            step(now_us, &news);
        }
    }
    free(bytes.data);
    return companion.handovers > 0 || companion.duty == AD_REPORTING
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "it waits for %s", companion.lacks);
}

static ad_status land(ad_error *error) {
    return follow_script(false, false, error);
}

static ad_status take_off(ad_error *error) {
    return follow_script(false, true, error);
}

static ad_status report_target(ad_error *error) {
    return follow_script(true, false, error);
}

static ad_status read_key(ad_error *error) {
    return ad_read_signing_key("key", (uint8_t[AD_SIGNING_KEY_SIZE]){}, error);
}

static ad_status read_feed(ad_error *error) {
    const ad_bytes bytes = next_piece();
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    REQUIRE(send(ends[1], bytes.data, bytes.size, MSG_DONTWAIT) >= 0);
    close(ends[1]);
    ad_port port = {.fd = ends[0]};
    ad_image frame = {};
    ad_status status = AD_OK;
    for (bool ended = false; status == AD_OK && !ended;) {
        status = ad_read_feed(&port, &(ad_feed_record){}, &frame, &ended, error);
    }
    close(ends[0]);
    ad_free_image(&frame);
    free(bytes.data);
    return status;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for stand-ins
bool __wrap_ad_await_port([[maybe_unused]] const ad_port *port, [[maybe_unused]] int timeout_ms) {
    return true;
}

size_t __wrap_ad_read_port([[maybe_unused]] ad_port *port, void *bytes, size_t size) {
    const ad_bytes piece = next_piece();
    size = piece.size < size ? piece.size : size;
    memcpy(bytes, piece.data, size);
    free(piece.data);
    return size;
}
// NOLINTEND(bugprone-reserved-identifier)

static ad_status read_outputs(const ad_firmware *firmware, ad_error *error) {
    static ad_physics_link link;
    link = (ad_physics_link){.firmware = firmware,
                             .channel = {.heeded = {UAV},
                                         .heeded_component = MAV_COMP_ID_AUTOPILOT1,
                                         .port = {.opened = true, .fd = -1}}};
    ad_exchange_physics(&link, &(ad_true_motion){});
    for (int i = 0; i < AD_MAX_ROTORS; i++) {
        REQUIRE(link.outputs[i] >= 0 && link.outputs[i] <= 1);
    }
    return link.in_lockstep ? AD_OK : AD_FAIL(error, AD_BAD_INPUT, "no outputs came");
}

static ad_status read_servos(ad_error *error) {
    return read_outputs(&ad_arducopter, error);
}

static ad_status read_controls(ad_error *error) {
    return read_outputs(&ad_px4, error);
}

static ad_status read_url(ad_error *error) {
    const ad_bytes text = next_piece();
    ad_link_url url;
    const ad_status status = ad_parse_link_url((const char *)text.data, &url, error);
    free(text.data);
    REQUIRE(status != AD_OK ||
            (url.kind == AD_SERIAL ? url.speed != B0 : url.port > 0 && *url.name));
    return status;
}

const fuzz_reader fuzz_readers[] = {
    {"tlog", replay_plain_log},
    {"signed tlog", replay_signed_log},
    {"landing", land},
    {"take-off", take_off},
    {"target", report_target},
    {"key", read_key},
    {"feed", read_feed},
    {"servos", read_servos},
    {"controls", read_controls},
    {"url", read_url},
    {},
};

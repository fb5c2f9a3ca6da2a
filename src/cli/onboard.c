#include "cli/flight_folder.h"

#include "cli/onboard_camera.h"
#include "cli/onboard_log.h"
#include "files/mavlink_files.h"
#include "report/json.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct onboard_options {
    scenario_options common;
    camera_options camera;
    const char *link, *platform_link, *key, *mode, *out;
    int64_t system, platform_system;
    bool on_deck;
} onboard_options;

typedef struct session {
    onboard_options given;
    ad_scenario scenario;
    ad_channel channels[2];
    ad_companion companion;
    onboard_camera *camera;
    camera_counts frames;
    onboard_log log;
    FILE *replay;
    char folder[64];
    sigset_t stops;
    bool has_priority;
} session;

// Every thread blocks these signals, so a second one cannot cut short the move away.
static bool is_told_to_stop(const session *s) {
    return sigtimedwait(&s->stops, nullptr, &(struct timespec){}) > 0;
}

static bool step(session *s, int64_t now_us) {
    ad_news news = s->camera ? camera_news(s->camera) : (ad_news){};
    news.stop |= is_told_to_stop(s);
    set_log_time(&s->log, now_us);
    ad_step_companion(&s->companion, now_us, &news);
    log_state(&s->log, &s->companion);
    return s->companion.duty != AD_ENDED;
}

static void fly_in_real_time(session *s) {
    const int64_t step_us = llroundf(1e6f * s->companion.guide.lander.filter.step_s);
    s->has_priority = pthread_setschedparam(pthread_self(), SCHED_FIFO,
                                            &(struct sched_param){.sched_priority = 20}) == 0;
    for (int64_t due_us = ad_now_us(); step(s, ad_now_us());) {
        due_us += ((ad_now_us() - due_us) / step_us + 1) * step_us;
        const struct timespec due = {due_us / 1000000, due_us % 1000000 * 1000};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, nullptr);
    }
}

static void replay_log(session *s) {
    int64_t now_us = 0;
    for (ad_tlog_entry entry; ad_read_tlog_entry(s->replay, &entry);) {
        now_us = entry.unix_us > now_us ? entry.unix_us : now_us;
        s->log.start_us = s->log.start_us ? s->log.start_us : now_us;
        ad_inject(&s->channels[0], entry.packet, entry.size);
        if (!step(s, now_us)) {
            return;
        }
    }
}

static void *fly(void *context) {
    session *s = context;
    if (s->replay) {
        replay_log(s);
    } else if (s->given.camera.lockstep) {
        for (int64_t now_us; next_lockstep(s->camera, &now_us) && step(s, now_us);) {
        }
    } else {
        fly_in_real_time(s);
    }
    end_log(&s->log);
    return nullptr;
}

static ad_status open_links(session *s, ad_error *error) {
    const onboard_options *given = &s->given;
    const char *urls[] = {given->link, given->platform_link};
    uint8_t key[AD_SIGNING_KEY_SIZE];
    AD_TRY(given->key ? ad_read_signing_key(given->key, key, error) : AD_OK);
    for (int i = 0; i < 2 && urls[i]; i++) {
        ad_channel *channel = &s->channels[i];
        channel->system = given->system;
        channel->component = MAV_COMP_ID_ONBOARD_COMPUTER;
        channel->heeded[0] = i == 0 ? given->system : 0;
        channel->heeded[1] = i == 1 || !urls[1] ? given->platform_system : 0;
        channel->heeded_component = MAV_COMP_ID_AUTOPILOT1;
        channel->tap = (ad_packet_tap){log_packet, &s->log};
        if (given->key) {
            ad_sign_channel(channel, key, (uint8_t)i);
        }
        if (i == 0 && strncmp(urls[i], "file:", strlen("file:")) == 0) {
            s->replay = fopen(urls[i] + strlen("file:"), "rbe");
            return s->replay ? AD_OK : AD_FAIL(error, AD_BAD_INPUT, "%s: %m", urls[i]);
        }
        AD_TRY(ad_open_port(urls[i], &channel->port, error));
    }
    return AD_OK;
}

static ad_status check_options(const onboard_options *given, ad_error *error) {
    if (!given->link) {
        return AD_FAIL(error, AD_BAD_INPUT, "give --link URL, the way to the autopilot");
    }
    if (strcmp(given->mode, "guide") != 0 && strcmp(given->mode, "target") != 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "--mode: expected guide or target, found '%s'",
                       given->mode);
    }
    if (given->system == given->platform_system) {
        return AD_FAIL(error, AD_BAD_INPUT, "--system-id and --platform-id are both %d",
                       (int)given->system);
    }
    return AD_OK;
}

static ad_status set_up(session *s, const invocation *call, ad_error *error) {
    onboard_options *given = &s->given;
    AD_TRY(check_options(given, error));
    AD_TRY(load_landing(call, &given->common, &s->scenario, error));
    const ad_landing_model *model = s->scenario.model;
    AD_TRY(open_links(s, error));
    s->companion = (ad_companion){
        .uav = {.channel = &s->channels[0], .system = given->system},
        .platform = {.channel = &s->channels[given->platform_link != nullptr],
                     .system = given->platform_system,
                     .assumed_latency_us =
                         llroundf(1e6f * model->settings.sensors.report_latency_s)},
        .guide = {.lander = model->lander,
                  .deck_height_m = model->settings.deck.height_m,
                  .deck_radius_m = model->settings.deck.radius_m},
        .report_rate_hz = (int)ceilf(model->settings.sensors.report_rate_hz),
        .only_reports = strcmp(given->mode, "target") == 0,
        .on_deck = given->on_deck,
        .note = log_note,
        .context = &s->log,
    };
    sigemptyset(&s->stops);
    sigaddset(&s->stops, SIGTERM);
    sigaddset(&s->stops, SIGINT);
    sigaddset(&s->stops, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &s->stops, nullptr);
    signal(SIGPIPE, SIG_IGN); // whoever read our status may go away in mid-flight
    signal(SIGTSTP, SIG_IGN);
    AD_TRY(s->replay ? AD_OK : open_camera(&given->camera, model, &s->camera, error));
    if (!given->out) {
        strftime(s->folder, sizeof s->folder, "flight-%Y%m%d-%H%M%S",
                 localtime(&(time_t){time(nullptr)}));
        given->out = s->folder;
    }
    return open_log(given->out, s->replay || given->camera.lockstep, &s->log, error);
}

static json_t *messages_json(const ad_link_counts *a, const ad_link_counts *b) {
    const struct {
        const char *name;
        int64_t count;
    } sums[] = {
        {"received", a->received + b->received},
        {"sent", a->sent + b->sent},
        {"corrupt", a->corrupt + b->corrupt},
        {"badly_signed", a->badly_signed + b->badly_signed},
        {"foreign", a->foreign + b->foreign},
        {"absurd", a->absurd + b->absurd},
    };
    json_t *messages = json_object();
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++) {
        json_object_set_new(messages, sums[i].name, json_integer(sums[i].count));
    }
    return messages;
}

static json_t *summary_of(const session *s) {
    const ad_companion *c = &s->companion;
    const ad_firmware *firmware = c->parameters.firmware;
    json_t *frames =
        json_pack("{s:I, s:I, s:I}", "searched", (json_int_t)s->frames.frames, "skipped",
                  (json_int_t)s->frames.skipped, "with_pad", (json_int_t)s->frames.sightings);
    return json_pack(
        "{s:i, s:o, s:s?, s:f, s:i, s:i, s:i, s:I, s:f, s:b, s:I, s:o, s:o}", "format", 1, "folder",
        ad_json_text(s->given.out), "autopilot", firmware ? firmware->name : nullptr, "duration_s",
        1e-6 * (double)(s->log.now_us - s->log.start_us), "handovers", c->handovers, "landings",
        c->landings, "takeoffs", c->takeoffs, "setpoints", (json_int_t)c->setpoints,
        "longest_setpoint_gap_s", 1e-6 * (double)c->longest_gap_us, "real_time_priority",
        s->has_priority, "log_records_dropped", (json_int_t)s->log.dropped, "frames", frames,
        "messages", messages_json(&s->channels[0].counts, &s->channels[1].counts));
}

// The report calls a flight that neither landed nor took off a timeout.
static ad_status write_results(session *s, const char *title, json_t *summary, ad_error *error) {
    const ad_companion *c = &s->companion;
    ad_variant flown = {.summary.runs = 1, .flights = {s->log.plots.trace}, .flight_count = 1};
    flown.flights[0].result = (ad_result){
        .outcome = c->landings + c->takeoffs > 0 ? AD_SUCCESS : AD_TIMEOUT,
        .metrics = {c->handovers, c->landings, c->takeoffs, 1e-6f * (float)c->longest_gap_us}};
    flown.summary.outcomes[flown.flights[0].result.outcome] = 1;
    return write_flight_results(s->given.out, &onboard_tables, &flown, title, summary, error);
}

static ad_status report(session *s, const invocation *call, const char *title, ad_error *error) {
    const ad_companion *c = &s->companion;
    const ad_link_counts *counts = &s->channels[0].counts;
    json_t *summary = summary_of(s);
    ad_status status = write_results(s, title, summary, error);
    if (*c->unsafe) {
        status = AD_FAIL(error, AD_BAD_INPUT, "%s's parameters are not safe over a deck:%s",
                         c->parameters.firmware->name, c->unsafe);
    } else if (s->replay && counts->received + counts->foreign == 0) {
        status = AD_FAIL(error, AD_BAD_INPUT, "%s: %s", s->given.link,
                         counts->badly_signed > 0 ? "no message is signed with --key"
                                                  : "not a telemetry log");
    } else if (status == AD_OK && call->json) {
        status = ad_write_json(stdout, json_incref(summary), error);
    } else if (status == AD_OK) {
        printf("Handovers %d, landings %d, take-offs %d. Report: %s/report.html\n", c->handovers,
               c->landings, c->takeoffs, s->given.out);
    }
    json_decref(summary);
    return status;
}

static ad_status run_session(session *s, invocation *call, const char *title, ad_error *error) {
    AD_TRY(set_up(s, call, error));
    pthread_t flying;
    if (pthread_create(&flying, nullptr, fly, s) != 0) {
        return AD_FAIL(error, AD_FAILED, "cannot start a thread");
    }
    write_log(&s->log);
    pthread_join(flying, nullptr);
    const ad_status camera = close_camera(s->camera, &s->frames, error);
    s->camera = nullptr;
    if (camera != AD_OK) {
        ad_error ignored;
        json_t *summary = summary_of(s);
        write_results(s, title, summary, &ignored);
        json_decref(summary);
        return camera;
    }
    AD_TRY(close_log(&s->log, error));
    return report(s, call, title, error);
}

static ad_status read_options(invocation *call, onboard_options *given, ad_error *error) {
    *given =
        (onboard_options){SCENARIO_DEFAULTS, .camera = {.video = "/dev/video0", .pixels = "gray"},
                          .mode = "guide", .system = 1, .platform_system = 2};
    camera_options *camera = &given->camera;
    const command_option options[] = {
        {"link", "URL", "the way to the UAV's autopilot", .text = &given->link},
        {"platform-link", "URL", "the way to the platform's (default: the same link)",
         .text = &given->platform_link},
        {"system-id", "N", "the UAV's MAVLink system id (default: 1)", .whole = &given->system,
         .min = 1, .max = 255},
        {"platform-id", "N", "the platform's (default: 2)", .whole = &given->platform_system,
         .min = 1, .max = 255},
        {"key", "FILE", "sign with this MAVLink 2 key, and ignore what is not",
         .text = &given->key},
        {"mode", "guide|target", "fly it (default), or only send LANDING_TARGET",
         .text = &given->mode},
        {"on-deck", nullptr, "it stands on the deck, so the first handover is a take-off",
         .flag = &given->on_deck},
        {"video", "INPUT", "as for detect (default: /dev/video0), or a simulator at tcp:PORT",
         .text = &camera->video},
        {"camera", "FILE", "its OpenCV or ROS calibration", .text = &camera->calibration},
        {"camera-turn-deg", "A", "the top of its image is this far left of forward",
         .text = &camera->turn_deg},
        {"size", "WxH", "of its frames (default: the calibration's)", .text = &camera->size},
        {"pixels", "NAME", "of raw frames, as for detect (default: gray)", .text = &camera->pixels},
        {"lockstep", nullptr, "keep the simulator's time, not the clock's",
         .flag = &camera->lockstep},
        {"out", "DIR", "for the logs and the report (default: flight-DATE-TIME)",
         .text = &given->out},
        SCENARIO_OPTIONS(given->common),
        {},
    };
    return parse_options(call, options, error);
}

static ad_status onboard(invocation *call, ad_error *error) {
    static session s; // the channels' buffers are large
    const ad_command_line title = typed_words(call);
    AD_TRY(read_options(call, &s.given, error));
    const ad_status status = run_session(&s, call, title.text + 1, error);
    ad_error ignored;
    close_camera(s.camera, &s.frames, &ignored);
    close_log(&s.log, &ignored);
    close_in_folder(&s.replay, "", &ignored);
    free(s.log.plots.trace.values);
    ad_close_port(&s.channels[0].port);
    ad_close_port(&s.channels[1].port);
    ad_scenario_free(&s.scenario);
    return status;
}

const command onboard_command = {
    .name = "onboard",
    .operands = "SCENARIO --link URL",
    .summary = "Land a PX4 or ArduCopter multirotor from its companion computer",
    .min_operands = 1,
    .max_operands = 1,
    .details =
        "URL is serial:DEVICE:BAUD; udp:[HOST:]PORT or tcpin:[HOST:]PORT, which listen;\n"
        "udpout:[HOST:]PORT or tcp:[HOST:]PORT, which connect; or file:LOG.tlog, to read a log.\n"
        "HOST is loopback unless given. It flies only after the pilot switches to Offboard or\n"
        "Guided. Ctrl-C moves the UAV clear of the platform, and then ends.\n"
        "Nothing here has flown on hardware: read docs/first-flight.md first.\n\n"
        "  aerodock onboard mine.yaml --link serial:/dev/ttyAMA0:921600 \\\n"
        "      --platform-link serial:/dev/ttyUSB0:57600 --camera camera.yaml\n",
    .run = onboard,
};

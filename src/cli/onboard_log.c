#include "cli/onboard_log.h"

#include "campaign/csv.h"
#include "cli/flight_folder.h"
#include "core/error.h"
#include "core/text.h"

#include <endian.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static const ad_column trace[] = {
    {"t_s", "time since the start", nullptr},
    {"x_m", "the feet east of the pad, as estimated", "Position from the pad (m)"},
    {"y_m", "north of it", "Position from the pad (m)"},
    {"z_m", "above it", "Position from the pad (m)"},
    {"vx_mps", "velocity over the ground, east", "Level velocity (m/s)"},
    {"vy_mps", "north", "Level velocity (m/s)"},
    {"vz_mps", "up", "Climb (m/s)"},
    {"wanted_vx_mps", "the setpoint, east", "Level velocity (m/s)"},
    {"wanted_vy_mps", "north", "Level velocity (m/s)"},
    {"wanted_vz_mps", "up", "Climb (m/s)"},
    {"phase", "the lander's phase, as in a simulated landing", "Phase"},
    {"stage", "0 landing, 1 securing, 2 lifting, 3 standing off, 4 stuck", "Phase"},
    {"hover_thrust", "what it took to hover", "Thrust"},
    {"duty", "0 waiting, 1 ready, 2 guiding, 3 blind, 4 parting, 5 reporting", "Duty"},
    {"armed", "1 if it is", "Duty"},
    {"thrust", "the share of full thrust that the autopilot asks for", "Thrust"},
    {"seen_x_m", "the pad ahead of the camera, if just seen", "The pad from the camera (m)"},
    {"seen_y_m", "to its left", "The pad from the camera (m)"},
    {"seen_z_m", "above it", "The pad from the camera (m)"},
    {"frame_age_s", "time since the newest frame's exposure, up to 2 s", "Frame age (s)"},
    {},
};
enum { COLUMNS = sizeof trace / sizeof *trace - 1 };

static const ad_column no_columns[] = {{}};
static const ad_column metrics[] = {
    {"handovers", "times that the pilot handed over", nullptr},
    {"landings", "disarms on the deck", nullptr},
    {"takeoffs", "climbs off the deck", nullptr},
    {"longest_setpoint_gap_s", "while it had control", nullptr},
    {},
};

const ad_mission onboard_tables = {
    .name = "onboard", .starts = no_columns, .metrics = metrics, .trace = trace};

typedef enum record_kind { PACKET, NOTE, STATE } record_kind;

// Of one size, and small enough for a pipe to pass whole or not at all.
typedef struct record {
    int64_t time_us;
    uint16_t kind, size;
    union {
        uint8_t packet[MAVLINK_MAX_PACKET_LEN];
        char note[MAVLINK_MAX_PACKET_LEN];
        struct {
            float row[COLUMNS];
            char status[160];
        };
    };
} record;

ad_status open_log(const char *folder, bool may_wait, onboard_log *log, ad_error *error) {
    enum { PIPE_SIZE = 1 << 20 };
    if (pipe2(log->pipe, O_CLOEXEC) != 0) {
        return AD_FAIL(error, AD_FAILED, "cannot make a pipe: %m");
    }
    fcntl(log->pipe[1], F_SETPIPE_SZ, PIPE_SIZE);
    fcntl(log->pipe[1], F_SETFL, may_wait ? 0 : O_NONBLOCK);
    AD_TRY(open_in_folder(folder, "flight.tlog", &log->tlog, error));
    AD_TRY(open_in_folder(folder, "trace.csv", &log->csv, error));
    AD_TRY(open_in_folder(folder, "events.txt", &log->events, error));
    ad_write_trace_header(log->csv, &onboard_tables, "");
    return ad_start_thinned_trace(trace, &log->plots, error);
}

ad_status close_log(onboard_log *log, ad_error *error) {
    return close_in_folder(&log->tlog, "flight.tlog", error) |
           close_in_folder(&log->csv, "trace.csv", error) |
           close_in_folder(&log->events, "events.txt", error);
}

void set_log_time(onboard_log *log, int64_t now_us) {
    log->now_us = now_us;
    if (!log->start_us) {
        struct timespec wall;
        clock_gettime(CLOCK_REALTIME, &wall);
        log->start_us = now_us;
        log->unix_offset_us = wall.tv_sec * INT64_C(1000000) + wall.tv_nsec / 1000 - now_us;
    }
}

static void put(onboard_log *log, const record *item) {
    log->dropped += write(log->pipe[1], item, sizeof *item) != sizeof *item;
}

void log_packet(void *context, const uint8_t *bytes, size_t size) {
    onboard_log *log = context;
    record item = {.time_us = log->now_us + log->unix_offset_us, .kind = PACKET, .size = size};
    memcpy(item.packet, bytes, size);
    put(log, &item);
}

void log_note(void *context, const char *text) {
    onboard_log *log = context;
    record item = {.time_us = log->now_us - log->start_us, .kind = NOTE};
    snprintf(item.note, sizeof item.note, "%s", text);
    put(log, &item);
}

static void describe(const ad_companion *c, bool sees, char *text, size_t size) {
    const ad_guide *guide = &c->guide;
    if (c->duty == AD_WAITING) {
        ad_append(text, size, "waiting for %s", c->lacks);
    } else if (c->duty == AD_GUIDING) {
        ad_append(text, size, "%s, %.2f m up, %.2f m off",
                  ad_guide_phase_name(guide->stage, guide->state.phase),
                  guide->state.now.position.z, guide->state.now.off_centre);
    } else {
        ad_append(text, size, "%s", ad_duty_names[c->duty]);
    }
    if (sees) {
        ad_append(text, size, " | pad %.2f m ahead, %.2f left, %.2f below", c->sighting.x,
                  c->sighting.y, -c->sighting.z);
    } else {
        ad_append(text, size, " | no pad in view");
    }
}

void log_state(onboard_log *log, const ad_companion *companion) {
    enum { ROW_US = 18000 };
    const ad_companion *c = companion;
    if (log->now_us - log->row_us < ROW_US) {
        return;
    }
    log->row_us = log->now_us;
    const bool sees = age_of(c->sighting_us, log->now_us) < 0.5f;
    const bool guides = c->duty == AD_GUIDING || c->duty == AD_PARTING;
    const vec3 none = {NAN, NAN, NAN}, v = c->uav.motion.velocity;
    const vec3 at = guides ? c->guide.state.now.position : none;
    const vec3 wanted = guides ? c->guide.velocity : none, seen = sees ? c->sighting : none;
    record item = {.time_us = log->now_us - log->start_us,
                   .kind = STATE,
                   .row = {age_of(log->start_us, log->now_us),
                           at.x,
                           at.y,
                           at.z,
                           v.x,
                           v.y,
                           v.z,
                           wanted.x,
                           wanted.y,
                           wanted.z,
                           guides ? (float)c->guide.state.phase : NAN,
                           guides ? (float)c->guide.stage : NAN,
                           guides ? c->guide.hover_thrust : NAN,
                           (float)c->duty,
                           c->uav.armed,
                           c->uav.thrust,
                           seen.x,
                           seen.y,
                           seen.z,
                           fminf(2, age_of(c->frame_us, log->now_us))}};
    describe(c, sees, item.status, sizeof item.status);
    put(log, &item);
}

void end_log(onboard_log *log) {
    close(log->pipe[1]);
}

static void clear_status(onboard_log *log) {
    fputs(log->has_status_line ? "\r\033[K" : "", stderr);
    log->has_status_line = false;
}

// One line that is redrawn on a terminal, and otherwise a line now and then.
static void show_status(onboard_log *log, const record *item, bool on_terminal) {
    const double time_s = 1e-6 * (double)item->time_us;
    if (time_s - log->shown_s < (on_terminal ? 0.2 : 5)) {
        return;
    }
    log->shown_s = time_s;
    struct winsize window = {};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    clear_status(log);
    fprintf(stderr, "%7.1f  %.*s%s", time_s, window.ws_col > 20 ? window.ws_col - 10 : 200,
            item->status, on_terminal ? "" : "\n");
    log->has_status_line = on_terminal;
}

static void write_record(onboard_log *log, const record *item, bool on_terminal) {
    if (item->kind == PACKET) {
        fwrite(&(uint64_t){htobe64((uint64_t)item->time_us)}, sizeof(uint64_t), 1, log->tlog);
        fwrite(item->packet, item->size, 1, log->tlog);
    } else if (item->kind == NOTE) {
        clear_status(log);
        fprintf(stderr, "%7.1f  %s\n", 1e-6 * (double)item->time_us, item->note);
        fprintf(log->events, "%.2f %s\n", 1e-6 * (double)item->time_us, item->note);
    } else {
        ad_write_trace_row(log->csv, &onboard_tables, item->row, "");
        ad_add_trace_row(&log->plots, item->row);
        show_status(log, item, on_terminal);
    }
}

void write_log(onboard_log *log) {
    enum { BATCH = 2048, PAUSE_US = 20000 };
    static record items[BATCH];
    const bool on_terminal = isatty(STDERR_FILENO);
    for (ssize_t got; (got = read(log->pipe[0], items, sizeof items)) > 0;) {
        for (size_t i = 0; i < (size_t)got / sizeof *items; i++) {
            write_record(log, &items[i], on_terminal);
        }
        fflush(log->tlog);
        fflush(log->csv);
        fflush(log->events);
        if ((size_t)got < sizeof items) {
            usleep(PAUSE_US);
        }
    }
    clear_status(log);
    close(log->pipe[0]);
}

#include "cli/command.h"

#include <omp.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };
static const double bar_interval_s = 0.2, line_interval_s = 5;

static volatile sig_atomic_t caught;
static struct {
    double start_s, shown_s;
    bool has_bar;
} shown;

static void catch_signal(int number) {
    caught = number;
}

int stop_signal(void) {
    return caught;
}

static void draw_bar(double done, const char *text) {
    struct winsize window = {};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const int room = (window.ws_col > 2 * BAR_WIDTH ? window.ws_col : 80) - BAR_WIDTH - 4;
    fprintf(stderr, "\r[%-*.*s] %.*s\033[K", BAR_WIDTH, (int)(done * BAR_WIDTH),
            "####################", room, text);
    shown.has_bar = true;
}

static bool report([[maybe_unused]] void *context, double done, const char *note) {
    const bool on_terminal = isatty(STDERR_FILENO);
    const double now_s = omp_get_wtime();
    if (now_s - shown.shown_s >= (on_terminal ? bar_interval_s : line_interval_s) && done > 0) {
        shown.shown_s = now_s;
        char text[2 * AD_KEY_SIZE];
        snprintf(text, sizeof text, "%3d%%  %.0f s left  %s", (int)(100 * done),
                 (now_s - shown.start_s) * (1 - done) / done, note);
        if (on_terminal) {
            draw_bar(done, text);
        } else {
            fprintf(stderr, "%s\n", text);
        }
    }
    return !caught;
}

ad_progress start_progress(void) {
    const struct sigaction action = {.sa_handler = catch_signal,
                                     .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    shown.start_s = shown.shown_s = omp_get_wtime();
    return (ad_progress){report, nullptr};
}

void end_progress(void) {
    fputs(shown.has_bar ? "\r\033[K" : "", stderr);
    shown.has_bar = false;
}

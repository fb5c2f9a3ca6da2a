#include "cli/sitl_programs.h"

#include "core/number.h"
#include "core/process.h"
#include "files/file.h"
#include "link/physics_link.h"
#include "link/safety_pilot.h"

#include <errno.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAME_SIZE = 17 };

static bool write_text(const char *path, const char *text) {
    FILE *stream = fopen(path, "we");
    return stream && (fputs(text, stream) >= 0) & (fclose(stream) == 0);
}

ad_status leave_the_network(ad_error *error) {
    char user[64], group[64];
    snprintf(user, sizeof user, "%u %u 1", geteuid(), geteuid());
    snprintf(group, sizeof group, "%u %u 1", getegid(), getegid());
    bool done = unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 &&
                write_text("/proc/self/setgroups", "deny") &&
                write_text("/proc/self/uid_map", user) && write_text("/proc/self/gid_map", group);
    if (done) {
        const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
        done = ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP}) == 0;
        close(fd);
    }
    return done
               ? AD_OK
               : AD_FAIL(error, AD_FAILED,
                         "cannot make a private network for the autopilot: %m. With --host-network "
                         "it runs on this machine's, where it listens on every interface");
}

void keep_to_one_core(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

static bool parse_parameter(const char *text, char name[NAME_SIZE], double *value) {
    const size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    snprintf(name, NAME_SIZE, "%.*s", (int)length, text);
    return length > 0 && length < NAME_SIZE && text[length] == '=' &&
           ad_parse_number(text + length + 1, value);
}

ad_status check_parameters(const repeated *parameters, ad_error *error) {
    for (size_t i = 0; i < parameters->count; i++) {
        if (!parse_parameter(parameters->items[i], (char[NAME_SIZE]){}, &(double){})) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "--param: expected NAME=NUMBER, with the name in capitals, found '%s'",
                           parameters->items[i]);
        }
    }
    return AD_OK;
}

// Only what a multirotor needs, and only the two links that a rehearsal uses.
static const char px4_modules[] =
    "dataman start\nsimulator_mavlink start -c 4560\nbattery_simulator start\n"
    "rc_update start\nmanual_control start\nsensors start\ncommander start\nekf2 start\n"
    "pwm_out_sim start -m sim\ncontrol_allocator start\nmc_rate_control start\n"
    "mc_att_control start\nmc_hover_thrust_estimator start\nflight_mode_manager start\n"
    "mc_pos_control start\nland_detector start multicopter\nnavigator start\n"
    "mavlink start -u 18570 -o " AD_PILOT_PORT " -t 127.0.0.1 -r 400000 -m minimal\n"
    "mavlink start -u 14580 -o " ONBOARD_PORT " -t 127.0.0.1 -r 400000 -m minimal\n"
    "mavlink boot_complete\n";

ad_status write_setup(const sitl_plan *plan, const char *folder, ad_error *error) {
    const bool is_px4 = plan->setup.firmware == &ad_px4;
    FILE *stream = nullptr;
    AD_TRY(open_in_folder(folder, "autopilot/setup", &stream, error));
    fputs(is_px4 ? ". px4-alias.sh\nparam select parameters.bson\n" : "", stream);
    ad_write_sitl_parameters(stream, &plan->setup);
    for (size_t i = 0; i < plan->parameters->count; i++) {
        char name[NAME_SIZE];
        double value = 0;
        parse_parameter(plan->parameters->items[i], name, &value);
        ad_write_sitl_parameter(stream, &plan->setup, name, value);
    }
    fputs(is_px4 ? px4_modules : "", stream);
    return close_in_folder(&stream, "autopilot/setup", error);
}

// In a process group of its own, so that Ctrl-C reaches only us. It ends when this process does.
static ad_status start(const char *const *words, const char *directory, program *child,
                       ad_error *error) {
    const ad_child_plan plan = {.name = words[0],
                                .words = words,
                                .directory = directory,
                                .log = child->log,
                                .orphan_signal = SIGKILL,
                                .has_own_group = true};
    return ad_start_child(&plan, &child->pid, error);
}

// A program's words, which point into this, and the folder that it works in.
typedef struct launch {
    const char *words[2 * MAX_REPEATS + 16];
    char folder[PATH_MAX], home[96], instance[16];
} launch;

static ad_status plan_autopilot(const sitl_plan *plan, const char *folder, launch *l,
                                ad_error *error) {
    const ad_geodetic at = AD_SITL_HOME;
    snprintf(l->home, sizeof l->home, "%.7f,%.7f,%.1f,0", at.latitude_deg, at.longitude_deg,
             at.altitude_m);
    snprintf(l->instance, sizeof l->instance, "%d", getpid()); // PX4 keeps a lock in /tmp for each
    const char *const px4[] = {"px4", "-d", "-i", l->instance, "-s", "setup", nullptr};
    // clang-format off
    const char *const arducopter[] = {
        "arducopter", "--model", "JSON:127.0.0.1", "--defaults", "setup", "--home", l->home,
        ("--serial0=udpclient:127.0.0.1:" AD_PILOT_PORT),
        ("--serial1=udpclient:127.0.0.1:" ONBOARD_PORT), nullptr};
    // clang-format on
    const bool is_px4 = plan->setup.firmware == &ad_px4;
    memcpy(l->words, is_px4 ? px4 : arducopter, is_px4 ? sizeof px4 : sizeof arducopter);
    return ad_join_path(l->folder, folder, "autopilot", error);
}

static ad_status plan_onboard(const sitl_plan *plan, const char *folder, launch *l,
                              ad_error *error) {
    *l = (launch){.words = {program_invocation_name, "onboard", plan->source, "--out", l->folder,
                            ("--link=udp:" ONBOARD_PORT), ("--platform-link=udp:" PLATFORM_PORT),
                            ("--video=tcp:" FEED_PORT)}};
    size_t count = 0;
    while (l->words[count]) {
        count++;
    }
    for (size_t i = 0; i < plan->sets->count; i++) {
        l->words[count++] = "--set";
        l->words[count++] = plan->sets->items[i];
    }
    l->words[count] = plan->real_time ? nullptr : "--lockstep";
    return ad_join_path(l->folder, folder, "onboard", error);
}

ad_status start_autopilot(const sitl_plan *plan, const char *folder, program *autopilot,
                          ad_error *error) {
    launch l;
    AD_TRY(plan_autopilot(plan, folder, &l, error));
    AD_TRY(ad_join_path(autopilot->log, folder, "autopilot.txt", error));
    l.words[0] = plan->binary;
    return start(l.words, l.folder, autopilot, error);
}

ad_status start_onboard(const sitl_plan *plan, const char *folder, program *onboard,
                        ad_error *error) {
    launch l;
    AD_TRY(plan_onboard(plan, folder, &l, error));
    AD_TRY(ad_join_path(onboard->log, folder, "onboard.txt", error));
    l.words[0] = "/proc/self/exe";
    return start(l.words, ".", onboard, error);
}

static ad_command_line line_of(const launch *l) {
    ad_command_line line = ad_start_command(l->words[0]);
    for (size_t i = 1; l->words[i]; i++) {
        ad_add_argument(&line, l->words[i]);
    }
    return line;
}

ad_status ask_for_programs(const sitl_plan *plan, const char *folder, ad_error *error) {
    launch onboard, autopilot;
    AD_TRY(plan_onboard(plan, folder, &onboard, error));
    AD_TRY(plan_autopilot(plan, folder, &autopilot, error));
    fprintf(stderr,
            "Start each of these in a terminal of its own, from this folder, with the full path of "
            "your %s:\n  %s\n  cd %s && %s\nThen be the pilot, from a ground station on UDP "
            "port " AD_PILOT_PORT ".\n",
            autopilot.words[0], line_of(&onboard).text, ad_start_command(autopilot.folder).text,
            line_of(&autopilot).text);
    return AD_OK;
}

static void read_ending(const char *path, char *text, size_t size) {
    FILE *stream = fopen(path, "re");
    *text = '\0';
    if (stream) {
        fseek(stream, -(long)(size - 1), SEEK_END); // a shorter file is read from its start
        text[fread(text, 1, size - 1, stream)] = '\0';
        fclose(stream);
    }
}

ad_status check_program(program *child, const char *name, ad_error *error) {
    if (!child->pid || waitpid(child->pid, &child->status, WNOHANG) == 0) {
        return AD_OK;
    }
    child->pid = 0;
    char ending[640];
    read_ending(child->log, ending, sizeof ending);
    const bool refused = WIFEXITED(child->status) && WEXITSTATUS(child->status) == AD_BAD_INPUT;
    return AD_FAIL(error, refused ? AD_BAD_INPUT : AD_FAILED, "%s has ended. %s ends with:\n%s",
                   name, child->log, ending);
}

void stop_autopilot(program *autopilot) {
    if (autopilot->pid) {
        kill(-autopilot->pid, SIGKILL); // in lockstep it cannot shut down without us
        waitpid(autopilot->pid, nullptr, 0);
    }
    static const char *const px4_leavings[] = {"/tmp/px4_lock-", "/tmp/px4-sock-"};
    for (size_t i = 0; i < sizeof px4_leavings / sizeof *px4_leavings; i++) {
        char path[64];
        snprintf(path, sizeof path, "%s%d", px4_leavings[i], getpid());
        unlink(path);
    }
}

void stop_onboard(const sitl_plan *plan, program *onboard) {
    if (onboard->pid && plan->real_time) {
        kill(onboard->pid, SIGTERM);
    }
    if (onboard->pid) {
        waitpid(onboard->pid, nullptr, 0);
    }
}

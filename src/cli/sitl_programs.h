// The two programs that a rehearsal starts: the user's autopilot, and `onboard`.
#ifndef AD_CLI_SITL_PROGRAMS_H
#define AD_CLI_SITL_PROGRAMS_H

#include "cli/flight_folder.h"
#include "link/sitl_setup.h"

#include <sys/types.h>

// On loopback
#define ONBOARD_PORT "14540"
#define PLATFORM_PORT "14541"
#define FEED_PORT "5600"

typedef struct sitl_plan {
    const ad_scenario *scenario;
    ad_sitl_setup setup;
    const char *source; // the scenario, as it was named
    const repeated *sets, *parameters;
    const char *binary; // nullptr if the user starts both programs, and is the pilot
    bool real_time;
} sitl_plan;

typedef struct program {
    pid_t pid; // 0 once it has ended
    int status;
    char log[PATH_MAX];
} program;

// Puts this process, and all that it starts, on a network that has nothing but a loopback of its
// own. Both autopilots listen on every interface, and this also frees their ports.
ad_status leave_the_network(ad_error *error);

// In lockstep only one program runs at a time, and waking another core for each step costs more
// than the step.
void keep_to_one_core(void);

// Each --param is NAME=NUMBER.
ad_status check_parameters(const repeated *parameters, ad_error *error);

// Writes FOLDER/autopilot/setup: ArduCopter's parameters, or PX4's start-up script.
ad_status write_setup(const sitl_plan *plan, const char *folder, ad_error *error);

ad_status start_autopilot(const sitl_plan *plan, const char *folder, program *autopilot,
                          ad_error *error);
ad_status start_onboard(const sitl_plan *plan, const char *folder, program *onboard,
                        ad_error *error);

// Prints the commands of those two, for a user who starts them.
ad_status ask_for_programs(const sitl_plan *plan, const char *folder, ad_error *error);

// Fails, with the end of its output, if it has ended.
ad_status check_program(program *child, const char *name, ad_error *error);

void stop_autopilot(program *autopilot);

// It ends by itself when its feed closes in lockstep, and otherwise has to be ended.
void stop_onboard(const sitl_plan *plan, program *onboard);

#endif

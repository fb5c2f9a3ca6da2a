#include "campaign/openfoam.h"

#include "core/error.h"
#include "core/process.h"
#include "files/file.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 24, POLL_US = 20000, POLLS_PER_WATCH = 10 };

static bool is_on_path(const char *program) {
    for (const char *folder = getenv("PATH"); folder && *folder; folder += strspn(folder, ":")) {
        char path[PATH_MAX];
        const int length = (int)strcspn(folder, ":");
        snprintf(path, sizeof path, "%.*s/%s", length, folder, program);
        if (access(path, X_OK) == 0) {
            return true;
        }
        folder += length;
    }
    return false;
}

ad_status ad_find_openfoam(int processes, ad_error *error) {
    static const char *const programs[] = {"rhoSimpleFoam", "blockMesh",      "snappyHexMesh",
                                           "decomposePar",  "reconstructPar", "changeDictionary",
                                           "postProcess",   nullptr};
    for (const char *const *program = programs; *program; program++) {
        if (!is_on_path(*program)) {
            return AD_FAIL(error, AD_FAILED,
                           "OpenFOAM is not installed, or its %s is not on the PATH.\n"
                           "On Debian or Ubuntu: sudo apt-get install openfoam\n"
                           "Elsewhere, install a release from openfoam.com and source its "
                           "etc/bashrc.\nWith --write-only, the case is written and not run.",
                           *program);
        }
    }
    return processes == 1 || is_on_path("mpirun")
               ? AD_OK
               : AD_FAIL(error, AD_FAILED,
                         "mpirun is not on the PATH: install the MPI that OpenFOAM was built "
                         "with (sudo apt-get install mpi-default-bin), or give --threads 1");
}

// Starts the command with `env`, and the settings that the user has not made.
static int add_environment(const char **words) {
    static const char *const defaults[][2] = {
        // Debian's package needs this, and does not set it.
        {"WM_PROJECT_DIR", "WM_PROJECT_DIR=/usr/share/openfoam"},
        // Ranks that spin on cores of their own would crawl on a machine with other work.
        {"OMPI_MCA_mpi_yield_when_idle", "OMPI_MCA_mpi_yield_when_idle=1"},
        {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_binding_policy=none"},
        // Open MPI counts cores, and --threads counts hardware threads.
        {"OMPI_MCA_rmaps_base_oversubscribe", "OMPI_MCA_rmaps_base_oversubscribe=1"},
        // In a container, the user is often root.
        {"OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT=1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"},
    };
    int count = 0;
    words[count++] = "/usr/bin/env";
    words[count++] = "PWD=/";
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++) {
        if (!getenv(defaults[i][0])) {
            words[count++] = defaults[i][1];
        }
    }
    return count;
}

static ad_status wait_for(const ad_foam_call *call, pid_t child, int *outcome, ad_error *error) {
    for (int polls = 0;; polls++) {
        const pid_t ended = waitpid(child, outcome, WNOHANG);
        if (ended != 0) {
            return ended == child ? AD_OK : AD_FAIL(error, AD_FAILED, "lost track of OpenFOAM: %m");
        }
        usleep(POLL_US);
        const ad_status status =
            polls % POLLS_PER_WATCH ? AD_OK : call->watch(call->context, error);
        if (status != AD_OK) {
            kill(child, SIGTERM); // mpirun passes it on to its ranks
            waitpid(child, outcome, 0);
            return status;
        }
    }
}

// Quotes OpenFOAM's own account, or else the end of the log.
static ad_status explain(const char *program, const char *log_path, ad_error *error) {
    ad_bytes log;
    AD_TRY(ad_read_file(log_path, 1 << 28, &log, error));
    const char *account = strstr(log.data, "FOAM FATAL");
    if (strstr(log.data, "sigFpe::sigHandler")) {
        account = "The solution diverged.";
    }
    ad_set_error(error, "OpenFOAM's %s failed; see %s\n%.400s", program, log_path,
                 account ? account : log.data + (log.size > 400 ? log.size - 400 : 0));
    free(log.data);
    return AD_FAILED;
}

ad_status ad_run_openfoam(const ad_foam_call *call, const char *const *words, ad_error *error) {
    char ranks[16], folder[64], log_name[NAME_MAX], log_path[PATH_MAX];
    snprintf(ranks, sizeof ranks, "%d", call->processes);
    // OpenFOAM refuses paths with spaces, quotes or accents, so it is shown none of the user's.
    snprintf(folder, sizeof folder, "/proc/%d/fd/%d", getpid(), call->handle);
    const char *command[MAX_WORDS] = {};
    int count = add_environment(command);
    if (call->processes > 1) {
        command[count++] = "mpirun";
        command[count++] = "-np";
        command[count++] = ranks;
    }
    for (const char *const *each = words; *each; each++) {
        command[count++] = *each;
    }
    command[count++] = "-case";
    command[count++] = folder;
    command[count] = call->processes > 1 ? "-parallel" : nullptr;

    snprintf(log_name, sizeof log_name, "log.%s", words[0]);
    AD_TRY(ad_join_path(log_path, call->folder, log_name, error));
    const ad_child_plan plan = {words[0], command, "/", log_path, .orphan_signal = SIGTERM};
    pid_t child;
    AD_TRY(ad_start_child(&plan, &child, error));
    int outcome = 0;
    AD_TRY(wait_for(call, child, &outcome, error));
    AD_TRY(call->watch(call->context, error)); // Ctrl-C reaches the program too, and is no failure
    return outcome == 0 ? AD_OK : explain(words[0], log_path, error);
}

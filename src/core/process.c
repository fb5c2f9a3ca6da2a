#include "core/process.h"

#include "core/error.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static void become(const ad_child_plan *plan, int log) {
    if (plan->has_own_group) {
        setpgid(0, 0);
    }
    prctl(PR_SET_PDEATHSIG, plan->orphan_signal);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY); // takes the lowest free descriptor
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    if (chdir(plan->directory) == 0) {
        execv(plan->words[0], (char *const *)plan->words);
    }
}

ad_status ad_start_child(const ad_child_plan *plan, pid_t *child, ad_error *error) {
    *child = 0;
    const int log = open(plan->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0) {
        return AD_FAIL(error, AD_FAILED, "cannot write %s: %m", plan->log);
    }
    const pid_t pid = fork();
    if (pid == 0) {
        become(plan, log);
        raise(SIGKILL);
    }
    const ad_status status =
        pid > 0 ? AD_OK : AD_FAIL(error, AD_FAILED, "cannot start %s: %m", plan->name);
    close(log);
    *child = pid > 0 ? pid : 0;
    return status;
}

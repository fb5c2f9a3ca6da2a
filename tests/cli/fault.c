// A library to preload. It makes the program's Nth step on the disk go wrong:
//   FAULT_KILL=N  kills it before the Nth call that renames or removes a file
//   FAULT_FULL=N  fails the Nth fsync and every later one, as a full disk does
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NEXT(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

static bool is_due(const char *variable, int *calls) {
    const char *wanted = getenv(variable);
    return wanted && ++*calls >= strtol(wanted, nullptr, 10);
}

static void die_if_due(void) {
    static int calls;
    if (is_due("FAULT_KILL", &calls)) {
        raise(SIGKILL);
    }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int rename(const char *from, const char *to) {
    die_if_due();
    return NEXT(rename)(from, to);
}

int unlink(const char *path) {
    if (access(path, F_OK) == 0) {
        die_if_due();
    }
    return NEXT(unlink)(path);
}

int fsync([[maybe_unused]] int file) {
    static int calls;
    if (is_due("FAULT_FULL", &calls)) {
        errno = ENOSPC;
        return -1;
    }
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

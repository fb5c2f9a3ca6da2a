// Ranks over MPI. This file is a module of its own, which the program loads only under a launcher:
// it then starts no slower for MPI, and runs where MPI is not installed.
#include "cli/ranks.h"

#include <mpi.h>
#include <sched.h>
#include <sys/param.h>
#include <unistd.h>

enum { FIRST_NAP_US = 10, LONGEST_NAP_US = 1000 };

// MPI's own waits spin, which would take a core from the threads that fly.
static void sleep_until_done(MPI_Request request) {
    int done = 0;
    MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    for (int nap_us = FIRST_NAP_US; !done; nap_us = MIN(nap_us + nap_us / 4, LONGEST_NAP_US)) {
        usleep(nap_us);
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    }
}

static void send_to(int to, const void *data, size_t size) {
    MPI_Request request;
    MPI_Isend(data, (int)size, MPI_BYTE, to, 0, MPI_COMM_WORLD, &request);
    sleep_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static int receive_from(int from, void *data, size_t size) {
    MPI_Request request;
    MPI_Irecv(data, (int)size, MPI_BYTE, from == AD_ANY_RANK ? MPI_ANY_SOURCE : from, 0,
              MPI_COMM_WORLD, &request);
    sleep_until_done(request);
    MPI_Status status;
    MPI_Wait(&request, &status);
    return status.MPI_SOURCE;
}

static void leave(void) {
    MPI_Finalize();
}

// Each core is split evenly between the ranks that may run on it. A launcher may bind a rank to a
// core, to a socket that it shares with others, or not at all.
static int own_cores(void) {
    cpu_set_t allowed = {};
    sched_getaffinity(0, sizeof allowed, &allowed);
    int users[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++) {
        users[core] = CPU_ISSET(core, &allowed);
    }
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    MPI_Comm_free(&node);
    double cores = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        cores += CPU_ISSET(core, &allowed) ? 1.0 / users[core] : 0;
    }
    return MAX(1, (int)(cores + 0.5));
}

[[gnu::visibility("default")]] bool aerodock_join_mpi(ad_ranks *ranks) {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    *ranks = (ad_ranks){
        .threads = own_cores(), .send = send_to, .receive = receive_from, .leave = leave};
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks->count);
    return level >= MPI_THREAD_SERIALIZED;
}

#include "cli/ranks.h"

#include "campaign/campaign.h"
#include "campaign/crew.h"
#include "campaign/fingerprint.h"
#include "core/hash.h"
#include "core/number.h"
#include "files/file.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define MODULE "aerodock-mpi.so"
#define OR_ALONE "; with AERODOCK_MPI=0 in its environment, each process runs on its own"

// Open MPI's variable, that of MPICH and its kin, and srun's. A batch script has SLURM_NTASKS too,
// so that one proves nothing.
static int launched_count(void) {
    const char *wanted = getenv("AERODOCK_MPI");
    if (wanted && strcmp(wanted, "0") == 0) {
        return 1;
    }
    const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *text = getenv(names[i]);
        int64_t count = 0;
        if (text && ad_parse_whole(text, 1, INT_MAX, &count)) {
            return (int)count;
        }
    }
    return 1;
}

// Beside the program in a build folder, and in lib/aerodock once installed.
static ad_status find_module(char path[PATH_MAX], int launched, ad_error *error) {
    char program[PATH_MAX] = "";
    char folder[PATH_MAX];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) {
        return AD_FAIL(error, AD_FAILED, "cannot find this program's folder: %m");
    }
    ad_folder_of(folder, program);
    AD_TRY(ad_join_path(path, folder, MODULE, error));
    AD_TRY(ad_file_exists(path) ? AD_OK
                                : ad_join_path(path, folder, "../lib/aerodock/" MODULE, error));
    return ad_file_exists(path)
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT,
                         "started as %d ranks, but this aerodock has no MPI (no " MODULE "), and "
                         "each would fly the whole campaign. Install MPI and build again" OR_ALONE,
                         launched);
}

static ad_status join(ad_ranks *ranks, int launched, ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(find_module(path, launched, error));
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL); // MPI's own plugins need its symbols
    mpi_joiner *join_mpi = module ? dlsym(module, "aerodock_join_mpi") : nullptr;
    if (!join_mpi) {
        return AD_FAIL(error, AD_FAILED, "cannot load MPI: %s", dlerror());
    }
    if (!join_mpi(ranks)) {
        return AD_FAIL(error, AD_FAILED, "this MPI lacks MPI_THREAD_SERIALIZED");
    }
    ranks->threads = MIN(ranks->threads, ad_thread_count(0));
    if (ranks->count != launched) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "started as %d ranks, but MPI joins %d: use the launcher of the MPI that "
                       "aerodock was built with, or the --mpi of srun that suits it" OR_ALONE,
                       launched, ranks->count);
    }
    return AD_OK;
}

// Only rank 0's words are read, so other words elsewhere would be lost without a sign. Every rank
// learns the verdict, and only rank 0 gives it.
static ad_status check_alike(const invocation *call, const ad_ranks *ranks, ad_error *error) {
    uint64_t own[2] = {ad_build_fingerprint(), AD_EMPTY_HASH};
    for (int i = 0; i < call->count; i++) {
        own[1] = ad_hash(own[1], call->words[i], strlen(call->words[i]) + 1);
    }
    int32_t status = AD_OK;
    if (ranks->rank > 0) {
        ranks->send(0, own, sizeof own);
        ranks->receive(0, &status, sizeof status);
        return status;
    }
    for (int rank = 1; rank < ranks->count; rank++) {
        uint64_t other[2];
        ranks->receive(rank, other, sizeof other);
        if (other[0] != own[0] || other[1] != own[1]) {
            status = AD_FAIL(error, AD_BAD_INPUT, "rank %d has %s than rank 0" OR_ALONE, rank,
                             other[0] != own[0] ? "another build of aerodock" : "other arguments");
        }
    }
    for (int rank = 1; rank < ranks->count; rank++) {
        ranks->send(rank, &status, sizeof status);
    }
    return status;
}

static ad_status take_part(invocation *call, const ad_ranks *ranks, ad_error *error) {
    if (ranks->rank > 0) {
        if (check_alike(call, ranks, error) == AD_OK) {
            ad_serve_rank_0(ranks);
        }
        return AD_OK;
    }
    AD_TRY(check_alike(call, ranks, error));
    call->ranks = ranks;
    const ad_status status = call->command->run(call, error);
    call->ranks = nullptr;
    ad_dismiss_ranks(ranks);
    return status;
}

ad_status run_on_ranks(invocation *call, ad_error *error) {
    const int launched = launched_count();
    if (launched == 1) {
        return call->command->run(call, error);
    }
    if (!call->command->spreads) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "started as %d ranks, but `%s` does not spread over ranks. Start it "
                       "once" OR_ALONE,
                       launched, call->command->name);
    }
    ad_ranks ranks = {};
    ad_status status = join(&ranks, launched, error);
    if (status == AD_OK) {
        status = take_part(call, &ranks, error);
    }
    if (ranks.leave) {
        ranks.leave();
    }
    return status;
}

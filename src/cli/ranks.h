// Being one of several processes that mpirun or srun started.
#ifndef AD_CLI_RANKS_H
#define AD_CLI_RANKS_H

#include "campaign/ranks.h"
#include "cli/command.h"

// Runs the call's command. Under a launcher only rank 0 does, with `call->ranks` set, and the
// others fly for it; a command that cannot spread is refused.
ad_status run_on_ranks(invocation *call, ad_error *error);

// What the MPI module exports. False if MPI cannot serve several threads.
typedef bool mpi_joiner(ad_ranks *ranks);
mpi_joiner aerodock_join_mpi;

#endif

// Running OpenFOAM's programs on a case.
#ifndef AD_CAMPAIGN_OPENFOAM_H
#define AD_CAMPAIGN_OPENFOAM_H

#include "aerodock/status.h"

// Fails, saying how to install them, unless every program that a case needs is on the PATH.
ad_status ad_find_openfoam(int processes, ad_error *error);

typedef struct ad_foam_call {
    const char *folder;
    int handle;    // the folder, open
    int processes; // more than one go through mpirun
    // Called a few times a second while the program runs. Failing stops the program.
    ad_status (*watch)(void *context, ad_error *error);
    void *context;
} ad_foam_call;

// `words` are a program and at most four options, ending with nullptr. What it prints is added to
// log.PROGRAM in the folder.
ad_status ad_run_openfoam(const ad_foam_call *call, const char *const *words, ad_error *error);

#endif

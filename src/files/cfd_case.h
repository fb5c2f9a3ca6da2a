// An OpenFOAM case on disk. Its dictionaries are the files in openfoam/, which take every figure
// from one generated file, `flight`. The case is in the carrier's frame and holds its left half.
#ifndef AD_FILES_CFD_CASE_H
#define AD_FILES_CFD_CASE_H

#include "design/carrier_surface.h"
#include "files/file.h"

typedef struct ad_cfd_case {
    const char *folder;
    ad_cruise cruise;
    ad_carrier_surface surface;
    float fineness; // cells along a line, over the standard mesh's: a multiple of 1/4
    int processes;
    float tilt_rad;     // of the inflow, which raises the angle of attack
    int last_iteration; // where the solver is to stop
} ad_cfd_case;

// Makes the folder, and opens and locks it: close `*handle` when done. A case that aerodock wrote
// there is an error unless `replace` is set; anything else in the way always is.
ad_status ad_case_claim(const char *folder, bool replace, int *handle, ad_error *error);

// Writes the whole case, in place of any earlier mesh and solution.
ad_status ad_case_write(const ad_cfd_case *cfd, ad_error *error);

// Brings `flight` up to date.
ad_status ad_case_write_flight(const ad_cfd_case *cfd, ad_error *error);

// Writes what has changeDictionary give a solution the inflow's present tilt.
ad_status ad_case_write_trim(const ad_cfd_case *cfd, ad_error *error);

// Starts a file of the case.
ad_status ad_case_open(const ad_cfd_case *cfd, const char *name, ad_output *output,
                       ad_error *error);

// Removes the files and folders of the case whose names match a shell pattern.
ad_status ad_case_remove(const ad_cfd_case *cfd, const char *pattern, ad_error *error);

// The whole carrier's lift and drag, over the solver's latest iterations.
typedef struct ad_case_forces {
    int iteration;        // the latest; 0 if there is none yet
    float lift_n, drag_n; // means
    float lift_range_n;   // the most less the least
} ad_case_forces;

// For the solver's run that starts at `first_iteration`, which may be under way.
ad_case_forces ad_case_read_forces(const ad_cfd_case *cfd, int first_iteration);

// What snappyHexMesh's log gives, or 0.
long ad_case_count_cells(const ad_cfd_case *cfd);

#endif

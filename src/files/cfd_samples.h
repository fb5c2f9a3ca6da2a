// Sampling a solved case on a grid that is aligned with its freestream, into field.csv.
#ifndef AD_FILES_CFD_SAMPLES_H
#define AD_FILES_CFD_SAMPLES_H

#include "files/cfd_case.h"

// Lists the grid's points for OpenFOAM, in system/samplePoints.
ad_status ad_case_write_sample_points(const ad_cfd_case *cfd, ad_error *error);

// Writes what OpenFOAM sampled to `path`, with both halves and the freestream along -x.
ad_status ad_case_write_field(const ad_cfd_case *cfd, const char *path, ad_error *error);

#endif

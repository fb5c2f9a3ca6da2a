// The readers behind flow_field_file.h. Each gives a file's points in the file's own axes.
#ifndef AD_FILES_FLOW_SOURCE_H
#define AD_FILES_FLOW_SOURCE_H

#include "design/flow_field.h"
#include "files/file.h"

enum { AD_FLOW_MAX_POINTS = 50000000 };

typedef struct ad_flow_source {
    ad_flow_field field; // velocities in m/s, freestream and all; free its points even on failure
    double metres;       // in the unit of its positions; 0 if the file does not say
} ad_flow_source;

// What a velocity may be called, in lower case, the likeliest first. Ends with nullptr.
extern const char *const ad_velocity_names[];

// Each takes over `bytes`.
ad_status ad_read_flow_table(const char *path, ad_bytes bytes, ad_flow_source *source,
                             ad_error *error);
ad_status ad_read_flow_vtk(const char *path, ad_bytes bytes, ad_flow_source *source,
                           ad_error *error);

#endif

// Velocity fields as CFD programs export them: tables of text, and legacy VTK.
#ifndef AD_FILES_FLOW_FIELD_FILE_H
#define AD_FILES_FLOW_FIELD_FILE_H

#include "aerodock/status.h"
#include "design/flow_field.h"

// What the user states about a file, as typed after the option that messages name. nullptr leaves
// it to the data, which must then make it plain.
typedef struct ad_flow_field_options {
    const char *axes;       // --axes: where the file's x, y and z point, as in "aft,right,up"
    const char *freestream; // --freestream: a speed or "U,V,W" in m/s; "0" for a disturbance alone
    const char *origin;     // --origin: "X,Y,Z" of the wing's centre, in the file's axes and unit
    const char *unit;       // --length-unit: m, cm, mm, ft or in
    float span_m;           // the carrier's, to catch a wrong unit or origin; 0 if unknown
    float speed_mps;        // the carrier's, to catch a wrong unit of speed; 0 if unknown
} ad_flow_field_options;

// Reads a field and puts it into the carrier's frame. Release `field->points` with free().
ad_status ad_flow_field_load(const char *path, const ad_flow_field_options *options,
                             ad_flow_field *field, ad_error *error);

#endif

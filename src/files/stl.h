// Surfaces as STL, in text or binary.
#ifndef AD_FILES_STL_H
#define AD_FILES_STL_H

#include "design/carrier_surface.h"

// As typed after --axes, --origin and --length-unit. The last two may be nullptr.
typedef struct ad_stl_options {
    const char *axes, *origin, *unit;
} ad_stl_options;

// Reads a carrier of this span and puts it into the carrier's frame.
ad_status ad_stl_load(const char *path, const ad_stl_options *options, float span_m,
                      ad_carrier_surface *surface, ad_error *error);

ad_status ad_stl_save(const char *path, const ad_carrier_surface *surface, ad_error *error);

#endif

// A carrier's surface as triangles, for CFD: one drawn from its dimensions, or a user's.
#ifndef AD_DESIGN_CARRIER_SURFACE_H
#define AD_DESIGN_CARRIER_SURFACE_H

#include "design/axes.h"
#include "world/wake.h"

typedef struct ad_carrier_surface {
    float (*corners)[3]; // three for each triangle; release with free()
    size_t corner_count;
} ad_carrier_surface;

// The flight that the carrier is to be trimmed for.
typedef struct ad_cruise {
    float weight_n, speed_mps, span_m;
    ad_air air;
} ad_cruise;

// A straight tapered wing, sized and set to carry the weight, on a round fuselage.
ad_status ad_draw_carrier(const ad_cruise *cruise, const ad_carrier_shape *airframe,
                          ad_carrier_surface *surface, ad_error *error);

// Lift per radian of a wing like the drawn one.
float ad_typical_lift_slope(const ad_cruise *cruise);

typedef struct ad_surface_extent {
    float low[3], high[3];
    float tip[3]; // the middle of the left wing's tip
} ad_surface_extent;

ad_surface_extent ad_extent_of(const ad_carrier_surface *surface);

// 1 for most carriers; more for one so long that the air around it takes a longer box.
int ad_length_in_spans(const ad_surface_extent *extent, float span_m);

void ad_turn_surface(ad_carrier_surface *surface, const ad_axes *by);

// Checks a user's surface, in the carrier's frame, against the span. A right half becomes a left
// one. Unless the user gave the origin, it must plausibly be the wing's centre.
ad_status ad_adopt_surface(ad_carrier_surface *surface, float span_m, bool origin_stated,
                           ad_error *error);

#endif

// Putting a velocity field from a solver's frame into the carrier's. What the user does not state
// is taken from the flow where that leaves no doubt, and is an error otherwise.
#ifndef AD_DESIGN_FLOW_FRAME_H
#define AD_DESIGN_FLOW_FRAME_H

#include "aerodock/status.h"
#include "design/flow_field.h"

typedef struct ad_flow_frame {
    const char *axes;     // as in "aft,right,up", or nullptr
    int freestream_count; // 0: not stated; 1: its speed; 3: its vector in the source's axes
    float freestream_mps[3];
    bool origin_stated;
    float span_m, speed_mps; // the carrier's, or 0
} ad_flow_frame;

// `field` holds the source's own points: in metres from the wing's centre, in the source's axes,
// with its velocities in m/s. Mirroring a half model moves `field->points`.
ad_status ad_flow_to_carrier_frame(ad_flow_field *field, const ad_flow_frame *frame,
                                   ad_error *error);

#endif

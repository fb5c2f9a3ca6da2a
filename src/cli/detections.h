// What `detect` prints of one frame.
#ifndef AD_CLI_DETECTIONS_H
#define AD_CLI_DETECTIONS_H

#include "vision/pad_finder.h"

#include <jansson.h>

// What is known decides what is reported.
typedef struct detection_facts {
    const ad_detector_info *model;
    bool calibrated, sized;
} detection_facts;

json_t *detections_json(const detection_facts *facts, ad_found_pads found);

// A line for each detection, or one that says there is none.
void print_detections(const detection_facts *facts, const char *source, ad_found_pads found);

#endif

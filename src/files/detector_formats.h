// The two formats behind files/detector_file.h. Messages do not name the file: the caller adds
// that.
#ifndef AD_FILES_DETECTOR_FORMATS_H
#define AD_FILES_DETECTOR_FORMATS_H

#include "vision/detector_model.h"

#include <stdio.h>

// Fills a model that has only its architecture.
ad_status ad_parse_darknet_weights(const char *bytes, size_t size, ad_detector_model *model,
                                   ad_error *error);

// Fills a zeroed model.
ad_status ad_parse_detector_tensors(const char *bytes, size_t size, ad_detector_model *model,
                                    ad_error *error);
ad_status ad_write_detector_tensors(FILE *stream, const ad_detector_model *model, ad_error *error);

#endif

// Policies, detectors and scenarios for use elsewhere. Each call replaces `path` atomically.
#ifndef AD_FILES_EXPORT_H
#define AD_FILES_EXPORT_H

#include "files/scenario.h"
#include "flight/policy.h"

struct ad_detector_model;

ad_status ad_export_policy_onnx(const ad_policy *policy, const char *path, ad_error *error);

// For images of this size.
ad_status ad_export_detector_onnx(const struct ad_detector_model *detector, int width, int height,
                                  const char *path, ad_error *error);

// As C, for aerodock/flight.h. The file defines one constant, called `name`.
ad_status ad_export_policy_c(const ad_policy *policy, const char *name, const char *path,
                             ad_error *error);

// All that a prepared scenario's guidance holds constant, with its policy if it has one.
ad_status ad_export_scenario_c(const ad_scenario *scenario, const char *name, const char *path,
                               ad_error *error);

#endif

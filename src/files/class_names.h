// Lists of class names. Free a list even after a failure.
#ifndef AD_FILES_CLASS_NAMES_H
#define AD_FILES_CLASS_NAMES_H

#include "vision/detector_model.h"

// One name a line.
ad_status ad_parse_class_names(const char *text, ad_class_names *list, ad_error *error);

// The same from a file, or the `names` of a .yaml file: a list, or a map from class numbers.
ad_status ad_read_class_names(const char *path, ad_class_names *list, ad_error *error);

#endif

// Camera calibrations as OpenCV (YAML, XML or JSON) and ROS (YAML) save them.
#ifndef AD_FILES_CALIBRATION_FILE_H
#define AD_FILES_CALIBRATION_FILE_H

#include "aerodock/status.h"
#include "vision/lens.h"

// Refuses one that no real camera has. The lens's size is 0 if the file does not state it.
ad_status ad_read_calibration(const char *path, ad_lens *lens, ad_error *error);

// Checks that the lens is for frames of this size. One without a size takes it, if it fits.
ad_status ad_match_calibration(ad_lens *lens, int width, int height, ad_error *error);

#endif

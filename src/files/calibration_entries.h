// What a calibration file states, whatever its syntax and whichever tool named its keys.
#ifndef AD_FILES_CALIBRATION_ENTRIES_H
#define AD_FILES_CALIBRATION_ENTRIES_H

#include "aerodock/status.h"

typedef enum ad_calibration_key {
    AD_CAMERA_MATRIX,
    AD_DISTORTION,
    AD_DISTORTION_MODEL,
    AD_CAMERA_MODEL,
    AD_IS_FISHEYE,
    AD_IMAGE_WIDTH,
    AD_IMAGE_HEIGHT,
    AD_IMAGE_SIZE,
    AD_CALIBRATION_KEYS,
} ad_calibration_key;

// Each entry's values, with spaces between them; empty if the file lacks it.
typedef struct ad_calibration_entries {
    char values[AD_CALIBRATION_KEYS][1024];
} ad_calibration_entries;

// Messages name the file.
ad_status ad_read_calibration_entries(const char *path, ad_calibration_entries *entries,
                                      ad_error *error);

#endif

// A vehicle as its builder describes it: parts, a thrust-stand log, and any of a scenario's keys.
#ifndef AD_FILES_PARTS_FILE_H
#define AD_FILES_PARTS_FILE_H

#include "core/notes.h"
#include "design/mass_properties.h"
#include "files/layer.h"
#include "mission/landing_settings.h"

typedef struct ad_vehicle_file {
    ad_parts parts;
    char stand[AD_PATH_SIZE]; // "" for none
    const char *role;         // "uav" or "carrier"
    ad_landing_settings settings;
    ad_origins known; // which settings describe this vehicle; release `items` with free()
} ad_vehicle_file;

// Reads YAML if `path` ends in .yaml or .yml, and otherwise a table of parts. With a nullptr path
// the vehicle is blank. `file` must be zeroed.
ad_status ad_read_vehicle_file(const char *path, ad_vehicle_file *file, ad_notes *notes,
                               ad_error *error);

#endif

// A thrust stand's log, or a motor maker's table, with its columns found by their headings.
#ifndef AD_FILES_STAND_LOG_H
#define AD_FILES_STAND_LOG_H

#include "design/motor_fit.h"
#include "files/table.h"

extern const char *const ad_quantity_names[AD_QUANTITIES];

// What a log may leave unsaid. Zero for what the user has not said either.
typedef struct ad_stand_options {
    const char *columns[AD_QUANTITIES], *units[AD_QUANTITIES];
    float throttle_range[2]; // the signal at no throttle, and at full
    int poles;               // of the motor, if the speed is electrical
    double air_density_kgpm3;
} ad_stand_options;

typedef struct ad_stand_log {
    ad_readings readings;                   // as they would be in sea-level air
    ad_table_column columns[AD_QUANTITIES]; // the title is empty if there is none
} ad_stand_log;

// Release `log->readings.items` with free(), whether or not this succeeds.
ad_status ad_read_stand_log(const char *path, const ad_stand_options *options, ad_stand_log *log,
                            ad_notes *notes, ad_error *error);

#endif

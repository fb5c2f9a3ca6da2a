// Telemetry logs (.tlog), in which each MAVLink packet follows its time, and signing keys.
#ifndef AD_FILES_MAVLINK_FILES_H
#define AD_FILES_MAVLINK_FILES_H

#include "aerodock/status.h"

#include <stdint.h>
#include <stdio.h>

typedef struct ad_tlog_entry {
    int64_t unix_us;
    size_t size;
    uint8_t packet[280];
} ad_tlog_entry;

// Passes over damage, to the next thing that looks like an entry. False at the end.
bool ad_read_tlog_entry(FILE *stream, ad_tlog_entry *entry);

// The file's first word is 64 hexadecimal digits, as sha256sum prints them.
ad_status ad_read_signing_key(const char *path, uint8_t key[32], ad_error *error);

#endif

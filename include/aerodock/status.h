// How every aerodock call reports failure. The library never prints or exits.
#ifndef AERODOCK_STATUS_H
#define AERODOCK_STATUS_H

// The values are also the command's exit statuses.
typedef enum ad_status {
    AD_OK = 0,
    AD_FAILED = 1,    // something went wrong while running
    AD_BAD_INPUT = 2, // the caller's file, setting or argument is wrong
} ad_status;

// Filled by a call that does not return AD_OK, with a message fit to show to a user.
typedef struct ad_error {
    char message[1024];
} ad_error;

#endif

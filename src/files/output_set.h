// Files that belong together in one folder. Whatever goes wrong, the folder never holds some of an
// earlier set beside some of a new one, and it holds the last file only with all the others.
#ifndef AD_FILES_OUTPUT_SET_H
#define AD_FILES_OUTPUT_SET_H

#include "files/file.h"

enum { AD_MAX_SET_FILES = 4 };

typedef struct ad_output_set {
    // Set these, and zero the rest.
    const char *folder;
    const char *const *names; // ends with nullptr
    bool replaces;
    ad_output files[AD_MAX_SET_FILES]; // discard one that this set does not have
} ad_output_set;

// Refuses a place that cannot be written, and to replace an earlier set unasked. Opening does this
// too, but may come after long work.
ad_status ad_check_set(const ad_output_set *set, ad_error *error);

ad_status ad_open_set(ad_output_set *set, ad_error *error);

// Puts the files in place if `status`, that of opening and writing them, is AD_OK. Closes them in
// any case, and gives the first failure.
ad_status ad_close_set(ad_output_set *set, ad_status status, ad_error *error);

#endif

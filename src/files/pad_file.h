// The pad at true size, for printing: PDF, SVG or PNG, as the name says.
#ifndef AD_FILES_PAD_FILE_H
#define AD_FILES_PAD_FILE_H

#include "aerodock/status.h"

typedef struct ad_pad_print {
    double size_m;     // the ring's outer diameter
    const char *paper; // a4, a3 or letter, to tile a PDF across sheets; nullptr for one large page
} ad_pad_print;

ad_status ad_write_pad(const char *path, const ad_pad_print *print, int *pages, ad_error *error);

#endif

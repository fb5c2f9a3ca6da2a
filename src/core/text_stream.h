// Writing a text of any length into memory, through stdio.
#ifndef AD_CORE_TEXT_STREAM_H
#define AD_CORE_TEXT_STREAM_H

#include "aerodock/status.h"

#include <stdio.h>

// It must not move while it is open. Writes to `stream` need no checks of their own.
typedef struct ad_text_stream {
    FILE *stream;
    char *text;
    size_t size; // once it is closed
} ad_text_stream;

ad_status ad_open_text(ad_text_stream *memory, ad_error *error);

// Takes the `status` that the writer ended with. Release `*text` with free(); after any failure it
// is nullptr.
ad_status ad_close_text(ad_text_stream *memory, ad_status status, char **text, ad_error *error);

#endif

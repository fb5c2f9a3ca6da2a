// Text files as editors save them, and their lines.
#ifndef AD_FILES_TEXT_LINES_H
#define AD_FILES_TEXT_LINES_H

#include "files/file.h"

// Drops a byte-order mark, and turns text with that of UTF-16 into UTF-8. Refuses what is not text.
// The caller still frees `file->data`.
ad_status ad_decode_text(const char *path, ad_bytes *file, ad_error *error);

// Reads and decodes a file of at most `limit` bytes. Release `text` with free().
ad_status ad_read_text_file(const char *path, size_t limit, char **text, ad_error *error);

// Set `rest` to a text, which reading cuts into pieces, and zero `number`.
typedef struct ad_lines {
    char *rest;
    int number; // of the last line read, from 1
} ad_lines;

// The next line that is not blank, without the space around it; nullptr after the last.
char *ad_next_line(ad_lines *lines);

// Cuts off the space at both ends, no-break spaces included.
char *ad_trimmed(char *text);

// Whether `word` is one of `words`, which spaces separate, in any letter case.
bool ad_is_among(const char *word, const char *words);

#endif

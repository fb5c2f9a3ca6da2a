// What the fuzz targets share. An input's first line names a reader. The rest is one or more
// pieces, with a line "====" between them, and ad_read_file() gives the next piece whatever path it
// is asked for. So no input reaches the disk, and a file may name other files.
#ifndef AD_TESTS_FUZZ_INPUT_H
#define AD_TESTS_FUZZ_INPUT_H

#include "files/file.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct fuzz_reader {
    const char *name;
    ad_status (*read)(ad_error *error);
} fuzz_reader;

// Each target defines it. It ends with a zeroed row.
extern const fuzz_reader fuzz_readers[];

// A block of exactly the piece's size and a zero byte; empty once none is left. Use free().
ad_bytes next_piece(void);

// Gives the status that the input's reader came to.
ad_status read_input(const uint8_t *data, size_t size, ad_error *error);

// Puts these bytes in the place of the pieces that are left.
void offer(const char *bytes, size_t size);

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for the true ad_read_file()
ad_status __real_ad_read_file(const char *path, size_t limit, ad_bytes *bytes, ad_error *error);

#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

#endif

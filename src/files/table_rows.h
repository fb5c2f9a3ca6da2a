// Splitting a table's text into rows of cells, for table.c.
#ifndef AD_FILES_TABLE_ROWS_H
#define AD_FILES_TABLE_ROWS_H

#include "files/table.h"

#include <csv.h>

enum { AD_MAX_ROW_SIZE = 1 << 16 };

// A place in the text.
typedef struct ad_cursor {
    const char *at;
    long line; // of the line before `at`
} ad_cursor;

// Returns the length of the line that it passes.
size_t ad_pass_line(ad_cursor *place);

typedef struct ad_rows {
    // The caller may change these between rows.
    ad_cursor next;
    char separator; // a space stands for any run of spaces and tabs

    // The last row.
    long line;
    int cell_count, filled_count; // the second leaves out blank cells at the row's end
    const char *cells[AD_TABLE_MAX_COLUMNS];
    bool is_too_long;

    struct csv_parser parser;
    char row[AD_MAX_ROW_SIZE];
    size_t row_size;
    bool has_ended;
} ad_rows;

// nullptr without memory.
ad_rows *ad_new_rows(ad_cursor start, char separator);

// Also takes nullptr.
void ad_free_rows(ad_rows *rows);

// Splits the next row into cells. A quoted cell may run on, over at most `max_lines` lines.
// False if the row does not end.
bool ad_split_row(ad_rows *rows, int max_lines);

#endif

// A table of text as people and programs save it: commas, semicolons, tabs or spaces between the
// cells; UTF-8 or UTF-16; any line ends; titles above the header; blank rows; decimal commas;
// marks between thousands; and units in the header or in a row below it.
#ifndef AD_FILES_TABLE_H
#define AD_FILES_TABLE_H

#include "files/file.h"

enum { AD_TABLE_MAX_COLUMNS = 512, AD_NO_COLUMN = -1 };

typedef struct ad_table ad_table;

typedef struct ad_table_column {
    char title[96]; // as written: "Motor Speed (RPM)"
    char name[64];  // its letters and digits in lower case, less the unit: "motorspeed"
    char unit[24];  // in lower case without spaces, or empty: "rpm"
} ad_table_column;

// What a reader looks for.
typedef struct ad_table_header {
    // Is offered the rows from the top, split at each separator in turn, as the table's columns.
    // One that it accepts is the header, which so settles the separator too, and is offered last.
    bool (*accept)(const ad_table *table, void *context);
    void *context;
    const char *wanted; // completes "found no header row with ..."
} ad_table_header;

// Takes over `bytes`, the content of `path`, even when it fails. `path` must outlive the table.
ad_status ad_table_open(const char *path, ad_bytes bytes, const ad_table_header *header,
                        ad_table **table, ad_error *error);

// Also takes nullptr.
void ad_table_close(ad_table *table);

// The first column with this `name`, or AD_NO_COLUMN.
int ad_table_find(const ad_table *table, const char *name);

int ad_table_column_count(const ad_table *table);
const ad_table_column *ad_table_column_at(const ad_table *table, int column);

// Moves to the next row of data. Read to the end: some doubts are settled only there.
ad_status ad_table_next(ad_table *table, bool *found, ad_error *error);

// Where the row is in the file, counted from 1.
long ad_table_line(const ad_table *table);

// nullptr if the row ends before this column.
const char *ad_table_text(const ad_table *table, int column);

// NaN for a cell that is absent, blank, or marked as having no value (n/a, NaN, inf, #DIV/0!).
// Other text is an error, and so is a second column of the same name with another value.
ad_status ad_table_number(ad_table *table, int column, double *value, ad_error *error);

// The same for a cell that may end in `unit`, rather than in its column's.
ad_status ad_table_number_in(ad_table *table, int column, const char *unit, double *value,
                             ad_error *error);

#endif

// The numbers in a table's cells, for table.c. What a comma or a point means in one cell may depend
// on all the others.
#ifndef AD_FILES_TABLE_NUMBERS_H
#define AD_FILES_TABLE_NUMBERS_H

#include "files/table_rows.h"

typedef enum ad_answer { AD_NOT_ASKED, AD_NO, AD_YES } ad_answer;

// What the cells have shown so far.
typedef struct ad_notation {
    ad_cursor first_row;
    char separator;
    long point_line, comma_line; // the first with a decimal point, and with a comma in a number
    bool comma_is_decimal;       // some number's comma cannot be between thousands
    bool point_is_decimal;       // nor can some number's point
    ad_answer groups_by[2];      // whether points stand between thousands, and whether commas do
} ad_notation;

// For the rows that `rows` has yet to split.
ad_notation ad_start_notation(const ad_rows *rows);

// Reads a cell of `line`, which may end in `unit`. Gives NaN if it is marked as having no value,
// and false for other text.
bool ad_read_number_cell(ad_notation *notation, long line, const char *cell, const char *unit,
                         double *value);

// After the last cell: refuses marks that are mixed, or still in doubt.
ad_status ad_check_notation(const ad_notation *notation, const char *path, ad_error *error);

#endif

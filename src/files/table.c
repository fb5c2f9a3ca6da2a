#include "files/table.h"

#include "core/error.h"
#include "core/text.h"
#include "files/decimal.h"
#include "files/table_heading.h"
#include "files/table_numbers.h"
#include "files/text_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_TITLE_LINES = 200, MAX_ROW_LINES = 100, LINES_TO_DATA = 20 };

struct ad_table {
    const char *path;
    char *text;
    ad_rows *rows;
    ad_notation notation;

    const char *header; // its line, to know it when it comes again
    size_t header_size;
    int column_count;
    ad_table_column columns[AD_TABLE_MAX_COLUMNS];
    int twin[AD_TABLE_MAX_COLUMNS]; // the next column of the same name, or 0
};

static ad_status decode(ad_table *table, ad_bytes bytes, ad_error *error) {
    const ad_status status = ad_decode_text(table->path, &bytes, error);
    table->text = bytes.data;
    if (status != AD_OK) {
        return AD_FAIL(error, status, "%s. Unpack it, or save it as CSV", error->message);
    }
    return *table->text ? AD_OK : AD_FAIL(error, AD_BAD_INPUT, "%s is empty", table->path);
}

static bool try_header(ad_table *table, ad_cursor place, char separator,
                       const ad_table_header *header) {
    ad_rows *rows = table->rows;
    rows->separator = separator;
    rows->next = place;
    rows->next.at += *place.at == '#'; // as OpenFOAM and NumPy write it
    if (!ad_split_row(rows, MAX_ROW_LINES) || rows->is_too_long) {
        return false;
    }
    table->header = place.at;
    table->header_size = ad_pass_line(&place);
    table->column_count = 0;
    for (int i = 0; i < rows->cell_count; i++) {
        const char *cell = rows->cells[i];
        // Spaces between the cells also part "x (m)" from its unit.
        if (!(separator == ' ' && i > 0 && strspn(cell, "([") &&
              ad_read_unit_cell(cell, &table->columns[table->column_count - 1]))) {
            table->columns[table->column_count++] = ad_read_heading(cell);
        }
    }
    return header->accept(table, header->context);
}

static int count_numbers(const ad_rows *rows) {
    int count = 0;
    for (int i = 0; i < rows->cell_count; i++) {
        double value = 0;
        count += ad_scan_decimal(rows->cells[i], &value) != rows->cells[i] && isfinite(value);
    }
    return count;
}

// Between spaces a blank cell leaves no trace, so a short row does not show which are missing.
static bool row_fits(const ad_table *table) {
    const int count = table->rows->filled_count;
    return count <= table->column_count &&
           (table->rows->separator != ' ' || count == table->column_count || count == 1);
}

// Splits the next row with several numbers, if there is one nearby. Between spaces most cells must
// be numbers, since a title's words are cells there too.
static bool find_data(ad_rows *rows) {
    for (int i = 0; i < LINES_TO_DATA && *rows->next.at && !rows->is_too_long; i++) {
        const int numbers = ad_split_row(rows, 1) ? count_numbers(rows) : 0;
        if (numbers > 1 && (rows->separator != ' ' || 2 * numbers > rows->filled_count)) {
            return true;
        }
    }
    return false;
}

// A title may read as a header, as "Thrust against RPM" does. So the first whose data fit it is
// taken, or else the very first. The search ends at any data, so that it never skips some.
static ad_status find_header(ad_table *table, const ad_table_header *header, ad_error *error) {
    ad_cursor chosen = {};
    char chosen_separator = 0;
    long end = MAX_TITLE_LINES;
    for (ad_cursor place = {table->text, 0}; *place.at && place.line < end; ad_pass_line(&place)) {
        for (const char *separator = ",;\t "; *separator && place.line < end; separator++) {
            if (!try_header(table, place, *separator, header)) {
                continue;
            }
            const bool has_data = find_data(table->rows), fits = has_data && row_fits(table);
            if (fits || !chosen.at) {
                chosen = place;
                chosen_separator = *separator;
            }
            end = fits ? 0 : MIN(end, table->rows->line - has_data);
        }
    }
    if (chosen.at && try_header(table, chosen, chosen_separator, header)) {
        return AD_OK;
    }
    const char *first = table->text + strspn(table->text, " \t\r\n");
    return AD_FAIL(error, AD_BAD_INPUT, "%s: found no header row with %s. The file begins '%.*s'",
                   table->path, header->wanted, (int)fmin(strcspn(first, "\r\n"), 120), first);
}

static void find_twins(ad_table *table) {
    for (int i = 0; i < table->column_count; i++) {
        const ad_table_column *column = &table->columns[i];
        for (int j = table->column_count - 1; j > i; j--) {
            if (strcmp(column->name, table->columns[j].name) == 0 &&
                strcmp(column->unit, table->columns[j].unit) == 0) {
                table->twin[i] = j;
            }
        }
    }
}

// The row below the header gives units if it has some, and no number.
static ad_status take_units_row(ad_table *table, ad_error *error) {
    ad_rows *rows = table->rows;
    const ad_cursor start = rows->next;
    bool is_whole = false, has_unit = false;
    do {
        is_whole = ad_split_row(rows, 1);
    } while (is_whole && rows->filled_count == 0);
    for (int i = 0; i < rows->cell_count; i++) {
        has_unit |= ad_read_unit_cell(rows->cells[i], &(ad_table_column){});
    }
    if (!is_whole || !has_unit || count_numbers(rows) > 0) {
        rows->next = start;
        return AD_OK;
    }
    for (int i = 0; i < rows->cell_count; i++) {
        const char *cell = rows->cells[i];
        ad_table_column *column = &table->columns[i];
        const ad_table_column above = *column;
        if (!ad_read_unit_cell(cell, column) && *cell) {
            snprintf(column->unit, sizeof column->unit, "%s", cell); // for the caller to judge
        } else if (i < table->column_count && ad_units_differ(above.unit, column->unit)) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s:%ld: '%s' has the unit '%s' below it; keep the one that is right",
                           table->path, rows->line, above.title, cell);
        }
    }
    return AD_OK;
}

static ad_status read_top(ad_table *table, ad_bytes bytes, const ad_table_header *header,
                          ad_error *error) {
    AD_TRY(decode(table, bytes, error));
    table->rows = ad_new_rows((ad_cursor){table->text, 0}, ',');
    if (!table->rows) {
        return AD_OUT_OF_MEMORY(error);
    }
    AD_TRY(find_header(table, header, error));
    AD_TRY(take_units_row(table, error));
    find_twins(table);
    table->notation = ad_start_notation(table->rows);
    return AD_OK;
}

ad_status ad_table_open(const char *path, ad_bytes bytes, const ad_table_header *header,
                        ad_table **table, ad_error *error) {
    *table = calloc(1, sizeof **table);
    if (!*table) {
        free(bytes.data);
        return AD_OUT_OF_MEMORY(error);
    }
    (*table)->path = path;
    const ad_status status = read_top(*table, bytes, header, error);
    if (status != AD_OK) {
        ad_table_close(*table);
        *table = nullptr;
    }
    return status;
}

void ad_table_close(ad_table *table) {
    if (table) {
        ad_free_rows(table->rows);
        free(table->text);
        free(table);
    }
}

int ad_table_find(const ad_table *table, const char *name) {
    for (int i = 0; i < table->column_count; i++) {
        if (strcmp(table->columns[i].name, name) == 0) {
            return i;
        }
    }
    return AD_NO_COLUMN;
}

int ad_table_column_count(const ad_table *table) {
    return table->column_count;
}

const ad_table_column *ad_table_column_at(const ad_table *table, int column) {
    return &table->columns[column];
}

// Files that were joined may each have had a byte-order mark.
static bool is_header(const ad_table *table, const char *line) {
    line += ad_starts_with(line, "\ufeff") ? 3 : 0;
    return strncmp(line, table->header, table->header_size) == 0 &&
           strchr("\r\n", line[table->header_size]);
}

// Passes comments, the header where files were joined, and CFD-Post's sections other than data.
static void pass_other_lines(ad_table *table) {
    ad_cursor *next = &table->rows->next;
    for (bool in_section = false; *next->at; ad_pass_line(next)) {
        const char *line = next->at;
        // [Data] ends a section too, so that rows under another header are refused, not skipped.
        if (is_header(table, line) || ad_starts_with(line, "[Data]")) {
            in_section = false;
        } else if (ad_starts_with(line, "[Name]") || ad_starts_with(line, "[Faces]") ||
                   ad_starts_with(line, "[Lines]")) {
            in_section = true;
        } else if (!in_section && !(line[0] == '#' && strchr(" \t\r\n", line[1])) &&
                   !ad_starts_with(line, "```")) {
            return;
        }
    }
}

static const char *advice_on_cells(char separator) {
    return separator == ','   ? ". Decimal commas need semicolons between cells"
           : separator == ' ' ? ". Between spaces, a heading or a cell must be one word"
                              : "";
}

ad_status ad_table_next(ad_table *table, bool *found, ad_error *error) {
    ad_rows *rows = table->rows;
    *found = false;
    do {
        pass_other_lines(table);
        if (!*rows->next.at) {
            return ad_check_notation(&table->notation, table->path, error);
        }
        const bool is_whole = ad_split_row(rows, MAX_ROW_LINES);
        if (rows->is_too_long) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: a row may have %d cells and %d bytes",
                           table->path, rows->line, AD_TABLE_MAX_COLUMNS, AD_MAX_ROW_SIZE);
        }
        if (!is_whole) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: a quotation mark is never closed",
                           table->path, rows->line);
        }
    } while (rows->filled_count == 0);
    if (!row_fits(table)) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: the row has %d cells and the header %d%s",
                       table->path, rows->line, rows->filled_count, table->column_count,
                       advice_on_cells(rows->separator));
    }
    *found = true;
    return AD_OK;
}

long ad_table_line(const ad_table *table) {
    return table->rows->line;
}

const char *ad_table_text(const ad_table *table, int column) {
    return column < table->rows->cell_count ? table->rows->cells[column] : nullptr;
}

ad_status ad_table_number_in(ad_table *table, int column, const char *unit, double *value,
                             ad_error *error) {
    const ad_rows *rows = table->rows;
    const char *cell = column < rows->cell_count ? rows->cells[column] : "";
    const int twin = table->twin[column];
    if (twin && twin < rows->cell_count && strcmp(cell, rows->cells[twin]) != 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: columns %d ('%s') and %d ('%s') have one name and different "
                       "values: rename or remove the one that is not meant",
                       table->path, rows->line, column + 1, table->columns[column].title, twin + 1,
                       table->columns[twin].title);
    }
    return ad_read_number_cell(&table->notation, rows->line, cell, unit, value)
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: '%.60s' under '%s' is not a number",
                         table->path, rows->line, cell, table->columns[column].title);
}

ad_status ad_table_number(ad_table *table, int column, double *value, ad_error *error) {
    return ad_table_number_in(table, column, table->columns[column].unit, value, error);
}

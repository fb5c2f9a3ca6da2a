#include "files/table.h"

#include "core/error.h"
#include "files/decimal.h"
#include "files/table_heading.h"
#include "files/text_lines.h"
#include "files/thousands.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_ROW_SIZE = 1 << 16,
    MAX_LINE_SIZE = 1 << 20,
    MAX_TITLE_LINES = 200,
    MAX_NUMBER_SIZE = 64
};

// A place in the text.
typedef struct cursor {
    const char *at;
    long line; // of the line before `at`
} cursor;

typedef enum answer { NOT_ASKED, NO, YES } answer;

struct ad_table {
    const char *path;
    char *text;
    cursor next;
    struct csv_parser parser;
    char separator;

    cursor first_row;
    const char *header; // its line, to know it when it comes again
    size_t header_size;
    int column_count;
    ad_table_column columns[AD_TABLE_MAX_COLUMNS];
    int twin[AD_TABLE_MAX_COLUMNS]; // the next column of the same name, or 0

    long line;
    int cell_count, filled_count; // the second leaves out blank cells at the row's end
    const char *cells[AD_TABLE_MAX_COLUMNS];
    char row[MAX_ROW_SIZE];
    size_t row_size;
    bool row_ended, row_too_long;

    long point_line, comma_line; // the first with a decimal point, and with a comma in a number
    bool comma_is_decimal;       // some number's comma cannot be between thousands
    bool point_is_decimal;       // nor can some number's point
    answer groups_by[2];         // whether points stand between thousands, and whether commas do
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static ad_status decode(ad_table *table, ad_bytes bytes, ad_error *error) {
    const ad_status status = ad_decode_text(table->path, &bytes, error);
    table->next.at = table->text = bytes.data;
    if (status != AD_OK) {
        return AD_FAIL(error, status, "%s. Unpack it, or save it as CSV", error->message);
    }
    return *table->text ? AD_OK : AD_FAIL(error, AD_BAD_INPUT, "%s is empty", table->path);
}

static void keep_cell(ad_table *table, const char *text, size_t size) {
    if (table->cell_count == AD_TABLE_MAX_COLUMNS || table->row_size + size >= MAX_ROW_SIZE) {
        table->row_too_long |= size > 0;
        return;
    }
    char *cell = table->row + table->row_size;
    memcpy(cell, text, size);
    cell[size] = '\0';
    table->row_size += size + 1;
    table->cells[table->cell_count++] = cell;
    table->filled_count = size > 0 ? table->cell_count : table->filled_count;
}

static void on_cell(void *data, size_t size, void *context) {
    ad_table *table = context;
    const char *text = data ? data : "";
    if (table->separator != ' ') {
        keep_cell(table, text, size);
        return;
    }
    // Any run of spaces and tabs is one separator.
    for (const char *at = text, *end = text + size; at < end;) {
        const char *tab = memchr(at, '\t', end - at), *stop = tab ? tab : end;
        if (stop > at) {
            keep_cell(table, at, stop - at);
        }
        at = stop + 1;
    }
}

static void on_row_end([[maybe_unused]] int terminator, void *context) {
    ((ad_table *)context)->row_ended = true;
}

// Returns the length of the line that it passes.
static size_t pass_line(cursor *place) {
    const size_t size = strcspn(place->at, "\r\n");
    place->at += size;
    place->at += *place->at == '\r';
    place->at += *place->at == '\n';
    place->line++;
    return size;
}

// Splits the next row into cells. A quoted cell may run on, over at most `max_lines` lines.
// False if the row does not end.
static bool split_row(ad_table *table, int max_lines) {
    table->cell_count = table->filled_count = 0;
    table->row_size = 0;
    table->row_ended = table->row_too_long = false;
    table->line = table->next.line + 1;
    for (int i = 0; i < max_lines && *table->next.at && !table->row_ended; i++) {
        const char *line = table->next.at;
        const size_t size = pass_line(&table->next);
        table->row_too_long |= size > MAX_LINE_SIZE; // the parser would keep a copy of it
        csv_parse(&table->parser, line, size > MAX_LINE_SIZE ? 0 : size, on_cell, on_row_end,
                  table);
        csv_parse(&table->parser, "\n", 1, on_cell, on_row_end, table);
    }
    if (!table->row_ended) {
        csv_fini(&table->parser, nullptr, nullptr, nullptr);
    }
    return table->row_ended;
}

static bool try_header(ad_table *table, char separator, const ad_table_header *header) {
    table->separator = separator;
    csv_set_delim(&table->parser, separator);
    table->next.at += *table->next.at == '#'; // as OpenFOAM and NumPy write it
    if (!split_row(table, 2) || table->row_too_long) {
        return false;
    }
    table->column_count = table->cell_count;
    for (int i = 0; i < table->column_count; i++) {
        table->columns[i] = ad_read_heading(table->cells[i]);
    }
    return header->accept(table, header->context);
}

static ad_status find_header(ad_table *table, const ad_table_header *header, ad_error *error) {
    const char *first = table->next.at + strspn(table->next.at, " \t\r\n");
    for (cursor place = table->next; *place.at && place.line < MAX_TITLE_LINES; pass_line(&place)) {
        for (const char *separator = ",;\t "; *separator; separator++) {
            table->next = place;
            if (try_header(table, *separator, header)) {
                table->header = place.at;
                table->header_size = pass_line(&place);
                return AD_OK;
            }
        }
    }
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
static void take_units_row(ad_table *table) {
    const cursor start = table->next;
    bool has_unit = false, has_number = !split_row(table, 1);
    for (int i = 0; i < table->cell_count; i++) {
        double value = 0;
        has_number |=
            ad_scan_decimal(table->cells[i], &value) != table->cells[i] && isfinite(value);
        has_unit |= ad_read_unit_cell(table->cells[i], &(ad_table_column){});
    }
    if (has_number || !has_unit) {
        table->next = start;
        return;
    }
    for (int i = 0; i < table->cell_count; i++) {
        const char *cell = table->cells[i];
        ad_table_column *column = &table->columns[i];
        if (!ad_read_unit_cell(cell, column) && *cell) {
            snprintf(column->unit, sizeof column->unit, "%s", cell); // for the caller to judge
        }
    }
}

static void start_parser(ad_table *table) {
    csv_init(&table->parser, CSV_REPALL_NL);
    csv_set_blk_size(&table->parser, MAX_ROW_SIZE);
    csv_set_delim(&table->parser, table->separator);
}

ad_status ad_table_open(const char *path, ad_bytes bytes, const ad_table_header *header,
                        ad_table **table, ad_error *error) {
    ad_table *opened = *table = calloc(1, sizeof *opened);
    if (!opened) {
        free(bytes.data);
        return AD_OUT_OF_MEMORY(error);
    }
    opened->path = path;
    start_parser(opened);
    ad_status status = decode(opened, bytes, error);
    if (status == AD_OK) {
        status = find_header(opened, header, error);
    }
    if (status != AD_OK) {
        ad_table_close(opened);
        *table = nullptr;
        return status;
    }
    take_units_row(opened);
    find_twins(opened);
    opened->first_row = opened->next;
    opened->comma_is_decimal = opened->separator == ';';
    opened->point_is_decimal = opened->separator != ';';
    return AD_OK;
}

void ad_table_close(ad_table *table) {
    if (table) {
        csv_free(&table->parser);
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

static bool at_header(const ad_table *table) {
    return strncmp(table->next.at, table->header, table->header_size) == 0 &&
           strchr("\r\n", table->next.at[table->header_size]);
}

// Passes comments, the header where files were joined, and CFD-Post's sections other than data.
static void pass_other_lines(ad_table *table) {
    for (bool in_section = false; *table->next.at; pass_line(&table->next)) {
        const char *line = table->next.at;
        // [Data] ends a section too, so that rows under another header are refused, not skipped.
        if (at_header(table) || starts_with(line, "[Data]")) {
            in_section = false;
        } else if (starts_with(line, "[Name]") || starts_with(line, "[Faces]") ||
                   starts_with(line, "[Lines]")) {
            in_section = true;
        } else if (!in_section && !(line[0] == '#' && strchr(" \t\r\n", line[1])) &&
                   !starts_with(line, "```")) {
            return;
        }
    }
}

static ad_status check_decimal_marks(const ad_table *table, ad_error *error) {
    const long contrary_line = MAX(table->groups_by[0] == YES ? table->point_line : 0,
                                   table->groups_by[1] == YES ? table->comma_line : 0);
    if (contrary_line) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: a number's decimal mark stands between thousands in others: "
                       "write nothing between thousands",
                       table->path, contrary_line);
    }
    if (table->comma_line && table->point_line) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s has a comma in a number on line %ld and a point in one on line %ld: "
                       "use one decimal mark, and nothing between thousands",
                       table->path, table->comma_line, table->point_line);
    }
    if (table->comma_line && !table->comma_is_decimal) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: a number's comma may be a decimal mark or stand between "
                       "thousands: save the file with decimal points",
                       table->path, table->comma_line);
    }
    if (table->point_line && !table->point_is_decimal) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: a number's point may be a decimal mark or stand between "
                       "thousands: write nothing between thousands, or use decimal commas",
                       table->path, table->point_line);
    }
    return AD_OK;
}

ad_status ad_table_next(ad_table *table, bool *found, ad_error *error) {
    *found = false;
    do {
        pass_other_lines(table);
        if (!*table->next.at) {
            return check_decimal_marks(table, error);
        }
        if (!split_row(table, 100)) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: a quotation mark is never closed",
                           table->path, table->line);
        }
        if (table->row_too_long) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: a row may have %d cells and %d bytes",
                           table->path, table->line, AD_TABLE_MAX_COLUMNS, MAX_ROW_SIZE);
        }
    } while (table->filled_count == 0);
    if (table->filled_count > table->column_count) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: the row has %d cells and the header %d%s",
                       table->path, table->line, table->filled_count, table->column_count,
                       table->separator == ',' ? ". Decimal commas need semicolons between cells"
                                               : "");
    }
    *found = true;
    return AD_OK;
}

long ad_table_line(const ad_table *table) {
    return table->line;
}

const char *ad_table_text(const ad_table *table, int column) {
    return column < table->cell_count ? table->cells[column] : nullptr;
}

static bool marks_no_value(const char *cell) {
    static const char *const marks[] = {"", "-", "--", "na", "n/a", "null", "none", "-nan(ind)"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (strcasecmp(cell, marks[i]) == 0) {
            return true;
        }
    }
    return strchr(cell, '#'); // a spreadsheet's #DIV/0!, or Windows's 1.#QNAN
}

// As in "12,345" or "12.345".
static bool may_group_thousands(const char *cell) {
    const ad_grouping grouping = ad_grouping_of(cell);
    return grouping.mark && !grouping.is_certain;
}

// What a cell shows of whether `mark` stands between thousands.
static answer evidence_in(const char *cell, char mark) {
    const ad_grouping grouping = ad_grouping_of(cell);
    if (grouping.mark && *grouping.mark == mark) {
        return grouping.is_certain ? YES : NOT_ASKED;
    }
    return strchr(cell, mark) && !cell[strspn(cell, "+-0123456789.,eE")] ? NO : NOT_ASKED;
}

// Only a number such as "1,042.8" shows that they are grouped. That others have another decimal
// mark does not: one may have been typed by another hand.
static answer look_for_grouping(const ad_table *table, char mark) {
    ad_table *scout = calloc(1, sizeof *scout);
    if (!scout) {
        return NO;
    }
    scout->separator = table->separator;
    scout->next = table->first_row;
    start_parser(scout);
    answer found = NOT_ASKED;
    while (found == NOT_ASKED && *scout->next.at) {
        split_row(scout, 1);
        for (int i = 0; i < scout->cell_count && found == NOT_ASKED; i++) {
            found = evidence_in(scout->cells[i], mark);
        }
    }
    ad_table_close(scout);
    return found == YES ? YES : NO;
}

// What stands between the cell's thousands, or nullptr.
static const char *mark_between_thousands(ad_table *table, const char *cell) {
    const ad_grouping grouping = ad_grouping_of(cell);
    if (!grouping.mark || !strchr(".,", *grouping.mark)) {
        return grouping.mark;
    }
    const bool is_comma = *grouping.mark == ',';
    answer *groups = &table->groups_by[is_comma];
    *groups = *groups == NOT_ASKED ? look_for_grouping(table, *grouping.mark) : *groups;
    return *groups == YES ? grouping.mark : nullptr;
}

// A copy of the cell without its column's unit at its end, and with nothing between thousands.
static const char *tidied(ad_table *table, int column, const char *cell,
                          char copy[MAX_NUMBER_SIZE]) {
    const char *unit = table->columns[column].unit;
    const size_t length = strlen(cell), unit_length = strlen(unit);
    if (length >= MAX_NUMBER_SIZE) {
        return cell;
    }
    memcpy(copy, cell, length + 1);
    if (length > unit_length && isalpha((unsigned char)*unit) &&
        strcasecmp(cell + length - unit_length, unit) == 0) {
        copy[length - unit_length] = '\0';
    }
    char *number = ad_trimmed(copy);
    const char *mark = mark_between_thousands(table, number);
    for (char *at = number; mark && (at = strstr(at, mark));) {
        memmove(at, at + strlen(mark), strlen(at + strlen(mark)) + 1);
    }
    return number;
}

// Reads a number that has a decimal comma, a typographic minus sign, or spaces inside its quotes.
static bool read_as_typed(ad_table *table, const char *cell, double *value) {
    char plain[MAX_NUMBER_SIZE];
    size_t length = 0;
    for (const char *at = cell; *at; at++) {
        const bool minus = starts_with(at, "\xe2\x88\x92");
        if (length + 1 == sizeof plain) {
            return false;
        }
        plain[length++] = (char)(minus ? '-' : *at == ',' ? '.' : *at);
        at += minus ? 2 : 0;
    }
    plain[length] = '\0';
    const char *end = ad_scan_decimal(plain, value);
    if (end == plain || end[strspn(end, " \t")]) {
        return false;
    }
    if (strchr(cell, ',')) {
        table->comma_line = table->comma_line ? table->comma_line : table->line;
        table->comma_is_decimal |= !may_group_thousands(cell);
    }
    return true;
}

ad_status ad_table_number(ad_table *table, int column, double *value, ad_error *error) {
    const char *cell = column < table->cell_count ? table->cells[column] : "";
    const int twin = table->twin[column];
    if (twin && twin < table->cell_count && strcmp(cell, table->cells[twin]) != 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: columns %d ('%s') and %d ('%s') have one name and different "
                       "values: rename or remove the one that is not meant",
                       table->path, table->line, column + 1, table->columns[column].title, twin + 1,
                       table->columns[twin].title);
    }
    char copy[MAX_NUMBER_SIZE];
    const char *number = cell, *end = ad_scan_decimal(cell, value);
    if (*end || (table->groups_by[0] != NO && may_group_thousands(cell))) {
        number = tidied(table, column, cell, copy);
        end = ad_scan_decimal(number, value);
    }
    if ((end == number || *end) && !read_as_typed(table, number, value)) {
        *value = NAN;
        if (!marks_no_value(cell)) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: '%.60s' under '%s' is not a number",
                           table->path, table->line, cell, table->columns[column].title);
        }
    } else if (!(table->point_line && table->point_is_decimal) && strchr(number, '.')) {
        table->point_line = table->point_line ? table->point_line : table->line;
        table->point_is_decimal |= !may_group_thousands(number);
    }
    *value = isfinite(*value) ? *value : NAN;
    return AD_OK;
}

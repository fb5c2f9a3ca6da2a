#include "files/table_numbers.h"

#include "core/error.h"
#include "files/decimal.h"
#include "files/text_lines.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_NUMBER_SIZE = 64 };

ad_notation ad_start_notation(const ad_rows *rows) {
    return (ad_notation){.first_row = rows->next,
                         .separator = rows->separator,
                         .comma_is_decimal = rows->separator == ';',
                         .point_is_decimal = rows->separator != ';'};
}

typedef struct grouping {
    const char *mark; // between the thousands; nullptr if the text is not such a number
    bool is_certain;  // false for "12,345" and "12.345", whose mark may be a decimal one
} grouping;

static size_t digits_at(const char *text) {
    return strspn(text, "0123456789");
}

static grouping grouping_of(const char *text) {
    static const char *const marks[] = {",", ".", " ", "\u00a0", "\u202f", "'", "\u2019"};
    text += *text == '-' || *text == '+';
    const size_t leading = digits_at(text);
    if (leading < 1 || leading > 3 || *text == '0') {
        return (grouping){};
    }
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        const size_t size = strlen(marks[i]);
        const char *at = text + leading;
        int groups = 0;
        for (; strncmp(at, marks[i], size) == 0 && digits_at(at + size) == 3; at += size + 3) {
            groups++;
        }
        const bool has_fraction = *at == ',' || *at == '.';
        if (groups > 0 && !strstr(at, marks[i]) && (!*at || has_fraction)) {
            return (grouping){marks[i], i >= 2 || groups > 1 || has_fraction};
        }
    }
    return (grouping){};
}

static bool marks_no_value(const char *cell) {
    // A spreadsheet's #DIV/0! has a '#', as has Windows's 1.#QNAN.
    return !*cell || ad_is_among(cell, "- -- na n/a null none -nan(ind)") || strchr(cell, '#');
}

// As in "12,345" or "12.345".
static bool may_group_thousands(const char *cell) {
    const grouping groups = grouping_of(cell);
    return groups.mark && !groups.is_certain;
}

// What a cell shows of whether `mark` stands between thousands.
static ad_answer evidence_in(const char *cell, char mark) {
    const grouping groups = grouping_of(cell);
    if (groups.mark && *groups.mark == mark) {
        return groups.is_certain ? AD_YES : AD_NOT_ASKED;
    }
    return strchr(cell, mark) && !cell[strspn(cell, "+-0123456789.,eE")] ? AD_NO : AD_NOT_ASKED;
}

// Only a number such as "1,042.8" shows that they are grouped. That others have another decimal
// mark does not: one may have been typed by another hand.
static ad_answer look_for_grouping(const ad_notation *notation, char mark) {
    ad_rows *scout = ad_new_rows(notation->first_row, notation->separator);
    if (!scout) {
        return AD_NO;
    }
    ad_answer found = AD_NOT_ASKED;
    while (found == AD_NOT_ASKED && *scout->next.at) {
        ad_split_row(scout, 1);
        for (int i = 0; i < scout->cell_count && found == AD_NOT_ASKED; i++) {
            found = evidence_in(scout->cells[i], mark);
        }
    }
    ad_free_rows(scout);
    return found == AD_YES ? AD_YES : AD_NO;
}

// What stands between the cell's thousands, or nullptr.
static const char *mark_between_thousands(ad_notation *notation, const char *cell) {
    const grouping groups = grouping_of(cell);
    if (!groups.mark || !strchr(".,", *groups.mark)) {
        return groups.mark;
    }
    const bool is_comma = *groups.mark == ',';
    ad_answer *known = &notation->groups_by[is_comma];
    *known = *known == AD_NOT_ASKED ? look_for_grouping(notation, *groups.mark) : *known;
    return *known == AD_YES ? groups.mark : nullptr;
}

// A copy of the cell without the unit at its end, and with nothing between thousands.
static const char *tidied(ad_notation *notation, const char *cell, const char *unit,
                          char copy[MAX_NUMBER_SIZE]) {
    const size_t length = strlen(cell), unit_length = strlen(unit);
    if (length >= MAX_NUMBER_SIZE) {
        return cell;
    }
    memcpy(copy, cell, length + 1);
    if (length > unit_length && (isalpha((unsigned char)*unit) || *unit == '%') &&
        strcasecmp(cell + length - unit_length, unit) == 0) {
        copy[length - unit_length] = '\0';
    }
    char *number = ad_trimmed(copy);
    const char *mark = mark_between_thousands(notation, number);
    for (char *at = number; mark && (at = strstr(at, mark));) {
        memmove(at, at + strlen(mark), strlen(at + strlen(mark)) + 1);
    }
    return number;
}

// Reads a number that has a decimal comma, or a typographic minus sign or an en dash for one.
static bool read_as_typed(ad_notation *notation, long line, const char *cell, double *value) {
    char plain[MAX_NUMBER_SIZE];
    size_t length = 0;
    for (const char *at = cell; *at; at++) {
        const bool minus = !strncmp(at, "\u2212", 3) || !strncmp(at, "\u2013", 3);
        if (length + 1 == sizeof plain) {
            return false;
        }
        plain[length++] = (char)(minus ? '-' : *at == ',' ? '.' : *at);
        at += minus ? 2 : 0;
    }
    plain[length] = '\0';
    const char *end = ad_scan_decimal(plain, value);
    if (end == plain || *end) {
        return false;
    }
    if (strchr(cell, ',')) {
        notation->comma_line = notation->comma_line ? notation->comma_line : line;
        notation->comma_is_decimal |= !may_group_thousands(cell);
    }
    return true;
}

bool ad_read_number_cell(ad_notation *notation, long line, const char *cell, const char *unit,
                         double *value) {
    char copy[MAX_NUMBER_SIZE];
    const char *number = cell, *end = ad_scan_decimal(cell, value);
    if (*end || (notation->groups_by[0] != AD_NO && may_group_thousands(cell))) {
        number = tidied(notation, cell, unit, copy);
        end = ad_scan_decimal(number, value);
    }
    if ((end == number || *end) && !read_as_typed(notation, line, number, value)) {
        *value = NAN;
        return marks_no_value(cell);
    }
    if (!(notation->point_line && notation->point_is_decimal) && strchr(number, '.')) {
        notation->point_line = notation->point_line ? notation->point_line : line;
        notation->point_is_decimal |= !may_group_thousands(number);
    }
    *value = isfinite(*value) ? *value : NAN;
    return true;
}

ad_status ad_check_notation(const ad_notation *notation, const char *path, ad_error *error) {
    const long contrary_line = MAX(notation->groups_by[0] == AD_YES ? notation->point_line : 0,
                                   notation->groups_by[1] == AD_YES ? notation->comma_line : 0);
    if (contrary_line) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: a number's decimal mark stands between thousands in others: "
                       "write nothing between thousands",
                       path, contrary_line);
    }
    if (notation->comma_line && notation->point_line) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s has a comma in a number on line %ld and a point in one on line %ld: "
                       "use one decimal mark, and nothing between thousands",
                       path, notation->comma_line, notation->point_line);
    }
    if (notation->comma_line && !notation->comma_is_decimal) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: a number's comma may be a decimal mark or stand between "
                       "thousands: save the file with decimal points",
                       path, notation->comma_line);
    }
    if (notation->point_line && !notation->point_is_decimal) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: a number's point may be a decimal mark or stand between "
                       "thousands: write nothing between thousands, or use decimal commas",
                       path, notation->point_line);
    }
    return AD_OK;
}

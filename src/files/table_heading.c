#include "files/table_heading.h"

#include "files/text_lines.h"

#include <ctype.h>
#include <string.h>

enum { UNITS_OF_A_KIND = 5 };

// Outside brackets, only these count as units. A row holds those that can stand for each other.
static const char *const units[][UNITS_OF_A_KIND] = {
    {"m", "mm", "cm", "ft", "in"},
    {"m/s mps", "km/h kmh", "ft/s fps", "kt knots", "mph"},
    {"kg kgf", "g gf grams", "lb lbs lbf", "oz", "n"},
    {"rad/s radps", "rpm", "krpm", "erpm"},
    {"deg", "rad"},
    {"nm"},
    {"s"},
    {"pa"},
};

// Its place in the table, whatever its spelling, or -1 for another word.
static int unit_number(const char *word) {
    for (int i = 0; i < (int)(sizeof units / sizeof **units); i++) {
        const char *spellings = units[i / UNITS_OF_A_KIND][i % UNITS_OF_A_KIND];
        if (spellings && ad_is_among(word, spellings)) {
            return i;
        }
    }
    return -1;
}

// The ends of "Torque N-m" and "Pressure in" only look like units, so other kinds do not count.
bool ad_units_differ(const char *first, const char *second) {
    const int a = unit_number(first), b = unit_number(second);
    return a >= 0 && b >= 0 && a != b && a / UNITS_OF_A_KIND == b / UNITS_OF_A_KIND;
}

static int is_not_space(int c) {
    return !isspace(c);
}

static void fold(char *out, size_t size, const char *from, const char *to, int (*keep)(int)) {
    size_t length = 0;
    for (; from < to && length + 1 < size; from++) {
        if (keep((unsigned char)*from)) {
            out[length++] = (char)tolower((unsigned char)*from);
        }
    }
    out[length] = '\0';
}

// The bracket that opens a unit at the end of `title`, or nullptr. "Velocity[i]" has an index
// there.
static const char *unit_bracket(const char *title) {
    const size_t length = strlen(title);
    if (length < 2 || !strchr(")]", title[length - 1])) {
        return nullptr;
    }
    const char *open = strchr(title, '(');
    if (title[length - 1] == ']') {
        open = strrchr(title, '[');
    } else if (open && open[1] && open[2] == ')' && strchr(open + 1, '(')) {
        open = strchr(open + 1, '('); // "U(0) (m/s)"
    }
    return open && !(strlen(open) == 3 && strchr("0123ijkxyzXYZ", open[1])) ? open : nullptr;
}

// East Asian keyboards give brackets of full width, and motor makers' tables have them. A
// spreadsheet's heading may wrap, or hold a no-break space.
static void make_plain(char *text) {
    static const char *const marks[] = {"\uff08", "\uff09", "\u00a0", "\n"};
    for (int i = 0; i < 4; i++) {
        const size_t size = strlen(marks[i]);
        for (char *at = text; (at = strstr(at, marks[i]));) {
            *at = "()  "[i];
            memmove(at + 1, at + size, strlen(at + size) + 1);
        }
    }
}

ad_table_column ad_read_heading(const char *written) {
    ad_table_column column = {};
    char title[256] = "";
    memcpy(column.title, written, strnlen(written, sizeof column.title - 1));
    memcpy(title, written, strnlen(written, sizeof title - 1));
    make_plain(title);
    const char *end = title + strlen(title), *name_end = unit_bracket(title);
    if (name_end) {
        fold(column.unit, sizeof column.unit, name_end + 1, end - 1, is_not_space);
    }
    for (const char *at = title; !name_end && at < end; at++) {
        if (at > title && strchr("_ /-", *at) && unit_number(at + 1) >= 0) {
            fold(column.unit, sizeof column.unit, at + 1, end, is_not_space);
            name_end = at - title > 3 && strncasecmp(at - 3, " in ", 4) == 0 ? at - 3 : at;
        }
    }
    fold(column.name, sizeof column.name, title, name_end ? name_end : end, isalnum);
    return column;
}

bool ad_read_unit_cell(const char *cell, ad_table_column *column) {
    if (strcmp(cell, "-") == 0 || strcmp(cell, "[-]") == 0 || strcmp(cell, "(-)") == 0) {
        return true; // says that there is none
    }
    const size_t length = strlen(cell), bracket = unit_bracket(cell) == cell;
    // "(5)" is a negative number as accountants write it.
    if (bracket ? isdigit((unsigned char)cell[1]) : unit_number(cell) < 0) {
        return false;
    }
    fold(column->unit, sizeof column->unit, cell + bracket, cell + length - bracket, is_not_space);
    return true;
}

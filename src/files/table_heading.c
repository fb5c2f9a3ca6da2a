#include "files/table_heading.h"

#include <ctype.h>
#include <string.h>

// Outside brackets, only these count as units.
static bool is_unit_word(const char *word) {
    static const char *const words[] = {"m",    "mm",    "cm",    "ft",  "in",  "m/s", "mps",
                                        "km/h", "kmh",   "ft/s",  "fps", "kt",  "mph", "kg",
                                        "g",    "lb",    "oz",    "s",   "n",   "nm",  "gf",
                                        "kgf",  "rad/s", "radps", "rpm", "deg", "rad", "pa"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(word, words[i]) == 0) {
            return true;
        }
    }
    return false;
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

// East Asian keyboards give brackets of full width, and motor makers' tables have them.
static void narrow_brackets(char *text) {
    static const char *const wide[] = {"\uff08", "\uff09"};
    for (int i = 0; i < 2; i++) {
        for (char *at = text; (at = strstr(at, wide[i]));) {
            *at = "()"[i];
            memmove(at + 1, at + 3, strlen(at + 3) + 1);
        }
    }
}

ad_table_column ad_read_heading(const char *written) {
    ad_table_column column = {};
    char title[256] = "";
    memcpy(column.title, written, strnlen(written, sizeof column.title - 1));
    memcpy(title, written, strnlen(written, sizeof title - 1));
    narrow_brackets(title);
    const char *end = title + strlen(title), *name_end = unit_bracket(title);
    if (name_end) {
        fold(column.unit, sizeof column.unit, name_end + 1, end - 1, is_not_space);
    }
    for (const char *at = title; !name_end && at < end; at++) {
        if (at > title && strchr("_ /", *at) && is_unit_word(at + 1)) {
            fold(column.unit, sizeof column.unit, at + 1, end, is_not_space);
            name_end = at;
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
    if (bracket ? isdigit((unsigned char)cell[1]) : !is_unit_word(cell)) {
        return false;
    }
    fold(column->unit, sizeof column->unit, cell + bracket, cell + length - bracket, is_not_space);
    return true;
}

#include "files/thousands.h"

#include <string.h>

static size_t digits_at(const char *text) {
    return strspn(text, "0123456789");
}

ad_grouping ad_grouping_of(const char *text) {
    static const char *const marks[] = {",", ".", " ", "\u00a0", "\u202f", "'", "\u2019"};
    text += *text == '-' || *text == '+';
    const size_t leading = digits_at(text);
    if (leading < 1 || leading > 3 || *text == '0') {
        return (ad_grouping){};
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
            return (ad_grouping){marks[i], i >= 2 || groups > 1 || has_fraction};
        }
    }
    return (ad_grouping){};
}

// cmocka, with numeric checks that fail on NaN. Its own assert_float_equal passes on it.
#ifndef AD_TESTS_CHECK_H
#define AD_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name([[maybe_unused]] void **unused_state)

static inline void check_between(double value, double low, double high, const char *text,
                                 const char *file, int line) {
    if (!(value >= low && value <= high)) {
        print_error("%s is %.9g, not between %.9g and %.9g\n", text, value, low, high);
        _fail(file, line);
    }
}

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (double)(expected) - (tolerance), (double)(expected) + (tolerance))

#endif

#include "check.h"

#include "core/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A prime stride through every bit pattern meets all exponents and both signs.
static const uint32_t stride = 21179;

static float float_with_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TEST(nine_digits_are_those_of_printf) {
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += stride) {
        const float value = float_with_bits(bits);
        char expected[AD_NUMBER_SIZE];
        char text[AD_NUMBER_SIZE + 1];
        snprintf(expected, sizeof expected, "%.9g", value);
        *ad_put_nine_digits(text, value) = '\0';
        assert_string_equal(text, expected);
    }
}

TEST(the_shortest_text_reads_back_exactly) {
    assert_string_equal(ad_shortest(0.1f).text, "0.1");
    assert_string_equal(ad_shortest(72000).text, "72000");
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 10 * stride + 1) {
        const float value = float_with_bits(bits);
        assert_true(isnan(value) || (float)strtod(ad_shortest(value).text, nullptr) == value);
    }
}

TEST(only_a_whole_decimal_text_is_a_number) {
    const char *const wrong[] = {"", "1,5", "12abc", "nan", "inf", "0x10", "1e999", " 1", "1e"};
    double number = 0;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_false(ad_parse_number(wrong[i], &number));
    }
    int64_t whole = 0;
    assert_true(ad_parse_whole("1e6", 0, INT64_MAX, &whole) && whole == 1000000);
    assert_true(ad_parse_whole("9223372036854775807", 0, INT64_MAX, &whole) && whole == INT64_MAX);
    assert_false(ad_parse_whole("9223372036854775808", 0, INT64_MAX, &whole));
    assert_false(ad_parse_whole("2.5", 0, 10, &whole));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nine_digits_are_those_of_printf),
        cmocka_unit_test(the_shortest_text_reads_back_exactly),
        cmocka_unit_test(only_a_whole_decimal_text_is_a_number),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

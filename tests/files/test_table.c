#include "check.h"

#include "files/decimal.h"
#include "files/table.h"

#include <stdlib.h>
#include <string.h>

static bool names_mass_and_speed(const ad_table *table, [[maybe_unused]] void *context) {
    return ad_table_find(table, "mass") != AD_NO_COLUMN &&
           ad_table_find(table, "topspeed") != AD_NO_COLUMN;
}

typedef struct reading {
    ad_status status;
    ad_error error;
    int rows;
    double mass[4], speed[4];
    long lines[4];
    ad_table_column mass_column;
} reading;

static reading read_bytes(const char *data, size_t size) {
    reading got = {};
    ad_table *table = nullptr;
    const ad_table_header header = {names_mass_and_speed, nullptr, "a mass and a top speed"};
    const ad_bytes bytes = {memcpy(calloc(size + 1, 1), data, size), size};
    got.status = ad_table_open("t.csv", bytes, &header, &table, &got.error);
    for (bool found = true; got.status == AD_OK && got.rows < 4; got.rows++) {
        const int mass = ad_table_find(table, "mass"), speed = ad_table_find(table, "topspeed");
        got.mass_column = *ad_table_column_at(table, mass);
        got.status = ad_table_next(table, &found, &got.error);
        if (got.status != AD_OK || !found) {
            break;
        }
        got.lines[got.rows] = ad_table_line(table);
        got.status = ad_table_number(table, mass, &got.mass[got.rows], &got.error);
        if (got.status == AD_OK) {
            got.status = ad_table_number(table, speed, &got.speed[got.rows], &got.error);
        }
    }
    ad_table_close(table);
    return got;
}

static reading read_text(const char *text) {
    return read_bytes(text, strlen(text));
}

static void expect_the_two_rows(reading got) {
    assert_string_equal(got.error.message, "");
    assert_int_equal(got.rows, 2);
    assert_near(got.mass[0], 1.5, 0);
    assert_near(got.speed[0], -20, 0);
    assert_near(got.mass[1], 0.25, 0);
    assert_near(got.speed[1], 3000, 0);
}

TEST(every_way_of_saving_gives_the_same_numbers) {
    static const char two_sections[] = "[Name]\nA\n[Data]\nmass,topspeed\n1.5,-20\n[Faces]\n1,2,3\n"
                                       "[Name]\nB\n[Data]\nmass,topspeed\n0.25,3000\n";
    static const char *const texts[] = {
        "mass,top speed\n1.5,-20\n0.25,3000\n",
        "\xef\xbb\xbfMASS,Top_Speed\r\n1.5,-20\r\n0.25,3e3",
        "mass,top speed\r1.5,-20\r\r0.25,3000\r",
        "sep=;\nParts, as weighed;\n\nMass;Top speed;\n1,5;-20;\n;;\n0,25;3,0E+03;\n",
        "\"top speed\",\"note\",\"mass\"\n\"-20\",\"a,\nb\",\"1,5\"\n3000,5\" prop,\"0,25\"\n",
        "mass\ttop speed\n1,5\t\u221220\n   \n0,25\t3000\n",
        "# a title\n# mass  top_speed\n  1.5 \t-20\n# a comment\n0.25\t3000\n",
        "mass\uff08kg\uff09,top speed (m/s)\n1.5 kg,-20m/s\n0.25KG,3 000 m/s\n",
        "mass;top speed\n1,5;-20\n0,25;3.000,0\n",
        "mass, top speed\n-,-\n1.5, -20\nmass, top speed\n0.25, 3000\n",
        two_sections,
        "\"mass\n(kg)\",\"top speed\n(m/s) \"\n1.5,\u201320\n0.25,3000\n",
        "mass\u00a0(kg)\u00a0,top speed\n1.5\u00a0kg,\u00a0-20\n0.25\u00a0,3000\n",
        "# mass (kg) top_speed (m/s)\n1.5 -20\n0.25 3000\n",
        "mass top_speed of our quads\n\nmass,top speed\n1.5,-20\n0.25,3000\n",
        "mass,top speed\n# mass top_speed\n1.5,-20\n\ufeffmass,top speed\n0.25,3000\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        expect_the_two_rows(read_text(texts[i]));
    }
}

TEST(utf16_is_read_in_both_byte_orders) {
    static const char text[] = "mass\ttop speed\r\n1.5\t-20\r\n0.25\t3000\r\n";
    for (size_t big = 0; big < 2; big++) {
        char wide[2 * sizeof text] = {(char)(0xff - big), (char)(0xfe + big)};
        for (size_t i = 0; text[i]; i++) {
            wide[2 + 2 * i + big] = text[i];
        }
        expect_the_two_rows(read_bytes(wide, sizeof wide));
    }
}

TEST(a_unit_is_split_from_its_name) {
    static const char *const texts[] = {
        "Mass (kg),top speed\n",    "mass [ KG ],top speed\n",        "mass_kg,top speed\n",
        "mass,top speed\nkg,m/s\n", "mass,top speed\n[kg],\n",        "mass in kg,top speed\n",
        "mass-kg,top speed\n",      "mass (kg),top speed\n\nkg,m/s\n"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const reading got = read_text(texts[i]);
        assert_int_equal(got.rows, 0);
        assert_string_equal(got.mass_column.unit, "kg");
    }
}

TEST(cells_without_a_value_are_nan) {
    const reading got = read_text("mass,top speed\n1,\n\n#N/A,NaN\nn/a,inf\n4\n");
    assert_int_equal(got.rows, 4);
    assert_true(isnan(got.mass[1]) && isnan(got.mass[2]));
    for (int i = 0; i < 4; i++) {
        assert_true(isnan(got.speed[i]));
    }
    assert_int_equal(got.lines[1], 4);
}

TEST(doubts_are_refused_with_their_place) {
    static const char *const cases[][2] = {
        {"", "t.csv is empty"},
        {"weight,speed\n1,2\n", "a mass and a top speed. The file begins 'weight,speed'"},
        {"mass,top speed\n1,2\n3 kg,4\n", "t.csv:3: '3 kg' under 'mass' is not a number"},
        {"mass,top speed\n1,5,20\n", "t.csv:2: the row has 3 cells and the header 2"},
        {"mass,top speed\n\"1,250\",20\n", "t.csv:2: a number's comma may be"},
        {"mass;top speed\n1,5;20\n2;3.000\n", "on line 2 and a point in one on line 3"},
        {"mass;top speed\n1.234,5;20\n2;0.5\n", "t.csv:3: a number's decimal mark stands between"},
        {"mass,top speed\n\"1,250\",0.5\n", "a comma in a number on line 2 and a point"},
        {"mass (kg),top speed\n3 g,4\n", "'3 g' under 'mass (kg)' is not a number"},
        {"mass,top speed\n12 34,4\n", "'12 34' under 'mass' is not a number"},
        {"mass,top speed,Mass\n1,2,1\n1,2,3\n", "t.csv:3: columns 1 ('mass') and 3 ('Mass')"},
        {"mass,top speed\n\"1,2\n3,4\n", "t.csv:2: a quotation mark is never closed"},
        {"% mass top_speed height\n1 2 3\n", "t.csv:2: the row has 3 cells and the header 4"},
        {"mass (g),top speed\nkg,m/s\n1,2\n", "t.csv:2: 'mass (g)' has the unit 'kg' below it"},
        {"mass,top speed\n1,5,20\nmass,top speed\n1,2\n", "t.csv:2: the row has 3 cells"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const reading got = read_text(cases[i][0]);
        assert_int_equal(got.status, AD_BAD_INPUT);
        if (!strstr(got.error.message, cases[i][1])) {
            fail_msg("'%s' lacks '%s'", got.error.message, cases[i][1]);
        }
    }
    assert_int_equal(read_bytes("PK\3\4\0\0", 6).status, AD_BAD_INPUT);
}

static void expect_what_strtod_gives(const char *text) {
    char *end = nullptr;
    double value = 0;
    const double expected = strtod(text, &end);
    assert_ptr_equal(ad_scan_decimal(text, &value), end);
    assert_memory_equal(&value, &expected, sizeof value);
}

TEST(decimals_are_exactly_those_of_strtod) {
    static const char *const texts[] = {"",   "-",  ".",    "-0",    "1e",    "1e+",  ".5",
                                        "5.", "+3", "1e22", "1e-23", "1e400", "0x10", "1e0005"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        expect_what_strtod_gives(texts[i]);
    }
    for (int i = 0; i < 20000; i++) {
        char text[64];
        snprintf(text, sizeof text, i % 2 ? "%.*e," : "%.*f,", i % 19,
                 sin(i) * pow(10, i % 31 - 15));
        expect_what_strtod_gives(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_numbers),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders),
        cmocka_unit_test(a_unit_is_split_from_its_name),
        cmocka_unit_test(cells_without_a_value_are_nan),
        cmocka_unit_test(doubts_are_refused_with_their_place),
        cmocka_unit_test(decimals_are_exactly_those_of_strtod),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

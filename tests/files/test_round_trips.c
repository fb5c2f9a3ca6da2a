// What is written is read back the same, for seeded random contents.
#include "check.h"

#include "files/image_file.h"
#include "files/policy_file.h"
#include "files/scenario_writer.h"
#include "files/stl.h"
#include "files/table.h"
#include "vision/dice.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char path[] = P_tmpdir "/aerodock é-XXXXXX.png";
static ad_error error;

#define assert_done(call) assert_string_equal((call) == AD_OK ? "" : error.message, "")

static int make_file([[maybe_unused]] void **state) {
    return close(mkstemps(path, strlen(".png")));
}

static int remove_file([[maybe_unused]] void **state) {
    return unlink(path);
}

static void draw_settings(const ad_setting *group, char *settings, dice *d) {
    for (const ad_param *row = group->param.fields; row->key; row++) {
        const ad_setting field = ad_field_of(group, row);
        void *value = settings + field.offset;
        for (int i = 0; i < ad_number_count(row); i++) {
            const float number = fminf(roll(d, row->min, row->max), row->max);
            ((float *)value)[i] = row->word && roll_chance(d, 0.3f) ? NAN : number;
        }
        if (row->type == AD_PARAM_INTEGER) {
            *(int *)value = (int)roll(d, row->min, fminf(row->max, 1e9f));
        } else if (row->type == AD_PARAM_FLAG) {
            *(bool *)value = roll_chance(d, 0.5f);
        } else if (row->type == AD_PARAM_CHOICE) {
            *(int *)value = row->choices[1] && roll_chance(d, 0.5f);
        } else if (row->type == AD_PARAM_PATH) {
            strncpy(value, "/no where/é: #'\"\\\n{x}", AD_PATH_SIZE);
        } else if (row->type == AD_PARAM_GROUP) {
            draw_settings(&field, settings, d);
        } else if (row->type == AD_PARAM_LIST) {
            const int length = roll_index(d, row->count + 1);
            memset(value, 0, row->count * row->stride);
            *(int *)(settings + ad_length_offset(&field)) = length;
            for (int i = 0; i < length; i++) {
                const ad_setting item = ad_item_of(&field, i);
                draw_settings(&item, settings, d);
            }
        }
    }
}

static void check_scenario(const ad_mission *mission, dice d) {
    char start[AD_KEY_SIZE];
    snprintf(start, sizeof start, "mission: %s", mission->name);
    assert_done(ad_write_file(path, start, strlen(start), &error));
    ad_scenario first, second;
    assert_done(ad_scenario_read(path, (ad_texts){}, (ad_texts){}, &first, &error));
    const ad_setting root = ad_root_setting(mission->params);
    draw_settings(&root, first.settings, &d);
    first.seed = INT64_MAX - roll_index(&d, 1000);
    ad_output output;
    assert_done(ad_output_open(&output, path, &error));
    assert_done(ad_write_scenario(output.stream, &first, "About\nit: #", nullptr, &error));
    assert_done(ad_output_commit(&output, &error));
    assert_done(ad_scenario_read(path, (ad_texts){}, (ad_texts){}, &second, &error));
    assert_memory_equal(first.settings, second.settings, mission->settings_size);
    assert_int_equal(first.seed, second.seed);
    ad_scenario_free(&first);
    ad_scenario_free(&second);
}

TEST(every_setting_of_every_mission_keeps_its_bits) {
    for (const ad_mission *const *mission = ad_missions; *mission; mission++) {
        for (int i = 0; i < 10; i++) {
            check_scenario(*mission, dice_for(1, i, 0));
        }
    }
}

typedef struct dialect {
    const char *separator, *quote, *line_end, *thousands;
    char decimal;
} dialect;

static void put_hundredths(FILE *stream, const dialect *way, int hundredths) {
    const int units = abs(hundredths) / 100;
    fprintf(stream, "%s%s", way->quote, hundredths < 0 ? "-" : "");
    if (units >= 1000) {
        fprintf(stream, "%d%s%03d", units / 1000, way->thousands, units % 1000);
    } else {
        fprintf(stream, "%d", units);
    }
    if (hundredths % 100) {
        fprintf(stream, "%c%02d", way->decimal, abs(hundredths) % 100);
    }
    fputs(way->quote, stream);
}

static bool has_two_columns(const ad_table *table, [[maybe_unused]] void *context) {
    return ad_table_find(table, "a") == 0 && ad_table_find(table, "b") == 1;
}

static void check_table(const dialect *way, dice d) {
    enum { CELLS = 200 };
    int cells[CELLS];
    ad_bytes text = {};
    FILE *stream = open_memstream(&text.data, &text.size);
    fprintf(stream, "Title%sA%sb%s", way->line_end, way->separator, way->line_end);
    for (int i = 0; i < CELLS; i++) {
        const int size = (int)roll_scale(&d, 1, 9e7f), sign = roll_chance(&d, 0.5f) ? 1 : -1;
        cells[i] = sign * (roll_chance(&d, 0.5f) ? size : size / 100 * 100);
        put_hundredths(stream, way, cells[i]);
        fputs(i % 2 ? way->line_end : way->separator, stream);
    }
    fclose(stream);
    ad_table *table;
    assert_done(ad_table_open(
        "t", text, &(ad_table_header){.accept = has_two_columns, .wanted = ""}, &table, &error));
    for (int i = 0; i <= CELLS; i++) {
        bool found = true;
        assert_done(i % 2 ? AD_OK : ad_table_next(table, &found, &error));
        assert_true(found == (i < CELLS));
        if (found) {
            double value;
            assert_done(ad_table_number(table, i % 2, &value, &error));
            assert_near(value, cells[i] / 100.0, 0);
        }
    }
    ad_table_close(table);
}

TEST(a_table_holds_the_same_numbers_in_every_countrys_spreadsheet) {
    static const dialect ways[] = {
        {",", "", "\n", "", '.'},         {",", "\"", "\r\n", ",", '.'},
        {";", "", "\r\n", ".", ','},      {";", "", "\n", "\u202f", ','},
        {";", "", "\r", "'", '.'},        {"\t", "", "\n", ",", '.'},
        {",", "\"", "\n", "\u00a0", ','}, {"\t", "", "\n", ".", ','},
        {"  ", "", "\n", "", '.'},
    };
    for (size_t i = 0; i < 10 * sizeof ways / sizeof *ways; i++) {
        check_table(&ways[i / 10], dice_for(2, i, 0));
    }
}

TEST(a_png_keeps_every_pixel) {
    ad_image first = {}, second = {};
    for (int i = 0; i < 20; i++) {
        dice d = dice_for(3, i, 0);
        const int width = 1 + roll_index(&d, 70), height = 1 + roll_index(&d, 70);
        assert_done(ad_shape_image(&first, width, height, i % 2 ? 1 : 3, &error));
        for (size_t at = 0; at < ad_image_bytes(&first); at++) {
            first.pixels[at] = roll_index(&d, 256);
        }
        assert_done(ad_write_image(path, &first, &error));
        assert_done(ad_read_image(path, 0, &second, &error));
        assert_true(second.width == width && second.height == height);
        assert_memory_equal(first.pixels, second.pixels, ad_image_bytes(&first));
    }
    ad_free_image(&first);
    ad_free_image(&second);
}

TEST(a_surface_keeps_every_corner) {
    enum { CORNERS = 300 };
    for (int i = 0; i < 10; i++) {
        dice d = dice_for(4, i, 0);
        float corners[CORNERS][3];
        for (int k = 0; k < 3 * CORNERS; k++) {
            corners[k / 3][k % 3] = roll(&d, -1, 1) * (float[]){3, 20, 1}[k % 3];
        }
        corners[0][1] = 20;
        corners[1][1] = -20;
        ad_carrier_surface read;
        assert_done(ad_stl_save(path, &(ad_carrier_surface){corners, CORNERS}, &error));
        const ad_stl_options as_saved = {.axes = "forward,left,up", .origin = "0,0,0"};
        assert_done(ad_stl_load(path, &as_saved, 40, &read, &error));
        assert_int_equal(read.corner_count, CORNERS);
        assert_memory_equal(read.corners, corners, sizeof corners);
        free(read.corners);
    }
}

TEST(a_policy_keeps_its_weights_and_a_flipped_bit_among_them_is_refused) {
    dice d = dice_for(5, 0, 0);
    ad_policy *first, *second;
    assert_done(ad_policy_load("", &first, &error));
    for (size_t i = 0; i < sizeof first->bias2 / sizeof *first->bias2; i++) {
        first->bias2[i] = roll(&d, -3, 3);
    }
    assert_done(ad_policy_save(path, first, "seed: 5\n", &error));
    assert_done(ad_policy_load(path, &second, &error));
    assert_memory_equal(first, second, sizeof *first);
    free(first);
    free(second);
    ad_bytes file;
    assert_done(ad_read_file(path, 1 << 24, &file, &error));
    for (int i = 0; i < 20; i++) {
        uint8_t *byte = (uint8_t *)file.data + file.size - 1 - roll_index(&d, 250000);
        const uint8_t bit = 1 << roll_index(&d, 8);
        *byte ^= bit;
        assert_done(ad_write_file(path, file.data, file.size, &error));
        assert_int_equal(ad_policy_load(path, &second, &error), AD_BAD_INPUT);
        assert_non_null(strstr(error.message, "damaged"));
        *byte ^= bit;
    }
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_of_every_mission_keeps_its_bits),
        cmocka_unit_test(a_table_holds_the_same_numbers_in_every_countrys_spreadsheet),
        cmocka_unit_test(a_png_keeps_every_pixel),
        cmocka_unit_test(a_surface_keeps_every_corner),
        cmocka_unit_test(a_policy_keeps_its_weights_and_a_flipped_bit_among_them_is_refused),
    };
    return cmocka_run_group_tests(tests, make_file, remove_file);
}

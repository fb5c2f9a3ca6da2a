#include "check.h"

#include "vision/resize.h"

static ad_error error;

// Red rises by 2 a column and green by 3 a row; blue is a chequerboard.
static ad_image ramps(int width, int height) {
    ad_image image = {};
    assert_int_equal(ad_shape_image(&image, width, height, 3, &error), AD_OK);
    for (int at = 0; at < width * height; at++) {
        image.pixels[3 * at] = 2 * (at % width);
        image.pixels[3 * at + 1] = 3 * (at / width);
        image.pixels[3 * at + 2] = 200 * ((at % width + at / width) % 2);
    }
    return image;
}

TEST(a_ramp_keeps_its_place_at_any_size) {
    static const int sizes[][2] = {{37, 23}, {45, 30}, {131, 77}, {1, 1}};
    ad_image from = ramps(90, 60), to = {};
    for (int i = 0; i < 8; i++) {
        const int width = sizes[i / 2][0], height = sizes[i / 2][1];
        const ad_resizing method = i % 2 ? AD_RESIZE_AVERAGE : AD_RESIZE_BILINEAR;
        assert_int_equal(ad_resize_image(&from, width, height, method, &to, &error), AD_OK);
        for (int at = 0; at < width * height; at++) {
            const int column = at % width, row = at / width;
            const double x = (column + 0.5) * 90 / width - 0.5, y = (row + 0.5) * 60 / height - 0.5;
            assert_near(to.pixels[3 * at], 2 * fmin(fmax(x, 0), 89), 0.7);
            assert_near(to.pixels[3 * at + 1], 3 * fmin(fmax(y, 0), 59), 0.7);
        }
    }
    ad_free_image(&from);
    ad_free_image(&to);
}

TEST(averaging_does_not_alias_where_sampling_does) {
    ad_image from = ramps(90, 60), to = {};
    assert_int_equal(ad_resize_image(&from, 18, 12, AD_RESIZE_AVERAGE, &to, &error), AD_OK);
    assert_int_equal(to.pixels[2], 200 * 12 / 25);
    assert_int_equal(ad_resize_image(&from, 18, 12, AD_RESIZE_BILINEAR, &to, &error), AD_OK);
    assert_int_equal(to.pixels[2], 0);
    ad_free_image(&from);
    ad_free_image(&to);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ramp_keeps_its_place_at_any_size),
        cmocka_unit_test(averaging_does_not_alias_where_sampling_does),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "files/calibration_file.h"

#include "core/error.h"
#include "core/image.h"
#include "core/number.h"
#include "files/calibration_entries.h"
#include "files/text_lines.h"

#include <math.h>
#include <string.h>

enum { MAX_VALUES = 32 };

typedef struct numbers {
    double at[MAX_VALUES];
    int count;
} numbers;

static ad_status parse_numbers(char *text, const char *name, numbers *list, ad_error *error) {
    *list = (numbers){};
    char *rest = nullptr;
    for (char *item = strtok_r(text, " \t\r\n", &rest); item && list->count < MAX_VALUES;
         item = strtok_r(nullptr, " \t\r\n", &rest)) {
        if (!ad_parse_number(item, &list->at[list->count++])) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s: expected a number, found '%.40s'", name, item);
        }
    }
    return AD_OK;
}

static ad_status take_matrix(char *text, ad_lens *lens, ad_error *error) {
    numbers k;
    AD_TRY(parse_numbers(text, "camera_matrix", &k, error));
    if (k.count == 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "no camera_matrix; expected a calibration as OpenCV "
                       "(YAML, XML or JSON) or ROS (YAML) saves it");
    }
    if (k.count != 9) {
        return AD_FAIL(error, AD_BAD_INPUT, "camera_matrix: expected 9 numbers, found %d", k.count);
    }
    if (fabs(k.at[1]) > 1e-3 * fabs(k.at[0]) || k.at[3] != 0 || k.at[6] != 0 || k.at[7] != 0 ||
        k.at[8] != 1) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "camera_matrix: expected fx, 0, cx, 0, fy, cy, 0, 0, 1, row by row");
    }
    lens->focal_x = k.at[0];
    lens->focal_y = k.at[4];
    lens->centre_x = k.at[2] + 0.5;
    lens->centre_y = k.at[5] + 0.5;
    return AD_OK;
}

static ad_status take_distortion(ad_calibration_entries *entries, ad_lens *lens, ad_error *error) {
    const char *model = ad_trimmed(entries->values[AD_DISTORTION_MODEL]);
    const char *fisheye = ad_trimmed(entries->values[AD_IS_FISHEYE]);
    if ((*fisheye && strcmp(fisheye, "0") != 0 && strcasecmp(fisheye, "false") != 0) ||
        (!*model && strcasestr(entries->values[AD_CAMERA_MODEL], "fisheye"))) {
        model = "fisheye";
    }
    if (*model && strcasecmp(model, "plumb_bob") != 0 &&
        strcasecmp(model, "rational_polynomial") != 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the distortion model is '%.40s'; calibrate with plumb_bob or "
                       "rational_polynomial, which are OpenCV's standard ones",
                       model);
    }
    numbers d;
    AD_TRY(parse_numbers(entries->values[AD_DISTORTION], "distortion_coefficients", &d, error));
    if (d.count != 4 && d.count != 5 && d.count != 8 && d.count != 12 && d.count != 14) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "distortion_coefficients: expected 4, 5, 8, 12 or 14 numbers (zeros for "
                       "rectified frames), found %d",
                       d.count);
    }
    float *terms[] = {&lens->k1, &lens->k2, &lens->p1, &lens->p2,
                      &lens->k3, &lens->k4, &lens->k5, &lens->k6};
    for (int i = 0; i < d.count; i++) {
        if (i < 8) {
            *terms[i] = d.at[i];
        } else if (d.at[i] != 0) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "distortion_coefficients: thin-prism and tilt "
                           "terms are not supported; calibrate without them");
        }
    }
    return AD_OK;
}

static ad_status take_size(ad_calibration_entries *entries, ad_lens *lens, ad_error *error) {
    numbers width, height, size;
    AD_TRY(parse_numbers(entries->values[AD_IMAGE_WIDTH], "image_width", &width, error));
    AD_TRY(parse_numbers(entries->values[AD_IMAGE_HEIGHT], "image_height", &height, error));
    AD_TRY(parse_numbers(entries->values[AD_IMAGE_SIZE], "image_size", &size, error));
    if (width.count > 0 || height.count > 0) {
        size = (numbers){{width.at[0], height.at[0]}, width.count + height.count};
    }
    for (int i = 0; i < 2 && size.count > 0; i++) {
        const double side = size.at[i];
        if (size.count != 2 || side < 1 || side > AD_MAX_IMAGE_SIDE || side != floor(side)) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "image_width and image_height must each be a "
                           "whole number from 1 to %d",
                           AD_MAX_IMAGE_SIDE);
        }
    }
    lens->width = (int)size.at[0];
    lens->height = (int)size.at[1];
    return AD_OK;
}

static bool is_centred(const ad_lens *lens, float tolerance) {
    return fabsf(lens->centre_x / lens->width - 0.5f) < tolerance &&
           fabsf(lens->centre_y / lens->height - 0.5f) < tolerance;
}

// A calibration seldom reaches the very corners, so they are not held against it.
static bool folds_back(const ad_lens *lens) {
    for (int i = 0; i < 25; i++) {
        const int column = i % 5, row = i / 5;
        const vec2 pixel = {lens->width * (0.1f + 0.2f * column),
                            lens->height * (0.1f + 0.2f * row)};
        const vec2 back = pixel_of_ray(lens, ray_of_pixel(lens, pixel));
        if (!(hypotf(back.x - pixel.x, back.y - pixel.y) < 0.5f)) {
            return true;
        }
    }
    return false;
}

static ad_status check_plausible(const ad_lens *lens, ad_error *error) {
    const float aspect = lens->focal_x / lens->focal_y;
    if (!(lens->focal_x > 0 && aspect > 0.7f && aspect < 1.43f)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "implausible calibration: the focal lengths are fx %g "
                       "and fy %g, and should be positive and nearly equal; calibrate again",
                       lens->focal_x, lens->focal_y);
    }
    if (lens->width == 0) {
        return AD_OK;
    }
    const float view_deg = 2 * atanf(0.5f * lens->width / lens->focal_x) / AD_RAD_PER_DEG;
    if (view_deg < 1 || view_deg > 150) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "implausible calibration: a focal length of %g pixels "
                       "gives a view %.3g degrees wide",
                       lens->focal_x, view_deg);
    }
    if (!is_centred(lens, 0.22f)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "implausible calibration: the principal point (%g, %g) "
                       "is far from the middle of %dx%d; is it for another resolution?",
                       lens->centre_x - 0.5f, lens->centre_y - 0.5f, lens->width, lens->height);
    }
    if (folds_back(lens)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "implausible calibration: its distortion folds the "
                       "image back on itself; calibrate again, with views that reach the corners");
    }
    return AD_OK;
}

static ad_status interpret(ad_calibration_entries *entries, ad_lens *lens, ad_error *error) {
    AD_TRY(take_matrix(entries->values[AD_CAMERA_MATRIX], lens, error));
    AD_TRY(take_distortion(entries, lens, error));
    AD_TRY(take_size(entries, lens, error));
    return check_plausible(lens, error);
}

ad_status ad_read_calibration(const char *path, ad_lens *lens, ad_error *error) {
    ad_calibration_entries entries;
    AD_TRY(ad_read_calibration_entries(path, &entries, error));
    *lens = (ad_lens){};
    return ad_in_file(path, interpret(&entries, lens, error), error);
}

ad_status ad_match_calibration(ad_lens *lens, int width, int height, ad_error *error) {
    if (lens->width == width && lens->height == height) {
        return AD_OK;
    }
    if (lens->width > 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the frame is %dx%d, but the calibration is for %dx%d; "
                       "calibrate at the resolution that you use",
                       width, height, lens->width, lens->height);
    }
    ad_lens sized = *lens;
    sized.width = width;
    sized.height = height;
    if (!is_centred(&sized, 0.08f)) {
        return AD_FAIL(
            error, AD_BAD_INPUT,
            "the frame is %dx%d, but the calibration's principal "
            "point suggests a resolution near %.0fx%.0f; if it is right, add image_width "
            "and image_height to it",
            width, height, 2 * lens->centre_x, 2 * lens->centre_y);
    }
    AD_TRY(check_plausible(&sized, error));
    *lens = sized;
    return AD_OK;
}

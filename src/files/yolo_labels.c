#include "files/yolo_labels.h"

#include "core/error.h"
#include "core/number.h"
#include "files/text_lines.h"
#include "vision/yolo.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20, MOST_NUMBERS = 4097 };

// Labelling tools let a box reach a little past the image.
static const double OVERHANG = 0.1;

// Commas separate the numbers of a line that has decimal points, or no other separator. In any
// other line they are decimal commas.
static ad_status read_numbers(char *line, double *numbers, int *count, ad_error *error) {
    const bool decimal_commas = !strchr(line, '.') && strpbrk(line, " \t;") && !strstr(line, ", ");
    for (char *at = line; decimal_commas && (at = strchr(at, ','));) {
        *at = '.';
    }
    for (const char *word; (word = strsep(&line, " \t,;\""));) {
        if (*word && *count == MOST_NUMBERS) {
            return AD_FAIL(error, AD_BAD_INPUT, "it has more than %d numbers", MOST_NUMBERS);
        }
        if (*word && !ad_parse_number(word, &numbers[(*count)++])) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "'%.40s' is not a number; a label is: class x y width height", word);
        }
    }
    return AD_OK;
}

static ad_box around_corners(const double *corners, int count) {
    double low[2] = {1, 1}, high[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        low[i % 2] = fmin(low[i % 2], corners[i]);
        high[i % 2] = fmax(high[i % 2], corners[i]);
    }
    return (ad_box){low[0], low[1], high[0] - low[0], high[1] - low[1]};
}

// The box comes in shares of the image.
static ad_status read_object(char *line, int classes, ad_object *object, ad_error *error) {
    double n[MOST_NUMBERS];
    int count = 0;
    AD_TRY(read_numbers(line, n, &count, error));
    if (count < 5 || count % 2 == 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "it has %d numbers; a label has 5: class x y width height", count);
    }
    if (n[0] < 0 || n[0] >= classes || n[0] != floor(n[0])) {
        return AD_FAIL(error, AD_BAD_INPUT, "class %g is not a whole number from 0 to %d", n[0],
                       classes - 1);
    }
    for (int i = 1; i < count; i++) {
        if (n[i] < -OVERHANG || n[i] > 1 + OVERHANG) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%g is not from 0 to 1; a label gives shares of the image, not pixels",
                           n[i]);
        }
    }
    const ad_box box = count == 5 ? (ad_box){n[1] - n[3] / 2, n[2] - n[4] / 2, n[3], n[4]}
                                  : around_corners(n + 1, count - 1);
    *object = (ad_object){(int)n[0], ad_common_box(box, (ad_box){0, 0, 1, 1}), false};
    return ad_box_area(object->box_px) > 0
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "its box covers none of the image");
}

static ad_status add_object(char *line, int classes, ad_labelled_image *labelled, ad_error *error) {
    if (labelled->object_count == AD_MAX_OBJECTS) {
        return AD_FAIL(error, AD_BAD_INPUT, "an image may have at most %d labels", AD_MAX_OBJECTS);
    }
    ad_object object;
    AD_TRY(read_object(line, classes, &object, error));
    object.box_px = ad_scaled_box(object.box_px, labelled->image.width, labelled->image.height);
    for (int i = 0; i < labelled->object_count; i++) {
        const ad_object *earlier = &labelled->objects[i];
        if (earlier->class_index == object.class_index &&
            ad_box_overlap(earlier->box_px, object.box_px) > 0.999f) {
            return AD_OK; // a repeated line, which no detector could match twice
        }
    }
    ad_object *grown = reallocarray(labelled->objects, labelled->object_count + 1, sizeof object);
    if (!grown) {
        return AD_OUT_OF_MEMORY(error);
    }
    labelled->objects = grown;
    grown[labelled->object_count++] = object;
    return AD_OK;
}

ad_status ad_read_yolo_labels(const char *path, int classes, ad_labelled_image *labelled,
                              ad_error *error) {
    char *text;
    AD_TRY(ad_read_text_file(path, MOST_BYTES, &text, error));
    ad_lines lines = {.rest = text};
    ad_status status = AD_OK;
    for (char *line; status == AD_OK && (line = ad_next_line(&lines));) {
        line = ad_trimmed(strsep(&line, "#"));
        status = *line ? add_object(line, classes, labelled, error) : AD_OK;
    }
    free(text);
    return status == AD_OK
               ? AD_OK
               : AD_FAIL(error, status, "%s:%d: %s", path, lines.number, error->message);
}

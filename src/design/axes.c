#include "design/axes.h"

#include "core/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const directions[3][2] = {{"forward", "aft"}, {"left", "right"}, {"up", "down"}};

void ad_turn(const ad_axes *by, float v[3]) {
    const float old[3] = {v[0], v[1], v[2]};
    for (int k = 0; k < 3; k++) {
        v[k] = by->rows[k][0] * old[0] + by->rows[k][1] * old[1] + by->rows[k][2] * old[2];
    }
}

ad_axes ad_nose_up(float angle_rad) {
    const float c = cosf(angle_rad), s = sinf(angle_rad);
    return (ad_axes){{{c, 0, -s}, {0, 1, 0}, {s, 0, c}}};
}

ad_status ad_parse_axes(const char *text, ad_axes *axes, ad_error *error) {
    *axes = (ad_axes){};
    const char *word = text;
    int used = 0;
    for (int column = 0; column < 3; column++) {
        word += strspn(word, ", ");
        const size_t size = strcspn(word, ", ");
        for (int i = 0; i < 6; i++) {
            const char *name = directions[i / 2][i % 2];
            if (size == strlen(name) && strncasecmp(word, name, size) == 0) {
                axes->rows[i / 2][column] = i % 2 ? -1 : 1;
                used |= 1 << (i / 2);
            }
        }
        word += size;
    }
    return used == 7 && !word[strspn(word, " ")]
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT,
                         "--axes '%s' must say where x, y and z point, with one each of "
                         "forward/aft, left/right and up/down, as in aft,right,up",
                         text);
}

void ad_name_axes(const ad_axes *axes, char *text, size_t size) {
    const char *names[3] = {"", "", ""};
    for (int i = 0; i < 9; i++) {
        const float part = axes->rows[i / 3][i % 3];
        names[i % 3] = part != 0 ? directions[i / 3][part < 0] : names[i % 3];
    }
    snprintf(text, size, "%s,%s,%s", names[0], names[1], names[2]);
}

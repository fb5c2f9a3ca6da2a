#include "mission/obstacle_settings.h"

#include "core/error.h"

const ad_param ad_obstacle_params[] = {
    AD_NUMBERS(ad_obstacle, centre_m, -1e5f, 1e5f, "x, y and up"),
    AD_NUMBERS(ad_obstacle, size_m, 0, 1e5f, "the sides of a box about the centre; 0 for a sphere"),
    AD_NUMBER(ad_obstacle, radius_m, 0, 1e5f, "added all round the box"),
    {},
};

ad_status ad_check_obstacles(const ad_obstacles *obstacles, ad_error *error) {
    for (int i = 0; i < obstacles->count; i++) {
        const ad_obstacle *obstacle = &obstacles->list[i];
        const float *size_m = obstacle->size_m;
        if (obstacle->radius_m == 0 && (size_m[0] == 0 || size_m[1] == 0 || size_m[2] == 0)) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "obstacles: number %d has no volume; give it a radius_m, or three "
                           "sides in size_m",
                           i + 1);
        }
    }
    return AD_OK;
}

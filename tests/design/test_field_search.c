#include "check.h"
#include "design/field_search.h"

#include <stdlib.h>

enum { POINTS = 3000 };

// Rounded, so that many points are level with a position or equally near it.
static float draw_m(float reach_m) {
    return roundf(reach_m * (2 * (float)drand48() - 1));
}

static int32_t nearest_of_all(const ad_flow_point *points, const float at[3], int octant) {
    int32_t nearest = AD_NO_POINT;
    float least = INFINITY;
    for (int32_t i = 0; i < POINTS; i++) {
        float squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float gap = points[i].position_m[axis] - at[axis];
            squared += (octant >> axis & 1 ? gap < 0 : gap > 0) ? INFINITY : gap * gap;
        }
        nearest = squared < least ? i : nearest;
        least = fminf(least, squared);
    }
    return nearest;
}

static void check_line(const ad_field_index *index, const ad_field_searcher *searcher) {
    float y_m[AD_MAX_LANES];
    for (int i = 0; i < AD_MAX_LANES; i++) {
        y_m[i] = draw_m(24) / 2;
    }
    const ad_field_line line = {draw_m(40) / 2, draw_m(12) / 2, y_m,
                                1 + lrand48() % searcher->lanes};
    ad_neighbours found[AD_MAX_LANES];
    searcher->find(index, line, found);
    for (int i = 0; i < line.count; i++) {
        for (int octant = 0; octant < AD_OCTANTS; octant++) {
            const int32_t expected =
                nearest_of_all(index->points, (float[]){line.x_m, y_m[i], line.z_m}, octant);
            assert_int_equal(found[i].points[octant], fabsf(y_m[i]) > 10 ? AD_NO_POINT : expected);
        }
    }
}

TEST(every_width_finds_the_neighbours_that_trying_all_points_does) {
    static const ad_field_searcher *const searchers[] = AD_WIDTHS(ad_field_searcher);
    static ad_flow_point points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points[i] = (ad_flow_point){.position_m = {draw_m(20), draw_m(10), draw_m(6)}};
    }
    ad_field_index index;
    ad_error error;
    assert_int_equal(
        ad_index_field(&(ad_flow_field){.points = points, .count = POINTS}, &index, &error), AD_OK);
    for (int width = 0; width <= ad_width_index(0); width++) {
        for (int line = 0; line < 100; line++) {
            check_line(&index, searchers[width]);
        }
    }
    free(index.boxes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_finds_the_neighbours_that_trying_all_points_does),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "check.h"
#include "design/boundary.h"
#include "math/random.h"

enum { SAMPLES = 1000 };

static ad_plane_point curve_point(const ad_boundary *boundary, int segment, float t) {
    const ad_plane_point start = boundary->points[2 * segment];
    const ad_plane_point control = boundary->points[2 * segment + 1];
    const ad_plane_point end = boundary->points[2 * ((segment + 1) % boundary->segment_count)];
    const double a = (1.0 - t) * (1.0 - t), b = 2.0 * t * (1.0 - t), c = (double)t * t;
    return (ad_plane_point){(float)(a * start.x + b * control.x + c * end.x),
                            (float)(a * start.z + b * control.z + c * end.z)};
}

// Signed distance in the plane to the Bezier curve itself, by brute force.
static double distance_to_curve(const ad_boundary *boundary, double x, double z) {
    double nearest = INFINITY;
    double winding = 0;
    ad_plane_point last = boundary->points[0];
    for (int segment = 0; segment < boundary->segment_count; segment++) {
        for (int i = 1; i <= SAMPLES; i++) {
            const ad_plane_point next = curve_point(boundary, segment, (float)i / SAMPLES);
            nearest = fmin(nearest, hypot(next.x - x, next.z - z));
            winding += (last.z < z) != (next.z < z) && x < next.x;
            last = next;
        }
    }
    return fmod(winding, 2) == 1 ? -nearest : nearest;
}

static ad_prism prism_of(const ad_boundary *boundary) {
    ad_prism prism;
    ad_error error;
    assert_int_equal(ad_boundary_prism(boundary, 0.01f, &prism, &error), AD_OK);
    return prism;
}

TEST(the_papers_drogue_clears_its_hazard_by_4_65_m) {
    const ad_boundary boundary = ad_paper_boundary();
    const ad_prism prism = prism_of(&boundary);
    assert_near(prism_proximity(&prism, (vec3){-15, 0, -15}, INFINITY).clearance, 4.65, 0.01);
}

TEST(clearance_is_the_distance_to_the_curve_and_never_more) {
    const ad_boundary boundary = ad_paper_boundary();
    const ad_prism prism = prism_of(&boundary);
    int inside = 0;
    for (int i = 0; i < 2000; i++) {
        const random_key key = episode_keys(7, i);
        const vec3 point = {draw_start(key, 0, -45, 100), draw_start(key, 1, 0, 50),
                            draw_start(key, 2, 0, 30)};
        const double in_plane = distance_to_curve(&boundary, point.x, point.z);
        const double beside = fabsf(point.y) - boundary.half_width_m;
        const double expected =
            in_plane < 0 ? fmax(in_plane, beside) : hypot(in_plane, fmax(0, beside));
        const proximity found = prism_proximity(&prism, point, INFINITY);
        assert_between(found.clearance, expected - 0.1, expected + 0.1);
        if (expected > 0) {
            assert_between(found.clearance, -0.02, expected + 1e-3);
            assert_near(norm(found.offset), fmax(0, found.clearance), 1e-3);
            assert_near(prism_proximity(&prism, point, 5).clearance, fmin(5, found.clearance),
                        1e-5);
        } else {
            assert_between(prism_proximity(&prism, point, 5).clearance, -30, 0);
            inside++;
        }
    }
    assert_between(inside, 200, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_papers_drogue_clears_its_hazard_by_4_65_m),
        cmocka_unit_test(clearance_is_the_distance_to_the_curve_and_never_more),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "check.h"
#include "design/boundary.h"
#include "design/keep_out_design.h"
#include "flight/channel.h"
#include "flight/recovery_filter.h"
#include "math/random.h"

static const ad_pursuit pursuit = {{60, 200, 0.5f, 5, 0.1f, 0.1f}, {161, 0}, 0};
static const float margin_m = 0.5f;
static ad_prism hazard;
static ad_zones zones;

static int design_zones([[maybe_unused]] void **state) {
    const ad_boundary boundary = ad_paper_boundary();
    const ad_obstacles none = {};
    ad_error error;
    const ad_zones_brief brief = {&hazard, &none, (float[]){-15, 0, -15}, margin_m, 0};
    return ad_boundary_prism(&boundary, 0.01f, &hazard, &error) != AD_OK ||
           !ad_design_zones(&brief, &zones);
}

static float draw(int tick, uint32_t which, float spread) {
    return spread * (2 * draw_uniforms(episode_keys(5, 0), tick, which).first - 1);
}

TEST(the_whole_hazard_lies_a_margin_behind_every_wall) {
    const ad_convex_zone *zone = &zones.zones[0];
    for (int i = 0; i < 200; i++) {
        const turn facing = turn_of(draw(i, 0, AD_PI));
        const wall one =
            wall_at(zone, facing, polygon_reach(zone, facing), turn_of(draw(i, 1, AD_PI / 2)));
        float least_m = INFINITY;
        for (int run = 0; run < hazard.run_count; run++) {
            for (int edge = 0; edge < hazard.runs[run].edge_count; edge++) {
                const ad_prism_edge *at = &hazard.runs[run].edges[edge];
                const vec3 vertex = {at->x, copysignf(hazard.half_width, one.normal.y), at->z};
                least_m = fminf(least_m, one.offset - dot(one.normal, vertex));
            }
        }
        assert_between(least_m, margin_m - 1e-3, margin_m + 4);
    }
}

TEST(the_pocket_holds_the_drogue_and_none_of_the_hazard) {
    const ad_convex_zone *zone = &zones.zones[0];
    const vec3 centre = {zone->pocket_m[0], 0, zone->pocket_m[1]};
    assert_near(prism_proximity(&hazard, centre, INFINITY).clearance,
                zone->pocket_radius_m + margin_m, 1e-3);
    assert_between(zone->pocket_radius_m - norm(to_pocket(zone, (vec3){-15, 0, -15})), 2, 5);
}

static path_rates filtered(vec3 position, float gamma, path_rates rates, bool *acted) {
    recovery_filter filter;
    start_filter(&zones, &filter);
    const own_state own = {
        .position = position, .path = {161, turn_of(gamma), turn_of(0)}, .gamma = gamma};
    *acted = filter_command(&zones, &pursuit, &filter, &own, true, &rates);
    return rates;
}

TEST(a_safe_command_passes_unchanged) {
    bool acted = true;
    const path_rates rates = filtered((vec3){0, 0, 300}, -0.1f, (path_rates){9, -1, 0.03f}, &acted);
    assert_false(acted);
    assert_true(rates.speed == 9 && rates.gamma == -1 && rates.psi == 0.03f);
}

TEST(a_dive_at_the_hazard_is_pulled_out_and_the_rest_is_left) {
    bool acted = false;
    const path_rates rates =
        filtered((vec3){0, 0, 28}, -0.1f, (path_rates){2, -0.1f, 0.03f}, &acted);
    assert_true(acted);
    assert_between(rates.gamma, 0.02, 0.1);
    assert_near(rates.speed, 2, 0.2 * 161 * (rates.gamma + 0.1)); // the wall is nearly level
    assert_near(rates.psi, 0.03, 1e-6);
}

// No point of a fine grid meets the constraint with less change.
TEST(the_change_is_the_least_within_the_bounds) {
    const path_axes triad = path_axes_of((flight_path){100, turn_of(0), turn_of(0)});
    for (int i = 0; i < 20; i++) {
        const control_box before = {
            {draw(i, 0, 1), draw(i, 1, 1), draw(i, 2, 1)}, {-1, -1, -1}, {1, 1, 1}};
        const vec3 from = {before.value[0], before.value[2], before.value[1]};
        const vec3 gain = {draw(i, 3, 1), draw(i, 4, 1), draw(i, 5, 1)};
        const float shortfall =
            0.8f * (fabsf(gain.x) + fabsf(gain.y) + fabsf(gain.z) - dot(gain, from));
        control_box after = before;
        make_up(shortfall, gain, &triad, &after);
        const vec3 change = sub((vec3){after.value[0], after.value[2], after.value[1]}, from);
        assert_near(dot(gain, change), shortfall, 1e-4);
        for (int cell = 0; cell < 21 * 21 * 21; cell++) {
            const int steps[3] = {cell % 21, cell / 21 % 21, cell / 441};
            const vec3 other = sub((vec3){0.1f * (float)steps[0] - 1, 0.1f * (float)steps[1] - 1,
                                          0.1f * (float)steps[2] - 1},
                                   from);
            assert_true(dot(gain, other) < shortfall || norm(other) > norm(change) - 1e-4f);
        }
    }
}

TEST(a_channels_cruise_covers_its_distance_in_the_time_given) {
    enum { NODES = 2000 };
    for (int i = 0; i < 200; i++) {
        control_channel one = {draw(i, 0, 35), draw(i, 1, 1500), -100, 39, 5};
        face_forwards(&one);
        const float time_s = least_time(&one) * (i % 2 ? 1 : 1.5f);
        const float cruise = cruise_for(&one, time_s);
        double covered = 0;
        for (int node = 0; node < NODES; node++) {
            covered += value_at(&one, cruise, time_s, time_s * ((float)node + 0.5f) / NODES) *
                       time_s / NODES;
        }
        assert_near(covered, one.distance, 0.05);
        assert_near(value_at(&one, cruise, time_s, time_s), 0, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_hazard_lies_a_margin_behind_every_wall),
        cmocka_unit_test(the_pocket_holds_the_drogue_and_none_of_the_hazard),
        cmocka_unit_test(a_safe_command_passes_unchanged),
        cmocka_unit_test(a_dive_at_the_hazard_is_pulled_out_and_the_rest_is_left),
        cmocka_unit_test(the_change_is_the_least_within_the_bounds),
        cmocka_unit_test(a_channels_cruise_covers_its_distance_in_the_time_given),
    };
    return cmocka_run_group_tests(tests, design_zones, nullptr);
}

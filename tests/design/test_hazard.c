#include "check.h"
#include "design/hazard.h"
#include "design/outline.h"
#include "math/random.h"

#include <stdlib.h>

static const ad_hazard_rule usual_rule = {
    {AD_BY_CROSSFLOW, 2, 0.01f, {3.5f, 4.5f, AD_PLANFORM_RECTANGULAR}}, 5, 1};

static ad_wake carrier_of(float mass_kg) {
    return ad_wake_of(ad_carrier_shape_of(40, NAN, NAN, NAN), mass_kg, 161.11f,
                      ad_standard_air(6000), (ad_wake_settings){0, NAN, NAN});
}

static ad_prism prism_around(const ad_carrier_air *air, const ad_hazard_rule *rule) {
    ad_hazard hazard;
    ad_prism prism = {};
    ad_error error;
    if (ad_compute_hazard(air, rule, 1, &hazard, &error) != AD_OK ||
        ad_boundary_prism(&hazard.boundary, hazard.boundary.half_width_m / 3000, &prism, &error)) {
        fail_msg("%s", error.message);
    }
    return prism;
}

static float clearance(const ad_prism *prism, vec3 point) {
    return prism_proximity(prism, point, INFINITY).clearance;
}

TEST(strip_theory_gives_both_check_values) {
    ad_air_row row = {.count = 401};
    for (int i = 0; i < row.count; i++) {
        const float y = row.y_m[i] = 0.01f * (float)(i - 200);
        row.w_mps[i] =
            190.79f / (2 * AD_PI) * y * vortex_swirl(AD_CORE_BURNHAM_HALLOCK, 1.4f, y * y);
    }
    ad_roll_weights weights;
    ad_weigh_strips(&(ad_wing){3.5f, 2 * AD_PI, AD_PLANFORM_RECTANGULAR}, 161.11f, &row, 0,
                    &weights);
    assert_near(ad_roll_coefficient(&weights, &row), 0.09581, 2e-5);
    ad_weigh_strips(&(ad_wing){3.5f, 2 * AD_PI, AD_PLANFORM_ELLIPTIC}, 161.11f, &row, 0, &weights);
    assert_near(ad_roll_coefficient(&weights, &row), 0.07816, 2e-5);
}

static float between(random_key key, uint32_t channel, float low, float high) {
    return low * powf(high / low, draw_start(key, channel, 0.5f, 0.5f));
}

static ad_wake random_carrier(random_key key) {
    const float span_m = between(key, 0, 2, 80);
    const float speed_mps = between(key, 1, 25, 250);
    const ad_air air = ad_standard_air(between(key, 2, 100, 11000));
    const float lift_coefficient = between(key, 3, 0.15f, 1.2f);
    const float mass_kg = 0.5f * air.density_kgpm3 * square(speed_mps * span_m) / 9 *
                          lift_coefficient / AD_GRAVITY_MPS2;
    const ad_carrier_shape shape = ad_carrier_shape_of(span_m, span_m * between(key, 4, 0.4f, 1.5f),
                                                       span_m * between(key, 5, 0.04f, 0.15f), NAN);
    return ad_wake_of(shape, mass_kg, speed_mps, air,
                      (ad_wake_settings){(ad_vortex_core)between(key, 6, 1, 3.99f) - 1,
                                         span_m * between(key, 7, 0.015f, 0.08f), NAN});
}

// Worked out here from the model alone, with none of the scan's lines.
static bool is_unsafe(const ad_wake *wake, const ad_tolerance *limit, vec3 point) {
    if (limit->criterion == AD_BY_CROSSFLOW) {
        const vec3 air = wake_velocity(wake, point);
        return hypotf(air.y, air.z) > limit->crossflow_mps;
    }
    double moment = 0;
    for (int strip = 0; strip < 24; strip++) {
        const float arm = ((float)strip + 0.5f) / 24 - 0.5f;
        moment += arm * wake_velocity(wake, add(point, (vec3){0, arm * limit->wing.span_m, 0})).z;
    }
    return fabs(moment) / 24 * limit->wing.lift_slope_per_rad / wake->speed_mps >
           limit->roll_coefficient;
}

// Just outside the boundary is where a miss would show: beyond each edge, and beside the sides.
static int count_escapes(const ad_wake *wake, const ad_tolerance *limit, const ad_prism *prism,
                         random_key key) {
    int escapes = prism->run_count == 0; // everything escapes an empty prism
    for (int i = 0; i < 4000 && prism->run_count > 0; i++) {
        const ad_prism_run *run = &prism->runs[i % prism->run_count];
        const ad_prism_edge *edge = &run->edges[i / prism->run_count % run->edge_count];
        const real_pair draw = draw_uniforms(key, i, 20);
        const float out = 1e-3f * prism->half_width * root(edge->per_length);
        vec3 point = {edge->x + draw.first * edge->dx + out * edge->dz,
                      draw.second * prism->half_width,
                      edge->z + draw.first * edge->dz - out * edge->dx};
        if (i % 5 == 0) {
            point.y = 1.001f * prism->half_width;
            point.z += draw.second * (wake_height(wake, wake_vigour(wake, point.x)) - point.z);
        }
        escapes += clearance(prism, point) > 0 && is_unsafe(wake, limit, point);
    }
    return escapes;
}

TEST(random_carriers_are_enclosed_even_without_a_margin) {
    for (int trial = 0; trial < 200; trial++) {
        const random_key key = episode_keys(11, trial);
        const ad_carrier_air air = ad_carrier_air_of(random_carrier(key), nullptr);
        const ad_carrier_shape *shape = &air.wake.airframe;
        ad_hazard_rule rule = usual_rule;
        rule.tolerance.criterion = trial % 4 == 0 ? AD_BY_ROLL : AD_BY_CROSSFLOW;
        rule.tolerance.crossflow_mps = between(key, 8, 0.3f, 12);
        rule.tolerance.roll_coefficient = between(key, 8, 0.002f, 0.05f);
        rule.tolerance.wing.span_m = shape->span_m * between(key, 9, 0.04f, 0.3f);
        rule.segment_count = 4 + trial % 13;
        const ad_prism prism = prism_around(&air, &rule);
        const int escapes = count_escapes(&air.wake, &rule.tolerance, &prism, key);
        if (escapes > 0) {
            fail_msg("carrier %d: %d unsafe points lie outside", trial, escapes);
        }
        const vec3 extremes[] = {{shape->nose_x_m, 0, shape->axis_z_m},
                                 {shape->tail_x_m, 0, shape->top_z_m},
                                 {0, 0, shape->axis_z_m - shape->fuselage_radius_m},
                                 {0, 0.5f * shape->span_m, 0}};
        for (int i = 0; i < 4; i++) {
            assert_true(clearance(&prism, extremes[i]) < -0.49f * rule.tolerance.wing.span_m);
        }
        for (int i = 0; i < 300; i++) { // down the vortex's core, to 400 km
            const float x = -powf(1.044f, (float)i);
            const vec3 core = {x, 0.5f * air.wake.pair.spacing_m - air.wake.core_radius_m,
                               wake_height(&air.wake, wake_vigour(&air.wake, x))};
            assert_false(is_unsafe(&air.wake, &rule.tolerance, core) &&
                         clearance(&prism, core) > 0);
        }
    }
}

TEST(the_boundary_is_tight_and_k1_enlarges_it) {
    const ad_carrier_air air = ad_carrier_air_of(carrier_of(65000), nullptr);
    ad_hazard_rule rule = usual_rule;
    const ad_prism tight = prism_around(&air, &rule);
    // Under the middle of a vortex pair, w = Gamma b0 / (2 pi (z^2 + b0^2 / 4)).
    assert_between(clearance(&tight, (vec3){-150, 0, -0.9f - 15.2f}), -1, 0);
    rule.margin = 1.5f;
    const ad_prism loose = prism_around(&air, &rule);
    assert_near(loose.half_width / tight.half_width, 1.5, 1e-3);
    assert_near(clearance(&loose, (vec3){-225, 0, -1.5f * 16.1f}), -0.75, 0.75);
}

TEST(the_tail_closes_only_where_the_wake_is_bearable) {
    const ad_carrier_air air = ad_carrier_air_of(carrier_of(65000), nullptr);
    ad_hazard_rule rule = usual_rule;
    const ad_prism open = prism_around(&air, &rule);
    assert_true(clearance(&open, (vec3){-5000, 15, -28}) < 0);
    assert_true(clearance(&open, (vec3){-5000, 15, 20}) > 0);
    rule.tolerance.crossflow_mps = 20;
    const ad_prism closed = prism_around(&air, &rule);
    assert_between(closed.min_x, -40, -22);
}

TEST(in_a_turn_the_tail_follows_the_track) {
    const ad_carrier_air air = ad_carrier_air_of(carrier_of(65000), nullptr);
    const ad_prism straight = prism_around(&air, &usual_rule);
    for (int side = -1; side <= 1; side += 2) {
        ad_prism curved = straight;
        curved.curvature = (float)side / 4000;
        const vec3 on_track = {-4000 * sinf(1), (float)side * 4000 * (1 - cosf(1)), -22};
        assert_near(clearance(&curved, on_track), clearance(&straight, (vec3){-4000, 0, -22}),
                    0.01);
        assert_true(clearance(&curved, (vec3){-4000, 0, -22}) > 1000);
        const vec3 outwards = {-100 * sinf(1), (float)side * -100 * cosf(1), 0};
        const vec3 offset = prism_proximity(&curved, add(on_track, outwards), INFINITY).offset;
        assert_near(norm(sub(offset, scale(outwards, 1 - straight.half_width / 100))), 0, 0.02);
    }
}

typedef bool keeps_point(vec3 position);

// Scattered samples of a wake, 150 m long.
static ad_flow_field field_of(const ad_wake *wake, keeps_point *keeps) {
    enum { DRAWS = 60000 };
    ad_flow_field field = {.points = malloc(DRAWS * sizeof(ad_flow_point))};
    for (int i = 0; i < DRAWS; i++) {
        const random_key key = episode_keys(4, i);
        const vec3 at = {draw_start(key, 0, -55, 95), draw_start(key, 1, 0, 40),
                         draw_start(key, 2, 0, 30)};
        const vec3 air = wake_velocity(wake, at);
        field.points[field.count] = (ad_flow_point){{at.x, at.y, at.z}, {air.x, air.y, air.z}};
        field.count += !keeps || keeps(at);
    }
    return field;
}

static ad_prism prism_from_field(ad_flow_field field, const ad_hazard_rule *rule,
                                 ad_carrier_air *air) {
    ad_field_index index;
    ad_error error;
    assert_int_equal(ad_index_field(&field, &index, &error), AD_OK);
    *air = ad_carrier_air_of(carrier_of(65000), &index);
    const ad_prism prism = prism_around(air, rule);
    air->field = nullptr;
    free(index.boxes);
    free(field.points);
    return prism;
}

TEST(interpolation_is_exact_for_a_linear_flow_and_stays_within_the_points) {
    const ad_wake wake = carrier_of(65000);
    ad_flow_field field = field_of(&wake, nullptr);
    for (size_t i = 0; i < field.count; i++) {
        const float *at = field.points[i].position_m;
        field.points[i].velocity_mps[1] = at[0] + 2 * at[1] - 3 * at[2];
    }
    ad_field_index index;
    ad_error error;
    ad_field_sample sample;
    assert_int_equal(ad_index_field(&field, &index, &error), AD_OK);
    for (int i = 0; i < 500; i++) {
        const float at[3] = {-0.25f * (float)i, 30 * sinf((float)i), 20 * cosf(3 * (float)i)};
        ad_sample_field(&index, (ad_field_line){at[0], at[2], &at[1], 1}, &sample);
        assert_true(sample.is_surrounded);
        assert_near(sample.velocity_mps[1], at[0] + 2 * at[1] - 3 * at[2], 1e-3);
    }
    ad_sample_field(&index, (ad_field_line){-151, 0, &(float){0}, 1}, &sample);
    assert_false(sample.is_surrounded);
    free(index.boxes);
    free(field.points);
}

TEST(a_field_is_measured_and_continued_at_its_own_strength) {
    const ad_wake heavy = carrier_of(110000);
    ad_carrier_air air;
    const ad_prism prism = prism_from_field(field_of(&heavy, nullptr), &usual_rule, &air);
    assert_true(air.is_measured);
    assert_near(air.wake.pair.circulation_m2ps / heavy.pair.circulation_m2ps, 1, 0.03);
    assert_near(air.wake.pair.spacing_m, heavy.pair.spacing_m, 1);
    assert_true(clearance(&prism, (vec3){-900, 0, -30}) < 0); // safe behind the scenario's carrier
    assert_true(clearance(&prism, (vec3){-900, 0, -36}) > 0);
}

TEST(by_roll_a_field_gives_nearly_the_models_boundary) {
    const ad_carrier_air model = ad_carrier_air_of(carrier_of(65000), nullptr);
    ad_hazard_rule rule = usual_rule;
    rule.tolerance.criterion = AD_BY_ROLL;
    rule.tolerance.roll_coefficient = 0.003f;
    ad_carrier_air air;
    const ad_prism sampled = prism_from_field(field_of(&model.wake, nullptr), &rule, &air);
    const ad_prism exact = prism_around(&model, &rule);
    assert_near(clearance(&sampled, (vec3){-100, 0, -30}), clearance(&exact, (vec3){-100, 0, -30}),
                3);
}

static bool outside_a_hole(vec3 at) {
    return at.x > -40 || fabsf(at.z) > 24;
}

static bool in_a_shallow_box(vec3 at) {
    return fabsf(at.z) < 6 && fabsf(at.y) < 14;
}

static bool ahead_of_the_wake(vec3 at) {
    return at.x > 25;
}

TEST(absent_points_are_not_safe_air) {
    const ad_wake wake = carrier_of(65000);
    keeps_point *const parts[] = {outside_a_hole, in_a_shallow_box, ahead_of_the_wake};
    ad_hazard_rule rule = usual_rule;
    rule.margin = 1.05f;
    for (int i = 0; i < 3; i++) {
        ad_carrier_air air;
        const ad_prism prism = prism_from_field(field_of(&wake, parts[i]), &rule, &air);
        assert_int_equal(count_escapes(&wake, &rule.tolerance, &prism, episode_keys(1, i)), 0);
    }
}

TEST(a_lone_point_that_is_unknown_or_over_the_limit_is_enclosed) {
    const ad_wake wake = carrier_of(65000);
    ad_flow_field field = field_of(&wake, nullptr);
    field.points[0] = (ad_flow_point){{-71, 38, -27}, {NAN, NAN, NAN}};
    field.points[1] = (ad_flow_point){{37, 0, 26}, {0, 2.01f, 0}};
    ad_carrier_air air;
    const ad_prism prism = prism_from_field(field, &usual_rule, &air);
    assert_true(clearance(&prism, (vec3){-71, 38, -27}) < 0);
    assert_true(clearance(&prism, (vec3){37, 0, 26}) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strip_theory_gives_both_check_values),
        cmocka_unit_test(random_carriers_are_enclosed_even_without_a_margin),
        cmocka_unit_test(the_boundary_is_tight_and_k1_enlarges_it),
        cmocka_unit_test(the_tail_closes_only_where_the_wake_is_bearable),
        cmocka_unit_test(in_a_turn_the_tail_follows_the_track),
        cmocka_unit_test(interpolation_is_exact_for_a_linear_flow_and_stays_within_the_points),
        cmocka_unit_test(a_field_is_measured_and_continued_at_its_own_strength),
        cmocka_unit_test(by_roll_a_field_gives_nearly_the_models_boundary),
        cmocka_unit_test(absent_points_are_not_safe_air),
        cmocka_unit_test(a_lone_point_that_is_unknown_or_over_the_limit_is_enclosed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "check.h"
#include "world/rotor_wash.h"

static const ad_airframe quad = {.mass_kg = 1.023f,
                                 .rotor_count = 4,
                                 .arm_m = 0.22225f,
                                 .reach_m = 0.34925f,
                                 .rotor_radius_m = 0.127f};

// The 32 g Crazyflie of the Neural-Swarm flights.
static const ad_airframe small = {.mass_kg = 0.032f,
                                  .rotor_count = 4,
                                  .rotors = {{0.0325f, 0.0325f, 1},
                                             {-0.0325f, 0.0325f, -1},
                                             {-0.0325f, -0.0325f, 1},
                                             {0.0325f, -0.0325f, -1}},
                                  .arm_m = 0.046f,
                                  .reach_m = 0.0685f,
                                  .rotor_radius_m = 0.0225f};

static float weight(const ad_airframe *frame) {
    return frame->mass_kg * AD_GRAVITY_MPS2;
}

// The profile that the library's flux is the integral of.
static real jet_speed(jet wash, real radius) {
    return wash.centre_speed / square(1.0f + square(radius / wash.width));
}

TEST(far_field_is_the_fit_of_bauersfeld) {
    const double diagonal = 2 * quad.arm_m;
    const double hover = sqrt(weight(&quad) / (2 * 1.225 * M_PI * 0.127 * 0.127 * 4));
    for (int i = 0; i < 8; i++) {
        const double depth = (2.5 + 2 * i) * diagonal;
        for (int j = 0; j < 8; j++) {
            const double radius = 0.2 * j, q = depth / diagonal + 5.817;
            const double xi = radius / diagonal / (0.07668 * q);
            const double expected = hover * 10.11 / q / pow(1 + (sqrt(2) - 1) * xi * xi, 2);
            assert_near(jet_speed(downwash_at(&quad, weight(&quad), depth), radius) / expected, 1,
                        1e-4);
        }
    }
}

// The momentum that passes through a disc, by the midpoint rule.
static double flux_through(jet wash, double radius, double offset) {
    enum { RINGS = 400, SPOKES = 36 };
    double flux = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        const double r = (ring + 0.5) * radius / RINGS;
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            const double angle = 2 * M_PI * spoke / SPOKES;
            const double speed = jet_speed(wash, hypot(offset + r * cos(angle), r * sin(angle)));
            flux += 1.225 * speed * speed * r * (radius / RINGS) * (2 * M_PI / SPOKES);
        }
    }
    return flux;
}

TEST(near_field_carries_the_thrust) {
    for (int i = 0; i < 5; i++) {
        const jet wash = downwash_at(&quad, weight(&quad), 0.1f * i);
        assert_near(flux_through(wash, 4, 0) / weight(&quad), 1, 1e-3);
    }
}

TEST(share_on_a_disc_follows_the_integral) {
    for (int depth = 0; depth < 5; depth++) {
        const jet wash = downwash_at(&quad, weight(&quad), depth);
        for (int i = 0; i < 10; i++) {
            const double exact = flux_through(wash, 0.55, 0.2 * i) / wash.momentum_flux;
            assert_near(share_on_disc(wash, 0.55f, 0.2f * i), exact, i == 0 ? 1e-3 : 0.1);
        }
    }
}

// Measured from 0.15 to 0.45 m apart: 8 to 9.5 gf on the lower one, about 1 gf at 10 cm from the
// axis, and 0.3 gf on the upper one. The far-field fit is wider than that jet.
TEST(forces_are_near_the_neural_swarm_flights) {
    const double gram_n = 1e-3 * AD_GRAVITY_MPS2;
    for (int i = 1; i <= 3; i++) {
        const float depth = 0.15f * i;
        const jet wash = downwash_at(&small, weight(&small), depth);
        const double under = downwash_force(wash, &small, 0, 0) / gram_n;
        const double aside = downwash_force(wash, &small, 0, 0.1f) / gram_n;
        const float draught = -inflow_at(&small, weight(&small), (vec3){0, 0, depth}).z;
        const double upper = (1 - draught_factor(&small, draught)) * weight(&small) / gram_n;
        print_message("%.2f m: %.1f gf, %.1f aside, %.2f above\n", depth, under, aside, upper);
        assert_between(under, 8, 1.2 * 9.5);
        assert_between(aside, 0.5, 3);
        assert_between(upper, 0.03, 0.5);
    }
}

TEST(ground_effect_is_cheeseman_and_bennett_over_the_deck_only) {
    assert_near(ground_effect(&quad, 0.55f, 0.15f, 0), 1 / (1 - pow(0.127 / 0.6, 2)), 1e-5);
    assert_near(ground_effect(&quad, 0.55f, 0.15f, 1), 1, 0);
    assert_near(ground_effect(&quad, 0.55f, -0.5f, 0), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_field_is_the_fit_of_bauersfeld),
        cmocka_unit_test(near_field_carries_the_thrust),
        cmocka_unit_test(share_on_a_disc_follows_the_integral),
        cmocka_unit_test(forces_are_near_the_neural_swarm_flights),
        cmocka_unit_test(ground_effect_is_cheeseman_and_bennett_over_the_deck_only),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

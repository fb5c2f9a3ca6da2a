#include "check.h"
#include "flight/drogue_tracker.h"
#include "math/random.h"

// A drogue that swings 1 m at 0.6 rad/s, seen at 20 Hz, 50 ms late and with this noise.
static void check_tracking(float noise_m, double position_m, double velocity_mps) {
    enum { SETTLING = 500, STEPS = 20000 };
    const ad_drogue_tracker tracker = ad_drogue_tracker_for(0.05f, 0.05f, noise_m, 0.36f);
    drogue_track track = {};
    double position_squares = 0;
    double velocity_squares = 0;
    for (int step = 0; step < SETTLING + STEPS; step++) {
        const float t = 0.01f * (float)step;
        const float noise = noise_m * draw_normals(episode_keys(1, 0), step, 0).first;
        update_track(&tracker, &track, 0.01f, step % 5 == 0,
                     (vec3){0, sinf(0.6f * (t - 0.05f)) + noise, 0});
        const drogue_track now = track_now(&tracker, &track);
        if (step >= SETTLING) {
            position_squares += square(now.position.y - sinf(0.6f * t));
            velocity_squares += square(now.velocity.y - 0.6f * cosf(0.6f * t));
        }
    }
    assert_between(sqrt(position_squares / STEPS), 0, position_m);
    assert_between(sqrt(velocity_squares / STEPS), 0, velocity_mps);
}

TEST(the_estimate_is_nearer_than_a_fix) {
    check_tracking(0.03f, 0.028, 0.12);
}

// The latency alone would leave 21 mm.
TEST(it_makes_up_for_latency_and_settles_with_a_perfect_sensor) {
    check_tracking(0, 0.003, 0.04);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_is_nearer_than_a_fix),
        cmocka_unit_test(it_makes_up_for_latency_and_settles_with_a_perfect_sensor),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

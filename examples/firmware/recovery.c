// Recovery guidance in firmware. Build it with libaerodock_flight.a and the file that this writes:
//   aerodock export recovery-towed --format c --out recovery_scenario.c
#include <aerodock/flight.h>

#include <stddef.h>

extern const ad_flight_data recovery_scenario;

// Your drivers. The first fills in the UAV's own members, and gives its velocity.
ad_flight_vector read_navigation(ad_flight_recovery_input *input);
bool poll_drogue_sensor(ad_flight_vector *fix_m);
bool pilot_has_handed_over(void);
void send_rates(const ad_flight_rates *rates);
void wait_for_next_tick(float period_s);

static ad_flight_vector minus(ad_flight_vector a, ad_flight_vector b) {
    return (ad_flight_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

// Guides for as long as the pilot allows. Returns false as soon as it cannot.
bool recover(void) {
    static ad_flight_recovery recovery;
    if (!ad_flight_recovery_start(&recovery, &recovery_scenario)) {
        return false;
    }
    while (pilot_has_handed_over()) {
        ad_flight_vector fix_m;
        ad_flight_drogue drogue;
        ad_flight_recovery_track(&recovery, poll_drogue_sensor(&fix_m) ? &fix_m : NULL, &drogue);
        ad_flight_recovery_input input = {0};
        const ad_flight_vector velocity_mps = read_navigation(&input);
        input.error.position_m = minus(drogue.position_m, input.position_m);
        input.error.velocity_mps = minus(drogue.velocity_mps, velocity_mps);
        input.swing_mps2 = drogue.swing_mps2;
        input.has_track = drogue.trusted;
        ad_flight_recovery_output output;
        if (!ad_flight_recovery_step(&recovery, &input, &output)) {
            return false;
        }
        send_rates(&output.command);
        wait_for_next_tick(recovery.step_s);
    }
    return true;
}

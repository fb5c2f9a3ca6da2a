// Landing guidance in firmware. Build it with libaerodock_flight.a and the file that this writes:
//   aerodock export landing-slow --format c --out landing_scenario.c
#include <aerodock/flight.h>

extern const ad_flight_data landing_scenario;

// Your drivers. A poll returns true, and fills in its argument, once for each new message.
void read_own_motion(ad_flight_motion *own);
bool poll_platform_telemetry(ad_flight_report *report);
bool poll_pad_camera(ad_flight_sighting *sighting);
bool pilot_has_handed_over(void);
void send_setpoint(const ad_flight_landing_output *setpoint);
void wait_for_next_tick(float period_s);

// Guides for as long as the pilot allows. Returns false if it cannot start.
bool land(void) {
    static ad_flight_landing landing;
    ad_flight_landing_input input = {0};
    read_own_motion(&input.own);
    if (!ad_flight_landing_start(&landing, &landing_scenario, &input.own)) {
        return false;
    }
    while (pilot_has_handed_over()) {
        ad_flight_landing_output setpoint;
        read_own_motion(&input.own);
        input.report.is_new = poll_platform_telemetry(&input.report);
        input.sighting.is_new = poll_pad_camera(&input.sighting);
        ad_flight_landing_step(&landing, &input, &setpoint);
        send_setpoint(&setpoint);
        wait_for_next_tick(landing.step_s);
    }
    return true;
}

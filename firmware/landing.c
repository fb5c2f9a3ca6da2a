#include "landing.h"

#define TWINS(member, inner) TWIN_MEMBERS(ad_flight_landing_input, member, lander_input, inner)
TWINS(own.attitude, own.attitude);
TWINS(own.rate_radps, own.rate);
TWINS(place_m, place);
TWINS(report.age_s, report.age_s);
TWINS(report.offset_m, report.offset);
TWINS(report.velocity_mps, report.velocity);
TWINS(sighting.age_s, sighting.age_s);
TWINS(sighting.position_m, sighting.position);
TWINS(sighting.bearing_sigma_rad, sighting.bearing_sigma_rad);
TWINS(sighting.range_sigma_m, sighting.range_sigma_m);
TWINS(traffic[1].age_s, traffic[1].age_s);
TWINS(traffic[1].position_m, traffic[1].position);
TWINS(traffic[1].velocity_mps, traffic[1].velocity);
TWINS(traffic[1].sigma_m, traffic[1].sigma_m);
TWINS(station_m, orders.station);
TWIN_SIZES(ad_flight_landing_input, lander_input);
ROOM_FOR(ad_flight_landing, lander_state);

TWIN_CONSTANTS(RENDEZVOUS);
TWIN_CONSTANTS(ALIGN);
TWIN_CONSTANTS(DESCEND);
TWIN_CONSTANTS(TOUCH_DOWN);
TWIN_CONSTANTS(SECURE);
TWIN_CONSTANTS(GO_AROUND);
TWIN_CONSTANTS(TAKE_OFF);
TWIN_CONSTANTS(STAND_OFF);
TWIN_CONSTANTS(RETREAT);
TWIN_CONSTANTS(LINK_LOST);
TWIN_CONSTANTS(TOO_ROUGH);
TWIN_CONSTANTS(CAMERA_TURNED);
TWIN_CONSTANTS(WRONG_PAD_SIZE);

// A step falls back on the last good motion, and the start has none to fall back on.
static bool can_start_from(const own_motion *own) {
    return motion_is_sane(own) && rate_is_sane(own);
}

bool ad_flight_landing_start(ad_flight_landing *landing, const ad_flight_data *scenario,
                             const ad_flight_motion *own) {
    if (!holds(scenario, AD_FLIGHT_LANDING, sizeof(ad_lander)) ||
        !can_start_from((const own_motion *)own)) {
        return false;
    }
    const ad_lander *lander = scenario->content;
    landing->step_s = lander->filter.step_s;
    landing->private_config = lander;
    lander_reset(lander, (lander_state *)landing->private_state, (const own_motion *)own);
    return true;
}

void ad_flight_landing_step(ad_flight_landing *landing, const ad_flight_landing_input *input,
                            ad_flight_landing_output *output) {
    lander_state *state = (lander_state *)landing->private_state;
    lander_input given = *(const lander_input *)input;
    // A mask is 0 or 1, and a caller's flag may be any number.
    given.report.valid = input->report.is_new != 0;
    given.sighting.valid = input->sighting.is_new != 0;
    for (int i = 0; i < AD_MAX_TRAFFIC; i++) {
        given.traffic[i].valid = input->traffic[i].is_new != 0;
    }
    given.orders.away = input->away != 0;
    *output = landing_output(lander_step(landing->private_config, state, &given), state);
}

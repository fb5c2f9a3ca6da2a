// A recording is the calls that a simulated flight made to its guidance, with what each returned.
// A replay makes the same calls to the flight library, and compares the bits.
#ifndef AD_TESTS_REPLAY_H
#define AD_TESTS_REPLAY_H

#include "aerodock/flight.h"

#include <stddef.h>

enum { START_CALL, STEP_CALL, TRACK_CALL };

typedef union call_output {
    uint32_t words[sizeof(ad_flight_landing_output) / 4]; // the largest
    ad_flight_landing_output landing;
    ad_flight_recovery_output recovery;
    ad_flight_drogue drogue;
} call_output;

typedef struct recorded_call {
    uint32_t kind;
    union {
        ad_flight_landing_input landing;
        ad_flight_recovery_input recovery;
        struct {
            int32_t is_new;
            ad_flight_vector position_m;
        } fix;
    } input;
    call_output output;
} recorded_call;

typedef struct replay_report {
    uint32_t differing_calls, state_bytes;
    uint32_t steps, most_ticks; // a step includes the tracker's call before it
    uint64_t ticks;
} replay_report;

// `report` starts zeroed.
void replay(replay_report *report);

// From whatever runs the replay. Reading gives false at the recording's end.
bool board_read(void *to, size_t size);
uint32_t board_clock(void);

#endif

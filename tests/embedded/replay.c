#include "replay.h"

extern const ad_flight_data flight;

static ad_flight_landing landing;
static ad_flight_recovery recovery;

static bool call_landing(const recorded_call *call, call_output *output) {
    if (call->kind == START_CALL) {
        return ad_flight_landing_start(&landing, &flight, &call->input.landing.own);
    }
    ad_flight_landing_step(&landing, &call->input.landing, &output->landing);
    return true;
}

static bool call_recovery(const recorded_call *call, call_output *output) {
    if (call->kind == START_CALL) {
        return ad_flight_recovery_start(&recovery, &flight);
    }
    if (call->kind == TRACK_CALL) {
        const ad_flight_vector *fix = call->input.fix.is_new ? &call->input.fix.position_m : NULL;
        ad_flight_recovery_track(&recovery, fix, &output->drogue);
        return true;
    }
    return ad_flight_recovery_step(&recovery, &call->input.recovery, &output->recovery);
}

void replay(replay_report *report) {
    static recorded_call call; // static, so that the stack's depth is the library's
    static call_output output;
    const bool lands = flight.kind == AD_FLIGHT_LANDING;
    report->state_bytes = lands ? sizeof landing : sizeof recovery;
    uint32_t ticks = 0;
    while (board_read(&call, sizeof call)) {
        output = (call_output){.words = {0}};
        const uint32_t started = board_clock();
        bool same = lands ? call_landing(&call, &output) : call_recovery(&call, &output);
        ticks += board_clock() - started;
        for (size_t i = 0; i < sizeof output.words / sizeof output.words[0]; i++) {
            same &= output.words[i] == call.output.words[i];
        }
        report->differing_calls += !same;
        if (call.kind == STEP_CALL) {
            report->steps++;
            report->ticks += ticks;
            report->most_ticks = ticks > report->most_ticks ? ticks : report->most_ticks;
        }
        ticks = call.kind == TRACK_CALL ? ticks : 0;
    }
}

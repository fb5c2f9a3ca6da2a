// Messages that are sent at a steady rate and arrive late, in order: camera frames, telemetry.
#ifndef AD_WORLD_DELAY_LINE_H
#define AD_WORLD_DELAY_LINE_H

#include "math/vec3.h"

enum { AD_MAX_IN_TRANSIT = 32, AD_CLOCK_UNITS = 1000000 };

typedef struct ad_delay_line {
    int32_t units_per_tick; // a message is sent every AD_CLOCK_UNITS
    int slots;              // the most that can be on their way
} ad_delay_line;

typedef struct message {
    whole sent, due; // ticks; a slot that was never used is due at tick 0
    vec3 first, second;
    real third;
} message;

typedef struct delay_line {
    whole clock;
    message slots[AD_MAX_IN_TRANSIT]; // the newest first
} delay_line;

// Call once a tick. A line that starts zeroed sends at the first.
AD_INLINE mask time_to_send(const ad_delay_line *line, delay_line *state) {
    const mask now = state->clock <= 0;
    state->clock +=
        pick_whole(now, splat_whole(AD_CLOCK_UNITS), splat_whole(0)) - line->units_per_tick;
    return now;
}

AD_INLINE message pick_message(mask m, message yes, message no) {
    return (message){pick_whole(m, yes.sent, no.sent), pick_whole(m, yes.due, no.due),
                     pick_vec3(m, yes.first, no.first), pick_vec3(m, yes.second, no.second),
                     pick(m, yes.third, no.third)};
}

// A message never overtakes another, so at most one arrives in a tick.
AD_INLINE void send_message(const ad_delay_line *line, delay_line *state, mask where,
                            message newest) {
    const whole earliest = state->slots[0].due + 1;
    newest.due = pick_whole(newest.due < earliest, earliest, newest.due);
    for (int slot = 0; slot < line->slots; slot++) {
        const message older = state->slots[slot];
        state->slots[slot] = pick_message(where, newest, older);
        newest = older;
    }
}

// Returns where a message arrives at this tick.
AD_INLINE mask receive_message(const ad_delay_line *line, const delay_line *state, whole tick,
                               message *arrived) {
    *arrived = state->slots[0];
    for (int slot = 1; slot < line->slots; slot++) {
        *arrived = pick_message(state->slots[slot].due == tick, state->slots[slot], *arrived);
    }
    return (arrived->due == tick) & (tick > 0);
}

#endif

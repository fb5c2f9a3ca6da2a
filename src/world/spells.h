// Faults that come in spells: a chain of two states (Gilbert's model), stepped at each message.
#ifndef AD_WORLD_SPELLS_H
#define AD_WORLD_SPELLS_H

#include "math/lanes.h"

// The chances that a spell begins and ends at a message.
typedef struct ad_spells {
    float begin, end;
} ad_spells;

// Spells that take `share` of messages `period` apart. They last `length` on average, or longer if
// the share needs it.
static inline ad_spells ad_spells_of(float share, float length, float period) {
    const float end = period < length ? period / length : 1;
    return end * share < 1 - share ? (ad_spells){end * share / (1 - share), end}
                                   : (ad_spells){1, (1 - share) / share};
}

// Steps the chain where a message is `sent`. `draw` is uniform from 0 to 1.
AD_INLINE mask spell_after(ad_spells spells, mask is_on, mask sent, real draw) {
    return is_on ^ (sent & (draw < pick(is_on, splat(spells.end), splat(spells.begin))));
}

#endif

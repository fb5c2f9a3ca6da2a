// Messages lost in bursts: a chain of two states (Gilbert's model), stepped at each message.
#ifndef AD_WORLD_DROPOUTS_H
#define AD_WORLD_DROPOUTS_H

#include "math/lanes.h"

// The chances that a burst begins and ends at a message.
typedef struct ad_dropouts {
    float begin, end;
} ad_dropouts;

// Loses `share` of the messages, `burst` at a time on average; more if the share needs it.
static inline ad_dropouts ad_dropouts_of(float share, float burst) {
    const float end = burst > 1 ? 1 / burst : 1;
    return end * share < 1 - share ? (ad_dropouts){end * share / (1 - share), end}
                                   : (ad_dropouts){1, (1 - share) / share};
}

// Steps the chain where a message is `sent`. `draw` is uniform from 0 to 1.
AD_INLINE mask next_dropout(const ad_dropouts *chain, mask dropping, mask sent, real draw) {
    const mask next =
        (dropping & (draw >= chain->end)) | (none_of(dropping) & (draw < chain->begin));
    return (sent & next) | (none_of(sent) & dropping);
}

#endif

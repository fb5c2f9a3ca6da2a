// The platform's side of a fleet: it gives the deck to one UAV at a time. Each takes off in turn
// and flies to its own station; then each is called back in turn.
#ifndef AD_FLIGHT_DECK_QUEUE_H
#define AD_FLIGHT_DECK_QUEUE_H

#include "flight/landing_phases.h"

typedef struct ad_deck_queue {
    int32_t count;
    float clear_m;   // a UAV this far out has left the deck to the next
    float station_m; // and this far out, has reached its station
} ad_deck_queue;

// What a UAV tells the platform.
typedef struct uav_status {
    whole phase, alarm;
    real distance; // level, from its pad
} uav_status;

// A UAV that has refused its camera goes back to its station, so as not to hold up the rest.
AD_INLINE mask cannot_land(const uav_status *uav) {
    return uav->alarm >= (int)AD_CAMERA_TURNED;
}

typedef struct deck_queue {
    // Turns 0 to count - 1 are take-offs, and the next `count` are landings.
    whole turn;
    whole arrived; // bit i: UAV i has been to its station
} deck_queue;

AD_INLINE void advance_queue(const ad_deck_queue *model, deck_queue *queue,
                             const uav_status *uavs) {
    mask done = splat_mask(false);
    for (int i = 0; i < model->count; i++) {
        const mask clear = (uavs[i].phase == AD_STAND_OFF) & (uavs[i].distance > model->clear_m);
        queue->arrived |= count_of(uavs[i].distance > model->station_m) << i;
        done |= (queue->turn == i) & clear;
        done |= (queue->turn == model->count + i) &
                ((uavs[i].phase == AD_SECURE) | (clear & cannot_land(&uavs[i])));
    }
    queue->turn += count_of(done);
}

// Where UAV `index` is to be away from the deck.
AD_INLINE mask sent_away(const ad_deck_queue *model, const deck_queue *queue, int index,
                         const uav_status *uav) {
    const mask recalled = (queue->turn >= model->count + index) &
                          ((queue->arrived & (1 << index)) != 0) & none_of(cannot_land(uav));
    return (queue->turn >= index) & none_of(recalled);
}

#endif

// The simulator's side of an autopilot's external physics: ArduPilot's JSON backend and PX4's HIL
// lockstep. Both trade the UAV's true motion for its motors' outputs, one step at a time.
#ifndef AD_LINK_PHYSICS_LINK_H
#define AD_LINK_PHYSICS_LINK_H

#include "link/earth.h"
#include "link/firmware.h"
#include "math/airframe.h"
#include "math/random.h"

// Where the UAV starts. PX4's magnetic field below is this place's.
#define AD_SITL_HOME ((ad_geodetic){47.397742, 8.545594, 488})

typedef struct ad_true_motion {
    int64_t steps;
    vec3 position, velocity; // from home
    quat attitude;
    vec3 rate, specific_force; // in the body's axes
} ad_true_motion;

typedef struct ad_physics_link {
    const ad_firmware *firmware;
    int step_us;
    float outputs[AD_MAX_ROTORS]; // from 0 to 1, in the autopilot's order; 0 is stopped
    // Private
    ad_channel channel;
    random_key key;
    bool in_lockstep;
    int64_t sent_steps;
    uint32_t frame_count;
} ad_physics_link;

// ArduCopter refuses to arm on slower steps than these.
static inline int ad_physics_step_us(const ad_firmware *firmware) {
    return firmware == &ad_px4 ? 4000 : 1000;
}

// Listens on loopback, at the firmware's usual port. `key` seeds the noise of PX4's sensors.
ad_status ad_open_physics(const ad_firmware *firmware, random_key key, ad_physics_link *link,
                          ad_error *error);
void ad_close_physics(ad_physics_link *link);

typedef enum ad_exchange {
    AD_ANSWERED,   // the outputs are for this step
    AD_UNANSWERED, // step on with the last outputs: PX4 needs time to pass before it answers
    AD_ABSENT,     // call again with the same motion
} ad_exchange;

// Waits for a quarter of a second at most.
ad_exchange ad_exchange_physics(ad_physics_link *link, const ad_true_motion *motion);

#endif

#include "rotor.h"

// Each lane has its own build, and a throttle for each rotor that changes at every step.
static float fly(const ad_piloted *model, int steps) {
    const random_key key = episode_keys(1, 0);
    piloted vehicle;
    piloted_reset(model, &vehicle, draw_build(key, 0, &model->spread), splat(0), vec3_zero());
    surroundings outside = only_wind((vec3){splat(3), splat(1), splat(0)});
    real nudge = draw_start(key, 3, 0, 0.01f);
    for (int step = 0; step < steps; step++) {
        nudge = -nudge;
        for (int i = 0; i < model->pilot.frame.rotor_count; i++) {
            vehicle.pilot.mixer.throttle[i] += nudge * (float)(i + 1);
        }
        // Keeps the compiler from using what it knows of these, as it could not in a mission.
        __asm__ volatile("" : : "r"(&vehicle), "r"(&outside) : "memory");
        piloted_move(model, &vehicle, &outside);
    }
    return lane_of(norm(vehicle.craft.body.position), 0);
}

const rotor_flights AD_WIDE(rotor_flights) = {AD_LANES, fly};

// Gymnasium's Pendulum-v1, from its documented equations, and a plain SAC loop on it.
#ifndef AD_TESTS_LEARN_PENDULUM_H
#define AD_TESTS_LEARN_PENDULUM_H

#include "core/error.h"
#include "learn/sac.h"

#include <math.h>
#include <stdlib.h>

enum { PENDULUM_EPISODE_STEPS = 200, PENDULUM_WARM_UP_STEPS = 100, PENDULUM_TEST_EPISODES = 200 };

typedef struct pendulum {
    double angle_rad, speed_radps; // upright is 0
    float observation[3];
    unsigned short random[3];
} pendulum;

static inline void pendulum_place(pendulum *p, double angle_rad, double speed_radps) {
    p->angle_rad = remainder(angle_rad, 2 * M_PI);
    p->speed_radps = speed_radps;
    p->observation[0] = cos(angle_rad);
    p->observation[1] = sin(angle_rad);
    p->observation[2] = speed_radps;
}

static inline void pendulum_reset(pendulum *p) {
    const double angle_rad = M_PI * (2 * erand48(p->random) - 1);
    pendulum_place(p, angle_rad, 2 * erand48(p->random) - 1);
}

// A rod of 1 kg and 1 m under 10 m/s^2. Returns the reward.
static inline float pendulum_step(pendulum *p, float action) {
    const double step_s = 0.05;
    const double torque_nm = 2 * action;
    const double cost =
        pow(p->angle_rad, 2) + 0.1 * pow(p->speed_radps, 2) + 0.001 * pow(torque_nm, 2);
    const double unlimited = p->speed_radps + (15 * sin(p->angle_rad) + 3 * torque_nm) * step_s;
    const double speed_radps = fmax(-8, fmin(8, unlimited));
    pendulum_place(p, p->angle_rad + speed_radps * step_s, speed_radps);
    return -cost;
}

// The settings of RL Baselines3 Zoo.
static inline ad_sac_settings pendulum_settings(uint64_t seed, ad_precision precision) {
    ad_sac_settings settings = ad_sac_defaults(3, 1);
    settings.batch = 256;
    settings.critic_rate = 1e-3f;
    settings.seed = seed;
    settings.precision = precision;
    return settings;
}

// Acts, remembers and updates for steps `first` to `end` - 1.
static inline ad_status pendulum_train(ad_sac *sac, pendulum *p, int first, int end,
                                       ad_error *error) {
    for (int step = first; step < end; step++) {
        if (step % PENDULUM_EPISODE_STEPS == 0) {
            pendulum_reset(p);
        }
        const pendulum before = *p;
        float action = 0;
        ad_sac_act(sac, before.observation, 1, true, &action);
        const float reward = pendulum_step(p, action);
        const bool terminal = false; // episodes end only by the time limit
        const ad_experience seen = {1,       before.observation, &action,
                                    &reward, p->observation,     &terminal};
        AD_TRY(ad_sac_remember(sac, &seen, error));
        if (step >= PENDULUM_WARM_UP_STEPS) {
            AD_TRY(ad_sac_update(sac, 1, &(ad_sac_report){}, error));
        }
    }
    return AD_OK;
}

// The deterministic policy's mean return, always from the same starts.
static inline double pendulum_score(ad_sac *sac) {
    pendulum p = {.random = {0x330e, 0xabcd, 0x1234}};
    double total = 0;
    for (int step = 0; step < PENDULUM_TEST_EPISODES * PENDULUM_EPISODE_STEPS; step++) {
        if (step % PENDULUM_EPISODE_STEPS == 0) {
            pendulum_reset(&p);
        }
        float action = 0;
        ad_sac_act(sac, p.observation, 1, false, &action);
        total += pendulum_step(&p, action);
    }
    return total / PENDULUM_TEST_EPISODES;
}

#endif

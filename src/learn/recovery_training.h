// Training a PRL policy (the recovery paper's algorithm 1), a round at a time.
#ifndef AD_LEARN_RECOVERY_TRAINING_H
#define AD_LEARN_RECOVERY_TRAINING_H

#include "learn/recovery_flights.h"
#include "learn/recovery_stability.h"

enum { AD_MAX_VALIDATIONS = 20 };

// One point of the learning curve. Checkpoints store this and the tally as rows of doubles.
typedef struct ad_curve_point {
    double updates, transitions;
    double training_docked; // share of the exploring flights that ended since the last point
    double training_return; // their reward, per flight
    double critic_loss, actor_loss, temperature, entropy;
    ad_validation validation;
} ad_curve_point;

typedef struct ad_training_tally {
    double transitions;
    double ended, docked, reward; // since the last point
} ad_training_tally;

typedef struct ad_training_record {
    ad_training_tally tally;
    int point_count;
    ad_curve_point curve[AD_MAX_VALIDATIONS];
    ad_policy best;         // of the policies validated, the one of least cost
    ad_stability stability; // of that policy
} ad_training_record;

typedef struct ad_training {
    ad_training_settings settings;
    uint64_t seed;
    int threads;
    ad_recovery_cases cases;
    ad_recovery_flights flights;
    ad_sac *sac;
    ad_training_record record;
} ad_training;

// The result depends on the settings, the seed and the type of CPU, but not on `threads`.
ad_status ad_training_create(const ad_recovery_settings *settings, uint64_t seed, int threads,
                             ad_training **training, ad_error *error);
void ad_training_destroy(ad_training *training);

// One decision of every flight, then a few updates, then a point of the curve if one is due.
ad_status ad_training_round(ad_training *training, ad_error *error);

bool ad_training_done(const ad_training *training);

// How many points the curve has after the updates made so far.
int ad_points_due(const ad_training *training);

// The first point of least validation cost. The curve must have a point.
const ad_curve_point *ad_best_point(const ad_training_record *record);

#endif

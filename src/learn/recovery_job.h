// A whole training run with its files: it resumes where it was stopped, and ends in a policy file.
#ifndef AD_LEARN_RECOVERY_JOB_H
#define AD_LEARN_RECOVERY_JOB_H

#include "core/progress.h"
#include "learn/recovery_training.h"

#include <limits.h>

typedef struct ad_training_paths {
    char policy[PATH_MAX], curve[PATH_MAX]; // written only once training has finished
    char checkpoint[PATH_MAX], best_so_far[PATH_MAX], curve_so_far[PATH_MAX]; // removed then
} ad_training_paths;

typedef struct ad_training_job {
    const ad_recovery_settings *settings;
    uint64_t seed;
    int threads; // 0: one for each core
    ad_training_paths paths;
    // Without this, an existing policy is kept under another name, and the checkpoint of some
    // other run is refused.
    bool replaces;
    ad_progress progress;
} ad_training_job;

typedef struct ad_training_outcome {
    uint64_t resumed_at; // updates that the checkpoint held; 0 without one
    ad_precision precision;
    ad_curve_point best;
    ad_stability stability;
    char kept[PATH_MAX]; // where an existing policy went, or empty
} ad_training_outcome;

// Names the files that go with a policy file.
ad_status ad_name_training_paths(const char *policy, ad_training_paths *paths, ad_error *error);

// A job that its progress stops saves a checkpoint and fails. The same job then goes on from it.
ad_status ad_train_policy(const ad_training_job *job, ad_training_outcome *outcome,
                          ad_error *error);

#endif

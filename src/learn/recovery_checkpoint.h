// The files of a training run: its checkpoint and its learning curve.
#ifndef AD_LEARN_RECOVERY_CHECKPOINT_H
#define AD_LEARN_RECOVERY_CHECKPOINT_H

#include "learn/recovery_training.h"

// The seed and every setting that training depends on, one "key: value" to a line. Release it with
// free().
ad_status ad_training_origin(const ad_recovery_settings *settings, uint64_t seed, char **text,
                             ad_error *error);

// Saves everything that the next round depends on: networks, optimisers, replay and flights.
ad_status ad_save_checkpoint(const ad_training *training, const char *origin, const char *path,
                             ad_error *error);

// Continues a newly created run from a checkpoint, which must have the same origin. After a
// failure the run is fit only to be destroyed.
ad_status ad_load_checkpoint(ad_training *training, const char *origin, const char *path,
                             ad_error *error);

// Writes the curve so far as CSV.
ad_status ad_save_curve(const ad_training_record *record, const char *path, ad_error *error);

#endif

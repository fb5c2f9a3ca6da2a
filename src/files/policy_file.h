// A PRL policy as a safetensors file: its weights, and all that gives them meaning.
#ifndef AD_FILES_POLICY_FILE_H
#define AD_FILES_POLICY_FILE_H

#include "aerodock/status.h"
#include "flight/policy.h"

// `path` "" gives the shipped policy. Release `*policy` with free().
ad_status ad_policy_load(const char *path, ad_policy **policy, ad_error *error);

// The text that ad_policy_save() was given. Release `*origin` with free().
ad_status ad_policy_origin(const char *path, char **origin, ad_error *error);

// `origin` is free text, kept in the file, that says how the policy was trained.
ad_status ad_policy_save(const char *path, const ad_policy *policy, const char *origin,
                         ad_error *error);

#endif

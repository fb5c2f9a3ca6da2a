#include "learn/policy_range.h"

#include "core/error.h"
#include "files/policy_file.h"
#include "files/scenario_writer.h"
#include "mission/recovery.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LISTED = 3 };

// The policy sees only the docking error, so how the UAV steers and where the hazard lies are built
// into its weights.
static const struct {
    const char *key;
    bool shapes_computed_hazard; // and so counts for no other
} built_in[] = {
    {"uav.max_acceleration_mps2", false},
    {"uav.max_gamma_rate_radps", false},
    {"uav.max_psi_rate_radps", false},
    {"uav.min_speed_mps", false},
    {"uav.max_speed_mps", false},
    {"uav.max_gamma_rad", false},
    {"hazard.model", false},
    {"carrier.span_m", false},
    {"carrier.mass_kg", false},
    {"drogue.model", false},
    {"drogue.position_m", false},
    {"uav.control_lag_s", false},
    {"hazard.given.half_width_m", false},
    {"carrier.altitude_m", true},
    {"hazard.criterion", true},
    {"hazard.crossflow_limit_mps", true},
    {"hazard.roll_share", true},
    {"hazard.k1", true},
    {"hazard.k2", true},
};

typedef struct comparison {
    const char *origin; // a line of "key: value" for each setting in training
    ad_phrase listed;
    int count;
} comparison;

// "" if the origin does not list the key.
static ad_phrase trained_value(const comparison *with, const char *key) {
    ad_phrase start = {""};
    ad_phrase value = {""};
    ad_append(start.text, sizeof start.text, "\n%s: ", key);
    const char *found = strstr(with->origin, start.text);
    if (found) {
        found += strlen(start.text);
        ad_append(value.text, sizeof value.text, "%.*s", (int)strcspn(found, "\n"), found);
    }
    return value;
}

static void add_difference(comparison *with, const char *key, const char *trained,
                           const char *flown) {
    if (with->count++ < LISTED) {
        ad_append(with->listed.text, sizeof with->listed.text, "%s%s %.40s (here %.40s)",
                  with->count > 1 ? ", " : "", key, trained, flown);
    }
}

static ad_phrase flown_value(const ad_recovery_settings *settings, const char *key) {
    const ad_setting root = ad_root_setting(ad_recovery_params);
    ad_setting setting;
    ad_find_setting(&root, settings, key, &setting);
    return ad_value_label(&setting, settings);
}

static float trained_number(const comparison *with, const char *key) {
    return strtof(trained_value(with, key).text, nullptr);
}

static void compare_speed(comparison *with, const ad_recovery_settings *settings) {
    const char *key = "carrier.speed_mps";
    const float own = trained_number(with, key);
    const bool varied = strcmp(trained_value(with, "training.other_cases").text, "true") == 0;
    const float slower = ad_slowest_shift * (own - trained_number(with, "uav.min_speed_mps"));
    const float faster = ad_fastest_shift * (trained_number(with, "uav.max_speed_mps") - own);
    const float low = floorf(own + (varied ? slower : 0));
    const float high = ceilf(own + (varied ? faster : 0));
    if (own > 0 && (settings->carrier.speed_mps < low || settings->carrier.speed_mps > high)) {
        ad_phrase range = {""};
        ad_append(range.text, sizeof range.text, low < high ? "%g to %g" : "%g", low, high);
        add_difference(with, key, range.text, flown_value(settings, key).text);
    }
}

static ad_status compare(const ad_recovery_settings *settings, ad_phrase *why, ad_error *error) {
    const char *path = settings->guidance.policy;
    char *origin = nullptr;
    AD_TRY(ad_policy_origin(path, &origin, error));
    comparison with = {.origin = origin};
    compare_speed(&with, settings);
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) {
        const ad_phrase trained = trained_value(&with, built_in[i].key);
        const ad_phrase flown = flown_value(settings, built_in[i].key);
        const bool counts =
            !built_in[i].shapes_computed_hazard || settings->hazard.model == AD_HAZARD_COMPUTED;
        if (counts && *trained.text && strcmp(trained.text, flown.text) != 0) {
            add_difference(&with, built_in[i].key, trained.text, flown.text);
        }
    }
    free(origin);
    if (with.count > LISTED) {
        ad_append(with.listed.text, sizeof with.listed.text, " and %d more", with.count - LISTED);
    }
    if (with.count > 0) {
        ad_append(why->text, sizeof why->text,
                  "%s was trained for %s; `aerodock train` makes a policy for this scenario, and "
                  "min-time needs none",
                  *path ? "guidance.policy" : "the shipped policy", with.listed.text);
    }
    return AD_OK;
}

ad_status ad_why_retrain(const ad_scenario *scenario, ad_phrase *why, ad_error *error) {
    *why = (ad_phrase){""};
    if (scenario->mission != &ad_recovery_mission) {
        return AD_OK;
    }
    for (int index = 0; index < ad_variant_count(&scenario->sweep) && !*why->text; index++) {
        ad_recovery_settings settings = *(const ad_recovery_settings *)scenario->settings;
        ad_apply_variant(&scenario->sweep, index, &settings);
        if (settings.guidance.law == AD_LAW_PRL) {
            AD_TRY(compare(&settings, why, error));
        }
    }
    return AD_OK;
}

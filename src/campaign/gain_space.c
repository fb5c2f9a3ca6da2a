#include "campaign/gain_space.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ad_gain_range *ranges_of(const ad_mission *mission, const void *settings) {
    return mission->gains ? mission->gains(settings) : nullptr;
}

// Tries each choice of each group's `law`, in `settings`.
static void suggest_law(const ad_mission *mission, void *settings, ad_error *error) {
    const ad_setting root = ad_root_setting(mission->params);
    for (const ad_param *row = mission->params; row->key; row++) {
        const ad_setting group = ad_field_of(&root, row);
        ad_setting law;
        if (row->type != AD_PARAM_GROUP || !ad_find_setting(&group, settings, "law", &law)) {
            continue;
        }
        for (int choice = 0; law.param.choices[choice]; choice++) {
            *(int *)((char *)settings + law.offset) = choice;
            if (ranges_of(mission, settings)) {
                ad_set_error(error, "%s; add --set %s=%s", error->message, law.key,
                             law.param.choices[choice]);
                return;
            }
        }
    }
}

static ad_status no_gains(const ad_scenario *scenario, ad_error *error) {
    const size_t size = scenario->mission->settings_size;
    ad_set_error(error, "the selected law has no fixed gains to tune");
    void *scratch = malloc(size);
    if (scratch) {
        suggest_law(scenario->mission, memcpy(scratch, scenario->settings, size), error);
    }
    free(scratch);
    return AD_BAD_INPUT;
}

ad_status ad_find_gains(const ad_scenario *scenario, ad_gain_space *space, ad_error *error) {
    const ad_gain_range *range = ranges_of(scenario->mission, scenario->settings);
    if (!range) {
        return no_gains(scenario, error);
    }
    const ad_setting root = ad_root_setting(scenario->mission->params);
    for (space->count = 0; range->key; range++) {
        ad_setting setting;
        if (!ad_find_setting(&root, scenario->settings, range->key, &setting) ||
            space->count + ad_number_count(&setting.param) > AD_MAX_DIMENSIONS) {
            return AD_FAIL(error, AD_FAILED, "the mission lists a gain, %s, that cannot be tuned",
                           range->key);
        }
        for (int i = 0; i < ad_number_count(&setting.param); i++, space->count++) {
            space->gains[space->count].offset = setting.offset + i * sizeof(float);
            space->gains[space->count].low = fmaxf(range->low, setting.param.min);
            space->gains[space->count].high = fminf(range->high, setting.param.max);
        }
    }
    return AD_OK;
}

void ad_read_gains(const ad_gain_space *space, const void *settings, double *point) {
    for (int i = 0; i < space->count; i++) {
        const float gain = *(const float *)((const char *)settings + space->gains[i].offset);
        const double low = space->gains[i].low;
        const double share = log(gain / low) / log(space->gains[i].high / low);
        point[i] = isnan(share) ? 0.5 : fmin(fmax(share, 0), 1);
    }
}

void ad_write_gains(const ad_gain_space *space, const double *point, void *settings) {
    for (int i = 0; i < space->count; i++) {
        const double low = space->gains[i].low;
        const double high = space->gains[i].high;
        const double gain = low * pow(high / low, point[i]);
        const double unit = pow(10, floor(log10(gain)) - 3);
        *(float *)((char *)settings + space->gains[i].offset) =
            (float)fmin(fmax(round(gain / unit) * unit, low), high);
    }
}

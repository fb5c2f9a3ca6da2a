#include "campaign/choices.h"

#include "core/text.h"
#include "files/scenario_writer.h"

#include <string.h>

static const char *const choices[] = {"guidance.law", "hazard.model", "control.law", "camera.mode",
                                      "safety.filter"};

// Keys that start with `keys` are ignored while `choice` is `value`.
static const struct {
    const char *keys, *choice, *value;
} ignored[] = {
    {"guidance.apf.", "guidance.law", "prl"},
    {"guidance.apf.", "guidance.law", "min-time"},
    {"guidance.policy", "guidance.law", "apf"},
    {"guidance.policy", "guidance.law", "min-time"},
    {"hazard.", "hazard.model", "paper"},
    {"hazard.criterion", "hazard.model", "given"},
    {"hazard.roll_share", "hazard.model", "given"},
    {"hazard.segments", "hazard.model", "given"},
    {"hazard.k1", "hazard.model", "given"},
    {"control.pid.", "control.law", "geometric"},
    {"control.rbf.", "control.law", "geometric"},
    {"control.rbf.", "control.law", "pid"},
    {"control.geometric.", "control.law", "pid"},
    {"control.geometric.", "control.law", "rbf-pid"},
    {"camera.detector", "camera.mode", "model"},
    {"camera.light", "camera.mode", "model"},
    {"camera.distortion", "camera.mode", "model"},
};

// "" if the mission has no such key, or its value differs between variants.
static ad_phrase value_of(const ad_scenario *scenario, const char *key) {
    const ad_setting root = ad_root_setting(scenario->mission->params);
    ad_setting setting;
    bool has_one = ad_find_setting(&root, scenario->settings, key, &setting);
    for (int axis = 0; axis < scenario->sweep.count; axis++) {
        has_one &= strcmp(scenario->sweep.axes[axis].setting.key, key) != 0;
    }
    return has_one ? ad_value_label(&setting, scenario->settings) : (ad_phrase){""};
}

ad_phrase ad_describe_choices(const ad_scenario *scenario) {
    ad_phrase all = {""};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        const ad_phrase value = value_of(scenario, choices[i]);
        if (*value.text) {
            ad_append_item(all.text, sizeof all.text, choices[i]);
            ad_append(all.text, sizeof all.text, "=%s", value.text);
        }
    }
    return all;
}

ad_phrase ad_why_ignored(const ad_scenario *scenario, const ad_origin *origin) {
    ad_phrase why = {""};
    if (ad_starts_with(origin->place.text,
                       "preset ")) { // it holds gains for laws that it leaves off
        return why;
    }
    for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++) {
        const ad_origin *chosen = ad_origin_of(&scenario->origins, ignored[i].choice);
        if (ad_starts_with(origin->setting.key, ignored[i].keys) &&
            !(chosen && chosen->layer >= origin->layer) &&
            strcmp(value_of(scenario, ignored[i].choice).text, ignored[i].value) == 0) {
            ad_append(why.text, sizeof why.text, "%s has no effect while %s is `%s`",
                      origin->setting.key, ignored[i].choice, ignored[i].value);
        }
    }
    return why;
}

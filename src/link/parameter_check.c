#include "link/parameter_check.h"

#include "core/text.h"

#include <math.h>
#include <string.h>

void ad_ask_parameter(ad_channel *channel, uint8_t system, const char *name) {
    mavlink_param_request_read_t request = {
        .param_index = -1, .target_system = system, .target_component = MAV_COMP_ID_AUTOPILOT1};
    memcpy(request.param_id, name, strnlen(name, sizeof request.param_id));
    ad_send(channel, system, MAVLINK_MSG_ID_PARAM_REQUEST_READ, &request);
}

void ad_ask_parameters(ad_parameter_check *check, ad_channel *channel, uint8_t system) {
    if (!check->rules) {
        return;
    }
    for (int i = 0; check->rules[i].name; i++) {
        if (!check->known[i] || i == check->next) {
            ad_ask_parameter(channel, system, check->rules[i].name);
        }
    }
    check->next = check->rules[check->next + 1].name ? check->next + 1 : 0;
}

bool ad_take_parameter(ad_parameter_check *check, const mavlink_message_t *packet) {
    mavlink_param_value_t reply;
    mavlink_msg_param_value_decode(packet, &reply);
    float value = reply.param_value;
    // ArduPilot converts a whole number to a float. PX4 puts its bytes in the float's place.
    if (check->firmware == &ad_px4 && reply.param_type != MAV_PARAM_TYPE_REAL32) {
        int32_t number;
        memcpy(&number, _MAV_PAYLOAD(packet), sizeof number);
        value = (float)number;
    }
    for (int i = 0; check->rules && check->rules[i].name; i++) {
        if (strncmp(check->rules[i].name, reply.param_id, sizeof reply.param_id) == 0) {
            if (!(fabsf(value) < 1e7f)) {
                return false;
            }
            check->values[i] = value;
            check->known[i] = true;
        }
    }
    return true;
}

const char *ad_missing_parameter(const ad_parameter_check *check) {
    for (int i = 0; check->rules[i].name; i++) {
        if (!check->known[i]) {
            return check->rules[i].name;
        }
    }
    return nullptr;
}

// `value` itself, if it is safe.
static float safe_value(const ad_parameter_rule *rule, float value) {
    const uint32_t number = (uint32_t)(int32_t)value;
    switch (rule->test) {
    case AD_BETWEEN:
        return value >= rule->low && value <= rule->high ? value : rule->advised;
    case AD_NONE_OF:
        return number < 32 && !(rule->bits >> number & 1) ? value : rule->advised;
    case AD_BITS_SET:
        return (float)(int32_t)(number | rule->bits);
    default:
        return (float)(int32_t)(number & ~rule->bits);
    }
}

bool ad_list_faults(const ad_parameter_check *check, bool warnings, char *text, size_t size) {
    *text = '\0';
    for (int i = 0; check->rules && check->rules[i].name; i++) {
        const ad_parameter_rule *rule = &check->rules[i];
        const float value = check->values[i], safe = safe_value(rule, value);
        if (check->known[i] && rule->only_warns == warnings && safe != value) {
            ad_append(text, size, "\n  set %s to %g (it is %g): %s", rule->name, safe, value,
                      rule->why);
        }
    }
    return *text != '\0';
}

#include "core/setting.h"

#include "core/number.h"

#include <stdlib.h>
#include <string.h>

ad_setting ad_root_setting(const ad_param *params) {
    return (ad_setting){.param = {.key = "", .type = AD_PARAM_GROUP, .fields = params}};
}

ad_setting ad_field_of(const ad_setting *group, const ad_param *field) {
    ad_setting setting = *group;
    setting.param = *field;
    setting.offset += field->offset;
    ad_append(setting.key, sizeof setting.key, "%s%s", *group->key ? "." : "", field->key);
    return setting;
}

ad_setting ad_item_of(const ad_setting *list, int index) {
    ad_setting item = *list;
    item.param.type = AD_PARAM_GROUP;
    item.offset += index * list->param.stride;
    ad_append(item.key, sizeof item.key, "[%d]", index);
    return item;
}

size_t ad_length_offset(const ad_setting *list) {
    return list->offset - list->param.offset + list->param.length_offset;
}

int ad_list_length(const ad_setting *list, const void *settings) {
    return *(const int *)((const char *)settings + ad_length_offset(list));
}

int ad_number_count(const ad_param *param) {
    return param->type == AD_PARAM_NUMBERS ? param->count : param->type == AD_PARAM_NUMBER;
}

// Each of these takes one step down, and returns the rest of the key, or nullptr.
static const char *enter_field(ad_setting *group, const char *key) {
    const size_t length = strcspn(key, ".[");
    for (const ad_param *field = group->param.fields; field->key; field++) {
        if (strlen(field->key) == length && strncasecmp(field->key, key, length) == 0) {
            *group = ad_field_of(group, field);
            return key + length;
        }
    }
    return nullptr;
}

static const char *enter_item(ad_setting *list, const void *settings, const char *key) {
    char *end = nullptr;
    const long index = strtol(key, &end, 10);
    if (end == key || *end != ']' || index < 0 || index >= ad_list_length(list, settings)) {
        return nullptr;
    }
    *list = ad_item_of(list, (int)index);
    return end + 1;
}

bool ad_find_setting(const ad_setting *group, const void *settings, const char *key,
                     ad_setting *found) {
    *found = *group;
    key = enter_field(found, key);
    while (key && *key) {
        if (*key == '.' && found->param.type == AD_PARAM_GROUP) {
            key = enter_field(found, key + 1);
        } else if (*key == '[' && found->param.type == AD_PARAM_LIST) {
            key = enter_item(found, settings, key + 1);
        } else {
            return false;
        }
    }
    return key != nullptr;
}

void ad_offer_keys(const ad_setting *group, const void *settings, ad_nearest *nearest) {
    for (const ad_param *field = group->param.fields; field->key; field++) {
        const ad_setting setting = ad_field_of(group, field);
        ad_offer_name(nearest, setting.key);
        if (field->type == AD_PARAM_GROUP) {
            ad_offer_keys(&setting, settings, nearest);
        }
        for (int i = 0; field->type == AD_PARAM_LIST && i < ad_list_length(&setting, settings);
             i++) {
            const ad_setting item = ad_item_of(&setting, i);
            ad_offer_keys(&item, settings, nearest);
        }
    }
}

static size_t size_of(const ad_param *param) {
    switch (param->type) {
    case AD_PARAM_INTEGER:
    case AD_PARAM_CHOICE:
        return sizeof(int);
    case AD_PARAM_FLAG:
        return sizeof(bool);
    case AD_PARAM_PATH:
        return AD_PATH_SIZE;
    case AD_PARAM_LIST:
        return param->count * param->stride;
    default:
        return ad_number_count(param) * sizeof(float);
    }
}

void ad_copy_setting(const ad_setting *setting, void *to, const void *from) {
    memcpy((char *)to + setting->offset, (const char *)from + setting->offset,
           size_of(&setting->param));
    if (setting->param.type == AD_PARAM_LIST) {
        *(int *)((char *)to + ad_length_offset(setting)) = ad_list_length(setting, from);
    }
}

static ad_phrase names_in(const ad_param *param) {
    ad_phrase names = {""};
    for (const char *const *choice = param->choices; choice && *choice; choice++) {
        ad_append_item(names.text, sizeof names.text, *choice);
    }
    for (const ad_param *field = param->fields; field && field->key; field++) {
        ad_append_item(names.text, sizeof names.text, field->key);
    }
    return names;
}

ad_phrase ad_describe_values(const ad_param *param) {
    ad_phrase range = {""};
    ad_append(range.text, sizeof range.text, "from %s to %s%s%s", ad_shortest(param->min).text,
              ad_shortest(param->max).text, param->word ? ", or " : "",
              param->word ? param->word : "");
    ad_phrase phrase = {""};
    const size_t size = sizeof phrase.text;
    switch (param->type) {
    case AD_PARAM_NUMBER:
        ad_append(phrase.text, size, "a number %s", range.text);
        break;
    case AD_PARAM_NUMBERS:
        ad_append(phrase.text, size, "a list of %d numbers, each %s", param->count, range.text);
        break;
    case AD_PARAM_INTEGER:
        ad_append(phrase.text, size, "a whole number %s", range.text);
        break;
    case AD_PARAM_FLAG:
        return (ad_phrase){"true or false"};
    case AD_PARAM_CHOICE:
        ad_append(phrase.text, size, "one of %s", names_in(param).text);
        break;
    case AD_PARAM_PATH:
        return (ad_phrase){"a file's path"};
    case AD_PARAM_GROUP:
        ad_append(phrase.text, size, "keys from: %s", names_in(param).text);
        break;
    case AD_PARAM_LIST:
        ad_append(phrase.text, size, "a list of up to %d items with keys from: %s", param->count,
                  names_in(param).text);
        break;
    }
    return phrase;
}

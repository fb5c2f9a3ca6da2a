// Finding and describing the settings in a tree of ad_param tables.
#ifndef AD_CORE_SETTING_H
#define AD_CORE_SETTING_H

#include "core/param.h"
#include "core/text.h"

// A place in a settings struct.
typedef struct ad_setting {
    ad_param param;        // an item of a list is a group
    size_t offset;         // from the start of the whole struct
    char key[AD_KEY_SIZE]; // dotted, as in "obstacles[2].radius_m"
} ad_setting;

// The group that is the whole struct.
ad_setting ad_root_setting(const ad_param *params);

ad_setting ad_field_of(const ad_setting *group, const ad_param *field);
ad_setting ad_item_of(const ad_setting *list, int index);

// Where a list's length is, from the start of the whole struct.
size_t ad_length_offset(const ad_setting *list);
int ad_list_length(const ad_setting *list, const void *settings);

// How many floats a setting holds: none unless it is a number or numbers.
int ad_number_count(const ad_param *param);

// Follows a dotted key down from `group`, ignoring case. It reaches only the items of a list that
// `settings` holds.
bool ad_find_setting(const ad_setting *group, const void *settings, const char *key,
                     ad_setting *found);

// Offers every key below `group`.
void ad_offer_keys(const ad_setting *group, const void *settings, ad_nearest *nearest);

// Copies one setting, which is not a group, between two structs.
void ad_copy_setting(const ad_setting *setting, void *to, const void *from);

typedef struct ad_phrase {
    char text[512];
} ad_phrase;

// What a setting takes, such as "a number from 60 to 200".
ad_phrase ad_describe_values(const ad_param *param);

#endif

// Tables that describe a settings struct. Parsing, --set, sweeps, tuning, scenario.yaml and the
// reference page all read them, so a setting is described once.
#ifndef AD_CORE_PARAM_H
#define AD_CORE_PARAM_H

#include <stddef.h>

enum { AD_PATH_SIZE = 1024 };

typedef enum ad_param_type {
    AD_PARAM_NUMBER,  // float
    AD_PARAM_NUMBERS, // float[count]
    AD_PARAM_INTEGER, // int
    AD_PARAM_FLAG,    // bool
    AD_PARAM_CHOICE,  // int or enum: an index into `choices`
    AD_PARAM_PATH,    // char[AD_PATH_SIZE]; in a file, relative to that file; "" for none
    AD_PARAM_GROUP,   // a struct that `fields` describes
    AD_PARAM_LIST,    // up to `count` such structs, `stride` apart; an int at `length_offset`
} ad_param_type;

// One setting. A table ends with a row whose key is nullptr.
typedef struct ad_param {
    const char *key; // one level of the dotted name, ending in the unit
    ad_param_type type;
    size_t offset; // from the start of the enclosing struct
    const char *help;
    float min, max; // inclusive, for each number
    int count;
    const char *const *choices; // ends with nullptr
    const struct ad_param *fields;
    size_t stride, length_offset;
    // A number that may also be this word, which is stored as NaN: "any" heading, an "auto" gain.
    const char *word;
    // The key of a number in the same group. A layer (a file, or all --set options together) that
    // states this setting and not that one puts that one back to zero.
    const char *clears;
} ad_param;

// Rows for member `name` of struct `S`, whose key is the member's name. Further designated
// initialisers may follow the help text.
#define AD_ROW(S, name, kind) .key = #name, .type = (kind), .offset = offsetof(S, name)
#define AD_LENGTH_OF(S, name) ((int)(sizeof((S *)0)->name / sizeof((S *)0)->name[0]))
#define AD_NUMBER(S, name, low, high, ...)                                                         \
    {AD_ROW(S, name, AD_PARAM_NUMBER), .min = (low), .max = (high), .help = __VA_ARGS__}
#define AD_NUMBERS(S, name, low, high, ...)                                                        \
    {AD_ROW(S, name, AD_PARAM_NUMBERS), .min = (low), .max = (high),                               \
     .count = AD_LENGTH_OF(S, name), .help = __VA_ARGS__}
#define AD_INTEGER(S, name, low, high, ...)                                                        \
    {AD_ROW(S, name, AD_PARAM_INTEGER), .min = (low), .max = (high), .help = __VA_ARGS__}
#define AD_FLAG(S, name, ...) {AD_ROW(S, name, AD_PARAM_FLAG), .help = __VA_ARGS__}
#define AD_CHOICE(S, name, names, ...)                                                             \
    {AD_ROW(S, name, AD_PARAM_CHOICE), .choices = (names), .help = __VA_ARGS__}
#define AD_PATH(S, name, ...) {AD_ROW(S, name, AD_PARAM_PATH), .help = __VA_ARGS__}
#define AD_GROUP(S, name, table, ...)                                                              \
    {AD_ROW(S, name, AD_PARAM_GROUP), .fields = (table), .help = __VA_ARGS__}
#define AD_LIST(S, name, length, table, ...)                                                       \
    {AD_ROW(S, name, AD_PARAM_LIST),       .fields = (table),                                      \
     .count = AD_LENGTH_OF(S, name),       .stride = sizeof((S *)0)->name[0],                      \
     .length_offset = offsetof(S, length), .help = __VA_ARGS__}

#endif

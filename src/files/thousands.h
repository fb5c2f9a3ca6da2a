// Numbers with something between their thousands, as spreadsheets show them.
#ifndef AD_FILES_THOUSANDS_H
#define AD_FILES_THOUSANDS_H

typedef struct ad_grouping {
    const char *mark; // nullptr if the text does not start with such a number
    bool is_certain;  // false for "12,345" and "12.345", whose mark may be a decimal one
} ad_grouping;

ad_grouping ad_grouping_of(const char *text);

#endif

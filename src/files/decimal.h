// Reading decimal numbers by the million, as data files hold them.
#ifndef AD_FILES_DECIMAL_H
#define AD_FILES_DECIMAL_H

// Gives what strtod() gives, several times faster for numbers of up to 15 digits. Returns the
// number's end, which is `text` if there is none.
const char *ad_scan_decimal(const char *text, double *value);

// Reads an option such as "1.5,0,-2". Returns how many numbers it has, or 0 if it is anything but
// one to three finite ones.
int ad_scan_vector(const char *text, float values[3]);

#endif

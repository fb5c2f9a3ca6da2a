#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void ad_set_error(ad_error *error, const char *format, ...) {
    ad_error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    *error = formatted;
}

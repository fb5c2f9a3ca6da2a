// What the files of the host API share.
#ifndef AD_API_SHARED_H
#define AD_API_SHARED_H

#include "aerodock/aerodock.h"
#include "core/error.h"
#include "files/scenario.h"

#include <jansson.h>
#include <locale.h>

static inline void ad_restore_locale(const locale_t *callers) {
    freelocale(uselocale(*callers));
}

// Until the function returns, numbers have a decimal point, whatever locale the program has set.
#define AD_USE_C_LOCALE                                                                            \
    [[gnu::cleanup(ad_restore_locale), maybe_unused]] const locale_t callers_locale =              \
        uselocale(newlocale(LC_ALL_MASK, "C", nullptr))

// Refuses a scenario with a sweep, which has no model of its own.
ad_status ad_check_single(const ad_scenario *scenario, ad_error *error);

ad_status ad_check_threads(int threads, ad_error *error);

// Releases `value`, which may be nullptr for want of memory.
ad_status ad_give_json(json_t *value, char **text, ad_error *error);

#endif

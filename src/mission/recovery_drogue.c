#include "mission/recovery_drogue.h"

#include "core/error.h"
#include "design/drogue_place.h"

#include <string.h>

static const float paper_drogue_m[3] = {-15, 0, -15};

// Drag over the square of the airspeed.
static float drogue_drag_kgpm(const ad_recovery_settings *settings) {
    const ad_recovery_drogue *drogue = &settings->drogue;
    return 0.5f * ad_standard_air(settings->carrier.altitude_m).density_kgpm3 *
           drogue->drag_coefficient * AD_PI * square(drogue->radius_m);
}

bool ad_recovery_drogue_by_ratio(const ad_recovery_settings *settings, const ad_prism *hazard,
                                 float position_m[3]) {
    return ad_drogue_by_ratio(
        hazard, drogue_drag_kgpm(settings) * square(settings->carrier.speed_mps),
        settings->drogue.mass_kg * AD_GRAVITY_MPS2, settings->hazard.k2, position_m);
}

static ad_status place_fixed(const ad_recovery_settings *settings, ad_recovery_model *model,
                             ad_error *error) {
    const float *stated_m = settings->drogue.position_m;
    const int automatic = !!isnan(stated_m[0]) + !!isnan(stated_m[1]) + !!isnan(stated_m[2]);
    if (automatic == 1 || automatic == 2) {
        return AD_FAIL(error, AD_BAD_INPUT, "drogue.position_m: expected three numbers, or auto");
    }
    if (!automatic || settings->hazard.model == AD_HAZARD_PAPER) {
        memcpy(model->drogue_m, automatic ? paper_drogue_m : stated_m, sizeof model->drogue_m);
    } else if (!ad_recovery_drogue_by_ratio(settings, &model->hazard, model->drogue_m)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "drogue.mass_kg: a drogue of %g kg trails too flat to leave the hazard "
                       "within %g m; make it heavier or smaller, or state drogue.position_m",
                       settings->drogue.mass_kg, AD_LONGEST_CABLE_M);
    }
    return AD_OK;
}

ad_status ad_prepare_drogue(const ad_recovery_settings *settings, ad_recovery_model *model,
                            ad_error *error) {
    AD_TRY(place_fixed(settings, model, error));
    model->drogue_clearance_m =
        prism_proximity(&model->hazard, vec3_splat(model->drogue_m), INFINITY).clearance;
    if (model->drogue_clearance_m <= 0) {
        return AD_FAIL(
            error, AD_BAD_INPUT,
            "drogue.position_m: it is %.2f m inside the hazard; `auto` places it outside",
            -model->drogue_clearance_m);
    }
    return AD_OK;
}

#include "mission/recovery_drogue.h"

#include "core/error.h"
#include "design/drogue_place.h"
#include "mission/recovery_hazard.h"

#include <string.h>

enum { MAX_SUBSTEPS = 100 };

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

static int count_automatic(const float position_m[3]) {
    return !!isnan(position_m[0]) + !!isnan(position_m[1]) + !!isnan(position_m[2]);
}

static ad_status place_fixed(const ad_recovery_settings *settings, ad_recovery_model *model,
                             ad_error *error) {
    const float *stated_m = settings->drogue.position_m;
    const int automatic = count_automatic(stated_m);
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
    ad_cable *cable = &model->realism.cable;
    cable->tow.carrier = model->carrier;
    memcpy(cable->rest_m[0], model->drogue_m, sizeof model->drogue_m);
    return AD_OK;
}

static ad_tow tow_of(const ad_recovery_settings *settings, const ad_carrier_shape *airframe,
                     ad_carrier_motion carrier) {
    const ad_recovery_cable *cable = &settings->cable;
    const float drag_kgpm2 =
        0.5f * ad_standard_air(settings->carrier.altitude_m).density_kgpm3 * cable->diameter_m;
    ad_tow tow = {.carrier = carrier,
                  .tow_point_m = {0, 0, airframe->axis_z_m - airframe->fuselage_radius_m},
                  .link_count = cable->links,
                  .mass_kgpm = cable->mass_kgpm,
                  .normal_drag_kgpm2 = drag_kgpm2 * cable->drag_coefficient,
                  .friction_kgpm2 = drag_kgpm2 * AD_PI * cable->friction_coefficient,
                  .drogue_mass_kg = settings->drogue.mass_kg,
                  .drogue_drag_kgpm = drogue_drag_kgpm(settings)};
    for (int axis = 0; axis < 3; axis++) {
        if (!isnan(cable->tow_point_m[axis])) {
            tow.tow_point_m[axis] = cable->tow_point_m[axis];
        }
    }
    return tow;
}

ad_status ad_recovery_hang_cable(const ad_recovery_settings *settings,
                                 const ad_recovery_model *model, ad_cable *cable, ad_error *error) {
    const ad_wake wake = ad_recovery_wake(settings);
    const ad_tow tow = tow_of(settings, &wake.airframe, model->carrier);
    if (!isnan(settings->cable.length_m)) {
        ad_hang_cable(&tow, settings->cable.length_m, &wake, cable);
    } else if (!ad_hang_shortest_cable(&tow, &wake, &model->hazard, settings->cable.clearance_m,
                                       cable)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "cable.clearance_m: no cable of up to %g m hangs the drogue %g m outside "
                       "the hazard; make the cable or the drogue heavier",
                       AD_LONGEST_CABLE_M, settings->cable.clearance_m);
    }
    return AD_OK;
}

static ad_status place_towed(const ad_recovery_settings *settings, ad_recovery_model *model,
                             ad_error *error) {
    if (count_automatic(settings->drogue.position_m) < 3) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "drogue.position_m: a towed drogue hangs where its cable puts it; set "
                       "cable.length_m instead, or set drogue.model to `fixed`");
    }
    ad_cable *cable = &model->realism.cable;
    AD_TRY(ad_recovery_hang_cable(settings, model, cable, error));
    memcpy(model->drogue_m, cable->rest_m[cable->tow.link_count], sizeof model->drogue_m);
    if (isnan(settings->cable.length_m) && cable->link_m * (float)cable->tow.link_count < 0.5f) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "cable.length_m: cable.tow_point_m is clear of the hazard already, so "
                       "`auto` gives no cable; state a length");
    }
    const float substeps = ceilf(settings->step_s / ad_cable_step_limit(cable));
    if (!(substeps <= MAX_SUBSTEPS)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "step_s: links this short or light need a step of at most %.2g s; or lower "
                       "cable.links, or check cable.mass_kgpm and drogue.mass_kg",
                       MAX_SUBSTEPS * ad_cable_step_limit(cable));
    }
    model->realism.cable_substeps = (int)substeps;
    return AD_OK;
}

static ad_gust_line gusts_along(const ad_recovery_settings *settings, const ad_cable *cable) {
    const int links = cable->tow.link_count;
    const float step_m = settings->carrier.speed_mps * settings->step_s;
    const float trail_m = cable->rest_m[0][0] - cable->rest_m[links][0];
    const float spacing_m = greater(step_m, trail_m / greater((float)links, 1));
    return (ad_gust_line){
        .dryden = ad_dryden_at(settings->carrier.altitude_m, settings->wind.turbulence),
        .point_count = settings->wind.turbulence == AD_TURBULENCE_NONE ? 0 : links + 1,
        .spacing_m = spacing_m,
        .share_per_step = step_m / spacing_m,
    };
}

ad_status ad_prepare_drogue(const ad_recovery_settings *settings, ad_recovery_model *model,
                            ad_error *error) {
    const bool is_towed = settings->drogue.model == AD_DROGUE_TOWED;
    AD_TRY((is_towed ? place_towed : place_fixed)(settings, model, error));
    model->realism.gusts = gusts_along(settings, &model->realism.cable);
    model->drogue_clearance_m =
        prism_proximity(&model->hazard, vec3_splat(model->drogue_m), INFINITY).clearance;
    if (model->drogue_clearance_m <= 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s: the drogue is %.2f m inside the hazard; `auto` places it outside",
                       is_towed ? "cable.length_m" : "drogue.position_m",
                       -model->drogue_clearance_m);
    }
    return AD_OK;
}

vec3 ad_drogue_swing(const ad_recovery_model *model, uint64_t seed) {
    const ad_recovery_realism *realism = &model->realism;
    const int steps =
        (int)lesser(1200 / model->step_s, 4e5f / greater((float)realism->cable_substeps, 1));
    realism_state state = {};
    start_realism(realism, &state, episode_keys(seed, 0));
    vec3 sum = vec3_zero();
    for (int step = 0; step < steps; step++) {
        advance_drogue(realism, &state, step);
        const vec3 offset = sub(true_drogue(realism, &state).position, vec3_splat(model->drogue_m));
        sum = add(sum, per_axis(offset, offset));
    }
    const vec3 mean = scale(sum, 1 / (float)steps);
    return (vec3){root(mean.x), root(mean.y), root(mean.z)};
}

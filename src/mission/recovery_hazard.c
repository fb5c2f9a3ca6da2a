#include "mission/recovery_hazard.h"

#include "core/error.h"

ad_wake ad_recovery_wake(const ad_recovery_settings *settings) {
    const ad_recovery_carrier *carrier = &settings->carrier;
    const ad_carrier_shape airframe = ad_carrier_shape_of(
        carrier->span_m, carrier->length_m, carrier->fuselage_diameter_m, carrier->height_m);
    return ad_wake_of(airframe, carrier->mass_kg, carrier->speed_mps,
                      ad_standard_air(carrier->altitude_m), settings->wake);
}

ad_hazard_rule ad_recovery_hazard_rule(const ad_recovery_settings *settings) {
    const ad_recovery_hazard *hazard = &settings->hazard;
    const ad_recovery_uav *uav = &settings->uav;
    return (ad_hazard_rule){
        .tolerance = {hazard->criterion,
                      hazard->crossflow_limit_mps,
                      hazard->roll_share * uav->roll_authority,
                      {uav->span_m, uav->lift_slope_per_rad, uav->planform}},
        .segment_count = hazard->segments,
        .margin = hazard->k1,
    };
}

static ad_status paper_boundary(const ad_recovery_carrier *carrier, ad_boundary *boundary,
                                ad_error *error) {
    const ad_recovery_carrier paper = ad_recovery_defaults().carrier;
    if (carrier->mass_kg != paper.mass_kg || carrier->span_m != paper.span_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s: hazard.model is `paper`, an outline that holds only for a carrier of "
                       "%g kg and %g m span; set hazard.model to `computed`",
                       carrier->mass_kg != paper.mass_kg ? "carrier.mass_kg" : "carrier.span_m",
                       paper.mass_kg, paper.span_m);
    }
    *boundary = ad_paper_boundary();
    return AD_OK;
}

static ad_status check_fitted_for(const char *key, float now, float fitted, ad_error *error) {
    if (isnan(fitted) || now == fitted) {
        return AD_OK;
    }
    return AD_FAIL(error, AD_BAD_INPUT,
                   "%s: hazard.model is `given`, a boundary that was fitted for %g, not %g; run "
                   "`hazard --field` again, or set hazard.model to `computed`",
                   key, fitted, now);
}

static ad_status given_boundary(const ad_recovery_settings *settings, ad_boundary *boundary,
                                ad_error *error) {
    const ad_given_boundary *given = &settings->hazard.given;
    const ad_fitted_for *fitted = &given->fitted_for;
    const ad_recovery_carrier *carrier = &settings->carrier;
    AD_TRY(check_fitted_for("carrier.mass_kg", carrier->mass_kg, fitted->mass_kg, error));
    AD_TRY(check_fitted_for("carrier.span_m", carrier->span_m, fitted->span_m, error));
    AD_TRY(check_fitted_for("carrier.speed_mps", carrier->speed_mps, fitted->speed_mps, error));
    AD_TRY(check_fitted_for("carrier.altitude_m", carrier->altitude_m, fitted->altitude_m, error));
    AD_TRY(check_fitted_for("hazard.crossflow_limit_mps", settings->hazard.crossflow_limit_mps,
                            fitted->crossflow_limit_mps, error));
    *boundary =
        (ad_boundary){.segment_count = given->segment_count, .half_width_m = given->half_width_m};
    for (int i = 0; i < given->segment_count; i++) {
        const ad_given_segment *segment = &given->segments[i];
        boundary->points[2 * i] = (ad_plane_point){segment->start_m[0], segment->start_m[1]};
        boundary->points[2 * i + 1] =
            (ad_plane_point){segment->control_m[0], segment->control_m[1]};
    }
    if (ad_boundary_area(boundary) == 0 || given->half_width_m == 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "hazard.model: `given` needs hazard.given.segments that enclose an area, "
                       "and a hazard.given.half_width_m; `hazard --out` writes them");
    }
    return AD_OK;
}

ad_status ad_recovery_boundary(const ad_recovery_settings *settings, ad_boundary *boundary,
                               ad_error *error) {
    if (settings->hazard.model == AD_HAZARD_PAPER) {
        return paper_boundary(&settings->carrier, boundary, error);
    }
    if (settings->hazard.model == AD_HAZARD_GIVEN) {
        return given_boundary(settings, boundary, error);
    }
    const ad_carrier_air air = ad_carrier_air_of(ad_recovery_wake(settings), nullptr);
    const ad_hazard_rule rule = ad_recovery_hazard_rule(settings);
    ad_hazard hazard;
    AD_TRY(ad_compute_hazard(&air, &rule, 1, &hazard, error));
    *boundary = hazard.boundary;
    return AD_OK;
}

void ad_give_boundary(ad_recovery_settings *settings, const ad_boundary *boundary) {
    const ad_recovery_carrier *carrier = &settings->carrier;
    ad_recovery_hazard *hazard = &settings->hazard;
    hazard->model = AD_HAZARD_GIVEN;
    hazard->given = (ad_given_boundary){
        .segment_count = boundary->segment_count,
        .half_width_m = boundary->half_width_m,
        .fitted_for = {carrier->mass_kg, carrier->span_m, carrier->speed_mps, carrier->altitude_m,
                       hazard->crossflow_limit_mps},
    };
    for (int i = 0; i < boundary->segment_count; i++) {
        const ad_plane_point *points = &boundary->points[2 * i];
        hazard->given.segments[i] =
            (ad_given_segment){{points[0].x, points[0].z}, {points[1].x, points[1].z}};
    }
}

ad_status ad_hold_boundary(ad_recovery_settings *settings, ad_error *error) {
    if (settings->hazard.model == AD_HAZARD_PAPER) {
        return AD_OK;
    }
    ad_boundary boundary;
    AD_TRY(ad_recovery_boundary(settings, &boundary, error));
    ad_give_boundary(settings, &boundary);
    settings->hazard.given.fitted_for = ad_recovery_defaults().hazard.given.fitted_for;
    return AD_OK;
}

// The host API: a recovery's hazard.
#include "api/queries.h"
#include "api/shared.h"
#include "files/flow_field_file.h"
#include "report/hazard_json.h"

#include <stdlib.h>

static ad_status check_recovery(const ad_scenario *scenario, ad_error *error) {
    if (scenario->mission != &ad_recovery_mission) {
        return AD_FAIL(error, AD_BAD_INPUT, "a %s scenario has no wake hazard; expected a recovery",
                       scenario->mission->name);
    }
    return ad_check_single(scenario, error);
}

static ad_status study_copy(const ad_scenario *scenario, ad_flow_field *field, int threads,
                            char **json, ad_scenario **fitted, ad_error *error) {
    ad_scenario copy; // the study changes its settings
    AD_TRY(ad_scenario_derive(scenario, (ad_texts){}, &copy, error));
    ad_hazard_study study;
    ad_status status = ad_study_hazard(&copy, field, threads, &study, error);
    if (status == AD_OK) {
        status = ad_open_variant(&study.scenario, 0, nullptr, fitted, error);
    }
    if (status == AD_OK && ad_give_json(ad_hazard_json(&study), json, error) != AD_OK) {
        status = AD_FAILED;
        ad_close_scenario(*fitted);
        *fitted = nullptr;
    }
    ad_free_hazard_study(&study);
    ad_scenario_free(&copy);
    return status;
}

ad_status ad_find_hazard(const ad_scenario *scenario, const ad_field_source *field, int threads,
                         char **json, ad_scenario **fitted, ad_error *error) {
    AD_USE_C_LOCALE;
    *json = nullptr;
    *fitted = nullptr;
    AD_TRY(check_recovery(scenario, error));
    AD_TRY(ad_check_threads(threads, error));
    ad_flow_field flow = {};
    if (field) {
        const ad_recovery_carrier *carrier = &((ad_recovery_settings *)scenario->settings)->carrier;
        const ad_flow_field_options layout = {field->axes,     field->freestream,
                                              field->origin,   field->length_unit,
                                              carrier->span_m, carrier->speed_mps};
        AD_TRY(ad_flow_field_load(field->path, &layout, &flow, error));
    }
    const ad_status status =
        study_copy(scenario, field ? &flow : nullptr, threads, json, fitted, error);
    free(flow.points);
    return status;
}

ad_status ad_measure_clearance(const ad_scenario *scenario, const float *points_m, size_t count,
                               float *clearances_m, ad_error *error) {
    AD_TRY(check_recovery(scenario, error));
    ad_widest_queries()->clearances(scenario->model, points_m, count, clearances_m);
    return AD_OK;
}

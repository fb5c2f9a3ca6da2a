#include "campaign/hazard_study.h"

#include "campaign/campaign.h"
#include "core/error.h"
#include "design/outline.h"
#include "mission/recovery_drogue.h"
#include "mission/recovery_hazard.h"

#include <stdlib.h>

static ad_status fit_to_field(ad_recovery_settings *settings, ad_flow_field *field,
                              ad_hazard_study *study, ad_error *error) {
    const ad_wake wake = study->air.wake;
    AD_TRY(ad_index_field(field, &study->index, error));
    study->air = ad_carrier_air_of(wake, &study->index);
    ad_hazard hazard;
    AD_TRY(ad_compute_hazard(&study->air, &study->rule, study->threads, &hazard, error));
    ad_give_boundary(settings, &hazard.boundary);
    const ad_flow_box *extent = study->index.boxes;
    const ad_vortex_pair pair = study->air.measured.pair;
    study->unsafe_area_m2 = ad_region_area(&hazard.unsafe, extent->low[0], extent->high[0]);
    study->model_error_mps = ad_model_error(&wake, &study->index, 0.25f * wake.airframe.span_m);
    study->lift_ratio = study->air.is_measured
                            ? pair.circulation_m2ps * pair.spacing_m /
                                  (wake.pair.circulation_m2ps * wake.pair.spacing_m)
                            : NAN;
    return AD_OK;
}

static void study_drogue(ad_hazard_study *study) {
    if (!ad_recovery_drogue_by_ratio(study->settings, &study->model->hazard, study->by_ratio_m)) {
        study->by_ratio_m[0] = study->by_ratio_m[1] = study->by_ratio_m[2] = NAN;
    }
    ad_error unused; // a fixed drogue needs no cable, so the want of one is no error
    if (ad_recovery_hang_cable(study->settings, study->model, &study->cable, &unused) != AD_OK) {
        study->cable.tow.link_count = 0;
    }
    if (study->settings->drogue.model == AD_DROGUE_TOWED) {
        study->swing_m = ad_drogue_swing(study->model, (uint64_t)study->scenario.seed);
    }
}

ad_status ad_study_hazard(ad_scenario *scenario, ad_flow_field *field, int threads,
                          ad_hazard_study *study, ad_error *error) {
    *study = (ad_hazard_study){
        .threads = ad_thread_count(threads),
        .air = ad_carrier_air_of(ad_recovery_wake(scenario->settings), nullptr),
        .rule = ad_recovery_hazard_rule(scenario->settings),
        .field = field,
    };
    if (field) {
        AD_TRY(fit_to_field(scenario->settings, field, study, error));
    }
    AD_TRY(ad_scenario_derive(scenario, (ad_texts){}, &study->scenario, error));
    study->settings = study->scenario.settings;
    study->model = study->scenario.model;
    AD_TRY(ad_recovery_boundary(study->settings, &study->boundary, error));
    if (field) {
        const ad_flow_box *extent = study->index.boxes;
        ad_hazard_outline outline;
        ad_cut_outline(&study->model->hazard, extent->low[0], extent->high[0], &outline);
        study->boundary_area_m2 = ad_outline_area(&outline);
    }
    study_drogue(study);
    return AD_OK;
}

void ad_free_hazard_study(ad_hazard_study *study) {
    ad_scenario_free(&study->scenario);
    free(study->index.boxes);
}

#include "design/carrier_air.h"

ad_carrier_air ad_carrier_air_of(ad_wake wake, const ad_field_index *field) {
    ad_carrier_air air = {.wake = wake, .field = field};
    air.is_measured = field && ad_measure_pair(field, wake.airframe.span_m, &air.measured);
    if (air.is_measured) {
        // Traced back to the wing, so that the model meets the field where it was measured.
        const float vigour = wake_vigour(&wake, air.measured.x_m);
        air.wake.pair = air.measured.pair;
        air.wake.pair.circulation_m2ps /= vigour;
        air.wake.pair.z_m += air.measured.pair.z_m - wake_height(&air.wake, vigour);
    }
    return air;
}

void ad_sample_row(const ad_carrier_air *air, float x_m, float z_m, ad_air_row *row) {
    static const ad_wake_sampler *const samplers[] = AD_WIDTHS(ad_wake_sampler);
    samplers[ad_width_index(0)]->fill(&air->wake, x_m, z_m, row);
    if (!air->field) {
        return;
    }
    const float span_m = air->wake.airframe.span_m;
    ad_field_sample samples[AD_ROW_CAPACITY];
    ad_sample_field(air->field, (ad_field_line){x_m, z_m, row->y_m, row->count}, samples);
    for (int i = 0; i < row->count; i++) {
        const ad_field_sample sample = samples[i];
        if (!sample.is_surrounded) {
            continue;
        }
        const float v = sample.velocity_mps[1];
        const float w = sample.velocity_mps[2];
        const bool in_gap = sample.gap_along_m > AD_TRUSTED_GAP_ALONG * span_m ||
                            sample.gap_across_m > AD_TRUSTED_GAP_ACROSS * span_m;
        if (!(in_gap && v * v + w * w < square(row->v_mps[i]) + square(row->w_mps[i]))) {
            row->v_mps[i] = v;
            row->w_mps[i] = w;
        }
    }
}

double ad_model_error(const ad_wake *wake, const ad_field_index *field, float clear_m) {
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < field->count; i++) {
        const ad_flow_point *point = &field->points[i];
        if (fabsf(point->position_m[2]) >= clear_m && ad_flow_is_known(point)) {
            const vec3 difference = sub(wake_velocity(wake, vec3_splat(point->position_m)),
                                        vec3_splat(point->velocity_mps));
            sum += dot(difference, difference);
            count++;
        }
    }
    return count > 0 ? sqrt(sum / count) : NAN;
}

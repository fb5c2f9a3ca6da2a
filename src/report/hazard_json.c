#include "report/hazard_json.h"

#include "design/outline.h"
#include "report/json.h"

enum { HAZARD_FORMAT = 1 };

static json_t *position_json(const float position_m[3]) {
    return isnan(position_m[0])
               ? json_null()
               : json_pack("[f, f, f]", position_m[0], position_m[1], position_m[2]);
}

static json_t *points_json(const ad_plane_point *points, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, json_pack("[f, f]", points[i].x, points[i].z));
    }
    return list;
}

static json_t *cable_json(const ad_cable *cable) {
    const int links = cable->tow.link_count;
    if (links == 0) {
        return json_null();
    }
    json_t *nodes = json_array();
    for (int i = 0; i <= links; i++) {
        json_array_append_new(nodes, position_json(cable->rest_m[i]));
    }
    return json_pack("{s:f, s:f, s:o, s:o}", "length_m", cable->link_m * (float)links, "tension_n",
                     cable->tension_n, "drogue_m", position_json(cable->rest_m[links]), "nodes_m",
                     nodes);
}

static json_t *field_json(const ad_hazard_study *study) {
    const ad_flow_field *field = study->field;
    if (!field) {
        return json_null();
    }
    const ad_flow_box *extent = study->index.boxes;
    // clang-format off
    return json_pack("{s:I, s:I, s:s, s:f, s:f, s:b, s:o, s:o, s:b, s:o, s:o, s:f, s:f}",
        "points", (json_int_t)field->count,
        "unknown_points", (json_int_t)field->unknown_count,
        "axes", field->axes,
        "freestream_mps", field->freestream_mps,
        "tilt_deg", field->tilt_deg,
        "mirrored", field->mirrored,
        "from_m", position_json(extent->low),
        "to_m", position_json(extent->high),
        "circulation_measured", study->air.is_measured,
        "lift_ratio", ad_json_number(study->lift_ratio),
        "model_rms_mps", ad_json_number(study->model_error_mps),
        "unsafe_area_m2", study->unsafe_area_m2,
        "boundary_area_m2", study->boundary_area_m2);
    // clang-format on
}

json_t *ad_hazard_json(const ad_hazard_study *study) {
    const ad_recovery_model *model = study->model;
    const ad_boundary *boundary = &study->boundary;
    const ad_vortex_pair pair = ad_reported_pair(&study->air);
    const float length_m = -model->hazard.min_x;
    const vec3 swing = study->swing_m;
    ad_hazard_outline outline;
    ad_cut_outline(&model->hazard, -AD_OPEN_TAIL_M, INFINITY, &outline);
    // clang-format off
    return json_pack("{s:i, s:s, s:f, s:f, s:f, s:f, s:b, s:f, s:o, s:f, s:o, s:o, s:o, s:o, s:o, s:o}",
        "format", HAZARD_FORMAT,
        "source", study->field ? "field" : ad_hazard_model_names[study->settings->hazard.model],
        "circulation_m2ps", pair.circulation_m2ps,
        "vortex_spacing_m", pair.spacing_m,
        "sink_mps", wake_sink_mps(&study->air.wake),
        "half_width_m", boundary->half_width_m,
        "open_tail", length_m > AD_OPEN_TAIL_M,
        "tail_length_m", length_m,
        "drogue_m", position_json(model->drogue_m),
        "drogue_clearance_m", model->drogue_clearance_m,
        "drogue_swing_m", position_json((float[]){swing.x, swing.y, swing.z}),
        "drogue_eq6_m", position_json(study->by_ratio_m),
        "cable", cable_json(&study->cable),
        "field", field_json(study),
        "control_points_m", points_json(boundary->points, 2 * boundary->segment_count),
        "outline_m", points_json(outline.vertices, outline.count));
    // clang-format on
}

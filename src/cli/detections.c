#include "cli/detections.h"

#include "report/json.h"

#include <math.h>

static json_t *numbers_json(const float *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, ad_json_number(values[i]));
    }
    return list;
}

static void add_pose(const detection_facts *facts, const ad_pad_pose *pose, json_t *to) {
    float bearing_rad[2];
    ad_find_bearing(pose, bearing_rad);
    json_object_set_new(to, "bearing_rad", numbers_json(bearing_rad, 2));
    if (facts->sized) {
        const float (*c)[3] = pose->covariance_m2;
        json_object_set_new(to, "position_m", numbers_json(pose->position_m, 3));
        json_object_set_new(to, "range_m", ad_json_number(norm(vec3_splat(pose->position_m))));
        json_object_set_new(to, "covariance_m2",
                            json_pack("[o, o, o]", numbers_json(c[0], 3), numbers_json(c[1], 3),
                                      numbers_json(c[2], 3)));
    }
    if (pose->oriented) {
        json_object_set_new(to, "forward", numbers_json(pose->forward, 3));
        json_object_set_new(to, "up", numbers_json(pose->up, 3));
    }
}

json_t *detections_json(const detection_facts *facts, ad_found_pads found) {
    json_t *list = json_array();
    for (int i = 0; i < found.count; i++) {
        const ad_found_pad *pad = &found.items[i];
        const ad_detection *d = &pad->detection;
        const float box[] = {d->box_px.left, d->box_px.top, d->box_px.width, d->box_px.height};
        json_t *item = json_pack("{s:i, s:o, s:o, s:o, s:o}", "class", d->class_index, "name",
                                 ad_json_text(facts->model->class_names[d->class_index]), "score",
                                 ad_json_number(d->score), "box_px", numbers_json(box, 4),
                                 "centre_px", numbers_json(pad->pose.centre_px, 2));
        if (pad->pose.oriented) {
            json_object_set_new(item, "heading_rad", ad_json_number(pad->pose.heading_rad));
            json_object_set_new(item, "heading_sd_rad", ad_json_number(pad->pose.heading_sd_rad));
            json_object_set_new(item, "tracked", json_boolean(pad->followed));
        }
        if (facts->calibrated) {
            add_pose(facts, &pad->pose, item);
        }
        json_array_append_new(list, item);
    }
    return list;
}

void print_detections(const detection_facts *facts, const char *source, ad_found_pads found) {
    if (found.count == 0) {
        printf("%s: nothing\n", source);
    }
    for (int i = 0; i < found.count; i++) {
        const ad_found_pad *pad = &found.items[i];
        const ad_detection *d = &pad->detection;
        const ad_pad_pose *pose = &pad->pose;
        printf("%s: %s %.2f at (%.1f, %.1f), %.0fx%.0f px", source,
               facts->model->class_names[d->class_index], d->score, pose->centre_px[0],
               pose->centre_px[1], d->box_px.width, d->box_px.height);
        if (pose->oriented) {
            printf(", heading %.1f deg", pose->heading_rad / AD_RAD_PER_DEG);
        }
        if (facts->calibrated && facts->sized) {
            printf(", position (%.3f, %.3f, %.3f) m", pose->position_m[0], pose->position_m[1],
                   pose->position_m[2]);
        } else if (facts->calibrated) {
            float bearing_rad[2];
            ad_find_bearing(pose, bearing_rad);
            printf(", bearing (%.2f, %.2f) deg", bearing_rad[0] / AD_RAD_PER_DEG,
                   bearing_rad[1] / AD_RAD_PER_DEG);
        }
        putchar('\n');
    }
}

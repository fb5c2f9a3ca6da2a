// Parts lists, stand logs, calibrations, labels and class names.
#include "input.h"

#include "campaign/vehicle_study.h"
#include "core/error.h"
#include "files/calibration_file.h"
#include "files/class_names.h"
#include "files/yolo_labels.h"

#include <math.h>

static ad_status study(ad_vehicle_request request, ad_error *error) {
    ad_vehicle_study *made = nullptr;
    const ad_status status = ad_study_vehicle(&request, &made, error);
    ad_free_vehicle_study(made);
    return status;
}

static ad_status read_parts_yaml(ad_error *error) {
    return study((ad_vehicle_request){.parts = "parts.yaml"}, error);
}

static ad_status read_parts_table(ad_error *error) {
    return study((ad_vehicle_request){.parts = "parts.csv"}, error);
}

static ad_status read_stand_log(ad_error *error) {
    return study((ad_vehicle_request){.stand = "stand.csv"}, error);
}

static ad_status read_calibration(ad_error *error) {
    ad_lens lens;
    AD_TRY(ad_read_calibration("camera", &lens, error));
    AD_TRY(ad_match_calibration(&lens, 640, 480, error));
    const vec2 back = pixel_of_ray(&lens, ray_of_pixel(&lens, (vec2){320, 240}));
    REQUIRE(hypotf(back.x - 320, back.y - 240) < 1);
    return AD_OK;
}

static ad_status read_labels(ad_error *error) {
    enum { CLASSES = 3, SIDE = 512 };
    ad_labelled_image labelled = {.image = {.width = SIDE, .height = SIDE}};
    const ad_status status = ad_read_yolo_labels("labels", CLASSES, &labelled, error);
    for (int i = 0; i < labelled.object_count; i++) {
        const ad_object object = labelled.objects[i];
        const ad_box box = object.box_px;
        REQUIRE(object.class_index >= 0 && object.class_index < CLASSES);
        REQUIRE(box.left >= 0 && box.width > 0 && box.left + box.width < SIDE + 0.01f);
        REQUIRE(box.top >= 0 && box.height > 0 && box.top + box.height < SIDE + 0.01f);
    }
    free(labelled.objects);
    return status;
}

static ad_status read_names_from(const char *path, ad_error *error) {
    ad_class_names names = {};
    const ad_status status = ad_read_class_names(path, &names, error);
    ad_free_class_names(&names);
    return status;
}

static ad_status read_names(ad_error *error) {
    return read_names_from("classes.txt", error);
}

static ad_status read_yaml_names(ad_error *error) {
    return read_names_from("data.yaml", error);
}

const fuzz_reader fuzz_readers[] = {
    {"parts yaml", read_parts_yaml}, {"parts table", read_parts_table},
    {"stand log", read_stand_log},   {"calibration", read_calibration},
    {"labels", read_labels},         {"names", read_names},
    {"names yaml", read_yaml_names}, {},
};

#include "check.h"

#include "files/darknet_cfg.h"
#include "files/detector_file.h"
#include "files/file.h"
#include "files/image_file.h"
#include "vision/detector_model.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NET "[net]\nwidth=32\nheight=32\nchannels=3\n"
#define CONV "[convolutional]\nbatch_normalize=1\nfilters=6\nsize=1\nactivation=linear\n"
#define YOLO "[yolo]\nclasses=1\nanchors=4,4\n"

enum { PARAMETERS = 6 * 4 + 6 * 3 }; // of NET CONV YOLO

static char folder[] = "/tmp/aerodock-detector-XXXXXX";
static char cfg_path[PATH_MAX], model_path[PATH_MAX];
static ad_error error;

static void assert_refused(ad_status status, const char *cause) {
    assert_int_equal(status, AD_BAD_INPUT);
    if (!strstr(error.message, cause)) {
        fail_msg("'%s' does not say '%s'", error.message, cause);
    }
}

TEST(a_bad_cfg_is_refused_with_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"", "no [net]"},
        {CONV, "starts with [net]"},
        {NET CONV, "no [yolo]"},
        {NET "[region]\n", "line 5: [region] is not supported"},
        {NET CONV "filters=7\n" YOLO, "line 10: filters was already set on line 7"},
        {NET CONV "strde=2\n" YOLO, "line 10: 'strde' is not supported"},
        {NET CONV "dilation=2\n" YOLO, "only dilation=1"},
        {NET CONV "stride=0\n" YOLO, "stride must be a whole number from 1"},
        {NET CONV "groups=4\n" YOLO, "4 groups do not divide"},
        {NET "[convolutional]\nfilters=6\nactivation=mish\n", "'mish' is not supported"},
        {NET CONV "[route]\nlayers=-2\n", "layers must be a whole number from -1 to 0"},
        {NET CONV "[route]\nlayers=1\n", "layers must be"},
        {NET CONV "[maxpool]\nstride=2\n[route]\nlayers=-1,0\n" CONV YOLO, "16x16 and 32x32"},
        {NET CONV "[yolo]\nclasses=2\nanchors=4,4\n", "need filters=7"},
        {NET CONV "[yolo]\nclasses=1\nanchors=4,4,8\n", "lists 3"},
        {NET CONV YOLO "mask=1\n", "mask must be"},
        {NET CONV YOLO "new_coords=1\n", "only new_coords=0"},
        {"[net]\nwidth=100000\n", "width must be a whole number from 1 to 4096"},
        {NET "[conv]\nfilters=65536\nactivation=leaky\n[conv]\nfilters=65536\nactivation=leaky\n",
         "limit of 268435456 parameters"},
        {NET "[upsample]\nstride=31\n[conv]\nfilters=4000\nactivation=leaky\n" CONV YOLO,
         "limit of 1073741824 values"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ad_architecture net;
        assert_refused(ad_parse_cfg(cases[i][0], &net, &error), cases[i][1]);
        free(net.layers);
    }
}

static ad_status load_darknet(const void *weights, size_t size) {
    const char cfg[] = "\xef\xbb\xbf# as Notepad saves it\r\n[NET]\r\nWidth = 32 # px\r\nheight=32"
                       "\r\nchannels=3\r\n" CONV YOLO;
    assert_int_equal(ad_write_file(cfg_path, cfg, sizeof cfg - 1, &error), AD_OK);
    assert_int_equal(ad_write_file(model_path, weights, size, &error), AD_OK);
    ad_detector_model *model = nullptr;
    const ad_status status =
        ad_load_detector(&(ad_detector_paths){model_path, cfg_path, nullptr}, &model, &error);
    ad_detector_model_free(model);
    return status;
}

TEST(darknet_weights_must_fit_their_cfg) {
    struct {
        uint32_t header[5];
        float values[PARAMETERS + 1];
    } file = {.header = {0, 2}};
    assert_int_equal(load_darknet(&file, sizeof file - 4), AD_OK);
    assert_refused(load_darknet(&file, sizeof file - 5), "cut short");
    assert_refused(load_darknet(&file, sizeof file), "another network");
    assert_refused(load_darknet("<html>Not found</html>", 22), "does not start as Darknet");
    assert_refused(load_darknet("", 0), "does not start as Darknet");
    file.header[1] = 1; // whose count of images is shorter
    assert_int_equal(load_darknet(&file, sizeof file - 8), AD_OK);
    file.header[1] = 2;
    file.values[18] = -1;
    assert_refused(load_darknet(&file, sizeof file - 4), "variance of -1");
    file.values[3] = NAN;
    assert_refused(load_darknet(&file, sizeof file - 4), "layer 0 has a parameter of nan");
    assert_int_equal(truncate(model_path, (off_t)1 << 31), 0);
    ad_detector_model *model;
    assert_refused(
        ad_load_detector(&(ad_detector_paths){model_path, cfg_path, nullptr}, &model, &error),
        "larger than the limit");
}

TEST(a_saved_model_comes_back_the_same_and_damage_is_noticed) {
    ad_detector_model *shipped, *copy;
    const ad_detector_paths paths = {.model = model_path};
    assert_int_equal(ad_load_detector(&(ad_detector_paths){}, &shipped, &error), AD_OK);
    assert_int_equal(ad_save_detector(shipped, model_path, &error), AD_OK);
    assert_int_equal(ad_load_detector(&paths, &copy, &error), AD_OK);
    assert_true(copy->info.built_in_pad);
    assert_string_equal(copy->info.class_names[0], "pad");
    assert_memory_equal(copy->architecture.layers, shipped->architecture.layers,
                        shipped->architecture.layer_count * sizeof(ad_net_layer));
    assert_memory_equal(copy->parameters, shipped->parameters,
                        shipped->architecture.parameter_count * sizeof(float));
    ad_detector_model_free(shipped);
    ad_detector_model_free(copy);

    ad_bytes file;
    assert_int_equal(ad_read_file(model_path, 1 << 24, &file, &error), AD_OK);
    file.data[file.size / 2] ^= 1;
    assert_int_equal(ad_write_file(model_path, file.data, file.size, &error), AD_OK);
    assert_refused(ad_load_detector(&paths, &copy, &error), "checksum");
    assert_int_equal(ad_write_file(model_path, file.data, file.size / 2, &error), AD_OK);
    assert_refused(ad_load_detector(&paths, &copy, &error), model_path);
    free(file.data);
}

static char *in_data(char path[PATH_MAX], const char *name, const char *ending) {
    snprintf(path, PATH_MAX, "%s/yolo-fastest/%s%s", getenv("AERODOCK_TEST_DATA"), name, ending);
    return path;
}

// Checks the detections in one photo against the lines that start with its name.
static void compare_photo(const ad_detector_model *model, const char *photo, const char *expected) {
    char path[PATH_MAX], start[32], name[32];
    ad_image image = {};
    ad_detector *detector;
    ad_detections found;
    assert_int_equal(ad_read_image(in_data(path, photo, ".jpg"), 3, &image, &error), AD_OK);
    assert_int_equal(ad_detector_create(model, &detector, &error), AD_OK);
    assert_int_equal(ad_detector_run(detector, &image, 0.3f, &found, &error), AD_OK);
    snprintf(start, sizeof start, "\n%s ", photo);
    int count = 0;
    for (const char *line = expected; (line = strstr(line + 1, start)); count++) {
        float score, box[4];
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the count is checked
        assert_int_equal(sscanf(line, "%*s %31s %f %f %f %f %f", name, &score, &box[0], &box[1],
                                &box[2], &box[3]),
                         6);
        assert_true(count < found.count);
        const ad_detection *ours = &found.items[count];
        assert_string_equal(model->info.class_names[ours->class_index], name);
        assert_near(ours->score, score, 0.01);
        assert_near(ours->box_px.left, box[0], 2);
        assert_near(ours->box_px.top, box[1], 2);
        assert_near(ours->box_px.width, box[2], 2);
        assert_near(ours->box_px.height, box[3], 2);
    }
    assert_true(count > 0);
    assert_int_equal(found.count, count);
    ad_detector_destroy(detector);
    ad_free_image(&image);
}

TEST(yolo_fastest_gives_opencvs_detections) {
    if (!getenv("AERODOCK_TEST_DATA")) {
        print_message("AERODOCK_TEST_DATA is not set\n");
        skip();
    }
    char weights[PATH_MAX], cfg[PATH_MAX], names[PATH_MAX], listed[PATH_MAX];
    const ad_detector_paths paths = {in_data(weights, "yolo-fastest-1.1", ".weights"),
                                     in_data(cfg, "yolo-fastest-1.1", ".cfg"),
                                     in_data(names, "coco", ".names")};
    ad_detector_model *model;
    ad_bytes expected;
    assert_int_equal(ad_load_detector(&paths, &model, &error), AD_OK);
    assert_int_equal(
        ad_read_file(in_data(listed, "expected_opencv", ".txt"), 1 << 16, &expected, &error),
        AD_OK);
    compare_photo(model, "dog", expected.data);
    compare_photo(model, "person", expected.data);
    compare_photo(model, "horses", expected.data);
    free(expected.data);
    ad_detector_model_free(model);
}

int main(void) {
    if (!mkdtemp(folder) || ad_join_path(cfg_path, folder, "net.cfg", &error) ||
        ad_join_path(model_path, folder, "model", &error)) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_cfg_is_refused_with_its_line_and_cause),
        cmocka_unit_test(darknet_weights_must_fit_their_cfg),
        cmocka_unit_test(a_saved_model_comes_back_the_same_and_damage_is_noticed),
        cmocka_unit_test(yolo_fastest_gives_opencvs_detections),
    };
    const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    unlink(cfg_path);
    unlink(model_path);
    rmdir(folder);
    return failures;
}

// bench_yolo auto|fp32 CFG DIR: runs DIR/net.weights on DIR/pixels and writes DIR/logits. Then, for
// each line read, prints frames per second: of the whole detector, or of the network alone in fp32.
#include "core/error.h"
#include "files/detector_file.h"
#include "files/file.h"
#include "nn/network.h"
#include "vision/detector_model.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_PER_ROUND = 10 };

typedef struct bench {
    ad_detector_model *model;
    ad_detector *detector; // nullptr for the network alone
    ad_network net;
    ad_bytes pixels;
} bench;

static ad_status run_network(bench *b, ad_error *error) {
    ad_network_set_image(&b->net, 0, (const uint8_t *)b->pixels.data);
    return ad_network_forward(&b->net, error);
}

static ad_status write_logits(const ad_network *net, const char *folder, ad_error *error) {
    char path[PATH_MAX];
    ad_output output;
    AD_TRY(ad_join_path(path, folder, "logits", error));
    AD_TRY(ad_output_open(&output, path, error));
    for (int i = 1; i < net->architecture->layer_count; i++) {
        if (net->architecture->layers[i].kind == AD_LAYER_YOLO) {
            fwrite(net->outputs[i].values, 1, ad_map_bytes(&net->outputs[i]), output.stream);
        }
    }
    return ad_output_commit(&output, error);
}

static ad_status print_speeds(bench *b, ad_error *error) {
    const ad_detector_info *info = &b->model->info;
    const ad_image image = {info->width, info->height, info->channels, (uint8_t *)b->pixels.data};
    while (getchar() == '\n') {
        const double start_s = omp_get_wtime();
        for (int i = 0; i < FRAMES_PER_ROUND; i++) {
            ad_detections found;
            AD_TRY(b->detector
                       ? ad_detector_run(b->detector, &image, info->threshold, &found, error)
                       : run_network(b, error));
        }
        printf("{\"frames_per_s\": %.2f}\n", FRAMES_PER_ROUND / (omp_get_wtime() - start_s));
        fflush(stdout);
    }
    return AD_OK;
}

static ad_status run(bench *b, bool fp32, const char *cfg, const char *folder, ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(ad_join_path(path, folder, "net.weights", error));
    AD_TRY(ad_load_detector(&(ad_detector_paths){.model = path, .cfg = cfg}, &b->model, error));
    AD_TRY(ad_join_path(path, folder, "pixels", error));
    AD_TRY(ad_read_file(path, AD_MAX_IMAGE_PIXELS, &b->pixels, error));
    const ad_network_shape shape = {1, b->model->info.height, b->model->info.width,
                                    .precision = fp32 ? AD_PRECISION_FP32 : AD_PRECISION_AUTO};
    AD_TRY(ad_network_init(&b->net, &b->model->architecture, shape, error));
    AD_TRY(ad_network_set_parameters(&b->net, b->model->parameters, error));
    AD_TRY(run_network(b, error));
    AD_TRY(write_logits(&b->net, folder, error));
    AD_TRY(fp32 ? AD_OK : ad_detector_create(b->model, &b->detector, error));
    return print_speeds(b, error);
}

int main(int argc, char **argv) {
    bench b = {};
    ad_error error = {"usage: bench_yolo auto|fp32 CFG DIR"};
    const ad_status status =
        argc == 4 ? run(&b, strcmp(argv[1], "fp32") == 0, argv[2], argv[3], &error) : AD_BAD_INPUT;
    if (status != AD_OK) {
        fprintf(stderr, "bench_yolo: %s\n", error.message);
    }
    ad_detector_destroy(b.detector);
    ad_network_free(&b.net);
    ad_detector_model_free(b.model);
    free(b.pixels.data);
    return (int)status;
}

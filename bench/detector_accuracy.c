// bench_detector_accuracy SEED FRAMES day|night [PHOTO...]: the shipped detector's average
// precision on rendered frames. With photos, every other frame has one in place of the rendered
// ground.
#include "core/error.h"
#include "files/detector_file.h"
#include "files/image_file.h"
#include "learn/detector_score.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_PHOTO = 4 };

static void print_score(const char *name, const ad_detector_score *score) {
    printf("%s: %d pads in %d frames, AP50 %.4f, AP50-95 %.3f, precision %.3f, recall %.3f\n", name,
           score->objects, score->images, score->ap50, score->ap50_95, score->precision,
           score->recall);
}

static ad_status run(char **argv, ad_image *photos, int count, ad_detector_model **model,
                     ad_error *error) {
    for (int i = 0; i < count; i++) {
        AD_TRY(ad_read_image(argv[FIRST_PHOTO + i], 1, &photos[i], error));
    }
    AD_TRY(ad_load_detector(&(ad_detector_paths){}, model, error));
    const ad_render_trial trial = {
        .seed = strtoull(argv[1], nullptr, 10),
        .frames = (int)strtol(argv[2], nullptr, 10),
        .night = strcmp(argv[3], "night") == 0,
        .backgrounds = photos,
        .background_count = count,
    };
    ad_render_scores scores;
    AD_TRY(ad_score_on_renders(*model, &trial, &scores, error));
    print_score("all", &scores.all);
    print_score("24 px or more", &scores.clear);
    return AD_OK;
}

int main(int argc, char **argv) {
    ad_error error = {"usage: bench_detector_accuracy SEED FRAMES day|night [PHOTO...]"};
    ad_detector_model *model = nullptr;
    ad_image *photos = calloc(argc, sizeof *photos);
    const ad_status status = photos && argc >= FIRST_PHOTO
                                 ? run(argv, photos, argc - FIRST_PHOTO, &model, &error)
                                 : AD_BAD_INPUT;
    if (status != AD_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    for (int i = 0; photos && i < argc; i++) {
        ad_free_image(&photos[i]);
    }
    free(photos);
    ad_detector_model_free(model);
    return (int)status;
}

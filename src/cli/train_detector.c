#include "cli/command.h"

#include "campaign/campaign.h"
#include "files/detector_file.h"
#include "files/file.h"
#include "files/yolo_folder.h"
#include "learn/detector_score.h"
#include "learn/detector_training.h"
#include "math/random.h"
#include "report/json.h"
#include "report/page.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { FRESH_STEPS = 9600, TUNING_STEPS = 600, MOST_TRIAL_FRAMES = 1000, LEAST_SIDE = 32 };

static const float FRESH_RATE = 9e-3f, TUNING_RATE = 4e-3f;

typedef struct request {
    const char *out, *from, *cfg;
    ad_photo_request photos;
    bool built_in_pad, grey, force;
    int64_t steps, seed, threads;
} request;

// What the command owns while it runs.
typedef struct job {
    ad_detector_model *start, *model;
    ad_architecture layout; // if there is no start
    ad_photo_set photos;
    json_t *scores;
    ad_output curve;
} job;

static ad_status check_request(const request *given, ad_error *error) {
    if (!given->out) {
        return AD_FAIL(error, AD_BAD_INPUT, "train-detector needs --out FILE");
    }
    if (!given->photos.folder && (given->photos.held_out || given->photos.names)) {
        return AD_FAIL(error, AD_BAD_INPUT, "--holdout and --names go with --data DIR");
    }
    AD_TRY(ad_check_replace(given->out, given->force, error));
    return ad_check_writable(given->out, error);
}

static ad_status prepare(request *given, job *work, ad_error *error) {
    const bool with_photos = given->photos.folder;
    if (given->from || (with_photos && !given->cfg)) {
        const ad_detector_paths paths = {.model = given->from, .cfg = given->cfg};
        AD_TRY(ad_load_detector(&paths, &work->start, error));
    } else {
        AD_TRY(ad_load_cfg(given->cfg, &work->layout, error));
    }
    const ad_architecture *like = work->start ? &work->start->architecture : &work->layout;
    if (like->width < LEAST_SIDE || like->height < LEAST_SIDE) {
        return AD_FAIL(error, AD_BAD_INPUT, "the network's input is %dx%d; training needs %dx%d",
                       like->width, like->height, LEAST_SIDE, LEAST_SIDE);
    }
    given->photos.network_pixels = like->width * like->height;
    AD_TRY(with_photos ? ad_load_photos(&given->photos, &work->photos, error)
                       : ad_add_class_name(&work->photos.classes, "pad", error));
    if (given->built_in_pad && work->photos.classes.count > 1) {
        return AD_FAIL(error, AD_BAD_INPUT, "--built-in-pad needs one class, and %s has %d",
                       given->photos.folder, work->photos.classes.count);
    }
    const bool colour = work->photos.colour && !given->grey && !given->built_in_pad;
    AD_TRY(ad_new_detector_model(like, work->photos.classes.count, colour ? 3 : 1, &work->model,
                                 error));
    ad_start_detector(work->model, work->start, given->seed);
    return ad_name_classes(work->model, &work->photos.classes, error);
}

static void add_score(job *work, const char *name, const ad_detector_score *score) {
    json_object_set_new(work->scores, name,
                        json_pack("{s:i, s:i, s:o, s:o, s:o, s:o}", "images", score->images,
                                  "objects", score->objects, "ap50", ad_json_number(score->ap50),
                                  "ap50_95", ad_json_number(score->ap50_95), "precision",
                                  ad_json_number(score->precision), "recall",
                                  ad_json_number(score->recall)));
}

static ad_status score(const ad_detector_training *training, job *work, ad_error *error) {
    if (work->photos.held_out.count) {
        ad_detector_score held_out;
        AD_TRY(ad_score_on_photos(work->model, &work->photos.held_out, &held_out, error));
        add_score(work, "held_out", &held_out);
    }
    for (int night = 0; training->renders && night < 2; night++) {
        const ad_render_trial trial = {
            .seed = training->seed,
            .first_index = AD_VALIDATION_EPISODES + (uint64_t)night * MOST_TRIAL_FRAMES,
            .frames = fmin(training->steps, MOST_TRIAL_FRAMES), // a short training, a short trial
            .night = night,
        };
        ad_render_scores scores;
        AD_TRY(ad_score_on_renders(work->model, &trial, &scores, error));
        add_score(work, night ? "renders_night" : "renders_day", &scores.all);
    }
    return AD_OK;
}

static void print_scores(json_t *scores) {
    printf("%-14s %7s %8s %6s %8s %10s %7s\n", "", "images", "objects", "AP50", "AP50-95",
           "precision", "recall");
    const char *name;
    json_t *row;
    json_object_foreach(scores, name, row) {
#define FIGURE(key) json_number_value(json_object_get(row, key))
        printf("%-14s %7.0f %8.0f %6.3f %8.3f %10.3f %7.3f\n", name, FIGURE("images"),
               FIGURE("objects"), FIGURE("ap50"), FIGURE("ap50_95"), FIGURE("precision"),
               FIGURE("recall"));
    }
}

static ad_status report(const request *given, const job *work, int steps, double wall_s,
                        bool as_json, ad_error *error) {
    const ad_detector_info *info = &work->model->info;
    json_t *classes = json_array();
    for (int i = 0; i < info->class_count; i++) {
        json_array_append_new(classes, json_string(info->class_names[i]));
    }
    json_t *result =
        json_pack("{s:i, s:o, s:o, s:i, s:i, s:I, s:o, s:i, s:i, s:s?, s:O}", "format", 1, "model",
                  ad_json_text(given->out), "classes", classes, "channels", info->channels, "steps",
                  steps, "seed", (json_int_t)given->seed, "wall_s", ad_json_number(wall_s),
                  "training_images", work->photos.training.count, "unlabelled_images",
                  work->photos.unlabelled, "split", work->photos.split, "scores", work->scores);
    ad_status status = ad_save_curve_page(given->out, result, given->force, error);
    if (status == AD_OK && as_json) {
        status = ad_write_json(stdout, json_incref(result), error);
    } else if (status == AD_OK) {
        printf("Wrote %s after %d steps in %.0f s.\n", given->out, steps, wall_s);
        print_scores(work->scores);
        printf("\nPlots: %s.curve.html\n", given->out);
    }
    json_decref(result);
    return status;
}

static ad_status open_curve(const char *model, ad_output *curve, ad_error *error) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s.curve.csv", model) < PATH_MAX
               ? ad_output_open(curve, path, error)
               : AD_FAIL(error, AD_BAD_INPUT, "the detector's path is too long");
}

static void describe_photos(const ad_photo_set *photos) {
    fprintf(stderr, "Training on %d images, and holding out %d: %s.\n", photos->training.count,
            photos->held_out.count, photos->split);
    if (photos->unlabelled) {
        fprintf(stderr,
                "Left out %d images without a label file; an empty one marks an image as "
                "background.\n",
                photos->unlabelled);
    }
}

static ad_status run_job(request *given, job *work, bool as_json, ad_error *error) {
    const double start_s = omp_get_wtime();
    AD_TRY(prepare(given, work, error));
    if (given->photos.folder) {
        describe_photos(&work->photos);
    }
    AD_TRY(open_curve(given->out, &work->curve, error));
    const int usual_steps = work->start ? TUNING_STEPS : FRESH_STEPS;
    const ad_detector_training training = {
        .renders = !given->photos.folder || given->built_in_pad,
        .photos = work->photos.training,
        .steps = given->steps ? (int)given->steps : usual_steps,
        .rate = work->start ? TUNING_RATE : FRESH_RATE,
        .seed = given->seed,
        .threads = ad_thread_count((int)given->threads),
        .curve = work->curve.stream,
        .progress = start_progress(),
    };
    AD_TRY(ad_train_detector(work->model, &training, error));
    if (!training.renders) {
        work->model->scope = ad_scope_of(&training.photos);
    }
    char kept[PATH_MAX] = ""; // another command may have written there meanwhile
    AD_TRY(given->force ? AD_OK : ad_keep_earlier(given->out, kept, error));
    note_kept(kept);
    AD_TRY(ad_save_detector(work->model, given->out, error));
    AD_TRY(given->force ? AD_OK : ad_keep_earlier(work->curve.path, kept, error));
    AD_TRY(ad_output_commit(&work->curve, error));
    AD_TRY(score(&training, work, error));
    end_progress();
    return report(given, work, training.steps, omp_get_wtime() - start_s, as_json, error);
}

static ad_status train_detector(invocation *call, ad_error *error) {
    request given = {.seed = 1};
    const command_option options[] = {
        {"out", "FILE", "write the detector to FILE, as safetensors", .text = &given.out},
        {"data", "DIR", "learn from the YOLO-labelled images in DIR", .text = &given.photos.folder},
        {"holdout", "DIR", "score on these images (default: a part of --data)",
         .text = &given.photos.held_out},
        {"names", "FILE", "class names (default: classes.txt, *.names or data.yaml in DIR)",
         .text = &given.photos.names},
        {"built-in-pad", nullptr, "the images show the pad that `aerodock pad` prints: add renders",
         .flag = &given.built_in_pad},
        {"grey", nullptr, "ignore the images' colours", .flag = &given.grey},
        {"from", "FILE", "start from these weights (default with --data: the shipped ones)",
         .text = &given.from},
        {"cfg", "FILE", "train this Darknet network", .text = &given.cfg},
        {"steps", "N", "batches of 16 images (default: 9600, or 600 from weights)",
         .whole = &given.steps, .min = 1, .max = 100000000},
        {"seed", "S", "seed of the random draws (default: 1)", .whole = &given.seed,
         .max = INT64_MAX},
        {"threads", "T", "threads to use, of which 4 find work (default: one for each core)",
         .whole = &given.threads, .min = 1, .max = 1024},
        {"force", nullptr, "replace FILE", .flag = &given.force},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    AD_TRY(check_request(&given, error));
    job work = {.scores = json_object()};
    const ad_status status = run_job(&given, &work, call->json, error);
    ad_detector_model_free(work.start);
    ad_detector_model_free(work.model);
    free(work.layout.layers);
    ad_free_photos(&work.photos);
    json_decref(work.scores);
    ad_output_discard(&work.curve);
    return status;
}

const command train_detector_command = {
    .name = "train-detector",
    .operands = "",
    .summary = "Train the pad detector on renders, or on YOLO-labelled images of your own pad",
    .details =
        "Without --data it trains the shipped detector anew, on renders alone. FILE.curve.csv\n"
        "gets the loss, and FILE.curve.html its plot.\n\n"
        "Each image in DIR has a .txt file, beside it or under labels/ in place of images/, with\n"
        "a line 'class x y width height' for each object. Folders named val, valid or test are\n"
        "held out; without them, the last clips or the last fifth by name are. The command\n"
        "reports average precision on those. Use the result with: aerodock detect --model FILE\n",
    .run = train_detector,
};

#include "learn/detector_score.h"

#include "core/error.h"
#include "vision/sample_frame.h"
#include "vision/yolo.h"

#include <stdlib.h>

enum { OVERLAPS = 10, MOST_DETECTIONS = 100, FRAMES_A_SCENERY = 250 };

typedef enum verdict { WRONG, RIGHT, EXCUSED } verdict;

// A detection, or with an infinite score an object.
typedef struct ad_mark {
    int class_index;
    float score;
    uint8_t verdicts[OVERLAPS];
} ad_mark;

// A detection claims the unclaimed object that it overlaps most.
static verdict judge(const ad_detection *found, float least_overlap, const ad_object *objects,
                     int count, bool *claimed) {
    int best = -1;
    bool excused = false;
    float most = least_overlap;
    for (int i = 0; i < count; i++) {
        const bool same = objects[i].class_index == found->class_index;
        const float overlap = same ? ad_box_overlap(found->box_px, objects[i].box_px) : 0;
        if (objects[i].optional) {
            excused |= overlap >= 0.5f;
        } else if (!claimed[i] && overlap >= most) {
            most = overlap;
            best = i;
        }
    }
    if (best < 0) {
        return excused ? EXCUSED : WRONG;
    }
    claimed[best] = true;
    return RIGHT;
}

ad_status ad_tally_image(ad_box_tally *tally, const ad_object *objects, int count,
                         ad_detections found, ad_error *error) {
    if (tally->count + count + MOST_DETECTIONS > tally->room) {
        const size_t room = 2 * (tally->count + count + MOST_DETECTIONS);
        ad_mark *grown = reallocarray(tally->marks, room, sizeof *grown);
        if (!grown) {
            return AD_OUT_OF_MEMORY(error);
        }
        tally->marks = grown;
        tally->room = room;
    }
    for (int i = 0; i < count; i++) {
        if (!objects[i].optional) {
            tally->marks[tally->count++] = (ad_mark){objects[i].class_index, INFINITY, {}};
        }
    }
    bool claimed[OVERLAPS][AD_MAX_OBJECTS] = {};
    for (int i = 0; i < found.count && i < MOST_DETECTIONS; i++) {
        ad_mark *mark = &tally->marks[tally->count++];
        *mark = (ad_mark){found.items[i].class_index, found.items[i].score, {}};
        for (int k = 0; k < OVERLAPS; k++) {
            mark->verdicts[k] =
                judge(&found.items[i], 0.5f + 0.05f * k, objects, count, claimed[k]);
        }
    }
    tally->images++;
    return AD_OK;
}

// Of equal scores the wrong come first, so that ties cannot flatter.
static int by_class_then_score(const void *first, const void *second) {
    const ad_mark *a = first, *b = second;
    if (a->class_index != b->class_index) {
        return a->class_index - b->class_index;
    }
    return a->score == b->score ? a->verdicts[0] - b->verdicts[0] : a->score < b->score ? 1 : -1;
}

// Each right detection counts at the best precision reached there or at any higher recall.
static double precision_sum(const ad_mark *sorted, size_t count, int overlap) {
    size_t totals[EXCUSED + 1] = {};
    for (size_t i = 0; i < count; i++) {
        totals[sorted[i].verdicts[overlap]]++;
    }
    double best = 0, sum = 0;
    for (size_t i = count; i-- > 0; totals[sorted[i].verdicts[overlap]]--) {
        if (sorted[i].verdicts[overlap] == RIGHT) {
            best = fmax(best, (double)totals[RIGHT] / (totals[RIGHT] + totals[WRONG]));
            sum += best;
        }
    }
    return sum;
}

ad_detector_score ad_settle_tally(ad_box_tally *tally, float threshold) {
    ad_detector_score score = {.images = tally->images};
    const ad_mark *marks = tally->marks;
    if (marks) {
        qsort(tally->marks, tally->count, sizeof *marks, by_class_then_score);
    }
    int classes = 0, confident[EXCUSED + 1] = {};
    for (size_t first = 0, end = 0; marks && first < tally->count; first = end) {
        int objects = 0;
        for (; end < tally->count && marks[end].class_index == marks[first].class_index; end++) {
            objects += marks[end].score == INFINITY;
            confident[marks[end].verdicts[0]] +=
                marks[end].score > threshold && marks[end].score < INFINITY;
        }
        for (int k = 0; objects && k < OVERLAPS; k++) {
            const double ap =
                precision_sum(marks + first + objects, end - first - objects, k) / objects;
            score.ap50 += k == 0 ? ap : 0;
            score.ap50_95 += ap / OVERLAPS;
        }
        classes += objects > 0;
        score.objects += objects;
    }
    score.ap50 /= fmax(classes, 1);
    score.ap50_95 /= fmax(classes, 1);
    score.precision = confident[RIGHT] / fmax(confident[RIGHT] + confident[WRONG], 1);
    score.recall = confident[RIGHT] / fmax(score.objects, 1);
    free(tally->marks);
    *tally = (ad_box_tally){};
    return score;
}

ad_status ad_score_on_photos(const ad_detector_model *model, const ad_labelled_images *photos,
                             ad_detector_score *score, ad_error *error) {
    ad_detector *detector = nullptr;
    ad_box_tally tally = {};
    ad_status status = ad_detector_create(model, &detector, error);
    for (int i = 0; status == AD_OK && i < photos->count; i++) {
        const ad_labelled_image *photo = &photos->items[i];
        ad_detections found;
        status = ad_detector_run(detector, &photo->image, AD_SCORING_THRESHOLD, &found, error);
        if (status == AD_OK) {
            status = ad_tally_image(&tally, photo->objects, photo->object_count, found, error);
        }
    }
    *score = ad_settle_tally(&tally, ad_detector_model_info(model)->threshold);
    ad_detector_destroy(detector);
    return status;
}

typedef struct trial_state {
    ad_detector *detector;
    ad_scenery scenery;
    ad_renderer renderer;
    ad_image frame;
    ad_box_tally all, clear;
} trial_state;

static ad_status try_frame(const ad_render_trial *trial, int number, trial_state *state,
                           ad_error *error) {
    const uint64_t index = trial->first_index + number;
    if (number % FRAMES_A_SCENERY == 0) {
        ad_free_scenery(&state->scenery);
        AD_TRY(ad_make_scenery(trial->seed + (index << 16), &state->scenery, error));
    }
    ad_sample_request request = {trial->seed,  index,           640,    480,
                                 trial->night, number % 5 != 4, nullptr};
    if (trial->background_count && number % 2) {
        request.background = &trial->backgrounds[number / 2 % trial->background_count];
    }
    ad_sample_label label;
    ad_detections found;
    AD_TRY(ad_render_sample(&state->scenery, &state->renderer, &request, &state->frame, &label,
                            error));
    AD_TRY(ad_detector_run(state->detector, &state->frame, AD_SCORING_THRESHOLD, &found, error));
    ad_object pad = {.box_px = label.box_px};
    AD_TRY(ad_tally_image(&state->all, &pad, request.with_pad, found, error));
    pad.optional = label.diameter_px < AD_CLEAR_PAD_PX;
    return ad_tally_image(&state->clear, &pad, request.with_pad, found, error);
}

ad_status ad_score_on_renders(const ad_detector_model *model, const ad_render_trial *trial,
                              ad_render_scores *scores, ad_error *error) {
    trial_state state = {};
    ad_status status = ad_detector_create(model, &state.detector, error);
    for (int number = 0; status == AD_OK && number < trial->frames; number++) {
        status = try_frame(trial, number, &state, error);
    }
    const float threshold = ad_detector_model_info(model)->threshold;
    scores->all = ad_settle_tally(&state.all, threshold);
    scores->clear = ad_settle_tally(&state.clear, threshold);
    ad_detector_destroy(state.detector);
    ad_free_scenery(&state.scenery);
    ad_free_renderer(&state.renderer);
    ad_free_image(&state.frame);
    return status;
}

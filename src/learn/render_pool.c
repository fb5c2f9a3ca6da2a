#include "learn/render_pool.h"

#include "core/error.h"
#include "learn/detector_mosaic.h"
#include "vision/resize.h"
#include "vision/yolo.h"

// New ground and decoys, before the network learns the old ones by heart.
enum { STEPS_A_SCENERY = 64 };

// A frame that is rendered at twice the size and shrunk is just what a camera gives the network,
// but costs four times as much.
enum { FRAMES_A_LARGE_ONE = 8 };

ad_status ad_turn_pool(ad_render_pool *pool, int step, ad_error *error) {
    pool->first_fresh = (uint64_t)step * AD_FRESH_FRAMES;
    if (step % STEPS_A_SCENERY) {
        return AD_OK;
    }
    ad_free_scenery(&pool->scenery);
    return ad_make_scenery(pool->seed + ((AD_TRAINING_EPISODES + step) << 16), &pool->scenery,
                           error);
}

ad_status ad_render_fresh_frame(ad_render_pool *pool, int fresh, ad_pool_worker *worker,
                                ad_error *error) {
    const uint64_t number = pool->first_fresh + fresh;
    const int width = pool->input.width, height = pool->input.height;
    const bool large = number % FRAMES_A_LARGE_ONE == 0;
    dice d = dice_for(pool->seed, number, DICE_FRAME);
    // Fitting a frame to the network's stride stretches it a little.
    ad_sample_request request = {pool->seed, AD_TRAINING_EPISODES + number, .width = width << large,
                                 .height = (height << large) * 15 / 16};
    request.night = roll_chance(&d, 0.5f);
    request.with_pad = roll_chance(&d, 0.8f);
    request.height = large ? request.height : height;
    ad_sample_label label;
    AD_TRY(ad_render_sample(&pool->scenery, &worker->renderers[large], &request, &worker->rendered,
                            &label, error));
    if (large) {
        AD_TRY(ad_resize_image(&worker->rendered, width, height, AD_RESIZE_AVERAGE,
                               &worker->resized, error));
    }
    ad_labelled_image *frame = &pool->frames[number % AD_POOL_FRAMES];
    frame->objects = &pool->pads[number % AD_POOL_FRAMES];
    frame->object_count = request.with_pad;
    const float across = (float)width / request.width, down = (float)height / request.height;
    frame->objects->box_px = ad_scaled_box(label.box_px, across, down);
    ad_box *decoys = pool->decoys[number % AD_POOL_FRAMES];
    for (int i = 0; i < label.decoy_count; i++) {
        decoys[i] = ad_scaled_box(label.decoys_px[i], across, down);
    }
    frame->decoys = decoys;
    frame->decoy_count = label.decoy_count;
    return ad_convert_image(large ? &worker->resized : &worker->rendered, pool->input.channels,
                            &frame->image, error);
}

ad_labelled_images ad_pool_frames(ad_render_pool *pool) {
    return (ad_labelled_images){pool->frames,
                                fmin(pool->first_fresh + AD_FRESH_FRAMES, AD_POOL_FRAMES)};
}

void ad_free_pool(ad_render_pool *pool) {
    ad_free_scenery(&pool->scenery);
    for (int i = 0; i < AD_POOL_FRAMES; i++) {
        ad_free_image(&pool->frames[i].image);
    }
}

void ad_free_pool_worker(ad_pool_worker *worker) {
    ad_free_renderer(&worker->renderers[0]);
    ad_free_renderer(&worker->renderers[1]);
    ad_free_image(&worker->rendered);
    ad_free_image(&worker->resized);
}

// The latest rendered frames, for mosaics to be cut from. Each step of training replaces the
// oldest.
#ifndef AD_LEARN_RENDER_POOL_H
#define AD_LEARN_RENDER_POOL_H

#include "vision/detector.h"
#include "vision/labelled_image.h"
#include "vision/sample_frame.h"

enum { AD_POOL_FRAMES = 1024, AD_FRESH_FRAMES = 16 };

// Starts zeroed but for its first two members.
typedef struct ad_render_pool {
    uint64_t seed;
    ad_detector_info input; // frames come as this network takes them
    ad_scenery scenery;
    uint64_t first_fresh; // counts through all the frames
    ad_labelled_image frames[AD_POOL_FRAMES];
    ad_object pads[AD_POOL_FRAMES];
    ad_box decoys[AD_POOL_FRAMES][AD_MAX_SAMPLE_DECOYS];
} ad_render_pool;

// One thread's working memory. Starts zeroed.
typedef struct ad_pool_worker {
    ad_renderer renderers[2]; // for frames of the network's size, and for larger ones
    ad_image rendered, resized;
} ad_pool_worker;

// Begins a step, whose frames are then rendered in any order, by any threads.
ad_status ad_turn_pool(ad_render_pool *pool, int step, ad_error *error);
ad_status ad_render_fresh_frame(ad_render_pool *pool, int fresh, ad_pool_worker *worker,
                                ad_error *error);

// Those rendered so far.
ad_labelled_images ad_pool_frames(ad_render_pool *pool);

void ad_free_pool(ad_render_pool *pool);
void ad_free_pool_worker(ad_pool_worker *worker);

#endif

// What a replay draws around a flight, and the limits that its plots mark.
#ifndef AD_MISSION_SCENE_H
#define AD_MISSION_SCENE_H

enum { AD_SCENE_PARTS = 24, AD_SCENE_VALUES = 1280, AD_SCENE_LIMITS = 24 };

// A landing's pose has, for each UAV, its position from the platform in the world's axes, its
// attitude as x, y, z, w, and its phase. A recovery's has the UAV's heading from the carrier's, and
// where each link of the cable starts.
enum { AD_FLYER_POSE_SIZE = 8 };

// A list of numbers, under the name by which report/web/ knows it.
typedef struct ad_scene_part {
    const char *name;
    int first, count; // in the scene's values
} ad_scene_part;

// The bounds of a trace column or a metric. NaN where it has none.
typedef struct ad_limit {
    const char *column;
    float low, high;
} ad_limit;

typedef struct ad_replay_scene {
    int pose_size; // how many numbers follow the trace columns in each row that a tracer gets
    ad_scene_part parts[AD_SCENE_PARTS];
    float values[AD_SCENE_VALUES];
    ad_limit limits[AD_SCENE_LIMITS];
    int part_count, value_count, limit_count;
} ad_replay_scene;

// Each mission's `scene`.
void ad_recovery_scene(const void *settings, const void *model, ad_replay_scene *scene);
void ad_landing_scene(const void *settings, const void *model, ad_replay_scene *scene);
void ad_tracking_scene(const void *settings, const void *model, ad_replay_scene *scene);

#endif

// What passes between the layers of a convolutional network, and every step on it but the
// convolution itself.
#ifndef AD_NN_FEATURE_MAP_H
#define AD_NN_FEATURE_MAP_H

#include <stddef.h>
#include <stdint.h>

// Values in the order [image][row][column][channel].
typedef struct ad_map {
    int images, height, width, channels;
    bool bf16; // or float
    void *values;
} ad_map;

static inline size_t ad_map_pixels(const ad_map *map) {
    return (size_t)map->images * map->height * map->width;
}

static inline size_t ad_map_count(const ad_map *map) {
    return ad_map_pixels(map) * map->channels;
}

static inline size_t ad_map_value_size(const ad_map *map) {
    return map->bf16 ? sizeof(uint16_t) : sizeof(float);
}

static inline size_t ad_map_bytes(const ad_map *map) {
    return ad_map_count(map) * ad_map_value_size(map);
}

// A square window that moves by `stride`, and starts `padding` outside the top-left corner.
typedef struct ad_net_window {
    int size, stride, padding;
} ad_net_window;

// y = max(v, slope v), where v = gain x + offset, with a gain and an offset for each channel.
typedef struct ad_activation {
    const float *gain, *offset;
    float slope;
} ad_activation;

// With g the gradient of v above: the gradient of x is gain g + lean x + shift, for each channel.
typedef struct ad_activation_slope {
    ad_activation activation;
    const float *lean, *shift;
} ad_activation_slope;

// Maps in one call have the same shape and type, except where a comment says otherwise. Gradients
// are added to `from_gradient`.
typedef struct ad_map_kernels {
    // Fills one image of the map with bytes / 255.
    void (*set_image)(ad_map map, int image, const uint8_t *bytes);
    // The types may differ.
    void (*convert)(ad_map from, ad_map to);
    // Adds channels of `from`, starting at `first`, to all those of `to`. The types may differ.
    void (*add)(ad_map from, int first, ad_map to);

    void (*max_pool)(ad_map from, ad_net_window window, ad_map to);
    void (*max_pool_backward)(ad_map from, ad_net_window window, ad_map to, ad_map to_gradient,
                              ad_map from_gradient);
    void (*upsample_backward)(ad_map to_gradient, ad_map from_gradient);

    // Each channel's sums of x and of x squared.
    void (*moments)(ad_map x, float *sums, float *square_sums);
    void (*activate)(ad_map x, ad_activation activation, ad_map y);
    // Each channel's sums of g and of g x.
    void (*gradient_moments)(ad_map x, ad_activation activation, ad_map y_gradient, float *sums,
                             float *product_sums);
    // Turns the gradient of y into that of x.
    void (*activate_backward)(ad_map x, ad_activation_slope slope, ad_map gradient);
} ad_map_kernels;

// Those for the widest lanes that the CPU has.
const ad_map_kernels *ad_best_map_kernels(void);

// Copies all channels of `from` to those of `to` that start at `first`.
void ad_map_place(ad_map from, ad_map to, int first);

// Repeats each pixel to fill `to`, whose sides are a whole multiple of those of `from`.
void ad_map_upsample(ad_map from, ad_map to);

#endif

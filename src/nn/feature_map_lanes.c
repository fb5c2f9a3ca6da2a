#include "nn/map_lanes.h"

// Channel sums are taken over blocks of pixels: a block stays in the cache for all of its
// channels, and short sums lose less to rounding.
enum { BLOCK_PIXELS = 64 };

typedef struct span {
    size_t first, end;
} span;

// Calls step(channel, lanes, pixels, ...) for every block of pixels and vector of channels.
#define FOR_EACH_BLOCK(map, step, ...)                                                             \
    for (size_t first_ = 0, all_ = ad_map_pixels(&(map)); first_ < all_; first_ += BLOCK_PIXELS) { \
        const span block_ = {first_, first_ + BLOCK_PIXELS < all_ ? first_ + BLOCK_PIXELS : all_}; \
        FOR_EACH_VECTOR((size_t)(map).channels, step, block_, __VA_ARGS__);                        \
    }

// A walk down one channel of a block is too short and too sparse for the CPU's own prefetcher.
AD_INLINE void fetch_next_block(ad_map map, size_t at) {
    __builtin_prefetch((char *)map.values +
                       (at + BLOCK_PIXELS * map.channels) * ad_map_value_size(&map));
}

AD_INLINE void add_to(ad_map map, size_t at, size_t n, real x) {
    put(map, at, n, get(map, at, n) + x);
}

AD_INLINE void accumulate(float *sums, size_t n, real x) {
    store_some(sums, load_some(sums, n) + x, n);
}

AD_INLINE void set_vector(size_t at, size_t n, ad_map map, size_t first, const uint8_t *bytes) {
    put(map, first + at, n, load_bytes(bytes + at, n) * (1.0f / 255));
}

static void set_image(ad_map map, int image, const uint8_t *bytes) {
    const size_t count = ad_map_count(&map) / map.images;
    FOR_EACH_VECTOR(count, set_vector, map, image * count, bytes);
}

AD_INLINE void convert_vector(size_t at, size_t n, ad_map from, ad_map to) {
    put(to, at, n, get(from, at, n));
}

static void convert(ad_map from, ad_map to) {
    const size_t count = ad_map_count(&from);
    FOR_EACH_VECTOR(count, convert_vector, from, to);
}

AD_INLINE void add_vector(size_t at, size_t n, ad_map from, size_t from_at, ad_map to,
                          size_t to_at) {
    add_to(to, to_at + at, n, get(from, from_at + at, n));
}

static void add(ad_map from, int first, ad_map to) {
    // Whole maps are one run, so that few channels still fill the lanes.
    const size_t runs = from.channels == to.channels ? 1 : ad_map_pixels(&to);
    const size_t length = ad_map_count(&to) / runs;
    for (size_t run = 0; run < runs; run++) {
        FOR_EACH_VECTOR(length, add_vector, from, run * from.channels + first, to, run * length);
    }
}

// The rows or columns that the window covers from one place, less those outside the map.
AD_INLINE span covered(ad_net_window window, int place, int limit) {
    const int first = place * window.stride - window.padding;
    return (span){first > 0 ? first : 0, first + window.size < limit ? first + window.size : limit};
}

// Calls step(channel, lanes, rows, columns, at, ...) for every pixel of `to`: `at` is the index of
// its first value, and `rows` counts through all the images of `from`.
#define FOR_EACH_WINDOW(from, window, to, step, ...)                                               \
    for (size_t row_ = 0, at = 0; row_ < (size_t)(to).images * (to).height; row_++) {              \
        span rows_ = covered(window, row_ % (to).height, (from).height);                           \
        rows_.first += row_ / (to).height * (from).height;                                         \
        rows_.end += row_ / (to).height * (from).height;                                           \
        for (int column_ = 0; column_ < (to).width; column_++, at += (to).channels) {              \
            const span columns_ = covered(window, column_, (from).width);                          \
            FOR_EACH_VECTOR((size_t)(to).channels, step, rows_, columns_, at, __VA_ARGS__);        \
        }                                                                                          \
    }

AD_INLINE size_t index_of(ad_map map, size_t row, size_t column, size_t channel) {
    return (row * map.width + column) * map.channels + channel;
}

AD_INLINE void pool_vector(size_t channel, size_t n, span rows, span columns, size_t at,
                           ad_map from, ad_map to) {
    real most = splat(-__builtin_inff());
    if (rows.end - rows.first == 2 && columns.end - columns.first == 2) { // by far the commonest
        const size_t above = index_of(from, rows.first, columns.first, channel);
        const size_t below = index_of(from, rows.first + 1, columns.first, channel);
        most = greater(greater(get(from, above, n), get(from, above + from.channels, n)),
                       greater(get(from, below, n), get(from, below + from.channels, n)));
        put(to, at + channel, n, most);
        return;
    }
    for (size_t row = rows.first; row < rows.end; row++) {
        for (size_t column = columns.first; column < columns.end; column++) {
            most = greater(most, get(from, index_of(from, row, column, channel), n));
        }
    }
    put(to, at + channel, n, most);
}

static void max_pool(ad_map from, ad_net_window window, ad_map to) {
    FOR_EACH_WINDOW(from, window, to, pool_vector, from, to);
}

// Of equal values, the first takes the gradient.
AD_INLINE void unpool_vector(size_t channel, size_t n, span rows, span columns, size_t at,
                             ad_map from, ad_map to, ad_map to_gradient, ad_map from_gradient) {
    const real most = get(to, at + channel, n);
    real unclaimed = get(to_gradient, at + channel, n);
    for (size_t row = rows.first; row < rows.end; row++) {
        for (size_t column = columns.first; column < columns.end; column++) {
            const size_t index = index_of(from, row, column, channel);
            const real share = pick(get(from, index, n) == most, unclaimed, splat(0));
            add_to(from_gradient, index, n, share);
            unclaimed -= share;
        }
    }
}

static void max_pool_backward(ad_map from, ad_net_window window, ad_map to, ad_map to_gradient,
                              ad_map from_gradient) {
    FOR_EACH_WINDOW(from, window, to, unpool_vector, from, to, to_gradient, from_gradient);
}

AD_INLINE void gather_vector(size_t channel, size_t n, span rows, span columns, size_t at,
                             ad_map large, ad_map small) {
    real sum = splat(0);
    for (size_t row = rows.first; row < rows.end; row++) {
        for (size_t column = columns.first; column < columns.end; column++) {
            sum += get(large, index_of(large, row, column, channel), n);
        }
    }
    add_to(small, at + channel, n, sum);
}

static void upsample_backward(ad_map to_gradient, ad_map from_gradient) {
    const int factor = to_gradient.width / from_gradient.width;
    const ad_net_window window = {factor, factor, 0};
    FOR_EACH_WINDOW(to_gradient, window, from_gradient, gather_vector, to_gradient, from_gradient);
}

AD_INLINE void moments_block(size_t channel, size_t n, span pixels, ad_map x, float *sums,
                             float *square_sums) {
    real sum = splat(0);
    real square_sum = splat(0);
    for (size_t pixel = pixels.first; pixel < pixels.end; pixel++) {
        const size_t at = pixel * x.channels + channel;
        fetch_next_block(x, at);
        const real value = get(x, at, n);
        sum += value;
        square_sum += square(value);
    }
    accumulate(sums + channel, n, sum);
    accumulate(square_sums + channel, n, square_sum);
}

static void moments(ad_map x, float *sums, float *square_sums) {
    memset(sums, 0, x.channels * sizeof *sums);
    memset(square_sums, 0, x.channels * sizeof *square_sums);
    FOR_EACH_BLOCK(x, moments_block, x, sums, square_sums);
}

typedef struct lane_activation {
    real gain, offset;
    float slope;
} lane_activation;

AD_INLINE lane_activation activation_at(ad_activation a, size_t channel, size_t n) {
    return (lane_activation){load_some(a.gain + channel, n), load_some(a.offset + channel, n),
                             a.slope};
}

// Scales `passing` by the activation's slope at x.
AD_INLINE real through(lane_activation a, real x, real passing) {
    return pick(a.gain * x + a.offset > 0.0f, passing, a.slope * passing);
}

AD_INLINE void activate_block(size_t channel, size_t n, span pixels, ad_map x,
                              ad_activation activation, ad_map y) {
    const lane_activation a = activation_at(activation, channel, n);
    for (size_t pixel = pixels.first; pixel < pixels.end; pixel++) {
        const size_t at = pixel * x.channels + channel;
        fetch_next_block(x, at);
        fetch_next_block(y, at);
        const real v = a.gain * get(x, at, n) + a.offset;
        put(y, at, n, greater(v, a.slope * v));
    }
}

static void activate(ad_map x, ad_activation activation, ad_map y) {
    FOR_EACH_BLOCK(x, activate_block, x, activation, y);
}

AD_INLINE void gradient_block(size_t channel, size_t n, span pixels, ad_map x,
                              ad_activation activation, ad_map gradient, float *sums,
                              float *product_sums) {
    const lane_activation a = activation_at(activation, channel, n);
    real sum = splat(0);
    real product_sum = splat(0);
    for (size_t pixel = pixels.first; pixel < pixels.end; pixel++) {
        const size_t at = pixel * x.channels + channel;
        fetch_next_block(x, at);
        fetch_next_block(gradient, at);
        const real value = get(x, at, n);
        const real g = through(a, value, get(gradient, at, n));
        sum += g;
        product_sum += g * value;
    }
    accumulate(sums + channel, n, sum);
    accumulate(product_sums + channel, n, product_sum);
}

static void gradient_moments(ad_map x, ad_activation activation, ad_map y_gradient, float *sums,
                             float *product_sums) {
    memset(sums, 0, x.channels * sizeof *sums);
    memset(product_sums, 0, x.channels * sizeof *product_sums);
    FOR_EACH_BLOCK(x, gradient_block, x, activation, y_gradient, sums, product_sums);
}

AD_INLINE void backward_block(size_t channel, size_t n, span pixels, ad_map x,
                              ad_activation_slope slope, ad_map gradient) {
    const lane_activation a = activation_at(slope.activation, channel, n);
    const real lean = load_some(slope.lean + channel, n);
    const real shift = load_some(slope.shift + channel, n);
    for (size_t pixel = pixels.first; pixel < pixels.end; pixel++) {
        const size_t at = pixel * x.channels + channel;
        fetch_next_block(x, at);
        fetch_next_block(gradient, at);
        const real value = get(x, at, n);
        const real g = through(a, value, get(gradient, at, n));
        put(gradient, at, n, a.gain * g + (lean * value + shift));
    }
}

static void activate_backward(ad_map x, ad_activation_slope slope, ad_map gradient) {
    FOR_EACH_BLOCK(x, backward_block, x, slope, gradient);
}

const ad_map_kernels AD_WIDE(ad_feature_map_kernels) = {
    .set_image = set_image,
    .convert = convert,
    .add = add,
    .max_pool = max_pool,
    .max_pool_backward = max_pool_backward,
    .upsample_backward = upsample_backward,
    .moments = moments,
    .activate = activate,
    .gradient_moments = gradient_moments,
    .activate_backward = activate_backward,
};

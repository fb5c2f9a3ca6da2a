// A 3x3 convolution by Winograd's F(2x2, 3x3) (Lavin and Gray, 2016), which makes four outputs from
// 16 products in place of 36. It goes forward only.
#ifndef AD_NN_WINOGRAD_H
#define AD_NN_WINOGRAD_H

#include "nn/convolution.h"

// A tile is 2x2 outputs, and reads 4x4 inputs. Tiles are counted along the rows of each image.
enum { AD_TILE_POINTS = 16 };

typedef struct ad_winograd {
    ad_convolution_shape shape;
    int tile_columns, tile_rows, tiles;
    // A run of tiles: one pixel each, with a group of channels for each point.
    ad_map spread, products;
    ad_convolution *multiply;
    float *biases;
} ad_winograd;

// Whether the shape allows it, and is large enough to pay for the transforms.
bool ad_suits_winograd(const ad_convolution_shape *shape);

// Free the plan even if making it failed.
ad_status ad_winograd_init(ad_winograd *plan, const ad_convolution_shape *shape, ad_error *error);
void ad_winograd_free(ad_winograd *plan);

ad_status ad_winograd_set_weights(ad_winograd *plan, const float *weights, const float *biases,
                                  ad_error *error);
ad_status ad_winograd_forward(ad_winograd *plan, const void *from, void *to, ad_error *error);

// The transforms, for `count` tiles from `first`.
typedef struct ad_winograd_kernels {
    void (*spread)(const ad_winograd *plan, const void *from, int first, int count);
    void (*gather)(const ad_winograd *plan, int first, int count, void *to);
} ad_winograd_kernels;

#endif

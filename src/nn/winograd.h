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
    bool out_of_memory;
} ad_winograd;

// The transforms, for `count` tiles from `first`.
typedef struct ad_winograd_kernels {
    void (*spread)(const ad_winograd *plan, const void *from, int first, int count);
    void (*gather)(const ad_winograd *plan, int first, int count, void *to);
} ad_winograd_kernels;

#endif

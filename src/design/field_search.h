// The walk through a field's k-d tree, at every lane width. Only field_index.c calls it.
#ifndef AD_DESIGN_FIELD_SEARCH_H
#define AD_DESIGN_FIELD_SEARCH_H

#include "core/widths.h"
#include "design/field_index.h"

#include <stdint.h>

enum { AD_LEAF_SIZE = 16, AD_OCTANTS = 8, AD_NO_POINT = INT32_MAX };

typedef struct ad_field_node {
    size_t number, first, count;
} ad_field_node;

static inline ad_field_node ad_child_node(ad_field_node parent, int side) {
    const size_t half = parent.count / 2;
    return (ad_field_node){2 * parent.number + 1 + side, parent.first + (side ? half : 0),
                           side ? parent.count - half : half};
}

// The nearest point in each octant about a position, or the first of those equally near. Bit `axis`
// of an octant's number is set on that axis's positive side; a point level with the position lies
// on both sides.
typedef struct ad_neighbours {
    int32_t points[AD_OCTANTS];
} ad_neighbours;

typedef struct ad_field_searcher {
    int lanes;
    // For a line of no more positions than there are lanes.
    void (*find)(const ad_field_index *index, ad_field_line line, ad_neighbours *neighbours);
} ad_field_searcher;

AD_DECLARE_WIDTHS(ad_field_searcher, ad_field_searcher);

#endif

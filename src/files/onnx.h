// Building an ONNX model (IR version 7, operator set 13) in memory. A lack of memory shows only at
// ad_onnx_save(), so the other calls need no checks.
#ifndef AD_FILES_ONNX_H
#define AD_FILES_ONNX_H

#include "files/safetensors.h"

#include <stdint.h>

typedef struct ad_protobuf {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
} ad_protobuf;

// Starts zeroed.
typedef struct ad_onnx {
    ad_protobuf graph, metadata;
    int value_count;
} ad_onnx;

// A tensor in the graph.
typedef struct ad_onnx_value {
    char name[24];
} ad_onnx_value;

enum { AD_ONNX_MAX_LIST = 5, AD_ONNX_BATCH = -1 };

// A shape, or any other few whole numbers.
typedef struct ad_onnx_list {
    int count;
    int64_t items[AD_ONNX_MAX_LIST];
} ad_onnx_list;

#define AD_INTS(...)                                                                               \
    ((ad_onnx_list){sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}})

// Its value is the first that is set of `text`, `list`, `number` and `whole`.
typedef struct ad_onnx_attribute {
    const char *name;
    const char *text;
    ad_onnx_list list;
    float number;
    int64_t whole;
} ad_onnx_attribute;

// Inputs and outputs hold floats. A side of AD_ONNX_BATCH is chosen by whoever runs the model.
ad_onnx_value ad_onnx_input(ad_onnx *model, const char *name, ad_onnx_list shape);
void ad_onnx_output(ad_onnx *model, const char *name, ad_onnx_list shape, ad_onnx_value value);

// Constants.
ad_onnx_value ad_onnx_floats(ad_onnx *model, ad_onnx_list shape, const float *values);
ad_onnx_value ad_onnx_scalar(ad_onnx *model, float value);
ad_onnx_value ad_onnx_wholes(ad_onnx *model, const int64_t *values, int count);

// `inputs` and `attributes` each end with an entry that has no name. `attributes` may be nullptr.
ad_onnx_value ad_onnx_node(ad_onnx *model, const char *operation, const ad_onnx_value *inputs,
                           const ad_onnx_attribute *attributes);

#define AD_INPUTS(...) ((const ad_onnx_value[]){__VA_ARGS__, {""}})
#define AD_ATTRIBUTES(...) ((const ad_onnx_attribute[]){__VA_ARGS__, {}})
#define AD_NODE(model, operation, ...)                                                             \
    ad_onnx_node(model, operation, AD_INPUTS(__VA_ARGS__), nullptr)

// Entries `from` up to `to` along `axis`.
ad_onnx_value ad_onnx_slice(ad_onnx *model, ad_onnx_value value, int64_t axis, int64_t from,
                            int64_t to);

// `inputs` ends as above.
ad_onnx_value ad_onnx_concat(ad_onnx *model, const ad_onnx_value *inputs, int64_t axis);

void ad_onnx_describe(ad_onnx *model, ad_metadata entry);

// Replaces `path` atomically, and releases the model whether or not that succeeds.
ad_status ad_onnx_save(ad_onnx *model, const char *name, const char *path, ad_error *error);

#endif

#include "files/onnx.h"

#include "core/error.h"
#include "files/file.h"

#include <stdlib.h>
#include <string.h>

enum { IR_VERSION = 7, OPERATOR_SET = 13 };

// Protobuf's wire types, then the field numbers and constants of onnx.proto.
enum { VARINT = 0, DELIMITED = 2, FIXED32 = 5, LONGEST_VARINT = 10 };
enum { MODEL_IR = 1, MODEL_PRODUCER, MODEL_PRODUCER_VERSION, MODEL_GRAPH = 7, MODEL_OPSET };
enum { MODEL_METADATA = 14, ENTRY_KEY = 1, ENTRY_VALUE, OPSET_VERSION = 2 };
enum { GRAPH_NODE = 1, GRAPH_NAME, GRAPH_CONSTANT = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT };
enum { NODE_INPUT = 1, NODE_OUTPUT, NODE_OPERATION = 4, NODE_ATTRIBUTE };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_FLOAT, ATTRIBUTE_INT, ATTRIBUTE_STRING, ATTRIBUTE_INTS = 8 };
enum { ATTRIBUTE_TYPE = 20, IS_FLOAT = 1, IS_INT, IS_STRING, IS_INTS = 7 };
enum { TENSOR_DIMS = 1, TENSOR_TYPE, TENSOR_NAME = 8, TENSOR_DATA, OF_FLOAT = 1, OF_INT64 = 7 };
enum { VALUE_NAME = 1, VALUE_TYPE, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE };
enum { SHAPE_DIM = 1, DIM_VALUE = 1, DIM_NAME };

static void insert(ad_protobuf *to, size_t at, const void *bytes, size_t size) {
    if (!to->failed && to->size + size > to->capacity) {
        to->capacity = 2 * (to->size + size);
        uint8_t *grown = realloc(to->bytes, to->capacity);
        to->failed = !grown;
        to->bytes = grown ? grown : to->bytes;
    }
    if (!to->failed && size > 0) {
        memmove(to->bytes + at + size, to->bytes + at, to->size - at);
        memcpy(to->bytes + at, bytes, size);
        to->size += size;
    }
}

static void insert_varint(ad_protobuf *to, size_t at, uint64_t value) {
    uint8_t bytes[LONGEST_VARINT];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) {
        bytes[size++] = (uint8_t)(value | 0x80);
    }
    bytes[size++] = (uint8_t)value;
    insert(to, at, bytes, size);
}

static void put_key(ad_protobuf *to, int field, int wire_type) {
    insert_varint(to, to->size, field << 3 | wire_type);
}

static void put_whole(ad_protobuf *to, int field, int64_t value) {
    put_key(to, field, VARINT);
    insert_varint(to, to->size, value);
}

static void put_bytes(ad_protobuf *to, int field, const void *bytes, size_t size) {
    put_key(to, field, DELIMITED);
    insert_varint(to, to->size, size);
    insert(to, to->size, bytes, size);
}

static void put_text(ad_protobuf *to, int field, const char *text) {
    put_bytes(to, field, text, strlen(text));
}

// Gives the place that end_message() needs, to put the length there.
static size_t begin_message(ad_protobuf *to, int field) {
    put_key(to, field, DELIMITED);
    return to->size;
}

static void end_message(ad_protobuf *to, size_t start) {
    insert_varint(to, start, to->size - start);
}

static ad_onnx_value new_value(ad_onnx *model) {
    ad_onnx_value value;
    snprintf(value.name, sizeof value.name, "t%d", model->value_count++);
    return value;
}

static ad_onnx_value declare(ad_protobuf *to, int field, const char *name, ad_onnx_list shape) {
    ad_onnx_value value;
    snprintf(value.name, sizeof value.name, "%s", name);
    const size_t start = begin_message(to, field);
    put_text(to, VALUE_NAME, value.name);
    const size_t type = begin_message(to, VALUE_TYPE);
    const size_t tensor = begin_message(to, TYPE_TENSOR);
    put_whole(to, TYPE_ELEMENT, OF_FLOAT);
    const size_t sides = begin_message(to, TYPE_SHAPE);
    for (int i = 0; i < shape.count; i++) {
        const size_t side = begin_message(to, SHAPE_DIM);
        if (shape.items[i] == AD_ONNX_BATCH) {
            put_text(to, DIM_NAME, "batch");
        } else {
            put_whole(to, DIM_VALUE, shape.items[i]);
        }
        end_message(to, side);
    }
    end_message(to, sides);
    end_message(to, tensor);
    end_message(to, type);
    end_message(to, start);
    return value;
}

static void put_attribute(ad_protobuf *to, const ad_onnx_attribute *attribute) {
    const size_t start = begin_message(to, NODE_ATTRIBUTE);
    put_text(to, ATTRIBUTE_NAME, attribute->name);
    if (attribute->text) {
        put_text(to, ATTRIBUTE_STRING, attribute->text);
        put_whole(to, ATTRIBUTE_TYPE, IS_STRING);
    } else if (attribute->list.count > 0) {
        for (int i = 0; i < attribute->list.count; i++) {
            put_whole(to, ATTRIBUTE_INTS, attribute->list.items[i]);
        }
        put_whole(to, ATTRIBUTE_TYPE, IS_INTS);
    } else if (attribute->number != 0) {
        put_key(to, ATTRIBUTE_FLOAT, FIXED32);
        insert(to, to->size, &attribute->number, sizeof attribute->number);
        put_whole(to, ATTRIBUTE_TYPE, IS_FLOAT);
    } else {
        put_whole(to, ATTRIBUTE_INT, attribute->whole);
        put_whole(to, ATTRIBUTE_TYPE, IS_INT);
    }
    end_message(to, start);
}

static ad_onnx_value put_node(ad_protobuf *to, const char *operation, const ad_onnx_value *inputs,
                              const ad_onnx_attribute *attributes, ad_onnx_value output) {
    const size_t start = begin_message(to, GRAPH_NODE);
    for (; inputs->name[0]; inputs++) {
        put_text(to, NODE_INPUT, inputs->name);
    }
    put_text(to, NODE_OUTPUT, output.name);
    put_text(to, NODE_OPERATION, operation);
    for (; attributes && attributes->name; attributes++) {
        put_attribute(to, attributes);
    }
    end_message(to, start);
    return output;
}

ad_onnx_value ad_onnx_node(ad_onnx *model, const char *operation, const ad_onnx_value *inputs,
                           const ad_onnx_attribute *attributes) {
    return put_node(&model->graph, operation, inputs, attributes, new_value(model));
}

ad_onnx_value ad_onnx_input(ad_onnx *model, const char *name, ad_onnx_list shape) {
    return declare(&model->graph, GRAPH_INPUT, name, shape);
}

void ad_onnx_output(ad_onnx *model, const char *name, ad_onnx_list shape, ad_onnx_value value) {
    const ad_onnx_value output = declare(&model->graph, GRAPH_OUTPUT, name, shape);
    put_node(&model->graph, "Identity", AD_INPUTS(value), nullptr, output);
}

static ad_onnx_value constant(ad_onnx *model, int type, ad_onnx_list shape, const void *data) {
    ad_protobuf *to = &model->graph;
    const ad_onnx_value value = new_value(model);
    size_t size = type == OF_FLOAT ? sizeof(float) : sizeof(int64_t);
    const size_t start = begin_message(to, GRAPH_CONSTANT);
    for (int i = 0; i < shape.count; i++) {
        put_whole(to, TENSOR_DIMS, shape.items[i]);
        size *= shape.items[i];
    }
    put_whole(to, TENSOR_TYPE, type);
    put_text(to, TENSOR_NAME, value.name);
    put_bytes(to, TENSOR_DATA, data, size);
    end_message(to, start);
    return value;
}

ad_onnx_value ad_onnx_floats(ad_onnx *model, ad_onnx_list shape, const float *values) {
    return constant(model, OF_FLOAT, shape, values);
}

ad_onnx_value ad_onnx_scalar(ad_onnx *model, float value) {
    return constant(model, OF_FLOAT, (ad_onnx_list){}, &value);
}

ad_onnx_value ad_onnx_wholes(ad_onnx *model, const int64_t *values, int count) {
    return constant(model, OF_INT64, AD_INTS(count), values);
}

ad_onnx_value ad_onnx_slice(ad_onnx *model, ad_onnx_value value, int64_t axis, int64_t from,
                            int64_t to) {
    const ad_onnx_value starts = ad_onnx_wholes(model, &from, 1);
    const ad_onnx_value ends = ad_onnx_wholes(model, &to, 1);
    return AD_NODE(model, "Slice", value, starts, ends, ad_onnx_wholes(model, &axis, 1));
}

ad_onnx_value ad_onnx_concat(ad_onnx *model, const ad_onnx_value *inputs, int64_t axis) {
    return ad_onnx_node(model, "Concat", inputs, AD_ATTRIBUTES({"axis", .whole = axis}));
}

void ad_onnx_describe(ad_onnx *model, ad_metadata entry) {
    const size_t start = begin_message(&model->metadata, MODEL_METADATA);
    put_text(&model->metadata, ENTRY_KEY, entry.key);
    put_text(&model->metadata, ENTRY_VALUE, entry.value);
    end_message(&model->metadata, start);
}

ad_status ad_onnx_save(ad_onnx *model, const char *name, const char *path, ad_error *error) {
    ad_protobuf head = {};
    ad_protobuf *file = &model->graph; // the rest goes around it, which spares a copy
    put_text(file, GRAPH_NAME, name);
    put_whole(&head, MODEL_IR, IR_VERSION);
    put_text(&head, MODEL_PRODUCER, "aerodock");
    put_text(&head, MODEL_PRODUCER_VERSION, AD_VERSION);
    put_key(&head, MODEL_GRAPH, DELIMITED);
    insert_varint(&head, head.size, file->size);
    insert(file, 0, head.bytes, head.size);
    const size_t start = begin_message(file, MODEL_OPSET);
    put_whole(file, OPSET_VERSION, OPERATOR_SET);
    end_message(file, start);
    insert(file, file->size, model->metadata.bytes, model->metadata.size);
    const ad_status status = head.failed || file->failed || model->metadata.failed
                                 ? AD_OUT_OF_MEMORY(error)
                                 : ad_write_file(path, file->bytes, file->size, error);
    free(head.bytes);
    free(file->bytes);
    free(model->metadata.bytes);
    *model = (ad_onnx){};
    return status;
}

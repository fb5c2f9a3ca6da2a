// Safetensors and the policies, checkpoints and detectors in them; Darknet's files; images.
#include "input.h"

#include "core/error.h"
#include "files/darknet_cfg.h"
#include "files/detector_file.h"
#include "files/detector_formats.h"
#include "files/embedded.h"
#include "files/image_file.h"
#include "files/policy_file.h"
#include "files/raw_frames.h"
#include "learn/recovery_checkpoint.h"

#include <jansson.h>
#include <string.h>
#include <unistd.h>

static ad_status parse_tensors(ad_error *error) {
    const ad_bytes bytes = next_piece();
    ad_safetensors file;
    const ad_status status = ad_safetensors_parse(bytes.data, bytes.size, &file, error);
    if (status == AD_OK) {
        for (size_t i = 0; i < file.count; i++) {
            const size_t start = (const char *)file.tensors[i].data - bytes.data;
            REQUIRE(start <= bytes.size && ad_tensor_bytes(&file.tensors[i]) <= bytes.size - start);
        }
        ad_safetensors_free(&file);
    }
    free(bytes.data);
    return status;
}

// Writes four bytes into a tensor for each seven of `edits`: its index, an offset, and the bytes.
static void edit_tensors(const ad_safetensors *file, ad_bytes edits) {
    for (size_t at = 0; at + 7 <= edits.size && file->count > 0; at += 7) {
        const uint8_t *edit = (const uint8_t *)edits.data + at;
        const ad_tensor *tensor = &file->tensors[edit[0] % file->count];
        const size_t words = ad_tensor_bytes(tensor) / 4;
        if (words > 0) {
            memcpy((char *)tensor->data + 4 * ((edit[1] | edit[2] << 8) % words), edit + 3, 4);
        }
    }
}

// Policies and checkpoints are too large to be inputs. So one piece is JSON to merge into a good
// file's header, and the next edits its tensors. The result is what ad_read_file() gives next,
// until it is freed. nullptr if the JSON is none.
static char *offer_edited(ad_bytes good) {
    const ad_bytes patch = next_piece(), edits = next_piece();
    json_t *changes = json_loadb(patch.data, patch.size, 0, nullptr);
    ad_safetensors file;
    ad_error error;
    char *made = nullptr;
    if (json_is_object(changes)) {
        uint64_t length;
        memcpy(&length, good.data, sizeof length);
        json_t *header = json_loadb(good.data + sizeof length, length, 0, nullptr);
        json_object_del(json_object_get(header, "__metadata__"), "crc32"); // or no edit would pass
        json_object_update_recursive(header, changes);
        char *text = json_dumps(header, JSON_COMPACT);
        const size_t body = good.size - sizeof length - length;
        length = strlen(text);
        const size_t size = sizeof length + length + body;
        REQUIRE((made = malloc(size)));
        char *at = mempcpy(mempcpy(made, &length, sizeof length), text, length);
        memcpy(at, good.data + good.size - body, body);
        if (edits.size > 0 && ad_safetensors_parse(made, size, &file, &error) == AD_OK) {
            edit_tensors(&file, edits);
            ad_safetensors_free(&file);
        }
        offer(made, size);
        free(text);
        json_decref(header);
    }
    json_decref(changes);
    free(patch.data);
    free(edits.data);
    return made;
}

static ad_status load_policy(ad_error *error) {
    const ad_embedded *shipped = ad_find_embedded("models/recovery-policy.safetensors");
    char *file = offer_edited((ad_bytes){(char *)shipped->data, shipped->size});
    ad_policy *policy = nullptr;
    const ad_status status = ad_policy_load("policy", &policy, error);
    free(policy);
    free(file);
    return status;
}

static const char origin[] = "seed: 1\n";

static ad_bytes start_training(ad_training **training) {
    const ad_recovery_settings settings = ad_recovery_defaults();
    char path[] = P_tmpdir "/aerodock-XXXXXX";
    ad_error error;
    ad_bytes saved;
    REQUIRE(close(mkstemp(path)) == 0);
    REQUIRE(ad_training_create(&settings, 1, 1, training, &error) == AD_OK);
    REQUIRE(ad_save_checkpoint(*training, origin, path, &error) == AD_OK);
    REQUIRE(__real_ad_read_file(path, 1 << 30, &saved, &error) == AD_OK);
    unlink(path);
    return saved;
}

static ad_status load_checkpoint(ad_error *error) {
    static ad_training *training;
    static ad_bytes good;
    if (!training) {
        good = start_training(&training);
    }
    char *file = offer_edited(good);
    const ad_status status = ad_load_checkpoint(training, origin, "checkpoint", error);
    free(file);
    return status;
}

static ad_status load_detector_from(const char *cfg, ad_error *error) {
    ad_detector_model *model = nullptr;
    AD_TRY(ad_load_detector(&(ad_detector_paths){.model = "weights", .cfg = cfg}, &model, error));
    ad_detector_model_free(model);
    return AD_OK;
}

static ad_status load_detector(ad_error *error) {
    return load_detector_from(nullptr, error);
}

static ad_status load_darknet(ad_error *error) {
    return load_detector_from("cfg", error);
}

// Use free().
static char *cfg_of(const ad_architecture *net) {
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE(stream);
    ad_write_cfg(stream, net);
    fclose(stream);
    return text;
}

// What is written of a network must read back as the same network.
static ad_status load_cfg(ad_error *error) {
    ad_architecture net, again = {};
    const ad_status status = ad_load_cfg("cfg", &net, error);
    if (status == AD_OK) {
        char *first = cfg_of(&net);
        REQUIRE(ad_parse_cfg(first, &again, error) == AD_OK);
        char *second = cfg_of(&again);
        REQUIRE(strcmp(first, second) == 0 && net.parameter_count == again.parameter_count);
        free(first);
        free(second);
    }
    free(net.layers);
    free(again.layers);
    return status;
}

static ad_status read_image(ad_error *error) {
    ad_image image = {};
    const ad_status status = ad_read_image("image", 1, &image, error);
    ad_free_image(&image);
    return status;
}

// The pieces are the pixel format, and the width and height as one byte each before the frames.
static ad_status read_raw_frames(ad_error *error) {
    const ad_bytes name = next_piece(), bytes = next_piece();
    FILE *stream = fmemopen(bytes.data, bytes.size + 1, "r");
    REQUIRE(stream);
    const int width = getc(stream), height = getc(stream);
    ad_image stored = {}, frame = {};
    const ad_status status = ad_read_raw_frame(stream, &(ad_raw_format){width, height, name.data},
                                               &stored, &frame, &(bool){}, error);
    ad_free_image(&stored);
    ad_free_image(&frame);
    fclose(stream);
    free(name.data);
    free(bytes.data);
    return status;
}

const fuzz_reader fuzz_readers[] = {
    {"tensors", parse_tensors},  {"policy", load_policy},   {"checkpoint", load_checkpoint},
    {"detector", load_detector}, {"darknet", load_darknet}, {"cfg", load_cfg},
    {"image", read_image},       {"raw", read_raw_frames},  {},
};

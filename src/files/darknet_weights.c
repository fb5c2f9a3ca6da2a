#include "files/detector_formats.h"

#include "core/error.h"

#include <string.h>

// A weights file has three version numbers and a count of images, then nothing but floats.
ad_status ad_parse_darknet_weights(const char *bytes, size_t size, ad_detector_model *model,
                                   ad_error *error) {
    uint32_t version[3] = {};
    if (size >= sizeof version) {
        memcpy(version, bytes, sizeof version);
    }
    if (size < sizeof version || version[0] >= 1000 || version[1] >= 1000) {
        return AD_FAIL(error, AD_BAD_INPUT, "it does not start as Darknet weights do");
    }
    const size_t header = sizeof version + (version[0] * 10 + version[1] >= 2 ? 8 : 4);
    const size_t needed = header + model->architecture.parameter_count * sizeof(float);
    if (size != needed) {
        return AD_FAIL(error, AD_BAD_INPUT, "it has %zu bytes, and the cfg needs %zu: it is %s",
                       size, needed,
                       size < needed ? "cut short, or for another network" : "for another network");
    }
    AD_TRY(ad_equip_detector(model, error));
    memcpy(model->parameters, bytes + header, size - header);
    model->stretches = true;
    return AD_OK;
}

#include "mission/camera_settings.h"

#include "core/error.h"

static const char *const modes[] = {"model", "rendered", nullptr};
static const char *const lights[] = {"day", "night", nullptr};

const ad_param ad_camera_params[] = {
    AD_CHOICE(ad_camera_settings, mode, modes,
              "model: noisy measurements, with no picture; rendered: frames through the detector"),
    AD_NUMBER(ad_camera_settings, rate_hz, 0.1f, 1000,
              "frames per second; at most one is used in each step"),
    AD_NUMBER(ad_camera_settings, latency_s, 0, 1, "from the exposure to the measurement"),
    AD_NUMBER(ad_camera_settings, latency_spread_s, 0, 1, "half-range of each frame's latency"),
    AD_INTEGER(ad_camera_settings, width_px, 32, 8192, "across the UAV"),
    AD_INTEGER(ad_camera_settings, height_px, 32, 8192, "along it"),
    AD_NUMBER(ad_camera_settings, view_deg, 10, 150, "angle of view across the width"),
    AD_NUMBER(ad_camera_settings, above_feet_m, 0.01f, 5, "it is fixed to the body, facing down"),
    AD_NUMBER(ad_camera_settings, centre_noise_px, 0, 100, "model: noise on the pad's centre"),
    AD_NUMBER(ad_camera_settings, range_noise, 0, 0.2f, "model: noise, as a share of the range"),
    AD_NUMBER(ad_camera_settings, dropout, 0, 1,
              "model: share of the frames that miss a pad in view"),
    AD_NUMBER(ad_camera_settings, min_pad_px, 1, 4096, "the smallest pad that is seen"),
    AD_CHOICE(ad_camera_settings, light, lights,
              "rendered: sun and shadows, or a near-infrared lamp"),
    AD_NUMBER(ad_camera_settings, distortion, -0.25f, 0.1f,
              "rendered: the lens's radial term, OpenCV's k1"),
    AD_PATH(ad_camera_settings, detector,
            "rendered: weights from train-detector; empty for the shipped ones"),
    {},
};

ad_camera_settings ad_camera_defaults(void) {
    return (ad_camera_settings){
        .mode = AD_CAMERA_MODEL,
        .rate_hz = 30,
        .latency_s = 0.06f,
        .latency_spread_s = 0.02f,
        .width_px = 640,
        .height_px = 480,
        .view_deg = 70,
        .above_feet_m = 0.1f,
        .centre_noise_px = 1,
        .range_noise = 0.03f,
        .dropout = 0.04f,
        .min_pad_px = 24,
        .distortion = -0.08f,
    };
}

ad_status ad_check_camera(const ad_camera_settings *camera, ad_error *error) {
    enum { WIDEST_DEG = 110 };
    if (camera->mode == AD_CAMERA_RENDERED && camera->view_deg > WIDEST_DEG) {
        return AD_FAIL(
            error, AD_BAD_INPUT,
            "camera.view_deg: a rendered camera has no fisheye model, and spans up to %d",
            WIDEST_DEG);
    }
    return AD_OK;
}

// A folder of YOLO-labelled images, as Darknet's tools, LabelImg, Ultralytics and Roboflow lay one
// out, split into images to train on and images to hold out.
#ifndef AD_FILES_YOLO_FOLDER_H
#define AD_FILES_YOLO_FOLDER_H

#include "vision/detector_model.h"
#include "vision/labelled_image.h"

enum { AD_MAX_PHOTOS = 20000 };

typedef struct ad_photo_request {
    const char *folder;
    const char *held_out; // a second folder, or nullptr
    const char *names;    // a file of class names, or nullptr to look for one in `folder`
    int network_pixels;   // images are shrunk to what a network with this input can use
} ad_photo_request;

typedef struct ad_photo_set {
    ad_labelled_images training, held_out;
    const char *split; // how the held-out images were chosen, in words
    ad_class_names classes;
    int unlabelled; // images that have no label file, and were left out
    bool colour;
} ad_photo_set;

// Free the set even after a failure.
ad_status ad_load_photos(const ad_photo_request *request, ad_photo_set *set, ad_error *error);
void ad_free_photos(ad_photo_set *set);

#endif

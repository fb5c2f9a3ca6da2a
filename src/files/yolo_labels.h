// A YOLO label file: for each object a line "class x y width height", where x and y are the box's
// centre and all four are shares of the image's sides. A line with a class and the corners of a
// polygon gives the box around them.
#ifndef AD_FILES_YOLO_LABELS_H
#define AD_FILES_YOLO_LABELS_H

#include "vision/labelled_image.h"

// Sets the objects of `labelled`, in the pixels of its image. Release them with free(), even after
// a failure. A class must be below `classes`.
ad_status ad_read_yolo_labels(const char *path, int classes, ad_labelled_image *labelled,
                              ad_error *error);

#endif

// YOLOv3's loss: logistic objectness and classes, and the error of each box that answers for an
// object.
#ifndef AD_LEARN_DETECTOR_LOSS_H
#define AD_LEARN_DETECTOR_LOSS_H

#include "nn/network.h"
#include "vision/labelled_image.h"

// After a forward pass, sets the gradients of the YOLO layers for one image and returns its loss.
double ad_detector_loss(ad_network *net, int image, const ad_object *objects, int count);

#endif

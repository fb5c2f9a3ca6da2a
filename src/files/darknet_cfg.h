// Darknet's cfg format, as far as YOLOv3 and its small relatives use it.
#ifndef AD_FILES_DARKNET_CFG_H
#define AD_FILES_DARKNET_CFG_H

#include "nn/architecture.h"

#include <stdio.h>

enum { AD_MAX_CFG_BYTES = 1 << 20 };

// Fills and completes `net`. A message starts with the line at fault, and does not name the file.
// Release `net->layers` with free(), even after a failure.
ad_status ad_parse_cfg(const char *text, ad_architecture *net, ad_error *error);

void ad_write_cfg(FILE *stream, const ad_architecture *net);

#endif

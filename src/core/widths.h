// Choosing among the lane widths at run time.
#ifndef AD_CORE_WIDTHS_H
#define AD_CORE_WIDTHS_H

// The kernels at 1, 4, 8 and 16 lanes that a *_lanes.c file defines as AD_WIDE(name).
enum { AD_WIDTH_COUNT = 4, AD_MAX_LANES = 16 };
#define AD_DECLARE_WIDTHS(type, name) extern const type name##_x1, name##_x4, name##_x8, name##_x16
#define AD_WIDTHS(name) {&name##_x1, &name##_x4, &name##_x8, &name##_x16}

// The index into AD_WIDTHS for this many lanes, or -1 if this CPU cannot run them. 0 lanes asks
// for the widest that it can.
int ad_width_index(int lanes);

#endif

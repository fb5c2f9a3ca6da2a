// stand.svg: a thrust stand's readings, and the curves fitted to them.
#ifndef AD_REPORT_STAND_DRAWING_H
#define AD_REPORT_STAND_DRAWING_H

#include "design/motor_fit.h"

#include <stdio.h>

void ad_draw_stand(FILE *stream, const ad_readings *readings, const ad_motor_fit *fit);

#endif

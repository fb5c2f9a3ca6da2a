// hazard.svg: the air, the boundary and the drogue, from the side and from behind.
#ifndef AD_REPORT_HAZARD_DRAWING_H
#define AD_REPORT_HAZARD_DRAWING_H

#include "campaign/hazard_study.h"

#include <stdio.h>

ad_status ad_draw_hazard(FILE *stream, const ad_hazard_study *study, ad_error *error);

#endif

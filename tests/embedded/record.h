// Recording a mission's calls to its guidance. Each record_MISSION.c compiles the mission's own
// kernel once more, with those calls renamed to functions that also write them down.
#ifndef AD_TESTS_RECORD_H
#define AD_TESTS_RECORD_H

#include "mission/mission.h"
#include "replay.h"

extern const ad_kernel recording_landing_kernel_x1, recording_recovery_kernel_x1;

void record(const recorded_call *call);

#endif

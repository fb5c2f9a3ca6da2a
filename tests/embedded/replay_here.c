// Replays standard input on this machine, and prints how many calls differed and how many steps
// there were.
#include "replay.h"

#include <stdio.h>

bool board_read(void *to, size_t size) {
    return fread(to, size, 1, stdin) == 1;
}

uint32_t board_clock(void) {
    return 0;
}

int main(void) {
    replay_report report = {0};
    replay(&report);
    printf("%u %u\n", report.differing_calls, report.steps);
    return 0;
}

// Replays the file "recording" in QEMU's folder, and writes the file "report" there.
#include "../replay.h"

enum { OPEN = 1, WRITE = 5, READ = 6, EXIT = 0x20, FOR_READING = 1, FOR_WRITING = 5 };
enum { APPLICATION_EXIT = 0x20026, UNTOUCHED = 0x5a5aa5a5 };

uintptr_t semihost(uintptr_t operation, const uintptr_t *arguments);
void do_nothing_4096(void);
extern uint32_t stack_bottom[];

static uintptr_t recording;

#define OPEN_FILE(name, mode)                                                                      \
    semihost(OPEN, (uintptr_t[]){(uintptr_t)(name), mode, sizeof name - 1})

bool board_read(void *to, size_t size) {
    return semihost(READ, (uintptr_t[]){recording, (uintptr_t)to, size}) == 0;
}

void board_fault(void) {
    semihost(EXIT, (uintptr_t[]){APPLICATION_EXIT, 1});
}

// Under -icount the clock advances by the same amount for each instruction.
static uint32_t time_4096_instructions(void) {
    const uint32_t first = board_clock(), second = board_clock();
    do_nothing_4096();
    return board_clock() - second - (second - first);
}

void board_main(void) {
    static struct {
        replay_report replay;
        uint32_t stack_bytes, ticks_per_4096;
    } report;
    uint32_t *frame = __builtin_frame_address(0);
    for (volatile uint32_t *at = stack_bottom; at < frame - 32; at++) {
        *at = UNTOUCHED;
    }
    recording = OPEN_FILE("recording", FOR_READING);
    replay(&report.replay);
    const volatile uint32_t *deepest = stack_bottom;
    while (*deepest == UNTOUCHED) {
        deepest++;
    }
    report.stack_bytes = (uintptr_t)frame - (uintptr_t)deepest;
    report.ticks_per_4096 = time_4096_instructions();
    semihost(WRITE,
             (uintptr_t[]){OPEN_FILE("report", FOR_WRITING), (uintptr_t)&report, sizeof report});
    semihost(EXIT, (uintptr_t[]){APPLICATION_EXIT, 0});
}

// All that the flight library needs of a C library. Like newlib's, these move words where they can.
#include <stddef.h>
#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) any_word;

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    size_t at = 0;
    for (; ((uintptr_t)to | (uintptr_t)from) % 4 == 0 && at + 4 <= size; at += 4) {
        *(any_word *)((char *)to + at) = *(const any_word *)((const char *)from + at);
    }
    for (; at < size; at++) {
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memset(void *to, int byte, size_t size) {
    size_t at = 0;
    for (; (uintptr_t)to % 4 == 0 && at + 4 <= size; at += 4) {
        *(any_word *)((char *)to + at) = (uint8_t)byte * 0x01010101U;
    }
    for (; at < size; at++) {
        ((char *)to)[at] = (char)byte;
    }
    return to;
}

// Start-up, clock and semihosting on QEMU's mps2-an386.
    .syntax unified
    .thumb
    .equ CPACR, 0xe000ed88
    .equ TIMER, 0x40000000 // control, value, reload; it counts down

    .section .vectors, "a"
    .word stack_top, reset, board_fault, board_fault

    .text
    .global reset, board_clock, semihost, do_nothing_4096

    .thumb_func
reset:
    ldr r0, =CPACR
    mov r1, #0xf00000 // turns the FPU on
    str r1, [r0]
    isb
    ldr r0, =TIMER
    mov r1, #-1
    str r1, [r0, #8]
    mov r1, #1
    str r1, [r0]
    b board_main

    .thumb_func
board_clock:
    ldr r0, =TIMER
    ldr r0, [r0, #4]
    mvns r0, r0
    bx lr

    .thumb_func
semihost:
    bkpt #0xab
    bx lr

    .ltorg
    .thumb_func
do_nothing_4096: // counting the call and the return
    .rept 4094
    nop
    .endr
    bx lr

// Clang calls memcpy and memset by the names that the Arm ABI gives them.
    .irp aligned, , 4, 8
    .global __aeabi_memcpy\aligned, __aeabi_memclr\aligned
    .thumb_func
__aeabi_memcpy\aligned:
    b memcpy
    .thumb_func
__aeabi_memclr\aligned:
    mov r2, r1
    movs r1, #0
    b memset
    .endr

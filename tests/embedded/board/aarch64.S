// Start-up, clock and semihosting on QEMU's virt machine.
    .text
    .global reset, board_clock, semihost, do_nothing_4096

reset:
    ldr x0, =stack_top
    mov sp, x0
    mov x0, #0x300000 // turns the FPU on
    msr cpacr_el1, x0
    isb
    b board_main

board_clock:
    mrs x0, cntvct_el0
    ret

semihost:
    hlt #0xf000
    ret

do_nothing_4096: // counting the call and the return
    .rept 4094
    nop
    .endr
    ret

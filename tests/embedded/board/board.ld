/* QEMU loads each section in place and zeroed, so nothing has to be copied at reset. */
ENTRY(reset)
SECTIONS {
    . = origin;
    .text : { KEEP(*(.vectors)) *(.text*) }
    .rodata : { *(.rodata*) *(.data.rel.ro*) }
    .data : ALIGN(0x10000) { *(.data*) *(.got*) }
    .bss : { *(.bss*) }
    .stack (NOLOAD) : ALIGN(16) {
        stack_bottom = .;
        . += 0x10000;
        stack_top = .;
    }
    /DISCARD/ : { *(.ARM.exidx*) *(.eh_frame*) }
}

/* Linked at zero, so that a relocation's addend is an offset from wherever the image is loaded. */
ENTRY(_start)

SECTIONS {
    . = 0;
    .text : { KEEP(*(.text.start)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    .data : { *(.data .data.* .got .bss .bss.*) }
    .rela.dyn : ALIGN(8) {
        __relocations_start = .;
        *(.rela .rela.*)
        __relocations_end = .;
    }
    .stack (NOLOAD) : ALIGN(16) { . += 128K; }
    __end = .;
    /DISCARD/ : { *(.dynamic .dynsym .dynstr .hash .gnu.hash .eh_frame .eh_frame_hdr) }
}

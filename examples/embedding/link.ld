ENTRY(_start)

SECTIONS {
    . = 0x40080000;
    .text : { KEEP(*(.text.start)) *(.text .text.*) }

    /* The runtime remembers lookups of the strings between these two symbols. */
    __rodata_start = .;
    .rodata : { *(.rodata .rodata.*) *(.gcc_except_table .gcc_except_table.*) }
    /* Exceptions cross Objective-C frames by these tables. Link such code with --eh-frame-hdr. */
    .eh_frame_hdr : { __eh_frame_hdr_start = .; *(.eh_frame_hdr) }
    __eh_frame_hdr_end = .;
    .eh_frame : { __eh_frame_start = .; KEEP(*(.eh_frame)) }
    __eh_frame_end = .;
    __rodata_end = .;

    .data : { *(.data .data.*) *(.got .got.*) }
    /* The lists that the runtime loads. It writes to them. */
    .objc : ALIGN(8) {
        __start_objc_classlist = .; KEEP(*(objc_classlist)) __stop_objc_classlist = .;
        __start_objc_nlclslist = .; KEEP(*(objc_nlclslist)) __stop_objc_nlclslist = .;
        __start_objc_catlist = .;   KEEP(*(objc_catlist))   __stop_objc_catlist = .;
        __start_objc_nlcatlist = .; KEEP(*(objc_nlcatlist)) __stop_objc_nlcatlist = .;
        __start_objc_protolist = .; KEEP(*(objc_protolist)) __stop_objc_protolist = .;
        __start_objc_selrefs = .;   KEEP(*(objc_selrefs))   __stop_objc_selrefs = .;
        __start_objc_classrefs = .; KEEP(*(objc_classrefs)) __stop_objc_classrefs = .;
    }

    .bss (NOLOAD) : ALIGN(16) { __bss_start = .; *(.bss .bss.*) . = ALIGN(16); __bss_end = .; }
    .stack (NOLOAD) : { . += 0x40000; __stack_top = .; }
    __heap_start = .;
}

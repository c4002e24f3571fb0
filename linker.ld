/* The one image: code, read-only data, data, zeroed data, then the tables that boot maps it with.
   Each bound is set inside the section that follows it, so sections not named here stay inside. */
ENTRY(_start)

EXTERN(_defmt_acquire _defmt_release __defmt_default_timestamp __DEFMT_MARKER_TIMESTAMP_WAS_DEFINED)
PROVIDE(_defmt_timestamp = __defmt_default_timestamp);
PROVIDE(_defmt_panic = __defmt_default_panic);

EXTERN(__embedded_test_start)
PROVIDE(embedded_test_linker_file_not_added_to_rustflags = __embedded_test_start);
PROVIDE(_embedded_test_setup = bare_objc_test_setup);

SECTIONS {
    . = 0xFC0000000;

    .boot : {
        __image_start = .;
        KEEP(*(.boot.header))
        __boot_start = .;
        KEEP(*(.boot.text))
        __boot_end = .;
    }
    .text : { *(.text .text.*) }

    .rodata ALIGN(4096) : {
        __rodata_start = .;
        __tls_template = .;
        QUAD(ADDR(.tdata))
        QUAD(SIZEOF(.tdata))
        QUAD(ADDR(.tbss) + SIZEOF(.tbss) - ADDR(.tdata))
        QUAD(MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)))
        *(.rodata .rodata.*)
    }
    .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }
    .eh_frame_hdr : { *(.eh_frame_hdr) }
    .eh_frame : { KEEP(*(.eh_frame)) }
    __eh_frame_hdr_start = ADDR(.eh_frame_hdr);
    __eh_frame_hdr_end = ADDR(.eh_frame_hdr) + SIZEOF(.eh_frame_hdr);
    __eh_frame_start = ADDR(.eh_frame);
    __eh_frame_end = ADDR(.eh_frame) + SIZEOF(.eh_frame);

    .tdata ALIGN(4096) : { *(.tdata .tdata.*) }
    .tbss : { *(.tbss .tbss.*) }
    __rodata_end = ADDR(.tdata);

    .init_array : ALIGN(8) {
        __init_array_start = .;
        KEEP(*(.preinit_array))
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
    }
    .fini_array : ALIGN(8) {
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
        __fini_array_end = .;
    }
    .got : { *(.got .got.plt) }
    .data : {
        *(.data .data.*)
        KEEP(*(*__objc_stringobj*)) /* writable, as Foundation keeps a word in each literal */
    }
    .objc : ALIGN(8) {
        __start_objc_classlist = .; KEEP(*(objc_classlist)) __stop_objc_classlist = .;
        /* The library's first: its +load runs before the program's, and its categories lose. */
        __start_objc_nlclslist = .;
        KEEP(*/system.o(objc_nlclslist)) KEEP(*(objc_nlclslist))
        __stop_objc_nlclslist = .;
        __start_objc_catlist = .;
        KEEP(*/system.o(objc_catlist)) KEEP(*(objc_catlist))
        __stop_objc_catlist = .;
        __start_objc_nlcatlist = .; KEEP(*(objc_nlcatlist)) __stop_objc_nlcatlist = .;
        __start_objc_protolist = .; KEEP(*(objc_protolist)) __stop_objc_protolist = .;
        __start_objc_selrefs = .;   KEEP(*(objc_selrefs))   __stop_objc_selrefs = .;
        __start_objc_protorefs = .; KEEP(*(objc_protorefs)) __stop_objc_protorefs = .;
        __start_objc_classrefs = .; KEEP(*(objc_classrefs)) __stop_objc_classrefs = .;
        __start_objc_superrefs = .; KEEP(*(objc_superrefs)) __stop_objc_superrefs = .;
        __start_objc_imageinfo = .; KEEP(*(objc_imageinfo)) __stop_objc_imageinfo = .;
    }

    .bss (NOLOAD) : ALIGN(4096) {
        __bss_start = .;
        *(.bss .bss.* COMMON)
    }
    /* Four tables, and one for each 2 MiB of the image. They are not themselves mapped. */
    .boot_tables (NOLOAD) : ALIGN(4096) {
        __boot_tables = .;
        . += 4096 * (5 + ((ADDR(.boot_tables) - ADDR(.boot)) >> 21));
        __image_end = .;
    }
    __image_size = ABSOLUTE(__image_end) - ABSOLUTE(__image_start);

    /* defmt names a string by the low 16 bits of its address here. Code must be able to reach
       that address, so the section follows the image, though it takes no memory. */
    .defmt (NOLOAD) : ALIGN(0x10000) {
        . += 1;
        *(.defmt.prim.*)
        __DEFMT_MARKER_TRACE_START = .; *(.defmt.trace.*) __DEFMT_MARKER_TRACE_END = .;
        __DEFMT_MARKER_DEBUG_START = .; *(.defmt.debug.*) __DEFMT_MARKER_DEBUG_END = .;
        __DEFMT_MARKER_INFO_START = .;  *(.defmt.info.*)  __DEFMT_MARKER_INFO_END = .;
        __DEFMT_MARKER_WARN_START = .;  *(.defmt.warn.*)  __DEFMT_MARKER_WARN_END = .;
        __DEFMT_MARKER_ERROR_START = .; *(.defmt.error.*) __DEFMT_MARKER_ERROR_END = .;
        *(.defmt.*)
        __DEFMT_MARKER_END = .;
        KEEP(*(.defmt.end .defmt.end.*))
    }
    .embedded_test 1 (INFO) : { KEEP(*(.embedded_test.*)) }
}

ASSERT(__boot_end - __boot_start <= 4096, "the boot code must fit the one page that maps to itself")
ASSERT(__image_size < 0x40000000, "the program and its static data exceed 1 GiB")
ASSERT(SIZEOF(.defmt) < 65534, "more than 65534 defmt strings")

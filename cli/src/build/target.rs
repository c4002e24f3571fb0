//! What clang must be told for all code in an image: programs' and the C and C++ libraries'.

pub const TARGET_FLAGS: &[&str] = &[
    // Apple's arm64 types, on the oldest core that we support.
    "--target=aarch64-none-elf",
    "-march=armv8-a",
    "-mfix-cortex-a53-835769",
    "-fsigned-char",
    "-Xclang",
    "-mlong-double-64",
    "-fno-math-errno",
    // Some versions of clang take bare metal to have no MMU.
    "-munaligned-access",
    // An exception may pass through any frame, and a crash prints them all.
    "-fexceptions",
    "-funwind-tables",
    "-fno-omit-frame-pointer",
    "-momit-leaf-frame-pointer",
    "-gline-tables-only",
    // One image, at one virtual address.
    "-fno-pic",
    "-ftls-model=local-exec",
    "-fno-stack-protector",
    // A frame larger than a page touches each page, so that none can step over the stack's guard.
    "-Xclang",
    "-fstack-clash-protection",
    "-ffunction-sections",
    "-fdata-sections",
    "-nostdlibinc",
    "-Qunused-arguments",
];

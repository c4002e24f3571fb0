//! Links the loader as one position-independent flat image.

fn main() {
    println!("cargo::rerun-if-changed=loader.ld");
    let script = concat!("-T", env!("CARGO_MANIFEST_DIR"), "/loader.ld");
    // `notext`, because the precompiled `core` has pointers in read-only data.
    for argument in [script, "-pie", "--no-dynamic-linker", "-znotext", "-znorelro"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

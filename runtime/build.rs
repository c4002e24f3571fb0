//! Leaves the fast paths out of the builds in which people follow the general ones.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A dependent that compiles Objective-C finds the headers in `DEP_OBJC_INCLUDE`.
    println!("cargo::metadata=include={}/include", env!("CARGO_MANIFEST_DIR"));
    let is_for_gdb = std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0");
    if !is_for_gdb && !cfg!(feature = "inspect") {
        println!("cargo::rustc-cfg=fast_paths");
    }
}

//! Turns the quick entry points on only where the optimiser makes their tail calls real jumps.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A dependent that compiles Objective-C finds the headers in `DEP_OBJC_INCLUDE`.
    println!("cargo::metadata=include={}/include", env!("CARGO_MANIFEST_DIR"));
    let is_optimized = std::env::var("OPT_LEVEL").is_ok_and(|level| level == "3" || level == "s");
    // A trace follows the general path, step by step.
    if is_optimized && !cfg!(feature = "inspect") {
        println!("cargo::rustc-cfg=quick_paths");
    }
}

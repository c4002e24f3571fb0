//! A workload with its own global allocator cannot use our kernel, and borrows the example's.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-search={}/../examples/embedding", env!("CARGO_MANIFEST_DIR"));
}

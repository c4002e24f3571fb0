//! Turns the quick entry points on only where the optimiser makes their tail calls real jumps.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "3") {
        println!("cargo::rustc-cfg=quick_paths");
    }
}

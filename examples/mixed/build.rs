//! Compiles the Objective-C half with clang.

use std::env;
use std::process::Command;

const FLAGS: &str = "--target=aarch64-none-elf -fsigned-char -Xclang -mlong-double-64 -fno-pic \
    -fno-omit-frame-pointer -O2 -g -fobjc-runtime=ios-13.0 -fobjc-arc -fblocks -fobjc-exceptions \
    -fexceptions -funwind-tables -fno-constant-cfstrings -nostdlibinc";

fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok()
}

fn main() {
    let runs = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let found = ["clang-19", "clang-20", "clang-18"].into_iter().find(runs).unwrap_or("clang");
    let clang = setting("BARE_OBJC_CLANG").unwrap_or(found.into());
    let headers = setting("DEP_OBJC_INCLUDE").expect("the runtime's build script sets it");
    let object = env::var("OUT_DIR").expect("cargo sets it") + "/shapes.o";

    let status = Command::new(&clang)
        .args(FLAGS.split_whitespace())
        .args(["-isystem", &headers])
        .args(["-c", "src/shapes.m", "-o", &object])
        .status()
        .unwrap_or_else(|error| panic!("cannot run {clang}: {error}"));
    assert!(status.success(), "src/shapes.m does not compile");

    println!("cargo::rerun-if-changed=src/shapes.m");
    // Not through an archive, from which the linker would drop a class that nothing names.
    println!("cargo::rustc-link-arg={object}");
}

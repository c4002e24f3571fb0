//! Gives the link script to every program that depends on this crate.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::copy("linker.ld", Path::new(&out).join("bare-objc.ld"))?;
    println!("cargo::rerun-if-changed=linker.ld");
    println!("cargo::rustc-link-search={out}");
    // Cargo passes libraries on to dependents, but not `-T`. lld reads a text "library" as a script.
    println!("cargo::rustc-link-lib=static:-bundle,+verbatim=bare-objc.ld");
    Ok(())
}

//! Packs the workspace into a release build, which is what gets installed, so that it needs no
//! checkout. The everyday libraries for the board go in ready-built, and the rest are left until
//! they are needed. With `BARE_OBJC_BUILD_ALL` set, as for a package, all go in: then users need no Rust.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use bare_objc_recipe::{self as recipe, Variant, upstream};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each file's path in the bundle, and where it is now.
type Files = Vec<(PathBuf, PathBuf)>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let root = Path::new("..").canonicalize()?;
    let mut files = Files::new();
    if env::var("PROFILE")? == "release" {
        files.extend(sources(&root)?);
        let fetched = upstream::files(Command::new(env::var("CARGO")?), &root)?.into_iter();
        files.extend(fetched.map(|(name, path)| (Path::new(upstream::BUNDLED).join(name), path)));
        files.extend(libraries(&root, &out)?);
    }
    let mut hasher = DefaultHasher::new();
    let mut code = String::from("const FILES: &[(&str, &[u8])] = &[\n");
    for (number, (name, path)) in files.into_iter().enumerate() {
        // The libraries are mostly debugging information, which shrinks severalfold.
        let deflated = miniz_oxide::deflate::compress_to_vec(&fs::read(path)?, 3);
        let packed = out.join(format!("{number}.deflate"));
        fs::write(&packed, &deflated)?;
        (&name, deflated).hash(&mut hasher);
        writeln!(code, "({name:?}, include_bytes!({packed:?})),")?;
    }
    writeln!(code, "];\nconst DIGEST: &str = \"{:016x}\";", hasher.finish())?;
    Ok(fs::write(out.join("bundle.rs"), code)?)
}

fn sources(root: &Path) -> Result<Files> {
    // Cargo will not build one member of a workspace unless all are there.
    let rest = [
        "LICENSE-APACHE",
        "LICENSE-MIT",
        "bench",
        "cli",
        "examples",
        "linker.ld",
        "optimiser/Cargo.toml",
        "optimiser/src",
        "scripts",
        "tests",
    ];
    let mut files = Files::new();
    for path in recipe::files_below(root, &[recipe::LIBRARY_SOURCES, &rest].concat()) {
        println!("cargo::rerun-if-changed={}", path.display());
        files.push((Path::new(recipe::WORKSPACE).join(path.strip_prefix(root)?), path));
    }
    Ok(files)
}

/// What cannot be built now, for want of Rust's target say, is built when it is first needed.
fn libraries(root: &Path, out: &Path) -> Result<Files> {
    let target_dir = out.join("target");
    let mut files = Files::new();
    let mut build = |name: &str, configure: &dyn Fn(&mut Command) -> PathBuf| -> Result<()> {
        let mut cargo = Command::new(env::var("CARGO")?);
        let product = configure(&mut cargo);
        if cargo.stdout(io::stderr()).status()?.success() {
            fs::copy(product, out.join(name))?;
            files.push((Path::new(recipe::PREBUILT).join(name), out.join(name)));
        } else {
            println!("cargo::warning={name} could not be built, and is left until it is needed");
        }
        Ok(())
    };
    println!("cargo::rerun-if-env-changed=BARE_OBJC_BUILD_ALL");
    let wants_all = env::var_os("BARE_OBJC_BUILD_ALL").is_some();
    for variant in Variant::ALL.into_iter().filter(|it| wants_all || it.is_everyday()) {
        build(&variant.file_name(), &|cargo| variant.configure(cargo, root, &target_dir))?;
    }
    build(recipe::FAST_PATHS, &|cargo| recipe::configure_fast_paths(cargo, root, &target_dir))?;
    build(recipe::LOADER, &|cargo| recipe::configure_loader(cargo, root, &target_dir))?;
    Ok(files)
}

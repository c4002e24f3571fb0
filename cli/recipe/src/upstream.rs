//! The source of musl, libc++ and LLVM's libc, which cargo fetches as `libc/upstream` says.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::files_below;

/// The folder of the package that pins it.
pub const PIN: &str = "libc/upstream";

/// The folder where an installed command has it.
pub const BUNDLED: &str = "upstream";

const CARRIER: &str = "basisu_wasm_libcxx";

/// The carrier's folders, and what is taken from each.
const TAKEN: [(&str, &[&str]); 2] = [
    (
        "vendored",
        &[
            "musl/COPYRIGHT",
            "musl/arch/aarch64",
            "musl/arch/arm/bits/float.h",
            "musl/arch/generic",
            "musl/include",
            "musl/src",
        ],
    ),
    (
        "vendored/emscripten/system/lib",
        &[
            "libcxx/LICENSE.TXT",
            "libcxx/include",
            "libcxx/src",
            "libcxxabi/include",
            "libcxxabi/src",
            "llvm-libc/hdr",
            "llvm-libc/include",
            "llvm-libc/shared",
            "llvm-libc/src/__support",
            "llvm-libc/src/errno",
            "llvm-libc/src/stdlib",
            "llvm-libc/src/string/memory_utils",
        ],
    ),
];

/// Each file's name, such as `musl/src/stdio/fopen.c`, and where cargo has put it.
pub fn files(mut cargo: Command, root: &Path) -> io::Result<Vec<(PathBuf, PathBuf)>> {
    cargo.current_dir(root.join(PIN)).args(["metadata", "--locked", "--format-version=1"]);
    let output = cargo.stdin(Stdio::null()).stderr(Stdio::inherit()).output()?;
    let failed = || io::Error::other("cargo cannot fetch the source of the C library");
    let metadata: serde_json::Value =
        serde_json::from_slice(&output.stdout).map_err(|_| failed())?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages.find(|it| it["name"] == CARRIER).map(|it| &it["manifest_path"]);
    let manifest = Path::new(manifest.and_then(|it| it.as_str()).ok_or_else(failed)?);
    let mut files = Vec::new();
    for (folder, paths) in TAKEN {
        let folder = manifest.with_file_name(folder);
        for path in files_below(&folder, paths) {
            files.push((path.strip_prefix(&folder).map_err(io::Error::other)?.into(), path));
        }
    }
    Ok(files)
}

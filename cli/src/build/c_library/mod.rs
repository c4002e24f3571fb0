//! musl and libc++. Their headers and archives are made from source when first needed, and kept in
//! the cache under a hash of all that goes into them. `libc/` has the ports.

mod archive;
mod tree;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::tree::Tree;
use super::target::TARGET_FLAGS;
use crate::distribution::recipe::{files_below, upstream};
use crate::distribution::{Distribution, cache};

/// Our own C headers, which go before musl's.
pub const OUR_HEADERS: &str = "libc/include";

/// The first version of clang that can read libc++'s headers.
pub const OLDEST_CLANG_FOR_CXX: u32 = 19;

pub struct Library {
    name: &'static str,
    /// Its folder in the workspace, which has `sources`, `port/` and `patches/`.
    port: &'static str,
    /// The parts of the upstream source that it is built from.
    upstream: &'static [&'static str],
    /// The folders there whose files are its headers. Where two have a file, the later one wins.
    headers: &'static [&'static str],
    /// The library whose headers it uses, through ours.
    beneath: Option<&'static Library>,
    c_flags: &'static str,
    cxx_flags: &'static str,
}

pub const C: Library = Library {
    name: "musl",
    port: "libc/musl",
    upstream: &["musl", "llvm-libc"],
    headers: &["musl/arch/generic", "musl/arch/aarch64", "musl/include"],
    beneath: None,
    c_flags: "-std=c99 -D_XOPEN_SOURCE=700 -ffreestanding -fno-strict-aliasing -frounding-math \
              -nostdinc -Iport -Imusl/arch/aarch64 -Imusl/arch/generic -Imusl/src/include \
              -Imusl/src/internal -Imusl/include",
    cxx_flags: "-std=c++17 -fblocks -fno-builtin -fsized-deallocation -Illvm-libc \
                -DLIBC_NAMESPACE=__llvm_libc -idirafter musl/arch/aarch64 \
                -idirafter musl/arch/generic -idirafter musl/include",
};

pub const CXX: Library = Library {
    name: "libc++",
    port: "libc/libcxx",
    upstream: &["libcxx", "libcxxabi", "llvm-libc"],
    headers: &["libcxxabi/include", "libcxx/include"],
    beneath: Some(&C),
    c_flags: "",
    cxx_flags: "-std=c++23 -DNDEBUG -D_LIBCPP_BUILDING_LIBRARY -D_LIBCXXABI_BUILDING_LIBRARY \
                -DLIBCXX_BUILDING_LIBCXXABI -DLIBC_NAMESPACE=__llvm_libc -Ilibcxx/src -Illvm-libc \
                -isystem libcxx/include -isystem libcxxabi/include",
};

impl Library {
    /// The folder of its headers.
    pub fn headers(&self, distribution: &Distribution) -> Result<PathBuf> {
        let key = self.key(distribution, &[&format!("{}/patches", self.port)])?;
        cache::entry(&format!("{}-headers-{key}", self.name), |into| {
            Tree::new(self, distribution)?.copy_headers(into)
        })
    }

    /// Its archive.
    pub fn archive(&self, distribution: &Distribution) -> Result<PathBuf> {
        let mut inputs = vec![self.port];
        inputs.extend(self.beneath.iter().flat_map(|beneath| [OUR_HEADERS, beneath.port]));
        let name = format!("{}-{}", self.name, self.key(distribution, &inputs)?);
        let file = Path::new(self.name).with_added_extension("a");
        let folder = cache::entry(&name, |into| {
            archive::build(self, distribution, &into.join(&file))
                .with_context(|| format!("cannot build {}", self.name))
        })?;
        Ok(folder.join(file))
    }

    /// By content, so that every checkout finds the same entry.
    fn key(&self, distribution: &Distribution, inputs: &[&str]) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        (TARGET_FLAGS, archive::FLAGS, self.headers, self.c_flags, self.cxx_flags)
            .hash(&mut hasher);
        for file in files_below(&distribution.root, &[&[upstream::PIN], inputs].concat()) {
            (file.file_name(), fs::read(&file)?).hash(&mut hasher);
        }
        Ok(format!("{:016x}", hasher.finish()))
    }
}

/// Whether one of musl's headers declares a function of this name.
pub fn declares(function: &str, distribution: &Distribution) -> bool {
    let headers = C.headers(distribution).map(|folder| files_below(&folder, &["."]));
    let names_it = |line: &str| {
        let head = line.split_once('(').filter(|_| line.starts_with(char::is_lowercase));
        head.is_some_and(|(head, _)| head.trim_end().rsplit([' ', '*']).next() == Some(function))
    };
    headers.into_iter().flatten().flat_map(fs::read_to_string).any(|it| it.lines().any(names_it))
}

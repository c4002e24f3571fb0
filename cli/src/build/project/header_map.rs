//! Lets clang find a project's headers wherever they lie, through a header map as Xcode does.

use std::collections::BTreeMap;
use std::ffi::{OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::build::sources::is_hidden;
use crate::distribution::cache;

const EXTENSIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "inl", "def", "pch"];

/// The file for each name that an `#import` may give. Names are in lower case, which clang ignores.
#[derive(Default)]
pub struct HeaderMap(BTreeMap<Vec<u8>, PathBuf>);

impl HeaderMap {
    pub fn is_header(path: &Path) -> bool {
        path.extension().is_some_and(|it| EXTENSIONS.iter().any(|one| it.eq_ignore_ascii_case(one)))
    }

    /// Adds `a/b/c.h` as `c.h`, `b/c.h`, `a/c.h` and `a/b/c.h`, where `a` is the folder's own name.
    /// Where two have one name, the one nearer the top wins.
    pub fn add_folder(&mut self, folder: &Path, product: Option<&str>) -> Result<()> {
        let folder = folder.canonicalize()?;
        let walk = WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter();
        let visible = walk.filter_entry(|it| it.depth() == 0 || !is_hidden(it.file_name()));
        let mut headers: Vec<_> =
            visible.flatten().filter(|entry| Self::is_header(entry.path())).collect();
        headers.sort_by_key(walkdir::DirEntry::depth);
        for header in headers {
            let path = header.path();
            self.add(path, product)?;
            for above in path.ancestors().skip(1).take(header.depth()) {
                let name = Path::new(above.file_name().unwrap_or_default());
                self.insert(&name.join(header.file_name()), path);
                self.insert(&name.join(path.strip_prefix(above)?), path);
            }
        }
        Ok(())
    }

    /// Maps each header's name in the folder to itself. clang then searches on for that spelling.
    pub fn add_spellings(&mut self, folder: &Path) -> Result<()> {
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        for header in walk.filter(|entry| Self::is_header(entry.path())) {
            let name = header.path().strip_prefix(folder)?;
            self.insert(name, name);
        }
        Ok(())
    }

    /// Adds a header under its own name, and as `product/name`.
    pub fn add(&mut self, header: &Path, product: Option<&str>) -> Result<()> {
        let (name, path) = (header.file_name().unwrap_or_default(), path::absolute(header)?);
        self.insert(name.as_ref(), &path);
        self.insert(&Path::new(product.unwrap_or_default()).join(name), &path);
        Ok(())
    }

    fn insert(&mut self, name: &Path, header: &Path) {
        let name = name.as_os_str().as_bytes().to_ascii_lowercase();
        self.0.entry(name).or_insert_with(|| header.to_owned());
    }

    /// What `@import name` stands for: `name/name.h`, or else all of `name/*.h`.
    pub fn module(&self, name: &str) -> Vec<&Path> {
        let folder = name.to_ascii_lowercase() + "/";
        if let Some(umbrella) = self.0.get(format!("{folder}{name}.h").to_lowercase().as_bytes()) {
            return vec![umbrella];
        }
        let is_member = |key: &[u8]| key.starts_with(folder.as_bytes()) && key.ends_with(b".h");
        self.0.iter().filter(|(key, _)| is_member(key)).map(|(_, path)| &**path).collect()
    }

    /// A file that clang takes in place of a folder of headers, unless there are none.
    pub fn write(&self) -> Result<Option<PathBuf>> {
        (!self.0.is_empty()).then(|| cache::file_holding(&self.encode(), "hmap")).transpose()
    }

    /// A header, a hash table with linear probing, and strings: see clang's `HeaderMapTypes.h`.
    fn encode(&self) -> Vec<u8> {
        const MAGIC: u32 = u32::from_be_bytes(*b"hmap");
        const VERSION: u32 = 1;
        // A bucket has the offsets of its name, and of two strings that join to make its path.
        // Offset 0 marks an empty bucket, and is also the empty string.
        let mut buckets = vec![[0; 3]; (2 * self.0.len()).next_power_of_two()];
        let mut strings = vec![0];
        let mut intern = |text: &OsStr| {
            let offset = strings.len() as u32;
            strings.extend(text.as_bytes().iter().chain(&[0]));
            offset
        };
        for (name, path) in &self.0 {
            let hash = name.iter().map(|&byte| 13 * isize::from(byte as c_char)).sum::<isize>();
            let mut index = hash as usize % buckets.len();
            while buckets[index][0] != 0 {
                index = (index + 1) % buckets.len();
            }
            buckets[index] = [intern(OsStr::from_bytes(name)), 0, intern(path.as_os_str())];
        }
        let longest = self.0.values().map(|path| path.as_os_str().len()).max().unwrap_or(0);
        let sizes = [24 + 12 * buckets.len(), self.0.len(), buckets.len(), longest];
        let header = [MAGIC, VERSION].into_iter().chain(sizes.map(|size| size as u32));
        header
            .chain(buckets.into_iter().flatten())
            .flat_map(u32::to_le_bytes)
            .chain(strings)
            .collect()
    }
}

//! Makes `@import` work: each module is empty, and its headers are included before the file. Real
//! modules would need musl's headers to be modular too.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::project::HeaderMap;
use crate::distribution::cache;

const OURS: [(&str, &[&str]); 6] = [
    ("CoreFoundation", &["Foundation/Foundation.h"]),
    ("Darwin", &["Foundation/NSCLibrary.h"]),
    ("Dispatch", &["dispatch/dispatch.h"]),
    ("Foundation", &["Foundation/Foundation.h", "objc/message.h", "objc/runtime.h"]),
    ("ObjectiveC", &["objc/NSObject.h", "objc/message.h", "objc/runtime.h"]),
    ("XCTest", &["XCTest/XCTest.h", "objc/message.h", "objc/runtime.h"]),
];

/// Modules and submodules, each as the parts of its name. A module sorts before its submodules.
#[derive(Default)]
pub struct Imports(BTreeSet<Vec<String>>);

impl Imports {
    /// Notes what a file imports, and returns whether any of it is new.
    pub fn scan(&mut self, file: &Path) -> bool {
        let (before, bytes) = (self.0.len(), fs::read(file).unwrap_or_default());
        for line in String::from_utf8_lossy(&bytes).lines() {
            let code = line.split("//").next().unwrap_or_default();
            for rest in code.split("@import").skip(1) {
                let name = rest.split(';').next().unwrap_or_default().trim();
                let parts: Vec<_> = name.split('.').map(str::to_owned).collect();
                self.0.extend((1..=parts.len()).map(|length| parts[..length].to_vec()));
            }
        }
        self.0.len() > before
    }

    /// The options for clang. A module that neither we nor the project have stays an error.
    pub fn options(&self, project: &HeaderMap) -> Result<Vec<OsString>> {
        if self.0.is_empty() {
            return Ok(Vec::new());
        }
        let mut options = Vec::from(["-fmodules", "-fno-implicit-module-maps"].map(OsString::from));
        let mut map = String::new();
        for module in self.0.iter().filter(|name| name.len() == 1) {
            let headers = match OURS.iter().find(|(name, _)| *name == module[0]) {
                Some((_, headers)) => headers.iter().map(Path::new).collect(),
                None => project.module(&module[0]),
            };
            if !headers.is_empty() {
                map += &self.declare(module);
                options.extend(headers.iter().flat_map(|it| ["-include".into(), it.into()]));
            }
        }
        let map = cache::file_holding(map.as_bytes(), "modulemap")?;
        let built = cache::cache_folder()?.join("modules");
        for (option, path) in [("-fmodule-map-file=", map), ("-fmodules-cache-path=", built)] {
            options.push(OsString::from_iter([option.as_ref(), path.as_os_str()]));
        }
        Ok(options)
    }

    fn declare(&self, module: &[String]) -> String {
        let inner =
            self.0.iter().filter(|it| it.len() == module.len() + 1 && it.starts_with(module));
        let inner: String = inner.map(|submodule| self.declare(submodule)).collect();
        format!("module {:?} {{ {inner} }}\n", module[module.len() - 1])
    }
}

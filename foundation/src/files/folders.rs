//! The folders that a user has. They are found from `HOME` and `TMPDIR`, if the program has those.

use alloc::format;

use super::path::Path;
use crate::collections::array::array;
use crate::define::*;
use crate::text::concrete::string_of;

functions! { unsafe extern "C" {
    fn NSHomeDirectory() -> Result<Owned> {
        string_of(home().0)
    }

    fn NSTemporaryDirectory() -> Result<Owned> {
        string_of(format!("{}/", temporary().0.trim_end_matches('/')))
    }

    fn NSSearchPathForDirectoriesInDomains(
        kind: usize,
        domains: usize,
        expands_tilde: bool,
    ) -> Result<Owned> {
        let home = if expands_tilde { home() } else { Path("~".into()) };
        array(
            standard(&home, kind, domains)
                .map(|path| string_of(path.0))
                .into_iter()
                .collect::<Result<_>>()?,
        )
    }
} }

fn variable(wanted: &str) -> Option<Path> {
    HOST.environment()
        .into_iter()
        .find(|(name, value)| name == wanted && !value.is_empty())
        .map(|it| Path(it.1))
}

pub fn home() -> Path {
    variable("HOME").unwrap_or_else(Path::current_folder)
}

pub fn temporary() -> Path {
    variable("TMPDIR")
        .or_else(|| Some(Path("/tmp".into())).filter(Path::is_folder))
        .unwrap_or_else(Path::current_folder)
}

/// There is only the user's domain.
pub fn standard(home: &Path, kind: usize, domains: usize) -> Option<Path> {
    const USER: usize = 1;
    let name = match kind {
        1 => "Applications",
        5 => "Library",
        9 => "Documents",
        12 => "Desktop",
        13 => "Library/Caches",
        14 => "Library/Application Support",
        15 => "Downloads",
        17 => "Movies",
        18 => "Music",
        19 => "Pictures",
        _ => return None,
    };
    (domains & USER != 0).then(|| home.child(name))
}

//! Paths as text.

use alloc::string::String;
use alloc::vec::Vec;

/// The names in a path, after "/" if it is absolute.
fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let root = path.starts_with('/').then_some("/");
    root.into_iter().chain(path.split(['/']).filter(|name| !name.is_empty()))
}

/// As [`parts`], and a trailing slash counts too.
pub fn components(path: &str) -> impl Iterator<Item = &str> {
    parts(path).chain((path.len() > 1 && path.ends_with('/')).then_some("/"))
}

/// One slash goes between names, and none at the end.
pub fn join<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
    let mut path = String::with_capacity(64);
    for piece in pieces {
        if path.is_empty() && piece.starts_with('/') {
            path.push('/');
        }
        for name in piece.split(['/']).filter(|name| !name.is_empty()) {
            path.extend((!matches!(&*path, "" | "/")).then_some('/'));
            path.push_str(name);
        }
    }
    path
}

pub fn last(path: &str) -> &str {
    parts(path).next_back().unwrap_or("")
}

pub fn parent(path: &str) -> String {
    let mut parts = parts(path);
    if parts.next_back() == Some("/") { "/".into() } else { join(parts) }
}

/// The path without its extension or a trailing slash, and the extension.
pub fn split_extension(path: &str) -> (&str, &str) {
    let name = last(path);
    let path = if name == "/" { name } else { path.trim_end_matches('/') };
    match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => {
            (&path[..path.len() - extension.len() - 1], extension)
        }
        _ => (path, ""),
    }
}

/// Without empty names or `.`. As on a Mac, `..` is resolved only in an absolute path.
pub fn standardized(path: &str) -> String {
    let mut kept = Vec::new();
    for name in parts(path) {
        match name {
            ".." if path.starts_with('/') => kept.truncate(kept.len().max(2) - 1),
            "." if path != "." => {}
            _ => kept.push(name),
        }
    }
    join(kept)
}

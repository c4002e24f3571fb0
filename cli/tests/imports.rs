//! In each library, a module uses only those that `lib.rs` declares before it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

fn tokens(path: &Path) -> Vec<TokenTree> {
    fs::read_to_string(path).unwrap().parse::<TokenStream>().unwrap().into_iter().collect()
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

/// The first name of a path, or of each path in braces.
fn heads(token: &TokenTree) -> Vec<String> {
    match token {
        TokenTree::Group(group) => {
            let inside: Vec<_> = group.stream().into_iter().collect();
            inside.split(|it| is(Some(it), ",")).filter_map(<[_]>::first).flat_map(heads).collect()
        }
        name => vec![name.to_string()],
    }
}

/// The names that these tokens take from the crate's root, which is `depth` modules up.
fn names_from_root(tokens: &[TokenTree], depth: usize, found: &mut Vec<String>) {
    for (at, token) in tokens.iter().enumerate() {
        let before = |steps: usize| tokens.get(at.checked_sub(steps)?);
        if let TokenTree::Group(group) = token {
            // Any module may have an `inspect!` line.
            if !(is(before(1), "!") && is(before(2), "inspect")) {
                let is_module = group.delimiter() == Delimiter::Brace && is(before(2), "mod");
                let inside: Vec<_> = group.stream().into_iter().collect();
                names_from_root(&inside, depth + usize::from(is_module), found);
            }
            continue;
        }
        // Each step of a path is a name and two colons. `$crate` is used where its macro is.
        let supers = (0..).take_while(|step| is(tokens.get(at + 3 * step), "super")).count();
        let steps = if is(Some(token), "crate") && !is(before(1), "$") { 1 } else { supers };
        if steps > 0 && (supers == 0 || supers == depth) && is(tokens.get(at + 1), ":") {
            found.extend(tokens.get(at + 3 * steps).into_iter().flat_map(heads));
        }
    }
}

/// The place of each module, and of each name that the root exports from one.
fn places(root: &[TokenTree]) -> HashMap<String, usize> {
    let declared = root.windows(2).filter(|pair| is(pair.first(), "mod"));
    let mut places: HashMap<_, _> = declared.map(|pair| pair[1].to_string()).zip(0..).collect();
    for item in root.split(|token| is(Some(token), ";")) {
        if let Some(at) = item.iter().position(|token| is(Some(token), "use")) {
            add_exports(&item[at + 1..], None, &mut places);
        }
    }
    places
}

fn add_exports(path: &[TokenTree], from: Option<usize>, places: &mut HashMap<String, usize>) {
    let from = from.or_else(|| places.get(&path.first()?.to_string()).copied());
    match (path.last(), from) {
        (Some(TokenTree::Group(group)), _) => {
            let inside: Vec<_> = group.stream().into_iter().collect();
            inside.split(|it| is(Some(it), ",")).for_each(|path| add_exports(path, from, places));
        }
        (Some(name), Some(from)) => _ = places.entry(name.to_string()).or_insert(from),
        _ => {}
    }
}

/// Each use of a later module, as `file: name`.
fn upward_imports(source: &Path) -> Vec<String> {
    let places = places(&tokens(&source.join("lib.rs")));
    let mut faults = Vec::new();
    for entry in WalkDir::new(source).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let file = path.strip_prefix(source).unwrap();
        if file.extension().is_none_or(|it| it != "rs") || file == "lib.rs" {
            continue;
        }
        let module = file.with_extension("");
        let own = places[module.iter().next().unwrap().to_str().unwrap()];
        let mut names = Vec::new();
        let depth = module.iter().filter(|&part| part != "mod").count();
        names_from_root(&tokens(&path), depth, &mut names);
        names.retain(|name| places.get(name).is_some_and(|&place| place > own));
        faults.extend(names.iter().map(|name| format!("{}: {name}", file.display())));
    }
    faults
}

fn assert_one_way(source: &str) {
    let faults = upward_imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(source));
    assert!(faults.is_empty(), "these use a later module of {source}:\n{}", faults.join("\n"));
}

#[test]
fn the_runtime_imports_one_way() {
    assert_one_way("runtime/src");
}

#[test]
fn the_kernel_imports_one_way() {
    assert_one_way("kernel/src");
}

#[test]
fn foundation_imports_one_way() {
    assert_one_way("foundation/src");
    assert_one_way("foundation/dispatch/src");
}

#[test]
fn each_way_of_reaching_upwards_is_found() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("low")).unwrap();
    for (file, text) in [
        ("lib.rs", "mod low; mod high; pub use high::{inner::Exported};"),
        ("high.rs", "use crate::low::fine; use super::low;"),
        ("low/mod.rs", "use super::high::one; mod tests { use super::high; }"),
        ("low/braces.rs", "use crate::{low::fine, high::two};"),
        ("low/exported.rs", "fn f() { crate::Exported::new(); inspect!(crate::high::fine()) }"),
        ("low/relative.rs", "use super::high; use super::super::high::three;"),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    assert_eq!(
        upward_imports(folder.path()),
        [
            "low/braces.rs: high",
            "low/exported.rs: Exported",
            "low/mod.rs: high",
            "low/relative.rs: high"
        ]
    );
}

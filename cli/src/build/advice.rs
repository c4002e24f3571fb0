//! Says why a file does not compile, where clang's own words would mislead.

use std::collections::BTreeSet;
use std::path::Path;

/// Options that older source may need, each with what it means if they make a file compile.
/// Without ARC a missing method is only a warning, which must not pass for a cure.
const REMEDIES: [(&[&str], &str); 3] = [
    (&[NO_ARC], "does not compile with ARC, which is on by default"),
    (&[OLD_PROTOTYPES], "calls objc_msgSend or an IMP without a cast"),
    (
        &[NO_ARC, OLD_PROTOTYPES],
        "counts references by hand, and calls objc_msgSend or an IMP without a cast",
    ),
];
const NO_ARC: &str = "-fno-objc-arc";
const OLD_PROTOTYPES: &str = "-DOBJC_OLD_DISPATCH_PROTOTYPES";

/// clang's complaints, by how they start, whose first quoted word is a name that it does not know.
const UNKNOWN_NAMES: [&str; 7] = [
    "use of undeclared identifier",
    "unknown type name",
    "unknown receiver",
    "call to undeclared function",
    "cannot find interface declaration for",
    "cannot find protocol declaration for",
    "receiver '",
];

const PREFIXES: [&str; 5] = ["NS", "CF", "kCF", "dispatch_", "DISPATCH_"];

/// The rest of a sentence that starts with the file's name. `compiles_with` tries more options.
pub fn explain(file: &Path, messages: &str, compiles_with: impl Fn(&[&str]) -> bool) -> String {
    let messages = anstream::adapter::strip_str(messages).to_string();
    if messages.contains("'XCTest/XCTest.h' file not found") {
        return "is a test: run it with `bare-objc test`".into();
    }
    let lines: Vec<_> = messages.lines().collect();
    let errors = || {
        let pairs = lines.iter().zip(lines.iter().skip(1));
        pairs.filter_map(|(line, code)| Some((line.split_once("error: ")?.1, *code)))
    };
    let missing: BTreeSet<_> = errors().filter_map(|(it, code)| missing_name(it, code)).collect();
    if !missing.is_empty() {
        return format!("does not compile: {}", not_in_foundation(&Vec::from_iter(missing)));
    }
    let is_only_unknown_methods = errors().all(|(error, _)| is_unknown_method(error));
    for (options, cause) in REMEDIES {
        if !(is_only_unknown_methods && options.contains(&NO_ARC)) && compiles_with(options) {
            let name = file.to_string_lossy();
            let no_arc = format!("--no-arc {}", shlex::try_quote(&name).unwrap_or_default());
            return format!("{cause}: add {}", options.join(" ").replace(NO_ARC, &no_arc));
        }
    }
    "does not compile".into()
}

/// Whether a name looks like one of Foundation's.
pub fn may_be_foundations(name: &str) -> bool {
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

pub fn not_in_foundation(names: &[String]) -> String {
    let verb = if names.len() == 1 { "is" } else { "are" };
    format!("{} {verb} not in this Foundation", names.join(", "))
}

fn is_unknown_method(error: &str) -> bool {
    ["no visible @interface", "no known "].iter().any(|start| error.starts_with(start))
}

/// What of Foundation's an error is about. `code` is the line of source that clang shows.
fn missing_name(error: &str, code: &str) -> Option<String> {
    let quoted: Vec<_> = error.split('\'').skip(1).step_by(2).collect();
    let class = |text: &str| Some(text.split([' ', '<']).next()?.replace("NSConstant", "NS"));
    let (owner, name) = match quoted[..] {
        [owner, selector, ..] if error.starts_with("no visible @interface") => {
            (class(owner)?, format!("-[{} {selector}]", class(owner)?))
        }
        [property, owner, ..] if error.starts_with("property") && error.contains("not found") => {
            (class(owner)?, format!("{}.{property}", class(owner)?))
        }
        [selector, ..] if error.starts_with("no known class method") => {
            let before = code.split_once(&format!(" {}", selector.split(':').next()?))?.0;
            let owner = before.rsplit('[').next()?.trim();
            (owner.to_owned(), format!("+[{owner} {selector}]"))
        }
        [header] if error.ends_with("file not found") => {
            let name =
                header.strip_prefix("Foundation/").or(header.strip_prefix("CoreFoundation/"));
            (name?.to_owned(), format!("<{header}>"))
        }
        [name, ..] if UNKNOWN_NAMES.iter().any(|start| error.starts_with(start)) => {
            (name.to_owned(), name.to_owned())
        }
        _ => return None,
    };
    may_be_foundations(&owner).then_some(name)
}

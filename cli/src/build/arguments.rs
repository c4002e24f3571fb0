//! Lets clang's options stand among ours, though their syntax is not one that clap can describe.

use std::ffi::OsString;

/// Options whose value is the next word.
const WITH_VALUE: [&str; 9] =
    ["-I", "-D", "-U", "-include", "-isystem", "-iquote", "-framework", "-l", "-Xclang"];
/// Options whose value, if they have one, is attached.
const PREFIXES: [&str; 11] =
    ["-O", "-g", "-I", "-D", "-U", "-W", "-f", "-m", "-l", "-std=", "-pedantic"];
const SWITCHES: [&str; 4] = ["-w", "-ansi", "-pthread", "-ObjC"];

/// Libraries that programs name out of habit. What there is of them is linked without asking.
const BUILT_IN: [&str; 6] = ["objc", "m", "c", "pthread", "BlocksRuntime", "Foundation"];

/// Rewrites each of clang's options before `--` as `--clang=WORD`, and drops the needless ones.
pub fn gather_clang_options(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut words = words.into_iter();
    let mut rewritten = Vec::new();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let option: Vec<OsString> = if text == "--" {
            rewritten.push(word);
            break;
        } else if WITH_VALUE.contains(&&*text) {
            vec![word, words.next().unwrap_or_default()]
        } else if SWITCHES.contains(&&*text) || PREFIXES.iter().any(|p| text.starts_with(p)) {
            vec![word]
        } else {
            rewritten.push(word);
            continue;
        };
        if !is_needless(&option) {
            rewritten.extend(option.into_iter().map(|word| {
                let mut ours = OsString::from("--clang=");
                ours.push(word);
                ours
            }));
        }
    }
    rewritten.extend(words);
    rewritten
}

fn is_needless(option: &[OsString]) -> bool {
    let joined: String = option.iter().map(|word| word.to_string_lossy()).collect();
    let library = joined.strip_prefix("-framework").or_else(|| joined.strip_prefix("-l"));
    library.is_some_and(|name| BUILT_IN.contains(&name))
        || joined == "-pthread"
        || joined == "-ObjC"
}

#[cfg(test)]
mod tests {
    fn gather(line: &str) -> String {
        let words = super::gather_clang_options(line.split(' ').map(Into::into));
        words.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn only_clangs_options_are_rewritten() {
        assert_eq!(
            gather("-O a.m -I inc --memory 1G -DX=1 -o out -- -O2"),
            "--clang=-O a.m --clang=-I --clang=inc --memory 1G --clang=-DX=1 -o out -- -O2"
        );
    }

    #[test]
    fn built_in_libraries_are_dropped() {
        assert_eq!(gather("-lobjc -l m a.m -framework Foundation -pthread"), "a.m");
    }
}

//! Whether a build uses the whole-program optimiser, and how.

use std::ffi::OsString;

use anyhow::{Result, bail};
use bare_objc_optimiser::Assumptions;

const ON: &str = "-fwhole-program";
const OFF: &str = "-fno-whole-program";

/// Options under which clang adds code as it optimises, which it would do twice, and those under
/// which the linker redirects calls that the optimiser would bind.
const AT_ODDS: [&str; 6] =
    ["-fsanitize", "-fprofile", "-finstrument", "-flto", "-Wl,--wrap", "-Wl,-wrap"];

pub struct Choice {
    /// The options that are clang's.
    pub clang: Vec<OsString>,
    /// `None` if the optimiser is not wanted.
    pub assumptions: Option<Assumptions>,
}

impl Choice {
    /// Of `-O` options, and of the optimiser's own, the last one wins.
    pub fn of(options: &[OsString]) -> Result<Self> {
        let (mut clang, mut assumptions) = (Vec::new(), Some(Assumptions::default()));
        let mut is_fast = false;
        for option in options {
            match option.to_str().unwrap_or_default() {
                OFF => assumptions = None,
                text if text.starts_with(ON) => {
                    assumptions = Some(parse_assumptions(&text[ON.len()..])?)
                }
                text => {
                    if let Some(level) = text.strip_prefix("-O") {
                        is_fast = level == "fast" || level.parse().is_ok_and(|it: u32| it >= 2);
                    }
                    clang.push(option.clone());
                }
            }
        }
        Ok(Self { clang, assumptions: assumptions.filter(|_| is_fast) })
    }

    /// An option that the optimiser cannot work with.
    pub fn obstacle(&self) -> Option<&str> {
        let texts = self.clang.iter().filter_map(|option| option.to_str());
        // Only the library calls `main`.
        texts
            .filter(|&text| text != "-Wl,--wrap=main")
            .find(|text| AT_ODDS.iter().any(|it| text.starts_with(it)))
    }
}

fn parse_assumptions(suffix: &str) -> Result<Assumptions> {
    Ok(match suffix {
        "" => Assumptions::default(),
        "=threads" => Assumptions { threads: true, open_world: false },
        "=open" => Assumptions { threads: true, open_world: true },
        _ => bail!("{ON}{suffix} is no option: there are {ON}=threads, {ON}=open and {OFF}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(line: &str) -> Choice {
        Choice::of(&Vec::from_iter(line.split(' ').map(OsString::from))).unwrap()
    }

    #[test]
    fn it_runs_from_o2_up_unless_it_is_turned_off() {
        for line in ["-O2", "-O3", "-O0 -Ofast", "-fno-whole-program -O2 -fwhole-program=open"] {
            assert!(choose(line).assumptions.is_some(), "{line}");
        }
        for line in ["-g", "-O", "-O1", "-Os", "-O2 -O0", "-O2 -fno-whole-program"] {
            assert!(choose(line).assumptions.is_none(), "{line}");
        }
    }

    #[test]
    fn clang_sees_none_of_its_options() {
        assert_eq!(choose("-O2 -fwhole-program=threads -g").clang, ["-O2", "-g"]);
    }
}

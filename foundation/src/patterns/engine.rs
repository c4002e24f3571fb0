//! A compiled pattern.
//!
//! One with no back-reference, look-around or `\b` takes time in proportion to the text. Any other
//! backtracks, and gives up after a number of steps that grows with the text.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};

use fancy_regex::{CompileError, Error, Regex, RegexBuilder, RegexInput};
use once_cell::race::OnceBox;

use crate::algorithms::icu::{Flags, Shape, is_line_break, translate};
use crate::define::*;

/// The steps back that one search may take, by the most bytes that it looks through.
const BACKTRACKS: [(usize, usize); 4] =
    [(1 << 15, 1 << 20), (1 << 18, 1 << 23), (1 << 21, 1 << 26), (usize::MAX, 1 << 29)];

/// The whole match and then each group, in bytes or in units.
pub type Groups = Vec<Option<Range<usize>>>;

struct Compiled {
    regex: Regex,
    has_line_start: bool,
}

pub struct Pattern {
    pub source: String,
    pub flags: Flags,
    /// For each group from the whole match on.
    pub names: Vec<Option<String>>,
    /// By the text's size and [`Shape`].
    compiled: [[[OnceBox<Compiled>; 2]; 2]; BACKTRACKS.len()],
}

/// Why a pattern could not be compiled, or a search finished.
pub type Outcome<T> = core::result::Result<T, String>;

impl Pattern {
    pub fn new(source: String, flags: Flags) -> Outcome<Self> {
        let mut pattern = Self { source, flags, names: Vec::new(), compiled: Default::default() };
        let regex = &pattern.compiled("", true)?.regex;
        pattern.names = regex.capture_names().map(|name| name.map(String::from)).collect();
        Ok(pattern)
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it.as_deref() == Some(name))
    }

    fn compiled(&self, text: &str, is_ascii: bool) -> Outcome<&Compiled> {
        let size = BACKTRACKS.partition_point(|&(most, _)| most < text.len());
        let ends_a_line = text.ends_with(is_line_break)
            && (self.source.contains('$') || self.source.contains(r"\Z"));
        self.compiled[size][usize::from(is_ascii)][usize::from(ends_a_line)].get_or_try_init(|| {
            let translation = translate(&self.source, self.flags, Shape { is_ascii, ends_a_line });
            let built =
                RegexBuilder::new(&translation.pattern).backtrack_limit(BACKTRACKS[size].1).build();
            let regex = built.map_err(|error| self.explain(error, &translation.origins))?;
            Ok(Box::new(Compiled { regex, has_line_start: translation.has_line_start }))
        })
    }

    #[cold]
    fn explain(&self, error: Error, origins: &[usize]) -> String {
        match error {
            Error::ParseError(offset, problem) => {
                let before =
                    &self.source[..origins.get(offset).copied().unwrap_or(self.source.len())];
                format!("{problem} at index {}", before.encode_utf16().count())
            }
            Error::CompileError(problem) => match &*problem {
                // Its last line is the cause, after a picture of the rewritten pattern.
                CompileError::InnerError(inner) if let Some(syntax) = inner.syntax_error() => {
                    syntax.to_string().rsplit("error: ").next().unwrap_or_default().into()
                }
                _ => problem.to_string(),
            },
            other => other.to_string(),
        }
    }

    /// The first match in a range of bytes. What lies around the range can be looked at.
    pub fn find(
        &self,
        text: &str,
        is_ascii: bool,
        range: Range<usize>,
        is_anchored: bool,
    ) -> Outcome<Option<Groups>> {
        let Compiled { regex, has_line_start } = self.compiled(text, is_ascii)?;
        let input =
            RegexInput::new(text).from_pos(range.start).range(0..range.end).anchored(is_anchored);
        let found: Option<Groups> = match self.names.len() {
            1 => regex.find_input(input).map(|found| found.map(|it| [Some(it.range())].into())),
            _ => regex
                .captures_input(input)
                .map(|found| found.map(|all| all.iter().map(|it| Some(it?.range())).collect())),
        }
        .map_err(|error| error.to_string())?;
        // To ICU, no line starts after the break that ends the text.
        let is_past_the_lines = |groups: &Groups| {
            *has_line_start
                && groups[0] == Some(text.len()..text.len())
                && text.ends_with(is_line_break)
        };
        Ok(found.filter(|groups| !is_past_the_lines(groups)))
    }
}

//! A compiled pattern.
//!
//! One with no back-reference, look-around or `\b` takes time in proportion to the text. Any other
//! backtracks, and gives up after a number of steps that grows with the text.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};

use fancy_regex::{CompileError, Error, Regex, RegexBuilder, RegexInput};
use once_cell::race::OnceBox;

use crate::algorithms::icu::{Assertions, Flags, Shape, is_line_break, translate};
use crate::define::*;

/// The steps back that one search may take, by the most bytes that it looks through.
const BACKTRACKS: [(usize, usize); 4] =
    [(1 << 15, 1 << 20), (1 << 18, 1 << 23), (1 << 21, 1 << 26), (usize::MAX, 1 << 29)];

/// The whole match and then each group, in bytes or in units.
pub type Groups = Vec<Option<Range<usize>>>;

struct Compiled {
    regex: Regex,
    assertions: Assertions,
}

pub struct Pattern {
    pub source: String,
    pub flags: Flags,
    /// For each group from the whole match on.
    pub names: Vec<Option<String>>,
    pub assertions: Assertions,
    /// By the text's size, its [`Shape`], and whether the pattern may look past the range.
    compiled: [[OnceBox<Compiled>; 16]; BACKTRACKS.len()],
}

/// The text of a search, with what is known of it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub text: &'a str,
    pub is_ascii: bool,
    pub has_rare_breaks: bool,
}

/// Why a pattern could not be compiled, or a search finished.
pub type Outcome<T> = core::result::Result<T, String>;

impl Pattern {
    pub fn new(source: String, flags: Flags) -> Outcome<Self> {
        let (names, assertions) = (Vec::new(), Assertions::empty());
        let mut pattern = Self { source, flags, names, assertions, compiled: Default::default() };
        let empty = Subject { text: "", is_ascii: true, has_rare_breaks: false };
        let &Compiled { ref regex, assertions } = pattern.compiled(empty, false)?;
        pattern.names = regex.capture_names().map(|name| name.map(String::from)).collect();
        pattern.assertions = assertions;
        Ok(pattern)
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it.as_deref() == Some(name))
    }

    fn compiled(&self, subject: Subject, looks_past: bool) -> Outcome<&Compiled> {
        let Subject { text, is_ascii, has_rare_breaks } = subject;
        let size = BACKTRACKS.partition_point(|&(most, _)| most < text.len());
        let ends_a_line = text.ends_with(is_line_break)
            && (self.source.contains('$') || self.source.contains(r"\Z"));
        let index = [is_ascii, ends_a_line, has_rare_breaks, looks_past]
            .into_iter()
            .fold(0, |bits, it| 2 * bits + usize::from(it));
        self.compiled[size][index].get_or_try_init(|| {
            let shape = Shape { is_ascii, ends_a_line, has_rare_breaks };
            let mut translation = translate(&self.source, self.flags, shape);
            // The engine makes a look-ahead that ends the whole pattern part of what it matches,
            // which the range would then cut off.
            if looks_past {
                translation.pattern += "|(?!)";
            }
            let built =
                RegexBuilder::new(&translation.pattern).backtrack_limit(BACKTRACKS[size].1).build();
            let regex = built.map_err(|error| self.explain(error, &translation.origins))?;
            Ok(Box::new(Compiled { regex, assertions: translation.assertions }))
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
        subject: Subject,
        range: Range<usize>,
        is_anchored: bool,
    ) -> Outcome<Option<Groups>> {
        let text = subject.text;
        let looks_past = range.end < text.len()
            && self.assertions.intersects(Assertions::AHEAD | Assertions::END);
        let regex = &self.compiled(subject, looks_past)?.regex;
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
            self.assertions.contains(Assertions::LINE_START)
                && groups[0] == Some(text.len()..text.len())
                && text.ends_with(is_line_break)
        };
        Ok(found.filter(|groups| !is_past_the_lines(groups)))
    }
}

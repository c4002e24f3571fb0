//! Rewrites a pattern from ICU's dialect, which is Apple's, into that of `fancy-regex`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

bitflags::bitflags! {
    /// `NSRegularExpressionOptions`.
    #[derive(Clone, Copy, PartialEq)]
    pub struct Flags: usize {
        const CASELESS = 1;
        const COMMENTS = 1 << 1;
        const LITERAL = 1 << 2;
        const DOT_ALL = 1 << 3;
        const MULTILINE = 1 << 4;
        const UNIX_LINES = 1 << 5;
    }
}

/// What is known of the text to be searched. Simple text gets a much quicker pattern.
#[derive(Clone, Copy)]
pub struct Shape {
    pub is_ascii: bool,
    pub ends_a_line: bool,
    /// Whether a line may end in another way than with CR or LF.
    pub has_rare_breaks: bool,
}

bitflags::bitflags! {
    /// What a pattern asks about the text round a place.
    #[derive(Clone, Copy)]
    pub struct Assertions: u8 {
        const START = 1;
        const END = 1 << 1;
        const LINE_START = 1 << 2;
        const LINE_END = 1 << 3;
        const BEHIND = 1 << 4;
        const AHEAD = 1 << 5;
    }
}

pub struct Translation {
    pub pattern: String,
    /// For each byte of that, the byte of the original that it came from.
    pub origins: Vec<usize>,
    pub assertions: Assertions,
}

const LINE_BREAKS: &str = r"\n\x0B\f\r\x{85}\x{2028}\x{2029}";
const RARE_BREAKS: &str = r"\x0B\f\x{85}\x{2028}\x{2029}";

pub fn has_rare_breaks(text: &str, is_ascii: bool) -> bool {
    let is_rare = |it: char| is_line_break(it) && !matches!(it, '\n' | '\r');
    if is_ascii {
        memchr::memchr2(0xb, 0xc, text.as_bytes()).is_some()
    } else {
        text.contains(is_rare)
    }
}

pub fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// What is malformed is mostly passed on, for the engine to refuse.
pub fn translate(pattern: &str, flags: Flags, shape: Shape) -> Translation {
    let out = Translation {
        pattern: String::new(),
        origins: Vec::new(),
        assertions: Assertions::empty(),
    };
    let mut state = Translator {
        rest: pattern,
        flags,
        outer: Vec::new(),
        classes: 0,
        follows_set: false,
        shape,
        out,
    };
    if flags.contains(Flags::CASELESS) {
        state.out.pattern += "(?i)";
    }
    loop {
        let origin = pattern.len() - state.rest.len();
        let Some(character) = state.next() else { return state.out };
        let piece = state.piece(character);
        state.out.pattern += &piece;
        state.out.origins.resize(state.out.pattern.len(), origin);
    }
}

struct Translator<'a> {
    rest: &'a str,
    flags: Flags,
    /// The flags of each group that is open.
    outer: Vec<Flags>,
    /// How many brackets are open.
    classes: usize,
    /// Whether the last thing was a set such as `\w`, which cannot start a range.
    follows_set: bool,
    shape: Shape,
    out: Translation,
}

fn literal(character: char) -> String {
    if character.is_alphanumeric() {
        character.into()
    } else {
        format!(r"\x{{{:x}}}", u32::from(character))
    }
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn skips(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes what comes before `end`, or all that is left, and skips `end`.
    fn until(&mut self, end: &str) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        taken
    }

    fn number(&mut self, base: u32, least: usize, most: usize) -> Option<u32> {
        let count = self.rest.chars().take(most).take_while(|it| it.is_digit(base)).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(count);
        u32::from_str_radix(digits, base).ok().filter(|_| count >= least)
    }

    fn piece(&mut self, character: char) -> String {
        let (flags, follows_set) = (self.flags, core::mem::take(&mut self.follows_set));
        let breaks = if flags.contains(Flags::UNIX_LINES) { r"\n" } else { LINE_BREAKS };
        match character {
            _ if flags.contains(Flags::LITERAL) => literal(character),
            _ if flags.contains(Flags::COMMENTS) && character.is_whitespace() => String::new(),
            '#' if flags.contains(Flags::COMMENTS) => {
                self.until("\n");
                String::new()
            }
            '\\' => self.escape(),
            '[' => self.open_class(),
            ']' if self.classes > 0 => {
                self.classes -= 1;
                "]".into()
            }
            '-' if self.classes > 0 && follows_set && !self.rest.starts_with('-') => literal('-'),
            '~' | '|' if self.classes > 0 => literal(character),
            _ if self.classes > 0 => character.into(),
            '(' => self.open_group(),
            ')' => {
                self.flags = self.outer.pop().unwrap_or(flags);
                ")".into()
            }
            '.' if flags.contains(Flags::DOT_ALL) => "(?s:.)".into(),
            '.' => format!("[^{breaks}]"),
            '^' if flags.contains(Flags::MULTILINE) => {
                self.line_anchor(Assertions::LINE_START, '^', "<=")
            }
            '$' if flags.contains(Flags::MULTILINE) => {
                self.line_anchor(Assertions::LINE_END, '$', "=")
            }
            '^' => {
                self.out.assertions |= Assertions::START;
                "^".into()
            }
            '$' => self.end_of_last_line(),
            _ => character.into(),
        }
    }

    /// The engine's own anchors know only CR and LF. Looking for the rest makes it backtrack.
    fn line_anchor(&mut self, kind: Assertions, anchor: char, look: &str) -> String {
        self.out.assertions |= kind;
        match self.flags.contains(Flags::UNIX_LINES) {
            true => format!("(?m:{anchor})"),
            false if self.shape.has_rare_breaks => {
                format!("(?mR:{anchor}|(?{look}[{RARE_BREAKS}]))")
            }
            false => format!("(?mR:{anchor})"),
        }
    }

    /// At the end of the text, or before the line break that ends it.
    fn end_of_last_line(&mut self) -> String {
        self.out.assertions |= Assertions::END;
        match self.shape.ends_a_line {
            false => r"\z".into(),
            true if self.flags.contains(Flags::UNIX_LINES) => r"(?=\n?\z)".into(),
            true => format!(r"(?=(?:\r\n|(?mR:$)\n|[{}])?\z)", &LINE_BREAKS[2..]),
        }
    }

    fn open_group(&mut self) -> String {
        if self.skips("?#") {
            self.until(")");
            return String::new();
        }
        self.outer.push(self.flags);
        let Some(after) = self.rest.strip_prefix('?') else { return "(".into() };
        self.out.assertions |= match after.as_bytes() {
            [b'=' | b'!', ..] => Assertions::AHEAD,
            [b'<', b'=' | b'!', ..] => Assertions::BEHIND,
            _ => Assertions::empty(),
        };
        let (letters, rest) = after.split_at(
            after.len() - after.trim_start_matches(['i', 'x', 's', 'm', 'd', 'w', '-']).len(),
        );
        if letters.is_empty() || !rest.starts_with([')', ':']) {
            return "(".into();
        }
        let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
        let named = [
            ('i', Flags::CASELESS),
            ('x', Flags::COMMENTS),
            ('s', Flags::DOT_ALL),
            ('m', Flags::MULTILINE),
            ('d', Flags::UNIX_LINES),
        ];
        for (letter, flag) in named.into_iter().filter(|(letter, _)| letters.contains(*letter)) {
            self.flags.set(flag, on.contains(letter) && !off.contains(letter));
        }
        if rest.starts_with(')') {
            self.outer.pop();
        }
        self.rest = &rest[1..];
        format!("(?{}i{}", if self.flags.contains(Flags::CASELESS) { "" } else { "-" }, &rest[..1])
    }

    fn open_class(&mut self) -> String {
        let name = self.rest.strip_prefix(':').and_then(|rest| rest.split_once(":]"));
        if let Some((name, rest)) =
            name.filter(|(name, _)| !name.is_empty() && !name.contains([']', '[', ':']))
        {
            self.rest = rest;
            return self.property(name.trim_start_matches('^'), name.starts_with('^'));
        }
        self.classes += 1;
        let opening = if self.skips("^") { "[^" } else { "[" };
        format!("{opening}{}", if self.skips("]") { r"\]" } else { "" })
    }

    fn set(&mut self, members: &str, is_inverted: bool) -> String {
        self.follows_set = true;
        format!("[{}{members}]", if is_inverted { "^" } else { "" })
    }

    fn property(&mut self, name: &str, is_inverted: bool) -> String {
        let members = match &*name.to_ascii_lowercase() {
            "alnum" => r"\p{Alphabetic}\d".into(),
            "blank" => r"\t\p{Zs}".into(),
            "graph" => r"[^\s\p{Cc}\p{Cn}]".into(),
            "print" => r"[^\s\p{Cc}\p{Cn}]\p{Zs}".into(),
            "punct" => r"\p{P}".into(),
            "word" => r"\w".into(),
            "xdigit" => r"\d\p{Hex_Digit}".into(),
            _ => format!(r"\p{{{name}}}"),
        };
        self.set(&members, is_inverted)
    }

    fn escape(&mut self) -> String {
        let Some(letter) = self.next() else { return r"\".into() };
        let (is_upper, is_ascii) = (letter.is_ascii_uppercase(), self.shape.is_ascii);
        let point = match letter {
            'Q' => return self.until(r"\E").chars().map(literal).collect(),
            'w' | 'W' => return self.set(if is_ascii { "0-9A-Z_a-z" } else { r"\w" }, is_upper),
            'd' | 'D' => return self.set(if is_ascii { "0-9" } else { r"\d" }, is_upper),
            's' | 'S' => return self.set(if is_ascii { r"\t-\r\x20" } else { r"\s" }, is_upper),
            'h' | 'H' => return self.set(r"\t\p{Zs}", is_upper),
            'v' | 'V' => return self.set(LINE_BREAKS, is_upper),
            'p' | 'P' if self.rest.starts_with('{') && self.rest.contains('}') => {
                let name = &self.until("}")[1..];
                return self.property(name, is_upper);
            }
            'Z' if self.classes == 0 => return self.end_of_last_line(),
            '1'..='9' | 'A' | 'B' | 'G' | 'R' | 'b' | 'k' | 'z' if self.classes == 0 => {
                self.out.assertions |= match letter {
                    'A' => Assertions::START,
                    'z' => Assertions::END,
                    'b' | 'B' => Assertions::BEHIND | Assertions::AHEAD,
                    _ => Assertions::empty(),
                };
                return format!(r"\{letter}");
            }
            // Named characters and grapheme clusters are not in the engine.
            'N' | 'X' | 'p' | 'P' => None,
            'a' => Some(7),
            'e' => Some(0x1b),
            'f' => Some(0xc),
            'n' => Some(0xa),
            'r' => Some(0xd),
            't' => Some(9),
            'c' => self.next().map(|it| u32::from(it) & 0x1f),
            '0' => self.number(8, 1, 3),
            'x' if self.skips("{") => self.number(16, 1, 6).filter(|_| self.skips("}")),
            'x' => self.number(16, 1, 2),
            'U' => self.number(16, 8, 8),
            'u' => match self.number(16, 4, 4) {
                Some(high @ 0xd800..0xdc00) if self.skips(r"\u") => {
                    self.number(16, 4, 4).map(|low| 0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff))
                }
                unit => unit,
            },
            _ => Some(letter.into()),
        };
        // The engine calls this an invalid escape.
        point
            .and_then(char::from_u32)
            .map_or_else(|| r"\q".into(), |it| format!(r"\x{{{:x}}}", u32::from(it)))
    }
}

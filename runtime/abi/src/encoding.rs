//! The grammar of `@encode` strings.
//!
//! [`split_type`] finds where a type ends, and [`Type::of`] says what it is, one level at a time.
//! Both are `const`, as the Rust API works out at compile time how its values are passed.

/// What the outermost level of one type's encoding says. Inner types are left as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type<'a> {
    /// One letter: a number, `void`, `Class`, `SEL` or `char *`.
    Simple(Simple),
    /// `?`: a function, or whatever else the compiler cannot describe.
    Unknown,
    /// `@`, with what stood in quotes after it: a class's name, protocols, both or nothing.
    Object(&'a [u8]),
    /// `@?`, with the signature that stood in angle brackets after it, or nothing.
    Block(&'a [u8]),
    /// `^`, with the type pointed at.
    Pointer(&'a [u8]),
    /// `j`, with the type of each half.
    Complex(&'a [u8]),
    /// `[3i]`: the count, and the element's type.
    Array(usize, &'a [u8]),
    /// `{Tag=…}`: the tag, which is `?` if there is none, and the fields.
    Struct(&'a [u8], Fields<'a>),
    /// `(Tag=…)`, likewise.
    Union(&'a [u8], Fields<'a>),
    /// `b3`: the width in bits.
    BitField(usize),
}

/// A type that one letter encodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simple {
    /// As C spells it.
    pub name: &'static str,
    /// In bytes, which is its alignment too.
    pub size: usize,
    /// Whether it is a floating-point number.
    pub is_float: bool,
}

impl Simple {
    const fn of(letter: u8) -> Option<Self> {
        let (name, size) = match letter {
            b'v' => ("void", 0),
            b'B' => ("BOOL", 1),
            b'c' => ("char", 1),
            b'C' => ("unsigned char", 1),
            b's' => ("short", 2),
            b'S' => ("unsigned short", 2),
            // `l` is 32 bits even where `long` is 64, which is encoded as `q`.
            b'i' | b'l' => ("int", 4),
            b'I' | b'L' => ("unsigned", 4),
            b'q' => ("long", 8),
            b'Q' => ("unsigned long", 8),
            b't' => ("__int128", 16),
            b'T' => ("unsigned __int128", 16),
            b' ' => ("_Float16", 2),
            b'f' => ("float", 4),
            b'd' => ("double", 8),
            b'D' => ("long double", 8),
            b'*' => ("char *", 8),
            b'#' => ("Class", 8),
            b':' => ("SEL", 8),
            _ => return None,
        };
        Some(Self { name, size, is_float: matches!(letter, b' ' | b'f' | b'd' | b'D') })
    }
}

impl<'a> Type<'a> {
    /// Reads exactly one type, passing over its qualifiers. `None` if it is not well formed.
    pub const fn of(encoding: &'a [u8]) -> Option<Self> {
        Some(match unqualified(encoding) {
            b"?" => Self::Unknown,
            b"@" => Self::Object(b""),
            b"@?" => Self::Block(b""),
            [b'@', b'"', name @ .., b'"'] => Self::Object(name),
            [b'@', b'?', b'<', signature @ .., b'>'] => Self::Block(signature),
            [b'^', pointee @ ..] => Self::Pointer(pointee),
            [b'j', half @ ..] => Self::Complex(half),
            [b'[', inside @ .., b']'] => match split_number(inside) {
                (Some(count), element) => Self::Array(count, element),
                _ => return None,
            },
            [open @ b'{', inside @ .., b'}'] | [open @ b'(', inside @ .., b')'] => {
                let (tag, fields) = match split_through(inside, b'=') {
                    ([tag @ .., b'='], fields) => (tag, Fields(fields)),
                    (tag, _) => (tag, Fields(b"")),
                };
                if *open == b'{' { Self::Struct(tag, fields) } else { Self::Union(tag, fields) }
            }
            [b'b', width @ ..] => match split_number(width) {
                (Some(width), []) => Self::BitField(width),
                _ => return None,
            },
            &[letter] => match Simple::of(letter) {
                Some(simple) => Self::Simple(simple),
                None => return None,
            },
            _ => return None,
        })
    }
}

/// The fields of a structure or a union. An ivar's encoding names them, and `@encode` does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    /// Takes the next field's type.
    pub const fn next_type(&mut self) -> Option<&'a [u8]> {
        let (first, rest) = match self.0 {
            [] => return None,
            [b'"', name @ ..] => split(split_through(name, b'"').1, true),
            unnamed => split(unnamed, false),
        };
        self.0 = rest;
        Some(first)
    }
}

/// The letters before a type, and the type. They say `const`, `in`, `inout`, `out`, `bycopy`,
/// `byref`, `oneway` and `_Atomic`.
pub const fn split_qualifiers(encoding: &[u8]) -> (&[u8], &[u8]) {
    let mut rest = encoding;
    while let [b'r' | b'n' | b'N' | b'o' | b'O' | b'R' | b'V' | b'A', after @ ..] = rest {
        rest = after;
    }
    split_before(encoding, rest)
}

/// The type without its qualifiers.
pub const fn unqualified(encoding: &[u8]) -> &[u8] {
    split_qualifiers(encoding).1
}

/// The first type, with its qualifiers, and what follows. A type that is cut short takes it all.
#[doc(alias = "SkipFirstType")]
pub const fn split_type(encoding: &[u8]) -> (&[u8], &[u8]) {
    split(encoding, false)
}

const fn split(encoding: &[u8], fields_are_named: bool) -> (&[u8], &[u8]) {
    let mut body = unqualified(encoding);
    while let [b'^' | b'j', inner @ ..] = body {
        body = unqualified(inner);
    }
    let rest = match body {
        [] => body,
        [b'{', inside @ ..] => after_closing(inside, b'{', b'}'),
        [b'(', inside @ ..] => after_closing(inside, b'(', b')'),
        [b'[', inside @ ..] => after_closing(inside, b'[', b']'),
        [b'@', b'?', b'<', inside @ ..] => after_closing(inside, b'<', b'>'),
        [b'@', b'?', rest @ ..] => rest,
        [b'@', b'"', name @ ..] => match split_through(name, b'"').1 {
            // A type follows the name, which is therefore the next field's.
            [next, ..] if fields_are_named && *next != b'"' => body.split_at(1).1,
            rest => rest,
        },
        [b'b', width @ ..] => split_number(width).1,
        [_, rest @ ..] => rest,
    };
    split_before(encoding, rest)
}

/// The types in a method's encoding, each with its qualifiers and without its frame offset: the
/// result, the receiver, the selector, then the arguments.
pub fn method_types(encoding: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = encoding;
    core::iter::from_fn(move || {
        let (first, after) = split_type(rest);
        let offset = after.iter().take_while(|byte| matches!(byte, b'+' | b'-' | b'0'..=b'9'));
        rest = &after[offset.count()..];
        (!first.is_empty()).then_some(first)
    })
}

/// Whether two methods take and return the same types. Qualifiers do not count, and nor does a
/// block's signature if only one of the two gives it.
pub fn methods_agree(one: &[u8], other: &[u8]) -> bool {
    let agree = |(one, other)| match (unqualified(one), unqualified(other)) {
        (b"@?", block) | (block, b"@?") => block.starts_with(b"@?"),
        (one, other) => one == other,
    };
    method_types(one).count() == method_types(other).count()
        && method_types(one).zip(method_types(other)).all(agree)
}

/// An ivar's encoding as `@encode` would give it: without the names of fields and classes.
pub fn without_names(encoding: &[u8]) -> impl Iterator<Item = u8> {
    encoding.split(|&byte| byte == b'"').step_by(2).flatten().copied()
}

/// `rest` is an end of `whole`.
const fn split_before<'a>(whole: &'a [u8], rest: &[u8]) -> (&'a [u8], &'a [u8]) {
    whole.split_at(whole.len() - rest.len())
}

/// Splits after the first `mark`, or else at the end.
const fn split_through(text: &[u8], mark: u8) -> (&[u8], &[u8]) {
    let mut rest = text;
    while let [byte, after @ ..] = rest {
        rest = after;
        if *byte == mark {
            break;
        }
    }
    split_before(text, rest)
}

/// Other brackets are not counted, as the tag of a C++ template need not balance them.
const fn after_closing(mut inside: &[u8], open: u8, close: u8) -> &[u8] {
    let mut depth = 1usize;
    while depth > 0 {
        let [byte, rest @ ..] = inside else { break };
        depth = depth + (*byte == open) as usize - (*byte == close) as usize;
        inside = rest;
    }
    inside
}

/// The leading digits' value, if there are any, and what follows them. It saturates.
const fn split_number(mut text: &[u8]) -> (Option<usize>, &[u8]) {
    let (length, mut number) = (text.len(), 0usize);
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        number = number.saturating_mul(10).saturating_add((*digit - b'0') as usize);
        text = rest;
    }
    (if text.len() < length { Some(number) } else { None }, text)
}

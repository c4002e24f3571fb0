//! The size and shape of the C type that an `@encode` string describes.

/// No real type nests deeper, and reading one recurses.
const MAX_DEPTH: usize = 64;
const MAX_SIZE: usize = u32::MAX as usize;
const QUALIFIERS: &[u8] = b"rnNoORVA";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub size: usize,
    pub alignment: usize,
    /// If the type is made of one floating-point type and nothing else, that type's size.
    pub float_size: Option<usize>,
}

impl Layout {
    pub const POINTER: Self = Self::integer(8);
    const EMPTY: Self = Self { size: 0, alignment: 1, float_size: None };

    const fn integer(size: usize) -> Self {
        Self { size, alignment: size, float_size: None }
    }

    const fn float(size: usize) -> Self {
        Self { size, alignment: size, float_size: Some(size) }
    }

    fn times(self, count: usize) -> Option<Self> {
        Some(Self { size: self.size.checked_mul(count).filter(|&size| size <= MAX_SIZE)?, ..self })
    }

    fn with_member(self, member: Self, offset: usize) -> Self {
        let float_size = match (self.size, member.size) {
            (0, _) => member.float_size,
            (_, 0) => self.float_size,
            _ => self.float_size.filter(|_| self.float_size == member.float_size),
        };
        let size = self.size.max(offset + member.size);
        Self { size, alignment: self.alignment.max(member.alignment), float_size }
    }
}

/// The type without the letters that say `const`, `oneway` and so on.
pub fn unqualified(encoding: &[u8]) -> &[u8] {
    &encoding[encoding.iter().take_while(|byte| QUALIFIERS.contains(byte)).count()..]
}

/// Takes one type from the front. `None` if there is none, or it is not well formed.
pub fn take_type(rest: &mut &[u8]) -> Option<Layout> {
    take(rest, 0, false)
}

fn take(rest: &mut &[u8], depth: usize, in_named_fields: bool) -> Option<Layout> {
    *rest = unqualified(rest);
    let inner = |rest: &mut &[u8]| take(rest, depth + 1, in_named_fields);
    match rest.split_off_first().filter(|_| depth < MAX_DEPTH)? {
        b'v' | b'?' => Some(Layout::EMPTY),
        b'c' | b'C' | b'B' => Some(Layout::integer(1)),
        b's' | b'S' => Some(Layout::integer(2)),
        b'i' | b'I' | b'l' | b'L' => Some(Layout::integer(4)),
        b'q' | b'Q' | b'*' | b'#' | b':' => Some(Layout::POINTER),
        b't' | b'T' => Some(Layout::integer(16)),
        // Clang encodes a half-precision number as a space.
        b' ' => Some(Layout::float(2)),
        b'f' => Some(Layout::float(4)),
        b'd' => Some(Layout::float(8)),
        b'D' => Some(Layout::float(16)),
        b'j' => inner(rest)?.times(2),
        b'^' => inner(rest).map(|_| Layout::POINTER),
        b'@' => skip_object_detail(rest, in_named_fields).map(|()| Layout::POINTER),
        b'[' => {
            let count = take_count(rest)?;
            let element = inner(rest)?;
            *rest = rest.strip_prefix(b"]")?;
            element.times(count)
        }
        b'{' => take_fields(rest, b'}', depth + 1),
        b'(' => take_fields(rest, b')', depth + 1),
        _ => None,
    }
}

/// Skips an object's class name, or a block's signature.
fn skip_object_detail(rest: &mut &[u8], in_named_fields: bool) -> Option<()> {
    match rest {
        [b'?', b'<', ..] => {
            let mut depth = 0;
            let closes = |&byte: &u8| {
                depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                depth == 0
            };
            *rest = &rest[rest[1..].iter().position(closes)? + 2..];
        }
        [b'?', ..] => *rest = &rest[1..],
        [b'"', ..] => {
            // Where a type follows the name, it is the next field's name.
            let after = after_quoted(rest)?;
            if !in_named_fields || matches!(after, [b'"' | b'}' | b')' | b']', ..]) {
                *rest = after;
            }
        }
        _ => {}
    }
    Some(())
}

fn take_fields(rest: &mut &[u8], close: u8, depth: usize) -> Option<Layout> {
    let name_length = rest.iter().position(|&byte| byte == b'=' || byte == close)?;
    *rest = &rest[name_length + usize::from(rest[name_length] == b'=')..];
    let (mut whole, mut used_bits) = (Layout::EMPTY, 0);
    while *rest.first()? != close {
        let is_named = rest.starts_with(b"\"");
        if is_named {
            *rest = after_quoted(rest)?;
        }
        if close == b')' {
            used_bits = 0;
        }
        if let Some(after) = rest.strip_prefix(b"b") {
            *rest = after;
            // An encoding leaves out a bit-field's type, so take the usual one.
            let width = take_count(rest).filter(|&width| width <= 64)?;
            let unit: usize = if width > 32 { 64 } else { 32 };
            if width == 0 || used_bits % unit + width > unit {
                used_bits = used_bits.next_multiple_of(unit);
            }
            used_bits += width;
            let storage = Layout { size: used_bits.div_ceil(8), ..Layout::integer(unit / 8) };
            whole = whole.with_member(storage, 0);
        } else {
            let member = take(rest, depth, is_named)?;
            let offset = used_bits.div_ceil(8).next_multiple_of(member.alignment);
            used_bits = (offset + member.size) * 8;
            whole = whole.with_member(member, offset);
        }
    }
    *rest = &rest[1..];
    Layout { size: whole.size.next_multiple_of(whole.alignment), ..whole }.times(1)
}

fn after_quoted(text: &[u8]) -> Option<&[u8]> {
    Some(&text[text[1..].iter().position(|&byte| byte == b'"')? + 2..])
}

fn take_count(rest: &mut &[u8]) -> Option<usize> {
    let digits = rest.split_off(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
    str::from_utf8(digits).ok()?.parse().ok()
}

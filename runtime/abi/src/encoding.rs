//! The little languages in metadata: `@encode` strings, ivar layouts and property attributes.

use alloc::vec::Vec;

/// The types in a method's encoding, each with its qualifiers and without its frame offset: the
/// result, the receiver, the selector, then the arguments.
pub fn method_types(encoding: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = encoding;
    core::iter::from_fn(move || {
        let (first, after) = rest.split_at(type_length(rest));
        let offset = after.iter().take_while(|byte| matches!(byte, b'+' | b'-' | b'0'..=b'9'));
        rest = &after[offset.count()..];
        (!first.is_empty()).then_some(first)
    })
}

/// Whether two methods take and return the same types. Qualifiers do not count, and nor does a
/// block's signature if only one of the two gives it.
pub fn methods_agree(one: &[u8], other: &[u8]) -> bool {
    fn unqualified(encoding: &[u8]) -> &[u8] {
        &encoding[encoding.iter().take_while(|byte| b"rnNoORV".contains(byte)).count()..]
    }
    let agree = |(one, other)| match (unqualified(one), unqualified(other)) {
        (b"@?", block) | (block, b"@?") => block.starts_with(b"@?"),
        (one, other) => one == other,
    };
    method_types(one).count() == method_types(other).count()
        && method_types(one).zip(method_types(other)).all(agree)
}

/// How many bytes of `encoding` its first type takes. A type that is cut short takes them all.
pub fn type_length(encoding: &[u8]) -> usize {
    let is_prefix = |byte: &&u8| b"rnNoORVAj^".contains(byte);
    let prefix = encoding.iter().take_while(is_prefix).count();
    let body = &encoding[prefix..];
    prefix
        + match body {
            [] => 0,
            [b'{' | b'(' | b'[', ..] => bracketed_length(body),
            [b'@', b'?', b'<', ..] => 2 + bracketed_length(&body[2..]),
            [b'@', b'?', ..] => 2,
            [b'@', b'"', name @ ..] => {
                name.iter().position(|&byte| byte == b'"').map_or(body.len(), |end| end + 3)
            }
            [b'b', width @ ..] => 1 + width.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            _ => 1,
        }
}

fn bracketed_length(text: &[u8]) -> usize {
    let mut depth = 0;
    let closes = |byte: &u8| {
        match byte {
            b'{' | b'(' | b'[' | b'<' => depth += 1,
            b'}' | b')' | b']' | b'>' => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    text.iter().position(closes).map_or(text.len(), |last| last + 1)
}

/// The words that an ivar layout marks. Each byte skips its high nibble's worth of words, then
/// marks its low nibble's worth.
pub fn layout_words(layout: &[u8]) -> impl Iterator<Item = usize> {
    let (mut bytes, mut run) = (layout.iter(), 0..0);
    core::iter::from_fn(move || {
        while run.is_empty() {
            let byte = usize::from(*bytes.next()?);
            run = run.end + (byte >> 4)..run.end + (byte >> 4) + (byte & 0xf);
        }
        run.next()
    })
}

/// The name and value of each attribute in a property's string, such as `T@"Box",&,N,V_box`.
pub fn property_attributes(attributes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> + Clone {
    attributes.split(|&byte| byte == b',').filter_map(|attribute| match attribute {
        // A name longer than one letter is quoted.
        [b'"', quoted @ ..] => {
            let end = quoted.iter().position(|&byte| byte == b'"')?;
            Some((&quoted[..end], &quoted[end + 1..]))
        }
        _ => attribute.split_at_checked(1),
    })
}

/// The string that [`property_attributes`] reads these from.
pub fn join_property_attributes<'a>(
    attributes: impl Iterator<Item = (&'a [u8], &'a [u8])>,
) -> Vec<u8> {
    let mut joined = Vec::new();
    for (name, value) in attributes {
        let comma: &[u8] = if joined.is_empty() { b"" } else { b"," };
        let quote: &[u8] = if name.len() > 1 { b"\"" } else { b"" };
        for piece in [comma, quote, name, quote, value] {
            joined.extend_from_slice(piece);
        }
    }
    joined
}

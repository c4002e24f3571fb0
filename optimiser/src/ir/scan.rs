//! Splits a line of IR, with regard for its brackets and its quoted text.

use std::borrow::Cow;

/// Each byte outside quotes, with its place and how many brackets are open round it.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8, usize)> {
    let (mut depth, mut is_quoted) = (0usize, false);
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        is_quoted ^= byte == b'"';
        match byte {
            _ if is_quoted => return None,
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        Some((at, byte, depth))
    })
}

fn split(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let ends = unquoted(text).filter(move |&(_, byte, depth)| byte == separator && depth == 0);
    let mut start = 0;
    let parts = ends.map(|(at, ..)| at).chain([text.len()]);
    parts.map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim())
}

/// The items of a list with commas.
pub fn items(text: &str) -> impl Iterator<Item = &str> {
    split(text, b',').filter(|item| !item.is_empty())
}

/// The words of a line. What is in brackets or quotes stays in one.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    split(text, b' ').filter(|word| !word.is_empty())
}

/// What is inside the bracket that `text` starts with, and what follows its partner.
pub fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (end, ..) = unquoted(text).find(|&(.., depth)| depth == 0)?;
    Some((text.get(1..end)?, &text[end + 1..]))
}

/// Where `part`, which was cut from `whole`, starts in it.
pub fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

/// The name that `text` starts with, from its sigil on.
pub fn leading_name(text: &str) -> &str {
    let rest = &text[1..];
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-$._".contains(c)),
    };
    &text[..1 + length.unwrap_or(rest.len())]
}

fn names(text: &str, sigil: u8) -> impl Iterator<Item = &str> {
    unquoted(text).filter(move |it| it.1 == sigil).map(|(at, ..)| leading_name(&text[at..]))
}

pub fn locals(text: &str) -> impl Iterator<Item = &str> {
    names(text, b'%')
}

pub fn globals(text: &str) -> impl Iterator<Item = &str> {
    names(text, b'@')
}

/// The text with each local for which `rename` has a new name replaced.
pub fn rename_locals<'a>(text: &'a str, rename: impl Fn(&str) -> Option<String>) -> Cow<'a, str> {
    let (mut renamed, mut copied) = (String::new(), 0);
    for name in locals(text) {
        if let Some(new) = rename(name) {
            let start = offset(text, name);
            renamed.extend([&text[copied..start], &new]);
            copied = start + name.len();
        }
    }
    if copied == 0 { text.into() } else { (renamed + &text[copied..]).into() }
}

/// A name without its sigil and quotes.
pub fn bare(name: &str) -> &str {
    name[1..].trim_matches('"')
}

/// The name of a global, in quotes if it needs them, which is how LLVM prints it.
pub fn global(bare: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    if bare.chars().all(is_plain) { format!("@{bare}") } else { format!("@\"{bare}\"") }
}

/// The text that a quoted string stands for: `\5C` and `\\` are each a backslash.
pub fn unescape(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let code = after.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = after.get(if code.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn escape(text: &str) -> String {
    let escape_one = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    text.bytes().map(escape_one).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_quotes_keep_their_contents_together() {
        let list = r#"ptr @"a, (b", <2 x i8> <i8 1, i8 2>, ptr sret({ i8, i8 }) %x"#;
        assert_eq!(items(list).count(), 3);
        assert_eq!(Vec::from_iter(words("ptr sret({ i8, i8 }) %x")).len(), 3);
        assert_eq!(bracketed(r#"(a, (b), ")") #1"#), Some((r#"a, (b), ")""#, " #1")));
    }

    #[test]
    fn a_sigil_in_a_string_is_no_name() {
        let line = r#"call void asm "%1 @x", ""(ptr %2, ptr @"\01-[A %3]")"#;
        assert_eq!(Vec::from_iter(locals(line)), ["%2"]);
        assert_eq!(Vec::from_iter(globals(line)), [r#"@"\01-[A %3]""#]);
    }

    #[test]
    fn escaping_goes_both_ways() {
        assert_eq!(unescape(&escape("größe\\\":")), "größe\\\":");
        assert_eq!(unescape(r"a\\b"), r"a\b");
    }
}

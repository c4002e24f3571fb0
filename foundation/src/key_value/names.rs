//! Keys and key paths as text.

use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::string::String;

use crate::algorithms::memo::Memo;
use crate::define::constant::Literal;
use crate::define::*;
use crate::text::concrete::{chars, string_of};

pub fn text_of(key: &Object) -> Result<String> {
    Ok(chars(key)?.to_utf8())
}

/// A word that stands for this key's text, and for no other, for good. `None` if no method or ivar
/// can be named after it.
#[inline(always)]
pub fn identity(key: &Object) -> Result<Option<usize>> {
    #[inline(never)]
    fn as_selector(key: &Object) -> Result<Option<usize>> {
        let name = CString::new(text_of(key)?).ok();
        Ok(name.map(|name| Sel::register(&name).name().as_ptr() as usize))
    }
    let is_tagged = (key.as_ptr() as isize) < 0;
    if is_tagged || Literal::of(key).is_some() {
        Ok(Some(key.as_ptr() as usize))
    } else {
        as_selector(key)
    }
}

/// A name made from a key. After a prefix that is a word, the key starts with a capital.
pub fn name_for(prefix: &str, key: &str, suffix: &str) -> CString {
    let mut name = [prefix, key, suffix].concat().into_bytes();
    if let (2.., Some(initial)) = (prefix.len(), name.get_mut(prefix.len())) {
        initial.make_ascii_uppercase();
    }
    CString::new(name).unwrap_or_default()
}

/// The rest of a key that starts with `@`.
#[inline]
pub fn after_at_sign(key: &Object) -> Result<Option<Owned>> {
    text_of(key)?.strip_prefix('@').map(string_of).transpose()
}

/// A path's first key and the rest of it, if it has a dot.
#[inline]
pub fn split(path: &Object) -> Result<Option<(Owned, Owned)>> {
    let Some(literal) = Literal::of(path) else { return split_anew(path) };
    let text = literal.bytes();
    let Some(dot) = text.iter().position(|&byte| byte == b'.') else { return Ok(None) };

    // The parts of a literal are made literals too: there are few, and they are quick as keys.
    static PARTS: Memo<[Literal; 2]> = Memo::new();
    let parts = PARTS.kept(text, || Some([lasting(&text[..dot])?, lasting(&text[dot + 1..])?]));
    match parts {
        Some([key, rest]) => Ok(Some((key.as_object().owned(), rest.as_object().owned()))),
        None => split_anew(path),
    }
}

fn lasting(text: &[u8]) -> Option<Literal> {
    Some(Literal::new(Box::leak(CString::new(text).ok()?.into_boxed_c_str())))
}

#[inline(never)]
fn split_anew(path: &Object) -> Result<Option<(Owned, Owned)>> {
    let text = text_of(path)?;
    let Some((key, rest)) = text.split_once('.') else { return Ok(None) };
    Ok(Some((string_of(key)?, string_of(rest)?)))
}

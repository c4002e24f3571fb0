//! Keys and key paths as text.

use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::string::String;
use core::ops::Deref;

use memchr::memchr;

use crate::algorithms::memo::Memo;
use crate::algorithms::text::Text;
use crate::define::constant::Literal;
use crate::define::*;
use crate::text::concrete::{chars, fixed_text, string};
use crate::text::tagged::Short;

pub fn text_of(key: &Object) -> Result<String> {
    Ok(chars(key)?.to_utf8())
}

/// A word that stands for this key's text, and for no other, for good. `None` if no method or ivar
/// can be named after it.
#[inline(always)]
pub fn identity(key: &Object) -> Result<Option<usize>> {
    #[inline(never)]
    fn as_selector(key: &Object) -> Result<Option<usize>> {
        static SELECTORS: Memo<Sel> = Memo::new();
        let selector = |text: &[u8]| {
            let register = || CString::new(text).ok().map(|name| Sel::register(&name));
            SELECTORS.kept(text, register).copied().or_else(register)
        };
        let selector = match chars(key)?.text() {
            Text::Ascii(ascii) => selector(ascii),
            wide => selector(wide.to_utf8().as_bytes()),
        };
        Ok(selector.map(|selector| selector.name().as_ptr() as usize))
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
#[inline(always)]
pub fn after_at_sign(key: &Object) -> Result<Option<Owned>> {
    #[inline(never)]
    fn of_any(key: &Object) -> Result<Option<Owned>> {
        let key = chars(key)?;
        (key.text().get(0) == Some(AT_SIGN)).then(|| string(key.text().after(1))).transpose()
    }
    const AT_SIGN: u16 = b'@' as u16;
    match fixed_text(key, &mut Short::default()) {
        Some(text) if text.get(0) != Some(AT_SIGN) => Ok(None),
        _ => of_any(key),
    }
}

pub enum Part {
    Lasting(&'static Object),
    Made(Owned),
}

impl Deref for Part {
    type Target = Object;

    #[inline(always)]
    fn deref(&self) -> &Object {
        match self {
            Self::Lasting(literal) => literal,
            Self::Made(string) => string,
        }
    }
}

/// A path's first key and the rest of it, if it has a dot.
#[inline(always)]
pub fn split(path: &Object) -> Result<Option<[Part; 2]>> {
    // The parts of a literal are made literals too: there are few, and they are quick as keys.
    static PARTS: Memo<Option<[Literal; 2]>> = Memo::new();
    let parts = |text: &[u8]| match memchr(b'.', text) {
        Some(dot) => Some(Some([lasting(&text[..dot])?, lasting(&text[dot + 1..])?])),
        None => Some(None),
    };
    let kept = Literal::of(path)
        .and_then(|path| PARTS.kept_by_hash(path.bytes(), path.hash(), || parts(path.bytes())));
    match kept {
        Some(Some(parts)) => Ok(Some(parts.each_ref().map(|part| Part::Lasting(part.as_object())))),
        Some(None) => Ok(None),
        None => split_anew(path),
    }
}

fn lasting(text: &[u8]) -> Option<Literal> {
    Some(Literal::new(Box::leak(CString::new(text).ok()?.into_boxed_c_str())))
}

#[inline(never)]
fn split_anew(path: &Object) -> Result<Option<[Part; 2]>> {
    let path = chars(path)?;
    let text = path.text();
    let Some(dot) = text.units().position(|unit| unit == u16::from(b'.')) else { return Ok(None) };
    Ok(Some([string(text.slice(0..dot))?, string(text.after(dot + 1))?].map(Part::Made)))
}

//! What a key names in a class, searched for in the order that Apple documents.

use bare_objc_abi::encoding::unqualified;
use bare_objc_runtime::Ivar;

use super::names::{identity, name_for, text_of};
use crate::define::*;
use crate::messaging::recall::{Answer, Recall};
use crate::messaging::signature::of_method;

/// How a property's type is made an object. Tags here are words, which are quick to copy.
#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
pub enum Kind {
    Object,
    /// With this letter as its encoding.
    Number(u8),
    Other,
}

impl Kind {
    fn of(encoding: &CStr) -> Self {
        match *unqualified(encoding.to_bytes()) {
            [b'@' | b'#', ..] => Self::Object,
            [letter] if b"BcCsSiIlLqQfd".contains(&letter) => Self::Number(letter),
            _ => Self::Other,
        }
    }
}

/// A to-many property's methods, for an array.
#[derive(Clone, Copy)]
pub struct Indexed {
    pub count: Sel,
    pub at: At,
}

#[derive(Clone, Copy)]
pub enum At {
    /// `objectIn<Key>AtIndex:`
    Index(Sel),
    /// `<key>AtIndexes:`
    Indexes(Sel),
}

/// A to-many property's methods, for a set.
#[derive(Clone, Copy)]
pub struct Unordered {
    pub count: Sel,
    pub enumerator: Sel,
    pub member: Sel,
}

#[derive(Clone, Copy)]
#[repr(usize)]
pub enum Access {
    Undefined,
    Method(Sel, Kind),
    /// It counts only if the class [allows](super::keys::allows_ivars) that.
    Ivar(Ivar, Kind),
    Isa,
    Indexed(Indexed),
    Unordered(Unordered),
}

impl Answer for Access {
    const BLANK: Self = Self::Undefined;
}

#[inline(always)]
pub fn getter(class: Class, key: &Object) -> Result<Access> {
    static FOUND: Recall<Access> = Recall::new();
    recall(&FOUND, class, key, find_getter)
}

#[inline(always)]
pub fn setter(class: Class, key: &Object) -> Result<Access> {
    static FOUND: Recall<Access> = Recall::new();
    recall(&FOUND, class, key, find_setter)
}

/// Its `validate<Key>:error:`.
pub fn validator(class: Class, key: &Object) -> Result<Option<Sel>> {
    method_for(class, "validate", &text_of(key)?, ":error:")
}

#[inline(always)]
fn recall(
    found: &Recall<Access>,
    class: Class,
    key: &Object,
    find: fn(Class, &str) -> Result<Access>,
) -> Result<Access> {
    let Some(name) = identity(key)? else { return Ok(Access::Undefined) };
    found.get(class, name, move || match text_of(key)? {
        key if key.is_empty() || key.contains('\0') => Ok(Access::Undefined),
        key => find(class, &key),
    })
}

fn find_getter(class: Class, key: &str) -> Result<Access> {
    if let Some(method) = accessor(class, &["get", "", "is", "_get", "_"], key, "")? {
        return Ok(method);
    }
    if let Some(count) = method_for(class, "countOf", key, "")? {
        if let Some(at) = method_for(class, "objectIn", key, "AtIndex:")? {
            return Ok(Access::Indexed(Indexed { count, at: At::Index(at) }));
        }
        if let Some(at) = method_for(class, "", key, "AtIndexes:")? {
            return Ok(Access::Indexed(Indexed { count, at: At::Indexes(at) }));
        }
        if let Some(enumerator) = method_for(class, "enumeratorOf", key, "")?
            && let Some(member) = method_for(class, "memberOf", key, ":")?
        {
            return Ok(Access::Unordered(Unordered { count, enumerator, member }));
        }
    }
    Ok(if key == "isa" { Access::Isa } else { ivar(class, key) })
}

fn find_setter(class: Class, key: &str) -> Result<Access> {
    Ok(accessor(class, &["set", "_set"], key, ":")?.unwrap_or_else(|| ivar(class, key)))
}

/// The selector that is named so, if the class's instances have a method for it.
pub fn method_for(class: Class, prefix: &str, key: &str, suffix: &str) -> Result<Option<Sel>> {
    let selector = Sel::register(&name_for(prefix, key, suffix));
    Ok(class.responds_to(selector)?.then_some(selector))
}

/// The first such method that takes an argument for each colon of the suffix, and no more.
fn accessor(class: Class, prefixes: &[&str], key: &str, suffix: &str) -> Result<Option<Access>> {
    for prefix in prefixes {
        let Some(selector) = method_for(class, prefix, key, suffix)? else { continue };
        let Some(signature) = of_method(class, selector)? else { continue };
        if let ([value, _, _], "") | ([_, _, _, value], ":") = (&*signature.slots, suffix) {
            return Ok(Some(Access::Method(selector, Kind::of(&value.encoding))));
        }
    }
    Ok(None)
}

/// The first such ivar. Foundation's own, pointers and bit-fields have no type that can be boxed.
fn ivar(class: Class, key: &str) -> Access {
    let usable = |prefix| {
        let ivar = class.ivar(&name_for(prefix, key, "")).filter(|ivar| ivar.offset() > 0)?;
        let (kind, encoding) = (Kind::of(ivar.encoding()), unqualified(ivar.encoding().to_bytes()));
        (kind != Kind::Other || encoding.starts_with(b"{")).then_some(Access::Ivar(ivar, kind))
    };
    ["_", "_is", "", "is"].into_iter().find_map(usable).unwrap_or(Access::Undefined)
}

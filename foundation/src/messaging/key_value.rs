//! `valueForKey:` and `setValue:forKey:`: an accessor if there is one, and else an ivar.

use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use super::call::{Call, objc_msgSend};
use super::signature::parse;
use crate::collections::array::elements_or_none;
use crate::collections::dictionary::{dictionary, pairs_or_none};
use crate::plain::encoding::unqualified;
use crate::plain::scalar::Scalar;
use crate::program::exception::exception;
use crate::support::raise::Site;
use crate::support::*;
use crate::text::concrete::string_constants;
use crate::text::formatting::describe;
use crate::values::null::{null, or_null};
use crate::values::number::number;
use crate::values::value::{as_scalar, bytes_of, size_of_type, value};

string_constants! { NSUndefinedKeyException = c"NSUnknownKeyException"; }

unsafe extern "C" {
    fn object_getIvar();
    fn object_setIvarWithStrongDefault();
}

methods! { pub const KEYS for NSObject {
    "accessInstanceVariablesDirectly" => fn accesses_ivars(_class) -> bool { true }

    "valueForKey:" => fn get(&self, key: Any) -> Result<Option<Owned>> {
        let site = site(self, "valueForKey:");
        get(site, site.require(key, "the key")?)
    }

    "setValue:forKey:" => fn set(&self, value: Any, key: Any) -> Result<()> {
        let site = site(self, "setValue:forKey:");
        set(site, value, site.require(key, "the key")?)
    }

    "dictionaryWithValuesForKeys:" => fn get_all(&self, keys: Any) -> Result<Owned> {
        let pair = |key: Owned| send::value_for_key(self, &key).map(|value| (key, or_null(value)));
        dictionary(elements_or_none(keys)?.into_iter().map(pair).collect::<Result<_>>()?)
    }

    "setValuesForKeysWithDictionary:" => fn set_all(&self, values: Any) -> Result<()> {
        let set = |(key, value): &(Owned, Owned)| {
            send::set_value(self, Some(&**value).filter(|&it| it != null()), key)
        };
        pairs_or_none(values)?.iter().try_for_each(set)
    }

    "valueForUndefinedKey:" => fn get_undefined(&self, key: Any) -> Result<Id> {
        Err(undefined(site(self, "valueForUndefinedKey:"), key)?)
    }

    "setValue:forUndefinedKey:" => fn set_undefined(&self, _value: Any, key: Any) -> Result<()> {
        Err(undefined(site(self, "setValue:forUndefinedKey:"), key)?)
    }

    "setNilValueForKey:" => fn set_nil(&self, key: Any) -> Result<()> {
        let (class, address, key) = (self.class(), self.as_ptr(), describe(key)?);
        Err(raise!(
            NSInvalidArgumentException,
            "[<{class} {address:p}> setNilValueForKey]: \
             could not set nil as the value for the key {key}."
        ))
    }
} }

fn undefined(Site { receiver, selector }: Site, key: Any) -> Result<Exception> {
    let (class, address, name) = (receiver.class(), receiver.as_ptr(), describe(key)?);
    let reason = format!(
        "[<{class} {address:p}> {selector}]: \
         this class is not key value coding-compliant for the key {name}."
    );
    let details = [
        (literal!(c"NSTargetObjectUserInfoKey"), receiver),
        (literal!(c"NSUnknownUserInfoKey"), key.unwrap_or(null())),
    ];
    let details = dictionary(details.map(|(key, value)| (key.retain(), value.retain())).into())?;
    exception(NSUndefinedKeyException.as_object(), &reason, Some(details))
}

/// A key, from which the names of accessors and ivars are made.
struct Key(String);

impl Key {
    /// After a prefix that is a word, the key starts with a capital.
    fn name(&self, prefix: &str, suffix: &str) -> Option<CString> {
        let mut name = Vec::with_capacity(prefix.len() + self.0.len() + suffix.len() + 1);
        name.extend(prefix.bytes().chain(self.0.bytes()).chain(suffix.bytes()));
        if let Some(first) = name.get_mut(prefix.len()).filter(|_| prefix.len() > 1) {
            first.make_ascii_uppercase();
        }
        CString::new(name).ok().filter(|_| !self.0.is_empty())
    }

    /// A call of the first such method that the receiver has.
    fn accessor(&self, site: Site, prefixes: &[&str], suffix: &str) -> Result<Option<Call>> {
        for name in prefixes.iter().filter_map(|prefix| self.name(prefix, suffix)) {
            let selector = Sel::register(&name);
            let Some(types) = site.receiver.class().method_encoding(selector)? else { continue };
            let signature = Arc::new(parse(site, types)?);
            let (mut call, slots) = (Call::new(signature.clone()), &signature.slots);
            if slots.len() == 3 + suffix.len() && slots[1..3].iter().all(|slot| slot.size == 8) {
                call.value_mut(&slots[1])
                    .copy_from_slice(&(site.receiver.as_ptr() as usize).to_le_bytes());
                call.value_mut(&slots[2])
                    .copy_from_slice(&(selector.name().as_ptr() as usize).to_le_bytes());
                return Ok(Some(call));
            }
        }
        Ok(None)
    }

    /// The first such ivar. Foundation's own, and bit-fields, have no type that can be boxed.
    fn ivar(&self, object: &Object) -> Result<Option<bare_objc_runtime::Ivar>> {
        if !send::accesses_ivars(send::class(object)?.as_object())? {
            return Ok(None);
        }
        let names = ["_", "_is", "", "is"].into_iter().filter_map(|prefix| self.name(prefix, ""));
        let mut ivars = names.filter_map(|name| object.class().ivar(&name));
        Ok(ivars.find(|ivar| ivar.offset() > 0 && is_boxable(ivar.encoding())))
    }
}

fn is_boxable(encoding: &CStr) -> bool {
    unqualified(encoding.to_bytes())
        .first()
        .is_some_and(|letter| b"@#BcCsSiIlLqQfd{".contains(letter))
}

fn is_object(encoding: &CStr) -> bool {
    matches!(unqualified(encoding.to_bytes()), [b'@' | b'#', ..])
}

fn get(site: Site, name: &Object) -> Result<Option<Owned>> {
    let (object, key) = (site.receiver, Key(chars(name)?.to_utf8()));
    if let Some(mut call) = key.accessor(site, &["get", "", "is", "_"], "")? {
        // SAFETY: the call has the method's own types.
        unsafe { call.make(objc_msgSend as *const ()) }?;
        let result = &call.signature.slots[0];
        return match result.size {
            0 => Ok(None),
            // SAFETY: the method has just returned it.
            _ if is_object(&result.encoding) => Ok(unsafe { keep(call.word(result) as Id) }),
            _ => to_object(&result.encoding, call.value(result)).map(Some),
        };
    }
    if key.0 == "isa" {
        return Ok(Some(object.class().as_object().retain()));
    }
    let Some(ivar) = key.ivar(object)? else { return send::value_for_undefined_key(object, name) };
    let size = size_of_type(site, ivar.encoding().to_bytes())?;
    // SAFETY: the object has that ivar, of that type.
    unsafe {
        if is_object(ivar.encoding()) {
            return ffi::catching(object_getIvar as *const (), (object, ivar.as_ptr()));
        }
        to_object(ivar.encoding(), c_array(object.as_ptr().cast::<u8>().add(ivar.offset()), size))
            .map(Some)
    }
}

fn set(site: Site, value: Any, name: &Object) -> Result<()> {
    let (object, key) = (site.receiver, Key(chars(name)?.to_utf8()));
    if let Some(mut call) = key.accessor(site, &["set", "_set"], ":")? {
        let slot = &call.signature.clone().slots[3];
        let Some(bytes) = to_bytes(site, &slot.encoding, value)? else {
            return send::set_nil_value(object, name);
        };
        call.value_mut(slot).copy_from_slice(&bytes);
        // SAFETY: the call has the method's own types.
        return unsafe { call.make(objc_msgSend as *const ()) };
    }
    let Some(ivar) = key.ivar(object)? else {
        return send::set_value_for_undefined_key(object, value, name);
    };
    let Some(bytes) = to_bytes(site, ivar.encoding(), value)? else {
        return send::set_nil_value(object, name);
    };
    // SAFETY: the object has that ivar, of that type.
    unsafe {
        if is_object(ivar.encoding()) {
            return ffi::catching(
                object_setIvarWithStrongDefault as *const (),
                (object, ivar.as_ptr(), value),
            );
        }
        copy_out(&bytes, object.as_ptr().cast::<u8>().cast_mut().add(ivar.offset()));
    }
    Ok(())
}

/// A number in an `NSNumber`, and anything else in an `NSValue`.
fn to_object(encoding: &CStr, bytes: &[u8]) -> Result<Owned> {
    if let Some(scalar) = as_scalar(encoding.to_bytes(), bytes) {
        return number(scalar);
    }
    // An ivar's encoding names the fields of a structure, in quotes, and `@encode` does not.
    let unnamed: Vec<u8> =
        encoding.to_bytes().split(|&byte| byte == b'"').step_by(2).flatten().copied().collect();
    value(&CString::new(unnamed).unwrap_or_default(), bytes)
}

/// `None` if the value is nil, and the type has no nil. A string will do for a number.
fn to_bytes(site: Site, encoding: &CStr, value: Any) -> Result<Option<Vec<u8>>> {
    if is_object(encoding) {
        return Ok(Some((id_of(value) as usize).to_le_bytes().into()));
    }
    let (Some(value), size) = (value, size_of_type(site, encoding.to_bytes())?) else {
        return Ok(None);
    };
    let scalar: Scalar = match unqualified(encoding.to_bytes()) {
        b"B" => send::bool_value(value)?.into(),
        b"f" => (send::double_value(value)? as f32).into(),
        b"d" => send::double_value(value)?.into(),
        &[letter] if b"cCsSiIlLqQ".contains(&letter) => send::long_long_value(value)?.into(),
        _ => return bytes_of(Site { receiver: value, ..site }, size).map(Some),
    };
    Ok(Some(scalar.to_bits().to_le_bytes()[..size].into()))
}

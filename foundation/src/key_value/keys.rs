//! `valueForKey:` and `setValue:forKey:`: an accessor if there is one, and else an ivar.
#![allow(unsafe_code)]

use alloc::format;

use super::accessors::{Access, Kind, getter, setter, validator};
use super::boxing::{call_getter, call_setter, read_ivar, write_ivar};
use super::to_many;
use crate::collections::array::{NSArray, elements_or_none};
use crate::collections::dictionary::{NSDictionary, dictionary, pairs_or_none};
use crate::define::*;
use crate::text::formatting::describe;
use crate::text::string::NSString;
use crate::values::null::{null, or_null};

string_constants! { NSUndefinedKeyException = c"NSUnknownKeyException"; }

category!(NSObject (NSKeyValueCoding): KEYS);

methods! { const KEYS for NSObject as Keys {
    "accessInstanceVariablesDirectly" => pub fn accesses_ivars(_class) -> bool { true }

    "valueForKey:" => pub fn value_for_key(&self, key: &NSString) -> Result<Option<Owned>> {
        get(self, key)
    }

    "setValue:forKey:" => pub fn set_value(&self, value: Any, key: &NSString) -> Result<()> {
        set(self, value, key)
    }

    "dictionaryWithValuesForKeys:" => fn get_all(&self, keys: Option<&NSArray>) -> Result<Owned> {
        let pair =
            |key: Owned| self.value_for_key(key.treat_as()).map(|value| (key, or_null(value)));
        dictionary(elements_or_none(keys)?.into_iter().map(pair).collect::<Result<_>>()?)
    }

    "setValuesForKeysWithDictionary:" =>
    fn set_all(&self, values: Option<&NSDictionary>) -> Result<()> {
        let set = |(key, value): &(Owned, Owned)| {
            self.set_value(Some(&**value).filter(|&it| it != null()), key.treat_as())
        };
        pairs_or_none(values)?.iter().try_for_each(set)
    }

    "validateValue:forKey:error:" =>
    pub unsafe fn validate_value(
        &self,
        value: *mut Id,
        key: &NSString,
        error: *mut Id,
    ) -> Result<bool> {
        let Some(selector) = validator(self.class(), key)? else { return Ok(true) };
        // SAFETY: a method of that name takes these two addresses, by the convention that names it.
        unsafe { ffi::send(self, selector, (value, error)) }
    }

    "valueForUndefinedKey:" =>
    pub fn value_for_undefined_key(&self, key: &NSString) -> Result<Owned> {
        Err(undefined(self, "valueForUndefinedKey:", key)?)
    }

    "setValue:forUndefinedKey:" =>
    pub fn set_value_for_undefined_key(&self, _value: Any, key: &NSString) -> Result<()> {
        Err(undefined(self, "setValue:forUndefinedKey:", key)?)
    }

    "setNilValueForKey:" => pub fn set_nil_value(&self, key: &NSString) -> Result<()> {
        let (class, address, key) = (self.class(), self.as_ptr(), describe(Some(key))?);
        Err(raise!(
            NSInvalidArgumentException,
            "[<{class} {address:p}> setNilValueForKey]: \
             could not set nil as the value for the key {key}."
        ))
    }
} }

fn undefined(receiver: &Object, selector: &str, key: &Object) -> Result<Exception> {
    let (class, address, name) = (receiver.class(), receiver.as_ptr(), describe(Some(key))?);
    let reason = format!(
        "[<{class} {address:p}> {selector}]: \
         this class is not key value coding-compliant for the key {name}."
    );
    let details = [
        (literal!(c"NSTargetObjectUserInfoKey"), receiver),
        (literal!(c"NSUnknownUserInfoKey"), key),
    ];
    let details = dictionary(details.map(|(key, value)| (key.retain(), value.retain())).into())?;
    Ok(exception(NSUndefinedKeyException, format_args!("{reason}"), Some(&details)))
}

pub fn allows_ivars(object: &Object) -> Result<bool> {
    Object::accesses_ivars(object.reported_class()?.unwrap_or(object.class()))
}

/// `NSObject`'s own `valueForKey:`, for a class that overrides that.
pub fn own_value(object: &Object, key: &NSString) -> Result<Option<Owned>> {
    get(object, key)
}

#[inline(always)]
fn get(object: &Object, key: &NSString) -> Result<Option<Owned>> {
    // SAFETY: each accessor and ivar was found in the object's class.
    unsafe {
        match getter(object.class(), key)? {
            Access::Method(selector, kind) => call_getter(object, selector, kind),
            Access::Ivar(ivar, kind) if allows_ivars(object)? => read_ivar(object, ivar, kind),
            Access::Isa => Ok(Some(object.class().as_object().retain())),
            Access::Indexed(methods) => to_many::array_of(object, methods).map(Some),
            Access::Unordered(methods) => to_many::set_of(object, methods).map(Some),
            _ => object.value_for_undefined_key(key),
        }
    }
}

#[inline(always)]
fn set(object: &Object, value: Any, key: &NSString) -> Result<()> {
    let fits = |kind| value.is_some() || kind == Kind::Object;
    // SAFETY: each accessor and ivar was found in the object's class.
    unsafe {
        match setter(object.class(), key)? {
            Access::Method(selector, kind) if fits(kind) => {
                call_setter(object, selector, kind, value)
            }
            Access::Method(..) => object.set_nil_value(key),
            Access::Ivar(ivar, kind) if allows_ivars(object)? => match fits(kind) {
                true => write_ivar(object, ivar, kind, value),
                false => object.set_nil_value(key),
            },
            _ => object.set_value_for_undefined_key(value, key),
        }
    }
}

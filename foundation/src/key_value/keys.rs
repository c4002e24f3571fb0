//! `valueForKey:` and `setValue:forKey:`: an accessor if there is one, and else an ivar.
#![allow(unsafe_code)]

use alloc::ffi::CString;
use alloc::format;
use alloc::sync::Arc;

use bare_objc_abi::encoding::{unqualified, without_names};
use bare_objc_abi::signature::Signature;

use crate::algorithms::memo::Memo;
use crate::algorithms::scalar::Scalar;
use crate::algorithms::utf16;
use crate::collections::array::{NSArray, elements_or_none};
use crate::collections::dictionary::{NSDictionary, dictionary, pairs_or_none};
use crate::define::*;
use crate::messaging::call::{Call, objc_msgSend};
use crate::messaging::signature::parse;
use crate::text::concrete::chars;
use crate::text::formatting::describe;
use crate::text::string::NSString;
use crate::values::null::{null, or_null};
use crate::values::number::{NSNumber, number};
use crate::values::value::{as_scalar, bytes_of, size_of_type, value};

string_constants! { NSUndefinedKeyException = c"NSUnknownKeyException"; }

unsafe extern "C" {
    fn object_getIvar();
    fn object_setIvarWithStrongDefault();
}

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

/// One way to make the name of an accessor or an ivar from a key, and the names made so far.
struct Naming<T: 'static> {
    prefixes: &'static [&'static str],
    suffix: &'static str,
    names: &'static Memo<u16, Vec<T>>,
}

static GETTER_NAMES: Memo<u16, Vec<Sel>> = Memo::new();
static SETTER_NAMES: Memo<u16, Vec<Sel>> = Memo::new();
static IVAR_NAMES: Memo<u16, Vec<CString>> = Memo::new();

const GETTERS: Naming<Sel> =
    Naming { prefixes: &["get", "", "is", "_"], suffix: "", names: &GETTER_NAMES };
const SETTERS: Naming<Sel> =
    Naming { prefixes: &["set", "_set"], suffix: ":", names: &SETTER_NAMES };
const IVARS: Naming<CString> =
    Naming { prefixes: &["_", "_is", "", "is"], suffix: "", names: &IVAR_NAMES };

impl<T> Naming<T> {
    /// In the order to try them. `None` if the key is empty, or has a zero in it.
    fn names_for(&self, key: &[u16], keep: fn(CString) -> T) -> Option<Arc<Vec<T>>> {
        let name = |prefix: &&str| {
            let mut name = [prefix, &*utf16::to_string(key), self.suffix].concat().into_bytes();
            // After a prefix that is a word, the key starts with a capital.
            if prefix.len() > 1 {
                name[prefix.len()].make_ascii_uppercase();
            }
            CString::new(name).ok().map(keep)
        };
        key.first().and_then(|_| self.names.get(key, || self.prefixes.iter().map(name).collect()))
    }
}

struct Accessor {
    selector: Sel,
    signature: Arc<Signature>,
}

impl Accessor {
    /// The first such method that the receiver has.
    #[inline]
    fn find(class: Class, naming: &Naming<Sel>, key: &[u16]) -> Result<Option<Self>> {
        let Some(names) = naming.names_for(key, |name| Sel::register(&name)) else {
            return Ok(None);
        };
        for &selector in names.iter() {
            // The method cache answers this, and has no encodings.
            if class.responds_to(selector)?
                && let Some(types) = class.method_encoding(selector)?
            {
                let signature = parse(types)?;
                let slots = &signature.slots;
                if slots.len() == 3 + naming.suffix.len()
                    && slots[1..3].iter().all(|slot| slot.size == 8)
                {
                    return Ok(Some(Self { selector, signature }));
                }
            }
        }
        Ok(None)
    }

    fn call_to(&self, receiver: &Object) -> Call {
        let (mut call, slots) = (Call::new(self.signature.clone()), &self.signature.slots);
        call.set_word(&slots[1], receiver.as_ptr() as usize);
        call.set_word(&slots[2], self.selector.name().as_ptr() as usize);
        call
    }

    /// # Safety
    /// It is one of the object's getters.
    unsafe fn get(&self, object: &Object) -> Result<Option<Owned>> {
        let result = &self.signature.slots[0];
        // SAFETY: each call has the method's own types, or reads its result's whole register.
        unsafe {
            if is_object(&result.encoding) {
                return ffi::send(object, self.selector, ());
            }
            if let Some(letter) = integer_letter(&result.encoding) {
                let bits: u64 = ffi::send(object, self.selector, ())?;
                return Scalar::from_bits(letter, bits).map(number).transpose();
            }
            let mut call = self.call_to(object);
            call.make(objc_msgSend as *const ())?;
            (result.size > 0).then(|| to_object(&result.encoding, call.value(result))).transpose()
        }
    }
}

/// The first such ivar. Foundation's own, and bit-fields, have no type that can be boxed.
fn ivar(object: &Object, key: &[u16]) -> Result<Option<bare_objc_runtime::Ivar>> {
    if !Object::accesses_ivars(object.reported_class()?.unwrap_or(object.class()))? {
        return Ok(None);
    }
    Ok(IVARS.names_for(key, |name| name).and_then(|names| {
        let mut ivars = names.iter().filter_map(|name| object.class().ivar(name));
        ivars.find(|ivar| ivar.offset() > 0 && is_boxable(ivar.encoding()))
    }))
}

fn integer_letter(encoding: &CStr) -> Option<u8> {
    match *unqualified(encoding.to_bytes()) {
        [letter @ (b'B' | b'c' | b'C' | b's' | b'S' | b'i' | b'I' | b'l' | b'L' | b'q' | b'Q')] => {
            Some(letter)
        }
        _ => None,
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

pub fn get(object: &Object, name: &NSString) -> Result<Option<Owned>> {
    let key = chars(name)?;
    if let Some(getter) = Accessor::find(object.class(), &GETTERS, &key)? {
        // SAFETY: it was found in the object's class.
        return unsafe { getter.get(object) };
    }
    if *key == b"isa".map(u16::from) {
        return Ok(Some(object.class().as_object().retain()));
    }
    let Some(ivar) = ivar(object, &key)? else {
        return object.value_for_undefined_key(name);
    };
    let size = size_of_type(ivar.encoding().to_bytes())?;
    // SAFETY: the object has that ivar, of that type.
    unsafe {
        if is_object(ivar.encoding()) {
            return ffi::catching(object_getIvar as *const (), (object, ivar.as_ptr()));
        }
        to_object(ivar.encoding(), c_array(object.as_ptr().cast::<u8>().add(ivar.offset()), size))
            .map(Some)
    }
}

fn set(object: &Object, value: Any, name: &NSString) -> Result<()> {
    let key = chars(name)?;
    if let Some(setter) = Accessor::find(object.class(), &SETTERS, &key)? {
        let (mut call, slot) = (setter.call_to(object), &setter.signature.slots[3]);
        let Some(bytes) = to_bytes(&slot.encoding, value)? else {
            return object.set_nil_value(name);
        };
        call.value_mut(slot).copy_from_slice(&bytes);
        // SAFETY: the call has the method's own types.
        return unsafe { call.make(objc_msgSend as *const ()) };
    }
    let Some(ivar) = ivar(object, &key)? else {
        return object.set_value_for_undefined_key(value, name);
    };
    let Some(bytes) = to_bytes(ivar.encoding(), value)? else {
        return object.set_nil_value(name);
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
    let unnamed: Vec<u8> = without_names(encoding.to_bytes()).collect();
    value(&CString::new(unnamed).unwrap_or_default(), bytes)
}

/// `None` if the value is nil, and the type has no nil. A string will do for a number.
fn to_bytes(encoding: &CStr, value: Any) -> Result<Option<Vec<u8>>> {
    if is_object(encoding) {
        return Ok(Some((id_of(value) as usize).to_le_bytes().into()));
    }
    let (Some(value), size) = (value, size_of_type(encoding.to_bytes())?) else {
        return Ok(None);
    };
    let scalar: Scalar = match unqualified(encoding.to_bytes()) {
        b"B" => value.treat_as::<NSNumber>().bool_value()?.into(),
        b"f" => (value.treat_as::<NSNumber>().double_value()? as f32).into(),
        b"d" => value.treat_as::<NSNumber>().double_value()?.into(),
        _ if integer_letter(encoding).is_some() => {
            value.treat_as::<NSNumber>().long_long_value()?.into()
        }
        _ => return bytes_of(value, size).map(Some),
    };
    Ok(Some(scalar.to_bits().to_le_bytes()[..size].into()))
}

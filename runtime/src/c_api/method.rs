//! Methods: finding, describing, adding and swapping them.

use alloc::vec::Vec;

use bare_objc_abi::encoding;

use super::convert::{copy_list, read_members};
use super::{aliases, export, export_throwing};
use crate::class::class_object::Class;
use crate::class::edit::{self, IfPresent};
use crate::class::id::Id;
use crate::class::lookup;
use crate::class::metadata::Imp;
use crate::class::method::Method;
use crate::class::selector::Sel;
use crate::class::text::Text;
use crate::message::forward::FORWARD;
use crate::message::resolve;
use crate::message::thrown::Thrown;

/// The resolver gets its chance, but the class is not initialised for this.
fn find_method(class: Option<Class>, name: Option<Sel>) -> Result<Option<&'static Method>, Thrown> {
    let Some((class, name)) = class.zip(name) else { return Ok(None) };
    match lookup::method(class.info(), name) {
        None => {
            Ok(resolve::implementation(class, name)?
                .and_then(|_| lookup::method(class.info(), name)))
        }
        found => Ok(found),
    }
}

fn implementation(class: Option<Class>, name: Option<Sel>) -> Result<Option<Imp>, Thrown> {
    let (Some(class), Some(name)) = (class, name) else { return Ok(None) };
    Ok(Some(resolve::for_send(class, name)?.unwrap_or(FORWARD)))
}

/// The result's type is at 0, and the receiver's at 1.
fn type_at(method: Option<&Method>, place: usize) -> Option<&'static [u8]> {
    encoding::method_types(method?.types?.bytes()).nth(place)
}

/// Fills a buffer as `strncpy` does.
///
/// # Safety
/// `buffer` is null or has room for `size` bytes.
unsafe fn fill(buffer: *mut u8, size: usize, text: Option<&[u8]>) {
    if !buffer.is_null() {
        let text = text.unwrap_or_default();
        // SAFETY: the buffer has `size` bytes, and no more than that are written.
        unsafe {
            buffer.write_bytes(0, size);
            buffer.copy_from_nonoverlapping(text.as_ptr(), text.len().min(size));
        }
    }
}

/// Defines each method, and returns the names of those that the class had already.
///
/// # Safety
/// Each array has `count` entries.
unsafe fn define_each(
    class: Option<Class>,
    arrays: (*const Sel, *const Option<Imp>, *const Option<Text>),
    count: u32,
    if_present: IfPresent,
) -> Vec<Sel> {
    let (names, imps, types) = arrays;
    // SAFETY: each array has an entry at every index below `count`.
    let methods = (0..count as usize)
        .map(|index| unsafe { (*names.add(index), *imps.add(index), *types.add(index)) });
    let was_present = |&(name, imp, types): &_| {
        class.is_none_or(|class| {
            edit::define_method(class.info(), name, imp, types, if_present).is_some()
        })
    };
    methods.filter(was_present).map(|(name, ..)| name).collect()
}

export_throwing!(
    fn class_getMethodImplementation(class: Option<Class>, name: Option<Sel>) -> Option<Imp> {
        fast!(class.and_then(|class| class.cache().get(name?)?.imp()).map(Some));
        implementation(class, name)
    }

    fn class_respondsToSelector(class: Option<Class>, name: Option<Sel>) -> bool {
        fast!(class.and_then(|class| class.cache().responds(name)));
        class.map_or(Ok(false), |class| resolve::responds(class, name))
    }

    fn class_getInstanceMethod(class: Option<Class>, name: Option<Sel>) -> Option<&'static Method> {
        find_method(class, name)
    }

    fn class_getClassMethod(class: Option<Class>, name: Option<Sel>) -> Option<&'static Method> {
        find_method(class.map(|class| class.info().metaclass().class), name)
    }

    fn object_getMethodImplementation(id: Id, name: Option<Sel>) -> Option<Imp> {
        implementation(id.class(), name)
    }
);

aliases! {
    class_respondsToMethod = class_respondsToSelector,
    class_lookupMethod = class_getMethodImplementation,
}

export!(
    fn class_copyMethodList(class: Option<Class>, count: Option<&mut u32>) -> *mut &'static Method {
        read_members(class, |members| copy_list(members.methods.iter(), count))
    }

    fn class_addMethod(
        class: Option<Class>,
        name: Option<Sel>,
        imp: Option<Imp>,
        types: Option<Text>,
    ) -> bool {
        let Some((class, name)) = class.zip(name) else { return false };
        edit::define_method(class.info(), name, imp, types, IfPresent::Keep).is_none()
    }

    fn class_replaceMethod(
        class: Option<Class>,
        name: Option<Sel>,
        imp: Option<Imp>,
        types: Option<Text>,
    ) -> Option<Imp> {
        edit::define_method(class?.info(), name?, imp, types, IfPresent::Replace)?
    }

    fn class_addMethodsBulk(
        class: Option<Class>,
        names: *const Sel,
        imps: *const Option<Imp>,
        types: *const Option<Text>,
        count: u32,
        refused_count: Option<&mut u32>,
    ) -> *mut Sel {
        // SAFETY: each array has `count` entries.
        copy_list(
            unsafe { define_each(class, (names, imps, types), count, IfPresent::Keep) },
            refused_count,
        )
    }

    fn class_replaceMethodsBulk(
        class: Option<Class>,
        names: *const Sel,
        imps: *const Option<Imp>,
        types: *const Option<Text>,
        count: u32,
    ) {
        // SAFETY: each array has `count` entries.
        unsafe { define_each(class, (names, imps, types), count, IfPresent::Replace) };
    }

    fn method_getName(method: Option<&Method>) -> Option<Sel> {
        Some(method?.name)
    }

    fn method_getTypeEncoding(method: Option<&Method>) -> Option<Text<'static>> {
        method?.types
    }

    fn method_getDescription(method: Option<&Method>) -> Option<&Method> {
        method
    }

    fn method_getImplementation(method: Option<&Method>) -> Option<Imp> {
        method?.imp()
    }

    fn method_setImplementation(method: Option<&Method>, imp: Option<Imp>) -> Option<Imp> {
        edit::set_implementation(method?, imp?)
    }

    fn method_exchangeImplementations(one: Option<&Method>, other: Option<&Method>) {
        if let Some((one, other)) = one.zip(other) {
            edit::exchange_implementations(one, other);
        }
    }

    fn method_getNumberOfArguments(method: Option<&Method>) -> u32 {
        let types = method.and_then(|method| method.types);
        types.map_or(0, |types| encoding::method_types(types.bytes()).skip(1).count() as u32)
    }

    fn method_copyReturnType(method: Option<&Method>) -> Option<Text<'static>> {
        method.map(|_| Text::copy_of(type_at(method, 0).unwrap_or_default()))
    }

    fn method_copyArgumentType(method: Option<&Method>, index: u32) -> Option<Text<'static>> {
        type_at(method, index as usize + 1).map(Text::copy_of)
    }

    fn method_getReturnType(method: Option<&Method>, buffer: *mut u8, size: usize) {
        // SAFETY: the program says how large its buffer is.
        unsafe { fill(buffer, size, type_at(method, 0)) }
    }

    fn method_getArgumentType(method: Option<&Method>, index: u32, buffer: *mut u8, size: usize) {
        // SAFETY: the program says how large its buffer is.
        unsafe { fill(buffer, size, type_at(method, index as usize + 1)) }
    }
);

//! Properties: their synthesised accessors, and their metadata.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr::{self, NonNull};

use bare_objc_abi::attributes;

use super::arc::autorelease;
use super::convert::{copy_list, read_members};
use super::{export, export_throwing};
use crate::class::class_object::Class;
use crate::class::edit::{self, IfPresent};
use crate::class::id::{Id, Obj};
use crate::class::lookup;
use crate::class::metadata::{Imp, Property};
use crate::class::text::Text;
use crate::message::entry::{throwing, with_return_address};
use crate::message::thrown::Thrown;
use crate::object::fast_attached::{try_get_atomic, try_set_atomic};
use crate::object::ivar;
use crate::object::property::{self, Acquire};
use crate::object::reshape;
use crate::platform::memory::allocate_or_stop;
use crate::refcount::autorelease::{ReturnAddress, give_to_caller};
use crate::refcount::fast::try_store_strong;
use crate::root::memory::objc_release;

/// C's `objc_property_attribute_t`.
#[repr(C)]
pub struct Attribute {
    name: Option<Text<'static>>,
    value: Option<Text<'static>>,
}

/// The string for a list of attributes. One with no value is left out.
///
/// # Safety
/// `attributes` has `count` entries.
pub unsafe fn join_attributes(attributes: *const Attribute, count: u32) -> Vec<u8> {
    // SAFETY: the array has an entry at every index below `count`.
    let attributes = (0..count as usize).map(|index| unsafe { &*attributes.add(index) });
    attributes::join(
        attributes
            .filter_map(|attribute| Some((attribute.name?.bytes(), attribute.value?.bytes()))),
    )
}

fn attributes_of(
    property: Option<&Property>,
) -> impl Iterator<Item = (&'static [u8], &'static [u8])> + Clone + use<> {
    attributes::parse(property.and_then(Property::attributes).map_or(&[], Text::bytes))
}

/// # Safety
/// The object has a strong ivar at `offset`, or that is 0, for the isa.
unsafe fn set(
    object: Obj,
    offset: usize,
    value: Id,
    acquire: Acquire,
    is_atomic: bool,
) -> Result<(), Thrown> {
    // SAFETY: a strong ivar is at any offset but 0, and a property that is the isa is set to a class.
    unsafe {
        if offset != 0 {
            return property::set(ivar::at(object, offset), value, acquire, is_atomic);
        }
        Class::from_address(value.bits())
            .map_or(Ok(()), |class| reshape::set_class(object, class.info()).map(drop))
    }
}

/// `None` for the isa.
///
/// # Safety
/// The object has a strong ivar at `offset`, or that is 0.
#[inline(always)]
unsafe fn strong_ivar(object: &Obj, offset: usize) -> Option<&Cell<Id>> {
    // SAFETY: the ivar is there, and the borrow lasts no longer than the object's.
    (offset != 0).then(|| unsafe { ivar::at(*object, offset) })
}

throwing!(
    fn get_property(object: Obj, caller: ReturnAddress, offset: usize, is_atomic: bool) -> Id {
        // SAFETY: the compiler gives the offset. The caller gets the count that the getter took.
        fast!(unsafe {
            strong_ivar(&object, offset).filter(|_| is_atomic).and_then(try_get_atomic).map(
                |value| {
                    if caller.hand_over(value) { value } else { autorelease(value) }
                },
            )
        });
        // SAFETY: as above.
        unsafe {
            match strong_ivar(&object, offset) {
                None => Ok(object.class().id()),
                Some(ivar) if is_atomic => give_to_caller(property::get_atomic(ivar)?, caller),
                Some(ivar) => Ok(ivar.get()),
            }
        }
    }
);

// The return address takes the place of the selector, which is not needed.
with_return_address! {
    #[unsafe(no_mangle)]
    fn objc_getProperty => get_property, "x1"
}

export_throwing!(
    fn objc_setProperty_atomic(object: Obj, _selector: usize, value: Id, offset: usize) {
        // SAFETY: the compiler gives the offset of a strong ivar, whose old count is released.
        fast!(unsafe {
            strong_ivar(&object, offset)
                .and_then(|ivar| try_set_atomic(ivar, value))
                .map(|old| objc_release(old))
        });
        // SAFETY: as above.
        unsafe { set(object, offset, value, Acquire::Retain, true) }
    }

    fn objc_setProperty_nonatomic(object: Obj, _selector: usize, value: Id, offset: usize) {
        // SAFETY: the compiler gives the offset of a strong ivar, whose old count is released.
        fast!(unsafe {
            strong_ivar(&object, offset)
                .and_then(|ivar| try_store_strong(ivar, value))
                .map(|old| objc_release(old))
        });
        // SAFETY: as above.
        unsafe { set(object, offset, value, Acquire::Retain, false) }
    }

    fn objc_setProperty_atomic_copy(object: Obj, _selector: usize, value: Id, offset: usize) {
        // SAFETY: the compiler gives the offset of a strong ivar.
        unsafe { set(object, offset, value, Acquire::Copy, true) }
    }

    fn objc_setProperty_nonatomic_copy(object: Obj, _selector: usize, value: Id, offset: usize) {
        // SAFETY: as above.
        unsafe { set(object, offset, value, Acquire::Copy, false) }
    }

    fn objc_setProperty(
        object: Obj,
        _selector: usize,
        offset: usize,
        value: Id,
        is_atomic: bool,
        copy: i8,
    ) {
        let acquire = match copy {
            0 => Acquire::Retain,
            2 => Acquire::MutableCopy,
            _ => Acquire::Copy,
        };
        // SAFETY: as above.
        unsafe { set(object, offset, value, acquire, is_atomic) }
    }

    fn objc_copyCppObjectAtomic(to: usize, from: usize, helper: Imp) {
        // SAFETY: the compiler gives the helper for these two objects.
        unsafe { property::copy_cxx_object(to, from, helper) }
    }
);

export!(
    fn objc_copyStruct(to: *mut u8, from: *const u8, size: usize, is_atomic: bool) {
        // SAFETY: the compiler gives two structures of this size.
        unsafe { property::copy_struct(to, from, size, is_atomic) }
    }

    fn class_getProperty(class: Option<Class>, name: Option<Text>) -> Option<&'static Property> {
        lookup::property(class?.info(), name?)
    }

    fn class_copyPropertyList(
        class: Option<Class>,
        count: Option<&mut u32>,
    ) -> *mut &'static Property {
        read_members(class, |members| copy_list(members.properties.iter().copied(), count))
    }

    fn class_addProperty(
        class: Option<Class>,
        name: Option<Text>,
        attributes: *const Attribute,
        count: u32,
    ) -> bool {
        class.zip(name).is_some_and(|(class, name)| {
            // SAFETY: the program says how many attributes there are.
            let attributes = unsafe { join_attributes(attributes, count) };
            edit::define_property(class.info(), name, &attributes, IfPresent::Keep)
        })
    }

    fn class_replaceProperty(
        class: Option<Class>,
        name: Option<Text>,
        attributes: *const Attribute,
        count: u32,
    ) {
        if let Some((class, name)) = class.zip(name) {
            // SAFETY: the program says how many attributes there are.
            edit::define_property(
                class.info(),
                name,
                &unsafe { join_attributes(attributes, count) },
                IfPresent::Replace,
            );
        }
    }

    fn property_getName(property: Option<&Property>) -> Option<Text<'static>> {
        Some(property?.name)
    }

    fn property_getAttributes(property: Option<&Property>) -> Option<Text<'static>> {
        property?.attributes()
    }

    fn property_copyAttributeValue(
        property: Option<&Property>,
        name: Option<Text>,
    ) -> Option<Text<'static>> {
        let name = name?.bytes();
        attributes_of(property)
            .find(|attribute| attribute.0 == name)
            .map(|(_, value)| Text::copy_of(value))
    }

    // One block holds the list and then its strings, so that one `free` takes them all.
    fn property_copyAttributeList(
        property: Option<&Property>,
        count: Option<&mut u32>,
    ) -> *mut Text<'static> {
        let mut strings = Vec::new();
        attributes_of(property).for_each(|(name, value)| strings.extend([name, value]));
        let length = strings.len() / 2;
        if let Some(count) = count {
            *count = length as u32;
        }
        if length == 0 {
            return ptr::null_mut();
        }
        let list_size = (length + 1) * size_of::<Attribute>();
        let list = allocate_or_stop::<Text>(
            list_size + strings.iter().map(|string| string.len() + 1).sum::<usize>(),
        );
        // SAFETY: the block is new and zeroed, and was sized for just these pointers and strings.
        unsafe {
            let mut next = list.cast::<u8>().add(list_size);
            for (index, string) in strings.into_iter().enumerate() {
                next.copy_from_nonoverlapping(NonNull::from(string).cast(), string.len());
                list.add(index).write(Text::from_ptr(next.cast()));
                next = next.add(string.len() + 1);
            }
        }
        list.as_ptr()
    }
);

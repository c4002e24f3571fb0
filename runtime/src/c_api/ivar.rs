//! Ivars: describing, adding, reading and writing them.

use super::convert::{change_members, copy_list, read_members};
use super::{export, export_throwing};
use crate::class::class_object::Class;
use crate::class::edit;
use crate::class::id::Id;
use crate::class::info::Members;
use crate::class::lookup;
use crate::class::metadata::Ivar;
use crate::class::text::Text;
use crate::message::thrown::Thrown;
use crate::object::ivar::{self, Ownership};

fn find(id: Id, name: Option<Text>) -> Option<&'static Ivar> {
    lookup::ivar(id.as_object()?.class().info(), name?)
}

/// # Safety
/// The ivar is one of the object's, and at least a word long.
unsafe fn get(id: Id, ivar: Option<&Ivar>) -> Result<Id, Thrown> {
    // SAFETY: the object has a word at the ivar's offset.
    id.as_object()
        .zip(ivar)
        .map_or(Ok(Id::NIL), |(object, ivar)| unsafe { ivar::get(object, ivar.offset()) })
}

/// # Safety
/// As for [`get`].
unsafe fn set(
    id: Id,
    ivar: Option<&'static Ivar>,
    value: Id,
    assumed: Ownership,
) -> Result<Option<&'static Ivar>, Thrown> {
    if let Some((object, ivar)) = id.as_object().zip(ivar) {
        // SAFETY: the object has a word at the ivar's offset.
        unsafe { ivar::set(object, ivar.offset(), value, assumed) }?;
    }
    Ok(ivar)
}

/// A layout can be set only until the class is registered.
fn set_layout(
    class: Option<Class>,
    layout: Option<Text>,
    field: fn(&mut Members) -> &mut Option<Text<'static>>,
) {
    change_members(class, |members| {
        if members.under_construction {
            *field(members) = layout.map(|layout| members.storage.keep_text(layout.bytes()));
        }
    });
}

export_throwing!(
    fn object_getIvar(id: Id, ivar: Option<&Ivar>) -> Id {
        // SAFETY: the program names an ivar of the object that holds a pointer.
        unsafe { get(id, ivar) }
    }

    fn object_setIvar(id: Id, ivar: Option<&'static Ivar>, value: Id) {
        // SAFETY: as in `object_getIvar`.
        unsafe { set(id, ivar, value, Ownership::Unretained) }.map(drop)
    }

    fn object_setIvarWithStrongDefault(id: Id, ivar: Option<&'static Ivar>, value: Id) {
        // SAFETY: as in `object_getIvar`.
        unsafe { set(id, ivar, value, Ownership::Strong) }.map(drop)
    }

    fn object_getInstanceVariable(
        id: Id,
        name: Option<Text>,
        value: *mut Id,
    ) -> Option<&'static Ivar> {
        let ivar = find(id, name);
        if !value.is_null() {
            // SAFETY: as in `object_getIvar`, and the program gives a place for the value.
            unsafe { value.write(get(id, ivar)?) };
        }
        Ok(ivar)
    }

    fn object_setInstanceVariable(id: Id, name: Option<Text>, value: Id) -> Option<&'static Ivar> {
        // SAFETY: as in `object_getIvar`.
        unsafe { set(id, find(id, name), value, Ownership::Unretained) }
    }

    fn object_setInstanceVariableWithStrongDefault(
        id: Id,
        name: Option<Text>,
        value: Id,
    ) -> Option<&'static Ivar> {
        // SAFETY: as in `object_getIvar`.
        unsafe { set(id, find(id, name), value, Ownership::Strong) }
    }
);

export!(
    fn class_getInstanceVariable(
        class: Option<Class>,
        name: Option<Text>,
    ) -> Option<&'static Ivar> {
        lookup::ivar(class?.info(), name?)
    }

    fn class_getClassVariable(class: Option<Class>, name: Option<Text>) -> Option<&'static Ivar> {
        find(class?.id(), name)
    }

    fn class_copyIvarList(class: Option<Class>, count: Option<&mut u32>) -> *mut &'static Ivar {
        read_members(class, |members| copy_list(members.ivars.iter().copied(), count))
    }

    fn class_addIvar(
        class: Option<Class>,
        name: Option<Text>,
        size: usize,
        alignment_log2: u8,
        types: Option<Text>,
    ) -> bool {
        class
            .and_then(|class| edit::add_ivar(class.info(), name, size, alignment_log2, types))
            .is_some()
    }

    fn class_getIvarLayout(class: Option<Class>) -> Option<Text<'static>> {
        read_members(class, |members| members.strong_layout)
    }

    fn class_getWeakIvarLayout(class: Option<Class>) -> Option<Text<'static>> {
        read_members(class, |members| members.weak_layout)
    }

    fn class_setIvarLayout(class: Option<Class>, layout: Option<Text>) {
        set_layout(class, layout, |members| &mut members.strong_layout);
    }

    fn class_setWeakIvarLayout(class: Option<Class>, layout: Option<Text>) {
        set_layout(class, layout, |members| &mut members.weak_layout);
    }

    fn ivar_getName(ivar: Option<&Ivar>) -> Option<Text<'static>> {
        ivar?.name
    }

    fn ivar_getTypeEncoding(ivar: Option<&Ivar>) -> Option<Text<'static>> {
        ivar?.types
    }

    fn ivar_getOffset(ivar: Option<&Ivar>) -> usize {
        ivar.map_or(0, Ivar::offset)
    }
);

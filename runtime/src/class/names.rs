//! Finding classes and protocols by name.

use alloc::vec::Vec;

use super::class_object::Class;
use super::name::Name;
use super::name_table::NameTable;
use super::protocol::Protocol;
use super::text::Text;
use crate::platform;
use crate::platform::lock::Lock;

static CLASSES: Lock<NameTable<Class>> = Lock::new(NameTable::new());
static PROTOCOLS: Lock<NameTable<Protocol>> = Lock::new(NameTable::new());

/// Returns whichever has the name afterwards: the first to ask for it.
fn claim<T: Copy>(names: &mut NameTable<T>, name: Text<'static>, value: T) -> T {
    let name = Name::new(name);
    names.find(name).unwrap_or_else(|| {
        names.add(name, value);
        value
    })
}

pub fn reserve_classes(count: usize) {
    CLASSES.lock().reserve(count);
}

/// If the name is taken, says so and leaves it to the class that has it.
#[inline(never)]
pub fn add_class(name: Text<'static>, class: Class) {
    let holder = claim(&mut CLASSES.lock(), name, class);
    if holder != class {
        platform::report(format_args!(
            "objc: duplicate class {name}: looking the name up finds the first"
        ));
    }
}

pub fn remove_class(name: Text, class: Class) {
    let (name, mut classes) = (Name::new(name), CLASSES.lock());
    if classes.find(name) == Some(class) {
        classes.remove(name);
    }
}

#[inline(always)]
pub fn find_class(name: Text) -> Option<Class> {
    let name = Name::new(name);
    CLASSES.lock().find(name)
}

pub fn all_classes() -> Vec<Class> {
    CLASSES.lock().values().collect()
}

#[inline(never)]
pub fn add_protocol(protocol: Protocol) {
    claim(&mut PROTOCOLS.lock(), protocol.name(), protocol);
}

#[inline(never)]
pub fn find_protocol(name: Text) -> Option<Protocol> {
    let name = Name::new(name);
    PROTOCOLS.lock().find(name)
}

pub fn all_protocols() -> Vec<Protocol> {
    PROTOCOLS.lock().values().collect()
}

//! Finding classes and protocols by name.

use alloc::vec::Vec;

use crate::base::lock::Lock;
use crate::base::platform;
use crate::data::literal_memo::LiteralMemo;
use crate::data::text::{Map, Text, new_map};
use crate::model::class::Class;
use crate::model::protocol::Protocol;

/// Each key is its value's own name, and lives as long as that does.
static CLASSES: Lock<Map<&'static [u8], Class>> = Lock::new(new_map());
static PROTOCOLS: Lock<Map<&'static [u8], Protocol>> = Lock::new(new_map());
static CLASS_LITERALS: LiteralMemo = LiteralMemo::new();

pub fn reserve_classes(count: usize) {
    CLASSES.lock().reserve(count);
}

/// If the name is taken, says so and leaves it to the class that has it.
pub fn add_class(name: Text, class: Class) {
    let holder = *CLASSES.lock().entry(name.bytes()).or_insert(class);
    if holder != class {
        platform::report(format_args!(
            "objc: duplicate class {name}: looking the name up finds the first"
        ));
    }
}

pub fn remove_class(name: Text, class: Class) {
    let mut classes = CLASSES.lock();
    if classes.get(name.bytes()) == Some(&class) {
        classes.remove(name.bytes());
        CLASS_LITERALS.forget(class.address());
    }
}

/// The class that this very literal named before.
#[inline(always)]
pub fn remembered_class(name: Text) -> Option<Class> {
    // SAFETY: only classes are remembered there, and each is forgotten before it is freed.
    unsafe { Class::from_address(CLASS_LITERALS.get(name)?.as_ptr() as usize) }
}

#[inline(never)]
pub fn find_class(name: Text) -> Option<Class> {
    let bytes = name.bytes();
    let classes = CLASSES.lock();
    classes.get(bytes).copied().inspect(|class| CLASS_LITERALS.remember(name, class.address()))
}

pub fn all_classes() -> Vec<Class> {
    CLASSES.lock().values().copied().collect()
}

pub fn add_protocol(protocol: Protocol) {
    PROTOCOLS.lock().entry(protocol.name().bytes()).or_insert(protocol);
}

pub fn find_protocol(name: Text) -> Option<Protocol> {
    PROTOCOLS.lock().get(name.bytes()).copied()
}

pub fn all_protocols() -> Vec<Protocol> {
    PROTOCOLS.lock().values().copied().collect()
}

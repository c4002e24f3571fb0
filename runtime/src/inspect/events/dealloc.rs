//! The `dealloc` topic.

use core::ptr::{self};

use super::traced_object;
use crate::class::id::Obj;
use crate::class::info::Info;
use crate::class::lookup;
use crate::class::selector::Sel;
use crate::inspect::Topic;
use crate::inspect::report::{Message, tell};
use crate::object::zone::Zone;
use crate::refcount::side_table::Record;

pub fn released_last(object: Obj) {
    if let Some(named) = traced_object(Topic::Retain, object) {
        tell!("release", "{} count 1 → 0", named);
    }
    let Some(named) = traced_object(Topic::Dealloc, object) else { return };
    let method = lookup::method(named.0, Sel::DEALLOC).map(|method| method.owner.info());
    match method.filter(|_| object.class().has_custom_dealloc()) {
        Some(owner) => {
            tell!("dealloc", "{} has no owner left: {} runs", named, Message(owner, Sel::DEALLOC))
        }
        None => tell!("dealloc", "{} has no owner left", named),
    }
}

pub fn destructing(object: Obj, info: Info) {
    if traced_object(Topic::Dealloc, object).is_some() {
        tell!("destruct", "{} lets go of its ivars", Message(info, Sel::CXX_DESTRUCT));
    }
}

pub fn clearing(object: Obj, record: &Record) {
    let Some(named) = traced_object(Topic::Dealloc, object) else { return };
    if !record.associations.is_empty() {
        tell!("associated", "{} lets go of its associated objects", named);
    }
}

pub fn freeing(object: Obj, zone: Option<&Zone>) {
    if let Some(named) = traced_object(Topic::Dealloc, object) {
        match zone.map(|zone| ptr::from_ref(zone) as u64) {
            Some(zone) => tell!("free", "{} goes back to the zone at {=u64:#x}", named, zone),
            None => tell!("free", "{} goes back to the heap", named),
        }
    }
}

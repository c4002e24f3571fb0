//! The `load` topic: categories, realising, `+load` and `+initialize`.

use crate::inspect::Traced;
use core::ptr::{self};
use core::sync::atomic::Ordering::Relaxed;

use super::traced;
use crate::class::class_lock::{self, Locked};
use crate::class::class_object::Class;
use crate::class::info::Info;
use crate::class::metadata::ClassFlags;
use crate::class::metadata::{Imp, Text};
use crate::class::method::Method;
use crate::class::selector::Sel;
use crate::inspect::report::Calls;
use crate::inspect::report::{Message, as_str, tell};
use crate::inspect::{Topic, ledger};
use crate::platform::lock::Lock;
use alloc::collections::BTreeMap;
use defmt::{Format, Formatter};

pub fn initializing(info: Info) {
    // `NSObject`'s comes before `main`, whatever the program does.
    let is_root = info.flags.contains(ClassFlags::DEFINES_DEFAULTS);
    if !is_root && (Topic::Alloc.covers(info) || Topic::Send.covers(info) || is_shown(info)) {
        tell!("initialize", "{} runs first", Message(info.metaclass(), Sel::INITIALIZE));
    }
}

/// The libraries' classes would bury the program's, so they are shown only when asked for by name.
fn is_shown(info: Info) -> bool {
    let is_librarys =
        ["NS", "_", "OS_", "XCTest"].iter().any(|it| as_str(info.name).starts_with(it));
    (!is_librarys || crate::inspect::names_classes()) && Topic::Load.covers(info)
}

/// `start` is where the compiler had put the class's own ivars.
pub fn realized(info: Info, start: u32, methods: usize) {
    if !is_shown(info) {
        return;
    }
    let (name, methods, end) = (as_str(info.name), methods as u64, info.ivars_end.load(Relaxed));
    tell!(
        "realise",
        "`{=str}` is read, with its {=u64} instance method(s); its ivars end at {=u32}",
        name,
        methods,
        end
    );
    if let slide @ 1.. = info.instance_start - start {
        tell!("slide", "its ivars move {=u32} bytes, past a superclass that has grown", slide);
    }
}

/// A category, as `Person (Sport)`.
#[derive(Clone, Copy)]
pub struct Category {
    class: Info,
    name: Text<'static>,
}

impl Format for Category {
    fn format(&self, formatter: Formatter) {
        defmt::write!(formatter, "{=str} ({=str})", as_str(self.class.name), as_str(self.name));
    }
}

/// The methods that have come from categories, by their addresses.
static CATEGORIES: Lock<BTreeMap<usize, Category>> = Lock::new(BTreeMap::new());

pub fn category_of(method: &Method) -> Option<Category> {
    CATEGORIES.lock().get(&ptr::from_ref(method).addr()).copied()
}

/// `half` is the class or its metaclass, which has just been given the category's methods.
pub fn category_attached(half: Info, name: Text<'static>, count: usize, locked: &Locked) {
    let (category, table) = (Category { class: half, name }, &half.members(locked).methods);
    for method in table.iter().take(count) {
        CATEGORIES.lock().insert(ptr::from_ref(method).addr(), category);
        if method.name == Sel::LOAD || !Topic::Load.covers(half) {
            continue;
        }
        let (message, site) = (Message(half, method.name), Calls::inside(method.imp()));
        match table.iter().skip(count).find(|older| older.name == method.name).map(category_of) {
            None => tell!(from site, "category", "{} adds {}", category, message),
            Some(None) => {
                tell!(from site, "category", "{} adds {}, which hides the class's own", category, message)
            }
            Some(Some(older)) => {
                tell!(from site, "category", "{} adds {}, which hides {}'s", category, message, older)
            }
        }
    }
}

pub fn calling_load(class: Class, imp: Imp) {
    let Some(info) = traced(Topic::Load, class) else { return };
    let (half, site) = (info.own_metaclass(), Calls::inside(Some(imp)));
    let method = half.members(&class_lock::lock()).methods.iter().find(|it| it.imp() == Some(imp));
    match method.and_then(category_of) {
        Some(category) => tell!(from site, "load", "`+load` of {} is called, not sent", category),
        None => {
            tell!(from site, "load", "`+load` of {=str} is called, not sent", as_str(info.name))
        }
    }
}

pub fn image_loaded() {
    ledger::make_zombie_class();
}

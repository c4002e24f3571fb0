//! Classes that are made, copied and disposed of at run time.

use alloc::boxed::Box;
use core::ptr;
use core::sync::atomic::Ordering::Relaxed;

use super::binding;
use super::class_lock::{self, Locked};
use super::class_object::Class;
use super::info::{Info, Members};
use super::metadata::{ClassFlags, EmittedClass};
use super::method::{Method, MethodTable};
use super::names;
use super::realize::{Blueprint, realize_duplicate, realize_pair};
use super::text::Text;
use crate::platform;

const CLASS_SIZE: usize = size_of::<EmittedClass>();

/// An empty class or metaclass, followed by `extra_bytes`. `None` if there is no memory for it.
fn blank(name: Text, flags: ClassFlags, extra_bytes: usize) -> Option<Blueprint> {
    let block =
        platform::allocate((CLASS_SIZE + binding::room_for_numbers()).checked_add(extra_bytes)?)?;
    let mut members = Members {
        under_construction: true,
        version: if flags.contains(ClassFlags::META) { 7 } else { 0 },
        strong_layout: Some(Text::new(c"")),
        weak_layout: Some(Text::new(c"")),
        ..Members::default()
    };
    let name = members.storage.keep_text(name.bytes());
    // SAFETY: the block is new, and realising it fills in its first two words.
    let class = unsafe { Class::install(block.cast(), name) };
    let (size, flags) = (CLASS_SIZE as u32, flags | ClassFlags::MADE_AT_RUN_TIME);
    Some(Blueprint {
        class,
        name,
        flags,
        instance_start: size,
        ivars_end: size,
        alignment: 1,
        members,
    })
}

/// A class that can be given ivars until it is registered. `None` if the name is taken.
pub fn allocate(superclass: Option<Info>, name: Text, extra_bytes: usize) -> Option<Info> {
    let locked = &mut *class_lock::lock();
    let is_unfit = |info: Info| info.is_metaclass() || info.members(locked).under_construction;
    if names::find_class(name).is_some() || superclass.is_some_and(is_unfit) {
        return None;
    }
    let mut class = blank(name, ClassFlags::empty(), extra_bytes)?;
    let Some(metaclass) = blank(name, ClassFlags::META, extra_bytes) else {
        // SAFETY: the block and the copy of the name are new, and nothing else points at them.
        unsafe {
            class.members.storage.free();
            platform::free(class.class.as_object().block());
        }
        return None;
    };
    if let Some(superclass) = superclass {
        binding::inherit(class.class, superclass.class);
        binding::inherit(metaclass.class, superclass.class.metaclass());
    }
    class.instance_start = superclass.map_or(0, |info| info.ivars_end.load(Relaxed));
    class.ivars_end = class.instance_start.max(size_of::<usize>() as u32);
    Some(realize_pair(class, metaclass, superclass, locked))
}

pub fn register(info: Info) {
    let is_new = finish_construction(info, &mut class_lock::lock());
    if is_new {
        names::add_class(info.name, info.class);
    } else {
        platform::report(format_args!(
            "objc: class {} is not under construction, so it cannot be registered",
            info.name
        ));
    }
}

fn finish_construction(info: Info, locked: &mut Locked) -> bool {
    let is_new = !info.is_metaclass() && info.members(locked).under_construction;
    if is_new {
        info.members_mut(locked).under_construction = false;
        info.own_metaclass().members_mut(locked).under_construction = false;
    }
    is_new
}

/// A registered sibling of `original`, with its metaclass and ivars, and a copy of each method.
/// It points into the original's metadata, so the original must outlive it.
pub fn duplicate(original: Info, name: Text, extra_bytes: usize) -> Option<Info> {
    let original = original.non_metaclass();
    let mut twin = blank(name, original.flags, extra_bytes)?;
    let mut locked = class_lock::lock();
    (twin.instance_start, twin.ivars_end) =
        (original.instance_start, original.ivars_end.load(Relaxed));
    twin.alignment = original.alignment() as u32;
    let (from, to) = (original.members(&locked), &mut twin.members);
    let copy = |method: &Method| Method::new(twin.class, method.name, method.types, method.imp());
    to.methods = MethodTable::new(from.methods.iter().map(copy).collect());
    (to.ivars, to.properties, to.protocols) =
        (from.ivars.clone(), from.properties.clone(), from.protocols.clone());
    (to.strong_layout, to.weak_layout, to.version) =
        (from.strong_layout, from.weak_layout, from.version);
    to.under_construction = false;
    let info = realize_duplicate(twin, original, &mut locked);
    drop(locked);
    names::add_class(info.name, info.class);
    Some(info)
}

/// Why a class cannot be disposed of, if it cannot.
pub fn obstacle_to_disposal(info: Info) -> Option<&'static str> {
    let locked = class_lock::lock();
    if info.is_metaclass() {
        Some("it is a metaclass")
    } else if info.original().is_some() {
        Some("it shares another class's metaclass")
    } else if !info.is_made_at_run_time() {
        Some("it was not made at run time")
    } else {
        let mut below = info.subclasses(&locked).chain(info.own_metaclass().subclasses(&locked));
        below.any(|subclass| subclass != info.own_metaclass()).then_some("it still has a subclass")
    }
}

/// # Safety
/// There is no [obstacle](obstacle_to_disposal), and the class is not used again.
pub unsafe fn dispose(info: Info) {
    names::remove_class(info.name, info.class);
    let halves = [info.own_metaclass(), info];
    let locked = &mut *class_lock::lock();
    halves.iter().for_each(|half| half.unlink(locked));
    super::edit::advance_generation(locked);
    for half in halves {
        let class = half.class;
        // SAFETY: `blank` and `realize_pair` allocated these, and nothing points at them now.
        unsafe {
            class.cache().free();
            half.members_mut(locked).methods.free();
            half.members_mut(locked).storage.free();
            drop(Box::from_raw(ptr::from_ref(half).cast_mut()));
            platform::free(class.as_object().block());
        }
    }
}

//! Changing a class at run time. Every change reaches each cache and each ready answer below it.

use alloc::boxed::Box;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicUsize};

use super::lookup;

use super::binding;
use super::class_lock::{self, Locked};
use super::class_object::Class;
use super::info::Info;
use super::metadata::{EmittedCategory, Imp, Ivar, Property};
use super::method::Method;
use super::names;
use super::protocol::Protocol;
use super::selector::Sel;
use super::text::Text;
use crate::platform::stop;

/// Grows after each change to what a look-up by name may find.
pub static GENERATION: AtomicUsize = AtomicUsize::new(1);

pub fn advance_generation(_: &mut Locked) {
    GENERATION.store(GENERATION.load(Relaxed) + 1, Release);
}

/// Tells the fast paths that these methods of `info` are new, or have new implementations.
fn methods_changed(info: Info, methods: &[Method], locked: &mut Locked) {
    info.walk_down(locked, |below, locked| {
        for method in methods {
            inspect!(cache_forgetting(below, method.name));
            below.class.cache().forget(method.name, locked);
        }
        true
    });
    info.add_traits(info.notice_methods(methods), locked);
    advance_generation(locked);
}

fn add_methods(info: Info, methods: Box<[Method]>, locked: &mut Locked) {
    if !methods.is_empty() {
        methods.iter().for_each(|method| binding::editing(info, method.name, locked));
        let methods = info.members_mut(locked).methods.add(methods);
        methods_changed(info, methods, locked);
    }
}

fn swap_implementation(method: &Method, imp: Option<Imp>, locked: &mut Locked) -> Option<Imp> {
    let owner = method.owner.info_if_realized().expect("only a realised class has methods");
    binding::editing(owner, method.name, locked);
    let old = method.swap_imp(imp);
    methods_changed(owner, core::slice::from_ref(method), locked);
    old
}

#[derive(Clone, Copy, PartialEq)]
pub enum IfPresent {
    Keep,
    Replace,
}

/// Gives the class a method. If it had one of its own, returns what implemented that.
#[doc(alias = "addMethod")]
pub fn define_method(
    info: Info,
    name: Sel,
    imp: Option<Imp>,
    types: Option<Text>,
    if_present: IfPresent,
) -> Option<Option<Imp>> {
    let locked = &mut *class_lock::lock();
    let members = info.members_mut(locked);
    match members.methods.find(name) {
        Some(method) if if_present == IfPresent::Keep => Some(method.imp()),
        // As in objc4, nil replaces nothing.
        Some(_) if imp.is_none() => Some(None),
        Some(method) => Some(swap_implementation(method, imp, locked)),
        None => {
            let types = members.storage.keep_text(types.map_or(&[], Text::bytes));
            add_methods(info, Box::new([Method::new(info.class, name, Some(types), imp)]), locked);
            None
        }
    }
}

pub fn set_implementation(method: &Method, imp: Imp) -> Option<Imp> {
    swap_implementation(method, Some(imp), &mut class_lock::lock())
}

pub fn exchange_implementations(one: &Method, other: &Method) {
    let locked = &mut *class_lock::lock();
    let first = swap_implementation(one, other.imp(), locked);
    swap_implementation(other, first, locked);
}

#[doc(alias = "attachCategories")]
pub fn attach_category(info: Info, category: &EmittedCategory) {
    let locked = &mut *class_lock::lock();
    for (half, methods, properties) in [
        (info, &category.instance_methods, &category.instance_properties),
        (info.own_metaclass(), &category.class_methods, &category.class_properties),
    ] {
        let members = half.members_mut(locked);
        members.properties.splice(..0, properties.entries());
        members.protocols.splice(..0, Protocol::list(&category.protocols));
        add_methods(half, Method::from_emitted(half.class, methods.entries()), locked);
        inspect!(category_attached(half, category.name, methods.entries().len(), locked));
    }
}

/// Returns false if the class adopts it already.
pub fn add_protocol(info: Info, protocol: Protocol) -> bool {
    let locked = &mut *class_lock::lock();
    let is_new = !lookup::adopts(info, protocol, locked);
    if is_new {
        info.members_mut(locked).protocols.insert(0, protocol);
        flush_caches(info, locked);
    }
    is_new
}

/// Returns whether anything changed. As in objc4, an inherited property counts as present.
pub fn define_property(info: Info, name: Text, attributes: &[u8], if_present: IfPresent) -> bool {
    let present = lookup::property(info, name);
    let locked = &mut *class_lock::lock();
    let members = info.members_mut(locked);
    let own = members.properties.iter().find(|property| property.name == name);
    match own {
        _ if present.is_some() && if_present == IfPresent::Keep => return false,
        Some(property) => {
            let new = members.storage.keep_text(attributes).as_ptr();
            if let Some(old) = NonNull::new(property.attributes.swap(new.as_ptr(), AcqRel)) {
                // SAFETY: as in objc4, replacing a property ends the life of its old attributes.
                unsafe { members.storage.discard_text(Text::from_ptr(old)) };
            }
        }
        None => {
            let property = Property::new(
                members.storage.keep_text(name.bytes()),
                members.storage.keep_text(attributes),
            );
            members.properties.insert(0, members.storage.keep(property));
        }
    }
    true
}

/// Returns `None` unless the class is under construction, the name is free and the size fits.
pub fn add_ivar(
    info: Info,
    name: Option<Text>,
    size: usize,
    alignment_log2: u8,
    types: Option<Text>,
) -> Option<()> {
    let locked = &mut *class_lock::lock();
    let members = info.members_mut(locked);
    let name = name.filter(|name| !name.bytes().is_empty());
    let is_taken = name.is_some() && members.ivars.iter().any(|ivar| ivar.name == name);
    if info.is_metaclass() || !members.under_construction || is_taken {
        return None;
    }
    let size = u32::try_from(size).ok()?;
    let offset = info
        .ivars_end
        .load(Relaxed)
        .checked_next_multiple_of(1u32.checked_shl(alignment_log2.into())?)?;
    info.ivars_end.store(offset.checked_add(size)?, Relaxed);
    info.alignment.fetch_max(1 << alignment_log2, Relaxed);
    let storage = &mut members.storage;
    let ivar = Ivar {
        offset: Some(storage.keep(AtomicU32::new(offset))),
        name: name.map(|name| storage.keep_text(name.bytes())),
        types: Some(storage.keep_text(types.map_or(&[], Text::bytes))),
        alignment_log2: alignment_log2.into(),
        size,
    };
    members.ivars.push(storage.keep(ivar));
    info.publish_answers(locked);
    Some(())
}

/// Moves a class, and its metaclass, below another.
pub fn set_superclass(info: Info, superclass: Info) {
    let locked = &mut *class_lock::lock();
    let (info, superclass) = (info.non_metaclass(), superclass.non_metaclass());
    let moves = [(info, superclass), (info.metaclass(), superclass.metaclass())];
    if moves.iter().any(|(half, parent)| parent.class.is_subclass_of(Some(half.class))) {
        stop!("superclass cycle: class {} cannot inherit from {}", info.name, superclass.name);
    }
    for (half, parent) in moves {
        binding::unbind_below(half, locked);
        half.unlink(locked);
        half.link(Some(parent), locked);
        half.refresh_below(locked);
        flush_caches(half, locked);
    }
}

/// Tells the fast paths that a class has been given another metaclass.
pub fn isa_changed(class: Class) {
    let info = class.info().non_metaclass();
    info.publish_answers(&mut class_lock::lock());
}

/// Empties the caches of a class and of all below it.
#[doc(alias = "flushCaches")]
pub fn flush_caches(info: Info, locked: &mut Locked) {
    info.walk_down(locked, |below, locked| {
        inspect!(cache_flushing(below));
        below.class.cache().forget_all(locked);
        true
    });
    advance_generation(locked);
}

/// Empties every cache that there is.
#[inline(never)]
pub fn flush_all_caches() {
    let classes = names::all_classes();
    let roots = classes
        .iter()
        .filter_map(|class| class.info_if_realized())
        .filter(|info| info.superclass().is_none());
    roots.for_each(|root| flush_caches(root, &mut class_lock::lock()));
}

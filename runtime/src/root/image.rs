//! Loading the image: what happens to the compiler's metadata before `main`.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::Relaxed;

use super::{builtin, ns_object};
use crate::ClassType;
use crate::class::binding;
use crate::class::class_lock;
use crate::class::class_object::Class;
use crate::class::edit;
use crate::class::info::Info;
use crate::class::metadata::{ClassFlags, EmittedCategory, EmittedClass, Imp, Text};
use crate::class::names;
use crate::class::protocol::Protocol;
use crate::class::realize;
use crate::class::selector::Sel;
use crate::class::selector_table;
use crate::message::call::call;
use crate::message::initialize;
use crate::message::thrown::Thrown;

/// The array of `$type` that the link script gathers in a section.
macro_rules! section {
    ($name:literal, $type:ty) => {{
        unsafe extern "C" {
            #[link_name = concat!("__start_", $name)]
            static START: usize;
            #[link_name = concat!("__stop_", $name)]
            static STOP: usize;
        }
        let count = (&raw const STOP as usize - &raw const START as usize) / size_of::<$type>();
        // SAFETY: the link script puts nothing but such entries between the two symbols.
        unsafe {
            core::slice::from_raw_parts(
                core::ptr::with_exposed_provenance::<$type>(&raw const START as usize),
                count,
            )
        }
    }};
}

/// The image's classes, in the order that they were linked. They have been loaded.
pub fn classes() -> impl Iterator<Item = Class> {
    section!("objc_classlist", Option<Class>).iter().flatten().copied()
}

/// An entry of a section, which is null once its class is found to be missing.
type Entry<T> = Cell<Option<&'static T>>;

/// The categories whose classes are not missing, with those classes.
///
/// # Safety
/// The classes have been loaded.
unsafe fn categories(
    list: &[Entry<EmittedCategory>],
) -> impl Iterator<Item = (Class, &'static EmittedCategory)> {
    let with_class = |category: &'static EmittedCategory| {
        // SAFETY: the classes have been loaded.
        Some((unsafe { Class::from_emitted(category.class?) }, category))
    };
    list.iter().filter_map(Cell::get).filter_map(with_class)
}

/// A weakly linked class that nothing defines is nil. This makes the classes below it nil too.
///
/// # Safety
/// No class has been loaded yet.
unsafe fn drop_classes_with_no_superclass() {
    // SAFETY: an emitted class's superclass is null or another.
    let superclass = |class: &&EmittedClass| unsafe { class.superclass.load(Relaxed).as_ref() };
    let is_orphan = |class: &EmittedClass| {
        // SAFETY: until it is loaded, a class points at its description.
        superclass(&class).is_none()
            && !unsafe { &*class.description.load(Relaxed) }.flags.contains(ClassFlags::ROOT)
    };
    let all = section!("objc_classlist", Entry<EmittedClass>);
    if !all.iter().filter_map(Cell::get).any(is_orphan) {
        return;
    }
    // The bound is for a superclass cycle, which is reported when the class is used.
    let is_whole =
        |class| !core::iter::successors(class, superclass).take(all.len()).any(is_orphan);
    let classes = [
        all,
        section!("objc_nlclslist", Entry<EmittedClass>),
        section!("objc_classrefs", Entry<EmittedClass>),
    ];
    for entry in classes.into_iter().flatten() {
        entry.set(entry.get().filter(|&class| is_whole(Some(class))));
    }
    let categories = [
        section!("objc_catlist", Entry<EmittedCategory>),
        section!("objc_nlcatlist", Entry<EmittedCategory>),
    ];
    for entry in categories.into_iter().flatten() {
        entry.set(entry.get().filter(|category| is_whole(category.class)));
    }
}

pub fn protocol_class() -> Class {
    builtin::Protocol::class().0
}

/// Makes selectors unique, and classes and protocols findable. A class is read only when it is
/// first used, or here if it has a category.
///
/// # Safety
/// This is the first use of the runtime, and no other thread is running.
#[doc(alias("map_images", "_read_images"))]
pub unsafe fn load() {
    let references = section!("objc_selrefs", Cell<Text<'static>>);
    selector_table::start(references.len());
    for reference in references {
        reference.set(selector_table::register(reference.get()).text());
    }
    // SAFETY: no class is adopted until the loop below.
    unsafe { drop_classes_with_no_superclass() };
    let emitted = section!("objc_classlist", Option<NonNull<EmittedClass>>);
    names::reserve_classes(emitted.len());
    for &class in emitted.iter().flatten() {
        // SAFETY: no other thread is running, and the list names each class once.
        let (class, name) = unsafe { realize::adopt(class) };
        names::add_class(name, class);
    }
    for &protocol in section!("objc_protolist", Protocol) {
        protocol.set_class(protocol_class());
        names::add_protocol(protocol);
    }
    let listed = section!("objc_catlist", Entry<EmittedCategory>);
    // SAFETY: the classes were loaded above.
    for (class, category) in unsafe { categories(listed) } {
        edit::attach_category(class.info(), category);
    }
    binding::image_loaded(section!("objc_classlist", Option<Class>));
}

/// Initialises `NSObject`. Then runs each class's `+load`, superclasses first, then each category's.
///
/// # Safety
/// [`load`] has run.
#[doc(alias("load_images", "call_load_methods"))]
pub unsafe fn run_load_methods() -> Result<(), Thrown> {
    let mut calls = Vec::new();
    for class in section!("objc_nlclslist", Option<Class>).iter().flatten() {
        schedule_load(class.info(), &mut calls);
    }
    let listed = section!("objc_nlcatlist", Entry<EmittedCategory>);
    // SAFETY: `load` has loaded the classes.
    for (class, category) in unsafe { categories(listed) } {
        let load =
            category.class_methods.entries().iter().find(|method| method.name == Sel::LOAD.text());
        calls.extend(load.and_then(|method| method.imp).map(|imp| (class, imp)));
    }
    // Realised first, as a category's `+[NSObject initialize]` may copy a block.
    let builtins = builtin::initialized_at_start().map(Class::info);
    let outcome = initialize::ensure(ns_object::NSObject::class().0.info());
    builtins.into_iter().for_each(initialize::finish);
    outcome?;
    for class in classes().filter(|&class| binding::must_be_realized_at_start(class)) {
        class.info();
    }
    for (class, imp) in calls {
        inspect!(calling_load(class, imp));
        // SAFETY: `+load` takes no arguments. It is called, not sent, so nothing is initialised.
        unsafe { call(imp, [class.address(), Sel::LOAD.address()]) }?;
    }
    Ok(())
}

#[doc(alias = "schedule_class_load")]
fn schedule_load(info: Info, calls: &mut Vec<(Class, Imp)>) {
    let (locked, first) = (&mut *class_lock::lock(), calls.len());
    for ancestor in info.lineage() {
        if core::mem::replace(&mut ancestor.members_mut(locked).load_scheduled, true) {
            break;
        }
        let own = ancestor
            .own_metaclass()
            .members(locked)
            .methods
            .base()
            .iter()
            .find(|method| method.name == Sel::LOAD);
        calls.extend(own.and_then(|method| Some((ancestor.class, method.imp()?))));
    }
    calls[first..].reverse();
}

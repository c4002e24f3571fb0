//! Realising a class: reading its metadata on first use, and sliding its ivars into place.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicPtr, AtomicU32};

use bare_objc_abi::encoding;

use super::class_lock::{self, Guarded, Locked};
use super::class_object::Class;
use super::info::{ClassInfo, Info, Members, initialization};
use super::metadata::{ClassDescription, ClassFlags, EmittedClass, Ivar};
use super::method::{Method, MethodTable};
use super::protocol::Protocol;
use super::text::Text;
use super::traits::Traits;
use crate::platform::stop;

/// What a class, or a metaclass, is realised from.
pub struct Blueprint {
    pub class: Class,
    pub name: Text<'static>,
    pub flags: ClassFlags,
    pub instance_start: u32,
    pub ivars_end: u32,
    /// What its own ivars need an instance to be aligned to.
    pub alignment: u32,
    pub members: Members,
}

/// Readies a class in the image, and its metaclass, to be sent messages. Returns it and its name.
///
/// # Safety
/// `emitted` is a class as it was emitted, and no other thread is running.
#[doc(alias = "readClass")]
pub unsafe fn adopt(emitted: NonNull<EmittedClass>) -> (Class, Text<'static>) {
    // SAFETY: an emitted class points at its description and its metaclass, and that at its own.
    unsafe {
        let name = (*emitted.as_ref().description.load(Relaxed)).name;
        let metaclass = NonNull::new_unchecked(emitted.as_ref().metaclass.load(Relaxed));
        let meta_description = &*metaclass.as_ref().description.load(Relaxed);
        meta_description.strong_layout_or_class.store(emitted.as_ptr().cast(), Relaxed);
        Class::install(metaclass, name);
        (Class::install(emitted, name), name)
    }
}

impl Class {
    /// Realises the class if need be. The class lock must not be held.
    pub(crate) fn info(self) -> Info {
        self.info_if_realized().unwrap_or_else(|| realize(self))
    }
}

#[doc(alias = "realizeClassWithoutSwift")]
#[cold]
#[inline(never)]
fn realize(asked: Class) -> Info {
    let locked = &mut *class_lock::lock();
    if asked.info_if_realized().is_none() {
        // SAFETY: the lock is held, the class is not realised, and `adopt` linked the two halves.
        let class = unsafe {
            let description = asked.description();
            let owner = description.strong_layout_or_class.load(Relaxed) as usize;
            if description.flags.contains(ClassFlags::META) {
                Class::from_address(owner)
            } else {
                Some(asked)
            }
        };
        let class = class.expect("the image is loaded before any class is used");
        for ancestor in unrealized_ancestors(class).into_iter().rev().chain([class]) {
            let superclass = ancestor.superclass().and_then(Class::info_if_realized);
            // SAFETY: the lock is held, and neither half is realised before the other.
            let (own, meta) =
                unsafe { (ancestor.description(), ancestor.metaclass().description()) };
            let mut blueprint = read_description(ancestor, own);
            slide_ivars(&mut blueprint, own.ivars.entries(), superclass);
            realize_pair(
                blueprint,
                read_description(ancestor.metaclass(), meta),
                superclass,
                locked,
            );
            inspect!(realized(ancestor.info(), own.instance_start, own.methods.entries().len()));
        }
    }
    asked.info_if_realized().expect("it has just been realised")
}

/// Nearest first. The class lock is held.
fn unrealized_ancestors(class: Class) -> Vec<Class> {
    let mut ancestors = Vec::new();
    for ancestor in
        class.lineage().skip(1).take_while(|ancestor| ancestor.info_if_realized().is_none())
    {
        // In a cycle, some class is met again at twice its distance.
        if ancestors.get(ancestors.len() / 2) == Some(&ancestor) {
            // SAFETY: the lock is held, and the class is not realised.
            let name = unsafe { ancestor.description() }.name;
            stop!("superclass cycle: class {name} inherits from itself");
        }
        ancestors.push(ancestor);
    }
    ancestors
}

#[doc(alias = "methodizeClass")]
fn read_description(class: Class, description: &'static ClassDescription) -> Blueprint {
    let layout = NonNull::new(description.strong_layout_or_class.load(Relaxed));
    let layout = layout.filter(|_| !description.flags.contains(ClassFlags::META));
    Blueprint {
        class,
        name: description.name,
        flags: description.flags,
        instance_start: description.instance_start,
        ivars_end: description.instance_size,
        alignment: 1,
        members: Members {
            methods: MethodTable::new(Method::from_emitted(class, description.methods.entries())),
            ivars: description
                .ivars
                .entries()
                .iter()
                .filter(|ivar| ivar.offset.is_some())
                .collect(),
            properties: description.properties.entries().iter().collect(),
            protocols: Protocol::list(&description.protocols).collect(),
            // SAFETY: in a class's description this is a string in the image.
            strong_layout: layout.map(|layout| unsafe { Text::from_ptr(layout.cast()) }),
            weak_layout: description.weak_layout,
            // As in objc4, where the 7 once told a metaclass of the modern runtime.
            version: if description.flags.contains(ClassFlags::META) { 7 } else { 0 },
            ..Members::default()
        },
    }
}

/// Moves the ivars past the superclass's, if that is larger than the compiler believed.
#[doc(alias = "reconcileInstanceVariables")]
fn slide_ivars(blueprint: &mut Blueprint, ivars: &[Ivar], superclass: Option<Info>) {
    let superclass_end = superclass.map_or(0, |info| info.ivars_end.load(Relaxed));
    let own = blueprint.instance_start..blueprint.ivars_end;
    let alignments = ivars.iter().filter(|it| it.offset.is_some()).map(|it| it.alignment_log2);
    blueprint.alignment = bare_objc_abi::ivars::strictest_alignment(alignments);
    let Some(slide) = bare_objc_abi::ivars::slide(own, blueprint.alignment, superclass_end) else {
        stop!("class {} is too large: an instance would take 4 GiB or more", blueprint.name);
    };
    if slide == 0 {
        return;
    }
    for offset in ivars.iter().filter_map(|ivar| ivar.offset) {
        offset.store(offset.load(Relaxed) + slide, Relaxed);
    }
    blueprint.instance_start += slide;
    blueprint.ivars_end += slide;
}

/// Gives a class and its metaclass their infos, and their place below `superclass`.
pub fn realize_pair(
    class: Blueprint,
    metaclass: Blueprint,
    superclass: Option<Info>,
    locked: &mut Locked,
) -> Info {
    let info = build_info(class, superclass, locked);
    // The compiler has named the superclass of a metaclass in the image already.
    let meta_superclass = superclass.map_or(info, |superclass| match info.is_made_at_run_time() {
        true => superclass.metaclass(),
        false => superclass.own_metaclass(),
    });
    let meta_info = build_info(metaclass, Some(meta_superclass), locked);
    info.other_half.store(ptr::from_ref(meta_info).cast_mut(), Relaxed);
    meta_info.other_half.store(ptr::from_ref(info).cast_mut(), Relaxed);
    info.class.set_metaclass(meta_info.class);
    meta_info
        .class
        .set_metaclass(superclass.map_or(meta_info.class, |_| meta_superclass.class.metaclass()));
    info.publish_answers(locked);
    // Last, as readers that find an info take no lock.
    info.class.set_info_address(ptr::from_ref(info) as usize);
    meta_info.class.set_info_address(ptr::from_ref(meta_info) as usize);
    info
}

/// Gives a class its info, and the superclass and the metaclass of `original`.
pub fn realize_duplicate(class: Blueprint, original: Info, locked: &mut Locked) -> Info {
    let info = build_info(class, original.superclass(), locked);
    info.other_half.store(ptr::from_ref(original.own_metaclass()).cast_mut(), Relaxed);
    info.class.set_metaclass(original.metaclass().class);
    info.publish_answers(locked);
    info.class.set_info_address(ptr::from_ref(info) as usize);
    info
}

fn build_info(blueprint: Blueprint, superclass: Option<Info>, locked: &mut Locked) -> Info {
    let Blueprint { class, name, flags, instance_start, ivars_end, alignment, members } = blueprint;
    let info: Info = Box::leak(Box::new(ClassInfo {
        class,
        other_half: AtomicPtr::default(),
        name,
        flags,
        instance_start,
        ivars_end: AtomicU32::new(ivars_end),
        alignment: AtomicU32::new(alignment.max(superclass.map_or(1, |it| it.alignment() as u32))),
        initialization: AtomicU32::new(initialization::NOT_STARTED),
        traits: AtomicU32::new(0),
        constructor: AtomicPtr::default(),
        destructor: AtomicPtr::default(),
        destructing_ancestor: AtomicPtr::default(),
        members: Guarded::new(members),
    }));
    let mut traits = info.notice_methods(info.members(locked).methods.base());
    if flags.contains(ClassFlags::DEFINES_DEFAULTS) {
        traits = Traits::empty();
    } else if superclass.is_none() {
        traits |= Traits::OWN_EVERYTHING;
    }
    traits.set(Traits::RAW_ISA, flags.contains(ClassFlags::RAW_ISA));
    traits.set(Traits::FORBIDS_ASSOCIATIONS, flags.contains(ClassFlags::FORBIDS_ASSOCIATIONS));
    info.members_mut(locked).own_traits = traits;
    info.link(superclass, locked);
    info.inherit_traits(locked);
    if flags.contains(ClassFlags::SAFE_RUST) {
        check_overrides(info, locked);
    }
    info
}

/// Stops the program if a method has other types than one of the same name, here or above.
fn check_overrides(info: Info, locked: &Locked) {
    for method in info.members(locked).methods.base() {
        for above in info.lineage() {
            let hidden = above.members(locked).methods.find(method.name);
            if let Some((own, theirs)) = method.types.zip(hidden.and_then(|hidden| hidden.types))
                && !encoding::methods_agree(own.bytes(), theirs.bytes())
            {
                stop!(
                    "{} defines {} with the types {own}, but in {} they are {theirs}",
                    info.name,
                    method.name,
                    above.name
                );
            }
        }
    }
}

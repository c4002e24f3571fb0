//! All that the runtime knows about a realised class, beyond the five words of the class object.

use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Relaxed};
use core::sync::atomic::{AtomicPtr, AtomicU32};

use bare_objc_abi::sizing;

pub use bare_objc_abi::loaded::initialization;

use super::class_lock::{Guarded, Locked};
use super::class_object::Class;
use super::metadata::{ClassFlags, Imp, Ivar, Property};
use super::method::{Method, MethodTable};
use super::protocol::Protocol;
use super::storage::Storage;
use super::text::Text;
use super::traits::Traits;
use crate::platform::atomic::load_dependent;

/// A realised class. It is `'static` as the class is: until that is disposed of.
pub type Info = &'static ClassInfo;

#[repr(align(16))]
pub struct ClassInfo {
    pub class: Class,
    /// A class's metaclass, or a metaclass's class.
    pub(super) other_half: AtomicPtr<ClassInfo>,
    pub name: Text<'static>,
    pub flags: ClassFlags,
    /// Where this class's own ivars start.
    pub instance_start: u32,
    /// Where they end, not rounded.
    pub ivars_end: AtomicU32,
    /// What an instance must be aligned to.
    pub alignment: AtomicU32,
    /// Written under the class lock. A metaclass goes by its class's.
    pub initialization: AtomicU32,
    /// Its own traits and its superclasses'.
    pub(super) traits: AtomicU32,
    /// Its own `.cxx_construct` and `.cxx_destruct`.
    pub(super) constructor: AtomicPtr<Method>,
    pub(super) destructor: AtomicPtr<Method>,
    /// The nearest superclass that has a `.cxx_destruct` of its own.
    pub(super) destructing_ancestor: AtomicPtr<ClassInfo>,
    pub(super) members: Guarded<Members>,
}

/// The parts of a class that are read and changed under the class lock.
#[derive(Default)]
pub struct Members {
    pub methods: MethodTable,
    pub ivars: Vec<&'static Ivar>,
    /// The newest come first, as they hide older ones of the same name.
    pub properties: Vec<&'static Property>,
    pub protocols: Vec<Protocol>,
    pub strong_layout: Option<Text<'static>>,
    pub weak_layout: Option<Text<'static>>,
    pub version: i32,
    pub under_construction: bool,
    pub load_scheduled: bool,
    /// The context of the thread that is running `+initialize`.
    pub initializer: usize,
    pub storage: Storage,
    pub(super) own_traits: Traits,
    pub(super) first_subclass: Option<Info>,
    pub(super) previous_sibling: Option<Info>,
    pub(super) next_sibling: Option<Info>,
}

impl Class {
    #[inline(always)]
    pub(crate) fn info_if_realized(self) -> Option<Info> {
        // SAFETY: the address is 0, or that of an info that lives as long as the class.
        unsafe { (self.info_address() as *const ClassInfo).as_ref() }
    }

    #[doc(alias = "hasCustomDeallocInitiation")]
    #[cfg_attr(fast_paths, inline(always))]
    pub(crate) fn has_custom_dealloc_initiation(self) -> bool {
        self.has_custom_retain_release()
            && self
                .info_if_realized()
                .is_some_and(|it| it.traits().contains(Traits::INITIATES_DEALLOC))
    }
}

impl PartialEq for ClassInfo {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl ClassInfo {
    pub fn members<'a>(&'a self, locked: &'a Locked) -> &'a Members {
        self.members.get(locked)
    }

    pub fn members_mut<'a>(&'a self, locked: &'a mut Locked) -> &'a mut Members {
        self.members.get_mut(locked)
    }

    pub fn is_metaclass(&self) -> bool {
        self.flags.contains(ClassFlags::META)
    }

    pub fn is_made_at_run_time(&self) -> bool {
        self.flags.contains(ClassFlags::MADE_AT_RUN_TIME)
    }

    /// A superclass is realised before its subclasses.
    #[inline(always)]
    pub fn superclass(&self) -> Option<Info> {
        self.class.superclass()?.info_if_realized()
    }

    /// This class, then each superclass.
    #[inline(always)]
    pub fn lineage(&'static self) -> impl Iterator<Item = Info> {
        core::iter::successors(Some(self), |info| info.superclass())
    }

    /// A class's metaclass, or a metaclass's class.
    pub fn other_half(&self) -> Info {
        // SAFETY: the halves are joined before either is published, and are freed together.
        unsafe { &*self.other_half.load(Relaxed) }
    }

    /// The half that was made to hold the class methods.
    pub fn own_metaclass(&'static self) -> Info {
        if self.is_metaclass() { self } else { self.other_half() }
    }

    /// What holds the class methods now: `object_setClass` can give a class another.
    #[doc(alias = "getMeta")]
    pub fn metaclass(&'static self) -> Info {
        let current = self.class.metaclass().info_if_realized().filter(|_| !self.is_metaclass());
        current.unwrap_or_else(|| self.own_metaclass())
    }

    /// The half that holds the instance methods.
    pub fn non_metaclass(&'static self) -> Info {
        if self.is_metaclass() { self.other_half() } else { self }
    }

    /// For a duplicate, the class whose metaclass it shares.
    pub fn original(&'static self) -> Option<Info> {
        Some(self.other_half().other_half()).filter(|&owner| owner != self)
    }

    #[inline]
    pub fn alignment(&self) -> usize {
        self.alignment.load(Relaxed) as usize
    }

    #[doc(alias = "alignedInstanceSize")]
    pub fn instance_size(&self) -> usize {
        sizing::instance_size(self.ivars_end.load(Relaxed))
    }

    #[inline(always)]
    pub fn traits(&self) -> Traits {
        Traits::from_bits_retain(self.traits.load(Relaxed))
    }

    #[doc(alias = "instancesRequireRawIsa")]
    #[inline]
    pub fn needs_raw_isa(&self) -> bool {
        self.traits().contains(Traits::RAW_ISA)
    }

    pub fn is_initialized(&'static self) -> bool {
        self.non_metaclass().initialization.load(Acquire) == initialization::FINISHED
    }

    #[inline(always)]
    pub fn constructor(&self) -> Option<Imp> {
        // SAFETY: it is null or one of this class's methods.
        unsafe { load_dependent!(self.constructor).as_ref() }?.imp()
    }

    #[inline(always)]
    pub fn destructing_ancestor(&self) -> Option<Info> {
        // SAFETY: it is null or a superclass, which outlives this class.
        unsafe { load_dependent!(self.destructing_ancestor).as_ref() }
    }

    #[inline(always)]
    pub fn destructor(&self) -> Option<Imp> {
        // SAFETY: it is null or one of this class's methods.
        unsafe { load_dependent!(self.destructor).as_ref() }?.imp()
    }
}

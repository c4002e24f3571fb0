//! The tree of realised classes, and keeping each one's ready answers true as its ancestors change.
//!
//! The root metaclass is a subclass of the root class, so a walk down from a root meets both kinds.

use core::ptr;
use core::sync::atomic::Ordering::{Relaxed, Release};

use bare_objc_abi::isa::Isa;
use bare_objc_abi::sizing;

use super::class_lock::Locked;
use super::class_object::Shortcuts;
use super::info::{ClassInfo, Info};
use super::method::Method;
use super::selector::Sel;
use super::traits::Traits;
use crate::platform::MAX_CACHED_SIZE;

impl ClassInfo {
    /// Makes this a subclass of `superclass`. It must not be one of anything yet.
    pub fn link(&'static self, superclass: Option<Info>, locked: &mut Locked) {
        self.class.set_superclass(superclass.map(|info| info.class));
        let next =
            superclass.and_then(|info| info.members_mut(locked).first_subclass.replace(self));
        self.members_mut(locked).next_sibling = next;
        if let Some(next) = next {
            next.members_mut(locked).previous_sibling = Some(self);
        }
    }

    /// Takes this out of its superclass's list of subclasses.
    pub fn unlink(&self, locked: &mut Locked) {
        let members = self.members_mut(locked);
        let (previous, next) = (members.previous_sibling.take(), members.next_sibling.take());
        if let Some(next) = next {
            next.members_mut(locked).previous_sibling = previous;
        }
        match (previous, self.superclass()) {
            (Some(previous), _) => previous.members_mut(locked).next_sibling = next,
            (None, Some(superclass)) => superclass.members_mut(locked).first_subclass = next,
            (None, None) => {}
        }
    }

    pub fn subclasses<'a>(&'a self, locked: &'a Locked) -> impl Iterator<Item = Info> {
        core::iter::successors(self.members(locked).first_subclass, |info| {
            info.members(locked).next_sibling
        })
    }

    /// Visits this class and all below it, each before its subclasses. Where `visit` returns
    /// false, it leaves those subclasses out. It takes no stack, however deep the tree.
    pub fn walk_down(
        &'static self,
        locked: &mut Locked,
        mut visit: impl FnMut(Info, &mut Locked) -> bool,
    ) {
        let mut next = Some(self);
        while let Some(info) = next {
            next = if visit(info, locked) { info.members(locked).first_subclass } else { None };
            if next.is_none() {
                let mut way_up = info.lineage().take_while(|&ancestor| ancestor != self);
                next = way_up.find_map(|ancestor| ancestor.members(locked).next_sibling);
            }
        }
    }

    /// Records what these methods of this class mean to the fast paths. Returns their traits.
    pub fn notice_methods(&self, methods: &[Method]) -> Traits {
        let mut traits = Traits::empty();
        for method in methods {
            traits |= Traits::of_method(method.name);
            if method.name == Sel::CXX_CONSTRUCT {
                self.constructor.store(ptr::from_ref(method).cast_mut(), Release);
            } else if method.name == Sel::CXX_DESTRUCT {
                self.destructor.store(ptr::from_ref(method).cast_mut(), Release);
            }
        }
        traits
    }

    /// Gives this class traits, and with it every class below.
    pub fn add_traits(&'static self, traits: Traits, locked: &mut Locked) {
        let own = &mut self.members_mut(locked).own_traits;
        if !own.contains(traits) || traits.contains(Traits::DESTRUCTOR) {
            *own |= traits;
            self.refresh_below(locked);
        }
    }

    /// Works out the traits and the answers again, from this class down.
    pub fn refresh_below(&'static self, locked: &mut Locked) {
        self.walk_down(locked, |info, locked| {
            info.inherit_traits(locked);
            info.non_metaclass().publish_answers(locked);
            true
        });
    }

    pub(super) fn inherit_traits(&self, locked: &Locked) {
        let inherited = self.superclass().map_or(Traits::empty(), ClassInfo::traits);
        let mut traits = self.members(locked).own_traits | inherited;
        if self.is_metaclass() {
            // A class object has a raw isa, and none of the root class's ivars.
            traits = (traits | Traits::RAW_ISA) - Traits::CONSTRUCTOR - Traits::DESTRUCTOR;
        }
        self.traits.store(traits.bits(), Relaxed);
        let destructing =
            self.superclass().filter(|_| !self.is_metaclass()).and_then(|superclass| {
                superclass.destructor().map(|_| superclass).or(superclass.destructing_ancestor())
            });
        self.destructing_ancestor
            .store(destructing.map_or(ptr::null(), ptr::from_ref).cast_mut(), Release);
    }

    /// Stores in the class object what the fast paths ask. Metaclasses have no fast paths.
    pub fn publish_answers(&'static self, _: &mut Locked) {
        let traits = self.traits();
        let fresh_isa =
            Isa::packed(self.class.address() as u64, traits.contains(Traits::DESTRUCTOR));
        let fresh_isa = fresh_isa.expect("a class's address is checked when it is installed");
        if !self.is_initialized() {
            return self.class.set_answers(fresh_isa, 0, Shortcuts::empty());
        }
        // A change to a metaclass is passed on only to the class that it was made for.
        let is_borrowed = self.metaclass().other_half() != self;
        let of_metaclass =
            if is_borrowed { Traits::OWN_EVERYTHING } else { self.metaclass().traits() };
        let shortcuts = traits.shortcuts(of_metaclass);
        self.class.set_answers(fresh_isa, self.cached_size(0, true) as u16, shortcuts);
    }

    /// The size of the cached block that is all an instance needs, or 0 if it needs more.
    #[inline(always)]
    pub fn cached_size(&self, extra_bytes: usize, runs_constructors: bool) -> usize {
        let mut obstacles = Traits::RAW_ISA;
        obstacles.set(Traits::CONSTRUCTOR, runs_constructors);
        let is_plain =
            !self.traits().intersects(obstacles) && self.alignment() <= sizing::BLOCK_ALIGNMENT;
        match sizing::allocation_size(self.instance_size(), extra_bytes) {
            Some(size @ ..=MAX_CACHED_SIZE) if is_plain => size,
            _ => 0,
        }
    }
}

//! What a class does that the fast paths must know about. A subclass inherits all of it.

use super::class_object::Shortcuts;
use super::selector::Sel;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Traits: u32 {
        const OWN_ALLOC = 1 << 0;
        const OWN_ALLOC_WITH_ZONE = 1 << 1;
        const OWN_NEW = 1 << 2;
        const OWN_INIT = 1 << 3;
        const OWN_COUNTING = 1 << 4;
        const OWN_DEALLOC = 1 << 5;
        const OWN_IDENTITY = 1 << 6;
        /// A root class other than `NSObject` has none of its methods.
        const OWN_EVERYTHING = (1 << 7) - 1;
        const CONSTRUCTOR = 1 << 7;
        const DESTRUCTOR = 1 << 8;
        const RAW_ISA = 1 << 9;
        const FORBIDS_ASSOCIATIONS = 1 << 10;
        /// The last release sends `_objc_initiateDealloc`, and not `dealloc`.
        const INITIATES_DEALLOC = 1 << 11;
    }
}

impl Traits {
    /// What defining a method with this name does to a class, or to a metaclass.
    pub fn of_method(selector: Sel) -> Self {
        const WATCHED: &[(Traits, &[Sel])] = &[
            (Traits::OWN_INIT, &[Sel::INIT]),
            (Traits::DESTRUCTOR, &[Sel::CXX_DESTRUCT]),
            (Traits::OWN_DEALLOC, &[Sel::DEALLOC]),
            (Traits::CONSTRUCTOR.union(Traits::DESTRUCTOR), &[Sel::CXX_CONSTRUCT]),
            (Traits::OWN_ALLOC, &[Sel::ALLOC]),
            (Traits::OWN_ALLOC_WITH_ZONE, &[Sel::ALLOC_WITH_ZONE]),
            (Traits::OWN_NEW, &[Sel::NEW]),
            (
                Traits::OWN_IDENTITY,
                &[Sel::CLASS, Sel::SELF, Sel::IS_KIND_OF_CLASS, Sel::RESPONDS_TO_SELECTOR],
            ),
            (Traits::OWN_COUNTING, &[Sel::RETAIN, Sel::RELEASE, Sel::AUTORELEASE, Sel::TRY_RETAIN]),
            (
                Traits::OWN_COUNTING,
                &[Sel::IS_DEALLOCATING, Sel::ALLOWS_WEAK_REFERENCE, Sel::RETAIN_WEAK_REFERENCE],
            ),
        ];
        if !selector.is_known() {
            return Self::empty();
        }
        WATCHED
            .iter()
            .find(|(_, names)| names.contains(&selector))
            .map_or(Self::empty(), |&(traits, _)| traits)
    }

    /// The fast paths open to an initialised class with these traits.
    pub fn shortcuts(self, of_metaclass: Self) -> Shortcuts {
        let allocating = Self::OWN_ALLOC | Self::OWN_ALLOC_WITH_ZONE;
        let traits = (self - allocating) | (of_metaclass & allocating);
        let counting = Self::OWN_COUNTING | Self::INITIATES_DEALLOC;
        let closed_by = [
            (Shortcuts::ALLOC, allocating),
            (Shortcuts::ALLOC_INIT, allocating | Self::OWN_INIT),
            (Shortcuts::INIT, Self::OWN_INIT),
            (Shortcuts::COUNTING, counting),
            (Shortcuts::DEALLOC, counting | Self::OWN_DEALLOC),
            (Shortcuts::PLAIN_DEATH, counting | Self::OWN_DEALLOC | Self::DESTRUCTOR),
            (Shortcuts::IDENTITY, Self::OWN_IDENTITY),
        ];
        closed_by
            .into_iter()
            .filter(|&(_, closers)| !traits.intersects(closers))
            .map(|(open, _)| open)
            .collect()
    }
}

//! Selectors, and the ones that the runtime itself sends or watches.

use core::fmt;
use core::ptr::NonNull;

use super::text::Text;

/// The alignment of a selector's name, which lets its address index a method cache unshifted.
pub const SELECTOR_ALIGNMENT: usize = 16;

/// C's `SEL`: the address of the one copy of a name, which is never freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Sel(NonNull<u8>);

// SAFETY: the name is never written.
unsafe impl Send for Sel {}
// SAFETY: as for `Send`.
unsafe impl Sync for Sel {}

impl Sel {
    /// # Safety
    /// `name` is the selector table's copy of a name.
    #[inline(always)]
    pub(crate) const unsafe fn from_unique(name: NonNull<u8>) -> Self {
        Self(name)
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline(always)]
    pub(crate) fn text(self) -> Text<'static> {
        // SAFETY: a selector points at its name, for good.
        unsafe { Text::from_ptr(self.0.cast()) }
    }
}

impl fmt::Display for Sel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(formatter)
    }
}

#[repr(C, align(16))]
struct Name<const SIZE: usize>([u8; SIZE]);

/// Defines selectors whose addresses are known at link time, so that using one takes no load.
macro_rules! known_selectors {
    ($($constant:ident = $name:literal,)*) => {
        #[allow(non_snake_case)]
        #[repr(C)]
        struct Known { $($constant: Name<{ $name.count_bytes() + 1 }>,)* }

        static KNOWN: Known = Known {
            $($constant: Name(*$name.to_bytes_with_nul().first_chunk().unwrap()),)*
        };

        impl Sel {
            $(pub(crate) const $constant: Self = Self(NonNull::from_ref(&KNOWN.$constant).cast());)*
            pub(crate) const ALL_KNOWN: &[Self] = &[$(Self::$constant),*];
        }
    };
}

known_selectors! {
    ALLOC = c"alloc",
    ALLOC_WITH_ZONE = c"allocWithZone:",
    NEW = c"new",
    INIT = c"init",
    DEALLOC = c"dealloc",
    CLASS = c"class",
    SELF = c"self",
    IS_KIND_OF_CLASS = c"isKindOfClass:",
    RESPONDS_TO_SELECTOR = c"respondsToSelector:",
    RETAIN = c"retain",
    RELEASE = c"release",
    AUTORELEASE = c"autorelease",
    TRY_RETAIN = c"_tryRetain",
    IS_DEALLOCATING = c"_isDeallocating",
    ALLOWS_WEAK_REFERENCE = c"allowsWeakReference",
    RETAIN_WEAK_REFERENCE = c"retainWeakReference",
    INITIATE_DEALLOC = c"_objc_initiateDealloc",
    CXX_CONSTRUCT = c".cxx_construct",
    CXX_DESTRUCT = c".cxx_destruct",
    LOAD = c"load",
    INITIALIZE = c"initialize",
    RESOLVE_INSTANCE_METHOD = c"resolveInstanceMethod:",
    RESOLVE_CLASS_METHOD = c"resolveClassMethod:",
    FORWARDING_TARGET = c"forwardingTargetForSelector:",
    DOES_NOT_RECOGNIZE = c"doesNotRecognizeSelector:",
    COPY = c"copy",
    COPY_WITH_ZONE = c"copyWithZone:",
    MUTABLE_COPY_WITH_ZONE = c"mutableCopyWithZone:",
    DESCRIPTION = c"description",
    SELECTOR = c"selector",
}

impl Sel {
    /// Whether this is one of the constants above.
    pub(crate) fn is_known(self) -> bool {
        self.address().wrapping_sub(&raw const KNOWN as usize) < size_of::<Known>()
    }
}

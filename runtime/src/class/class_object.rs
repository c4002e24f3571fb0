//! The class object: five words, of which the last three hold the fast paths' answers ready.

use core::mem::offset_of;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU16, AtomicU32, AtomicU64};

use bare_objc_abi::isa::Isa;
pub use bare_objc_abi::loaded::Shortcuts;

use super::cache::Cache;
use super::id::{Id, Obj};
use super::metadata::{ClassDescription, EmittedClass};
use super::text::Text;
use crate::platform::atomic::load_dependent;
use crate::platform::stop;

#[repr(C)]
pub struct ClassObject {
    metaclass: AtomicPtr<ClassObject>,
    superclass: AtomicPtr<ClassObject>,
    cache: Cache,
    /// The isa of a new instance. Until the class is realised, its `ClassDescription`.
    fresh_isa: AtomicU64,
    /// The address of its `ClassInfo` over 16, or 0 until the class is realised.
    info: AtomicU32,
    /// An instance's block size. It is 0 until `+initialize` has finished, and stays so if making
    /// an instance takes more than a cached block and an isa.
    cached_size: AtomicU16,
    shortcuts: AtomicU16,
}

const _: () = assert!(size_of::<ClassObject>() == size_of::<EmittedClass>());

pub const SUPERCLASS_OFFSET: usize = offset_of!(ClassObject, superclass);
pub const CACHE_OFFSET: usize = offset_of!(ClassObject, cache);

/// C's `Class`: a class or metaclass that has been loaded and not disposed of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Class(NonNull<ClassObject>);

// SAFETY: every field of a class object is atomic.
unsafe impl Send for Class {}
// SAFETY: as for `Send`.
unsafe impl Sync for Class {}

impl Class {
    /// A class in the image.
    ///
    /// # Safety
    /// The image has been loaded.
    #[inline(always)]
    pub(crate) const unsafe fn from_emitted(emitted: &'static EmittedClass) -> Self {
        Self(NonNull::from_ref(emitted).cast())
    }

    /// # Safety
    /// `address` is null or a class.
    #[inline(always)]
    pub(crate) unsafe fn from_address(address: usize) -> Option<Self> {
        NonNull::new(address as *mut ClassObject).map(Self)
    }

    /// Makes an unrealised class of a block whose first two words are, or will be, right.
    ///
    /// # Safety
    /// `block` has room for a class, and no other thread can reach it.
    pub(crate) unsafe fn install(block: NonNull<EmittedClass>, name: Text) -> Self {
        let address = block.as_ptr() as u64;
        if Isa::packed(address, false).is_none() {
            stop!("class {name} is at {address:#x}, and an isa can only point below 2^36");
        }
        // SAFETY: the caller owns the block, and the two layouts have one size and alignment.
        unsafe {
            let EmittedClass { metaclass, superclass, description, .. } = block.read();
            block.cast().write(ClassObject {
                metaclass: AtomicPtr::new(metaclass.into_inner().cast()),
                superclass: AtomicPtr::new(superclass.into_inner().cast()),
                cache: Cache::empty(),
                fresh_isa: AtomicU64::new(description.into_inner() as u64),
                info: AtomicU32::new(0),
                cached_size: AtomicU16::new(0),
                shortcuts: AtomicU16::new(0),
            });
        }
        Self(block.cast())
    }

    #[inline(always)]
    fn fields(self) -> &'static ClassObject {
        // SAFETY: the type's invariant.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline(always)]
    pub(crate) fn as_object(self) -> Obj {
        // SAFETY: a class starts with a raw isa.
        unsafe { Obj::from_block(self.0.cast()) }
    }

    #[inline(always)]
    pub(crate) fn id(self) -> Id {
        self.as_object().id()
    }

    #[inline(always)]
    pub(crate) fn metaclass(self) -> Self {
        self.as_object().class()
    }

    #[inline(always)]
    pub(crate) fn superclass(self) -> Option<Self> {
        NonNull::new(load_dependent!(self.fields().superclass)).map(Self)
    }

    /// This class, then each superclass.
    #[inline(always)]
    pub(crate) fn lineage(self) -> impl Iterator<Item = Self> {
        core::iter::successors(Some(self), |class| class.superclass())
    }

    #[inline(always)]
    pub(crate) fn is_subclass_of(mut self, ancestor: Option<Self>) -> bool {
        while Some(self) != ancestor {
            let Some(superclass) = self.superclass() else { return false };
            self = superclass;
        }
        true
    }

    #[inline(always)]
    pub(crate) fn cache(self) -> &'static Cache {
        &self.fields().cache
    }

    #[inline(always)]
    pub(crate) fn shortcuts(self) -> Shortcuts {
        Shortcuts::from_bits_retain(self.fields().shortcuts.load(Relaxed))
    }

    #[inline(always)]
    pub(crate) fn allows(self, shortcut: Shortcuts) -> bool {
        self.shortcuts().intersects(shortcut)
    }

    #[doc(alias = "hasCustomAWZ")]
    #[cfg_attr(fast_paths, inline(always))]
    pub(crate) fn has_custom_alloc(self) -> bool {
        !self.allows(Shortcuts::ALLOC)
    }

    #[inline(always)]
    pub(crate) fn has_custom_init(self) -> bool {
        !self.allows(Shortcuts::INIT)
    }

    #[doc(alias = "hasCustomRR")]
    #[cfg_attr(fast_paths, inline(always))]
    pub(crate) fn has_custom_retain_release(self) -> bool {
        !self.allows(Shortcuts::COUNTING)
    }

    #[inline(always)]
    pub(crate) fn has_custom_dealloc(self) -> bool {
        !self.allows(Shortcuts::DEALLOC)
    }

    #[inline(always)]
    pub(crate) fn fresh_isa(self) -> Isa {
        Isa(self.fields().fresh_isa.load(Relaxed))
    }

    /// Acquire: this is how a thread that makes an instance comes to see the class's fresh isa
    /// and the work of its `+initialize`.
    #[inline(always)]
    pub(crate) fn cached_size(self) -> usize {
        self.fields().cached_size.load(Acquire).into()
    }

    /// # Safety
    /// The class lock is held, and the class is not realised.
    pub(super) unsafe fn description(self) -> &'static ClassDescription {
        // SAFETY: `install` put it there, and only realising the class replaces it.
        unsafe { &*(self.fresh_isa().0 as *const ClassDescription) }
    }

    #[inline(always)]
    pub(super) fn info_address(self) -> usize {
        load_dependent!(self.fields().info) as usize * 16
    }

    /// `address` is 16-aligned and below 2^36.
    pub(super) fn set_info_address(self, address: usize) {
        self.fields().info.store((address / 16) as u32, Release);
    }

    pub(super) fn set_metaclass(self, metaclass: Self) {
        self.fields().metaclass.store(metaclass.0.as_ptr(), Release);
    }

    pub(super) fn set_superclass(self, superclass: Option<Self>) {
        self.fields()
            .superclass
            .store(superclass.map_or(ptr::null_mut(), |class| class.0.as_ptr()), Release);
    }

    pub(super) fn set_answers(self, fresh_isa: Isa, cached_size: u16, shortcuts: Shortcuts) {
        let fields = self.fields();
        fields.fresh_isa.store(fresh_isa.0, Relaxed);
        fields.cached_size.store(cached_size, Release);
        fields.shortcuts.store(shortcuts.bits(), Release);
    }
}

impl From<Class> for Id {
    #[inline(always)]
    fn from(class: Class) -> Self {
        class.id()
    }
}

impl Obj {
    #[inline(always)]
    pub(crate) fn class(self) -> Class {
        self.isa_and_class(Relaxed).1
    }

    /// The isa, and the class that this same reading of it names.
    #[inline(always)]
    pub(crate) fn isa_and_class(self, order: Ordering) -> (Isa, Class) {
        let isa = self.isa().load(order);
        // SAFETY: only `install` and `try_replace` write an isa's class, and each requires one.
        (isa, Class(unsafe { NonNull::new_unchecked(isa.class_address() as *mut ClassObject) }))
    }
}

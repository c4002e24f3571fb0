//! The metadata that clang emits for Apple's arm64 runtime, field for field.
//!
//! A class defined in Rust emits the same data, so there is one loader.

use core::ffi::CStr;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::Acquire;
use core::sync::atomic::{AtomicPtr, AtomicU32};

pub use crate::class::text::Text;

/// C's `IMP`: the address of a function whose true type the method's encoding gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Imp(NonNull<()>);

// SAFETY: code is never written.
unsafe impl Send for Imp {}
// SAFETY: as for `Send`.
unsafe impl Sync for Imp {}

impl Imp {
    /// `function` is a function, cast to a pointer.
    #[inline(always)]
    pub const fn new(function: *const ()) -> Self {
        Self(NonNull::new(function.cast_mut()).expect("a function has an address"))
    }

    #[inline(always)]
    pub const fn as_ptr(self) -> *mut () {
        self.0.as_ptr()
    }
}

/// A list of methods, ivars or properties.
#[repr(C)]
pub struct List<T, const COUNT: usize> {
    entry_size: u32,
    count: u32,
    entries: [T; COUNT],
}

impl<T, const COUNT: usize> List<T, COUNT> {
    pub const fn new(entries: [T; COUNT]) -> Self {
        Self { entry_size: size_of::<T>() as u32, count: COUNT as u32, entries }
    }

    pub const fn erased(&'static self) -> ListRef<T> {
        ListRef(ptr::from_ref(self).cast())
    }
}

/// A pointer to a [`List`] of any length. Null is the empty list.
#[repr(transparent)]
pub struct ListRef<T>(*const List<T, 0>);

// SAFETY: it stands for a `&'static [T]`.
unsafe impl<T: Sync> Sync for ListRef<T> {}

impl<T> ListRef<T> {
    pub const EMPTY: Self = Self(ptr::null());

    pub fn entries(&self) -> &'static [T] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: a list in the image has `count` entries after its header.
        unsafe {
            core::slice::from_raw_parts(
                (&raw const (*self.0).entries).cast(),
                (*self.0).count as usize,
            )
        }
    }
}

/// A list of protocols. Its header differs from a [`List`]'s.
#[repr(C)]
pub struct ProtocolList<const COUNT: usize> {
    count: usize,
    entries: [&'static EmittedProtocol; COUNT],
}

impl<const COUNT: usize> ProtocolList<COUNT> {
    pub const fn new(entries: [&'static EmittedProtocol; COUNT]) -> Self {
        Self { count: COUNT, entries }
    }

    pub const fn erased(&'static self) -> ProtocolListRef {
        ProtocolListRef(ptr::from_ref(self).cast())
    }
}

/// A pointer to a [`ProtocolList`] of any length. Null is the empty list.
#[repr(transparent)]
pub struct ProtocolListRef(*const ProtocolList<0>);

// SAFETY: it stands for a `&'static [&EmittedProtocol]`.
unsafe impl Sync for ProtocolListRef {}

impl ProtocolListRef {
    pub const EMPTY: Self = Self(ptr::null());

    pub fn entries(&self) -> &'static [&'static EmittedProtocol] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: a list in the image has `count` entries after its header.
        unsafe {
            core::slice::from_raw_parts((&raw const (*self.0).entries).cast(), (*self.0).count)
        }
    }
}

#[repr(C)]
pub struct EmittedMethod {
    pub name: Text<'static>,
    pub types: Option<Text<'static>>,
    /// Null in a protocol.
    pub imp: Option<Imp>,
}

impl EmittedMethod {
    pub const fn new(name: &'static CStr, types: &'static CStr, function: *const ()) -> Self {
        Self { imp: Some(Imp::new(function)), ..Self::declared(name, types) }
    }

    /// A protocol's method.
    pub const fn declared(name: &'static CStr, types: &'static CStr) -> Self {
        Self { name: Text::new(name), types: Some(Text::new(types)), imp: None }
    }
}

/// What C's `Ivar` points at.
#[repr(C)]
pub struct Ivar {
    /// The variable that compiled code reads the offset from. An unnamed bit-field has none.
    pub offset: Option<&'static AtomicU32>,
    pub name: Option<Text<'static>>,
    pub types: Option<Text<'static>>,
    /// All ones means a word's alignment.
    pub alignment_log2: u32,
    pub size: u32,
}

/// What C's `objc_property_t` points at.
#[repr(C)]
pub struct Property {
    pub name: Text<'static>,
    pub attributes: AtomicPtr<core::ffi::c_char>,
}

impl Property {
    pub const fn new(name: Text<'static>, attributes: Text<'static>) -> Self {
        Self { name, attributes: AtomicPtr::new(attributes.as_ptr().as_ptr()) }
    }

    pub(crate) fn attributes(&self) -> Option<Text<'static>> {
        // SAFETY: it is a string that lives until the property is replaced.
        NonNull::new(self.attributes.load(Acquire))
            .map(|attributes| unsafe { Text::from_ptr(attributes) })
    }
}

bitflags::bitflags! {
    /// What a class's static data says about it.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct ClassFlags: u32 {
        /// It is a metaclass.
        const META = 1 << 0;
        /// It has no superclass.
        const ROOT = 1 << 1;
        /// Its layouts describe its strong and weak ivars.
        const COMPILED_WITH_ARC = 1 << 7;
        /// Its layout describes its weak ivars, though it was compiled without ARC.
        const WEAK_WITHOUT_ARC = 1 << 9;
        /// Its instances cannot have associated objects.
        const FORBIDS_ASSOCIATIONS = 1 << 10;
        /// Ours, not clang's: the methods are `NSObject`'s, which the fast paths stand in for.
        const DEFINES_DEFAULTS = 1 << 16;
        /// Ours, not clang's: instances of the class and of its subclasses have a raw isa.
        const RAW_ISA = 1 << 17;
        /// Ours, not clang's: safe Rust relies on each override having the overridden method's
        /// types, and on no instance being a tagged pointer.
        const SAFE_RUST = 1 << 18;
        /// Ours, not clang's: it is not in the image, and so may be disposed of.
        const MADE_AT_RUN_TIME = 1 << 19;
    }
}

/// objc4's `class_ro_t`: all that the compiler knows about a class or a metaclass.
#[repr(C)]
pub struct ClassDescription {
    pub flags: ClassFlags,
    /// Where this class's own ivars start and end, if the superclass is as the compiler saw it.
    pub instance_start: u32,
    pub instance_size: u32,
    /// A class's layout of strong ivars. A metaclass has none, and the loader puts its class here.
    pub strong_layout_or_class: AtomicPtr<()>,
    pub name: Text<'static>,
    pub methods: ListRef<EmittedMethod>,
    pub protocols: ProtocolListRef,
    pub ivars: ListRef<Ivar>,
    pub weak_layout: Option<Text<'static>>,
    pub properties: ListRef<Property>,
}

/// A class object as it lies in the image, until the loader rewrites its last three words.
#[repr(C)]
pub struct EmittedClass {
    pub metaclass: AtomicPtr<EmittedClass>,
    pub superclass: AtomicPtr<EmittedClass>,
    unused: [AtomicPtr<()>; 2],
    pub description: AtomicPtr<ClassDescription>,
}

impl EmittedClass {
    pub const fn new(
        metaclass: *const Self,
        superclass: *const Self,
        description: &'static ClassDescription,
    ) -> Self {
        Self {
            metaclass: AtomicPtr::new(metaclass.cast_mut()),
            superclass: AtomicPtr::new(superclass.cast_mut()),
            unused: [const { AtomicPtr::new(ptr::null_mut()) }; 2],
            description: AtomicPtr::new(ptr::from_ref(description).cast_mut()),
        }
    }
}

#[repr(C)]
pub struct EmittedCategory {
    pub name: Text<'static>,
    /// `None` if the class is weakly linked, and nothing defines it.
    pub class: Option<&'static EmittedClass>,
    pub instance_methods: ListRef<EmittedMethod>,
    pub class_methods: ListRef<EmittedMethod>,
    pub protocols: ProtocolListRef,
    pub instance_properties: ListRef<Property>,
    pub class_properties: ListRef<Property>,
}

#[repr(C)]
pub struct EmittedProtocol {
    /// Null until the loader makes the protocol an object.
    pub isa: AtomicPtr<()>,
    pub name: Text<'static>,
    pub protocols: ProtocolListRef,
    /// Required instance methods, required class methods, then the same two for optional ones.
    pub methods: [ListRef<EmittedMethod>; 4],
    pub instance_properties: ListRef<Property>,
    size: u32,
    flags: u32,
    /// Null, or each method's encoding with class names, in the order of `methods`.
    pub extended_types: AtomicPtr<Text<'static>>,
    /// objc4 keeps a Swift name here. We keep the protocol's contents, once they have been read.
    pub contents: AtomicPtr<()>,
    pub class_properties: ListRef<Property>,
}

impl EmittedProtocol {
    pub const fn new(
        name: Text<'static>,
        protocols: ProtocolListRef,
        methods: [ListRef<EmittedMethod>; 4],
        instance_properties: ListRef<Property>,
    ) -> Self {
        Self {
            isa: AtomicPtr::new(ptr::null_mut()),
            name,
            protocols,
            methods,
            instance_properties,
            size: size_of::<Self>() as u32,
            flags: 0,
            extended_types: AtomicPtr::new(ptr::null_mut()),
            contents: AtomicPtr::new(ptr::null_mut()),
            class_properties: ListRef::EMPTY,
        }
    }
}

// The command reads the same data from a file, by these offsets.
const _: () = {
    use core::mem::offset_of;

    use bare_objc_abi::metadata::{class, description, ivar, list};

    assert!(offset_of!(EmittedClass, metaclass) == class::METACLASS);
    assert!(offset_of!(EmittedClass, superclass) == class::SUPERCLASS);
    assert!(offset_of!(EmittedClass, unused) == class::CACHE);
    assert!(offset_of!(EmittedClass, description) == class::DESCRIPTION);
    assert!(offset_of!(ClassDescription, instance_start) == description::INSTANCE_START);
    assert!(offset_of!(ClassDescription, instance_size) == description::INSTANCE_SIZE);
    assert!(offset_of!(ClassDescription, strong_layout_or_class) == description::STRONG_LAYOUT);
    assert!(offset_of!(ClassDescription, name) == description::NAME);
    assert!(offset_of!(ClassDescription, ivars) == description::IVARS);
    assert!(offset_of!(ClassDescription, weak_layout) == description::WEAK_LAYOUT);
    assert!(ClassFlags::META.bits() == description::META_FLAG);
    assert!(offset_of!(List<Ivar, 1>, entry_size) == list::ENTRY_SIZE);
    assert!(offset_of!(List<Ivar, 1>, count) == list::COUNT);
    assert!(offset_of!(List<Ivar, 1>, entries) == list::ENTRIES);
    assert!(offset_of!(Ivar, offset) == ivar::OFFSET);
    assert!(offset_of!(Ivar, name) == ivar::NAME);
    assert!(offset_of!(Ivar, types) == ivar::TYPES);
    assert!(offset_of!(Ivar, alignment_log2) == ivar::ALIGNMENT_LOG2);
    assert!(offset_of!(Ivar, size) == ivar::SIZE);
};

//! The static data of a class that is defined in Rust.

use core::ffi::CStr;
use core::marker::PhantomData;
use core::ptr;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicPtr, AtomicU32};

use crate::class::metadata::*;
use crate::rust_api::object::ClassType;

/// The ivars of one class, which are one Rust value. They start at 0, and the loader slides them
/// past the superclass's.
pub struct IvarsOffset<I>(AtomicU32, PhantomData<fn(I)>);

impl<I> IvarsOffset<I> {
    pub const fn zero() -> Self {
        assert!(align_of::<I>() <= 16, "ivars cannot be aligned to more than 16 bytes");
        assert!(size_of::<I>() <= u32::MAX as usize, "ivars cannot take 4 GiB or more");
        Self(AtomicU32::new(0), PhantomData)
    }

    #[inline(always)]
    pub fn find<T: ClassType>(&self, object: &T) -> *mut I {
        if size_of::<I>() == 0 {
            return ptr::dangling_mut();
        }
        let offset =
            const { ivars_start::<T, I>() }.unwrap_or_else(|| self.0.load(Relaxed) as usize);
        (ptr::from_ref(object) as usize + offset) as *mut I
    }

    /// How reflection sees them. What a root class has instead is the isa.
    pub const fn describe<T: ClassType>(&'static self) -> List<Ivar, 1> {
        let (name, types, size, alignment) = if T::Super::IS_ANY {
            assert!(
                size_of::<I>() == 0,
                "a root class has no ivars, as classes are its instances too"
            );
            (c"isa", c"#", 8, 8)
        } else {
            (c"ivars", c"{?=}", size_of::<I>(), align_of::<I>())
        };
        List::new([Ivar {
            offset: Some(&self.0),
            name: Some(Text::new(name)),
            types: Some(Text::new(types)),
            alignment_log2: alignment.ilog2(),
            size: size as u32,
        }])
    }
}

/// Where the loader will slide `T`'s ivars to, if no class above it is written in Objective-C.
const fn ivars_start<T: ClassType, I>() -> Option<usize> {
    match T::Super::IVARS_END {
        Some(end) if size_of::<I>() == 0 => Some(end),
        Some(end) => Some(end.next_multiple_of(align_of::<I>())),
        None => None,
    }
}

/// `None` too where the size alone does not say how to make an instance.
pub const fn ivars_end<T: ClassType, I>(flags: ClassFlags, has_constructor: bool) -> Option<usize> {
    match ivars_start::<T, I>() {
        _ if flags.contains(ClassFlags::RAW_ISA) || has_constructor && size_of::<I>() == 0 => None,
        _ if T::Super::IS_ANY => Some(size_of::<usize>()),
        Some(start) => Some(start + size_of::<I>()),
        None => None,
    }
}

/// What a class's two descriptions are made from.
pub struct Definition {
    pub name: &'static CStr,
    pub is_unsafe: bool,
    pub flags: ClassFlags,
    pub ivars: &'static List<Ivar, 1>,
    pub ivars_size: usize,
    pub properties: ListRef<Property>,
    pub protocols: ProtocolListRef,
    pub methods: ListRef<EmittedMethod>,
}

impl Definition {
    pub const fn describe<T: ClassType>(self, is_meta: bool) -> ClassDescription {
        let mut flags = self.flags;
        if !self.is_unsafe {
            let harmless = ClassFlags::RAW_ISA.union(ClassFlags::FORBIDS_ASSOCIATIONS);
            assert!(harmless.contains(flags), "only an `unsafe struct` may have these flags");
            assert!(!T::Super::IS_ANY, "only an `unsafe struct` may be a root class");
            flags = flags.union(ClassFlags::SAFE_RUST);
        }
        let mut size = self.ivars_size as u32;
        if T::Super::IS_ANY {
            (flags, size) = (flags.union(ClassFlags::ROOT), 8);
        }
        let class_size = size_of::<EmittedClass>() as u32;
        ClassDescription {
            flags: if is_meta { flags.union(ClassFlags::META) } else { flags },
            instance_start: if is_meta { class_size } else { 0 },
            instance_size: if is_meta { class_size } else { size },
            strong_layout_or_class: AtomicPtr::new(ptr::null_mut()),
            name: Text::new(self.name),
            methods: self.methods,
            protocols: self.protocols,
            ivars: if is_meta || size == 0 { ListRef::EMPTY } else { self.ivars.erased() },
            weak_layout: None,
            properties: if is_meta { ListRef::EMPTY } else { self.properties },
        }
    }
}

pub const fn superclass<T: ClassType>() -> *const EmittedClass {
    if T::Super::IS_ANY { ptr::null() } else { T::Super::EMITTED }
}

/// `Threads::<T>::CAN_SHARE` says whether a concrete type is `Send` and `Sync`: the inherent
/// constant hides the trait's wherever its bounds hold.
pub struct Threads<T>(PhantomData<T>);

impl<T: Send + Sync> Threads<T> {
    pub const CAN_SHARE: bool = true;
}

pub trait CannotShare {
    const CAN_SHARE: bool = false;
}

impl<T> CannotShare for Threads<T> {}

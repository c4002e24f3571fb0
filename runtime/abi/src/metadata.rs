//! Where the compiler puts each field of a class's metadata, for tools that read it from a file.
//!
//! The runtime reads the same data through structures, and asserts that they agree with these.

/// objc4's `objc_class`.
pub mod class {
    /// The class's isa.
    pub const METACLASS: usize = 0;
    /// Null in a root class.
    pub const SUPERCLASS: usize = 8;
    /// clang points it at the empty cache.
    pub const CACHE: usize = 16;
    /// Points at the class's [`description`](super::description).
    pub const DESCRIPTION: usize = 32;
}

/// objc4's `class_ro_t`.
pub mod description {
    /// In the flags, which come first: the class is a metaclass.
    pub const META_FLAG: u32 = 1;
    /// 32 bits: where the class's own ivars start, before they slide.
    pub const INSTANCE_START: usize = 4;
    /// 32 bits: where they end.
    pub const INSTANCE_SIZE: usize = 8;
    /// Null, or points at the layout of the strong ivars.
    pub const STRONG_LAYOUT: usize = 16;
    /// Points at the name.
    pub const NAME: usize = 24;
    /// Null, or points at a [`list`](super::list) of [`method`](super::method)s.
    pub const METHODS: usize = 32;
    /// Null, or points at a [`list`](super::list) of [`ivar`](super::ivar)s.
    pub const IVARS: usize = 48;
    /// Null, or points at the layout of the weak ivars.
    pub const WEAK_LAYOUT: usize = 56;
}

/// objc4's `entsize_list_tt`.
pub mod list {
    /// 32 bits: the size of an entry.
    pub const ENTRY_SIZE: usize = 0;
    /// 32 bits: how many there are.
    pub const COUNT: usize = 4;
    /// The first entry.
    pub const ENTRIES: usize = 8;
}

/// objc4's `ivar_t`.
pub mod ivar {
    /// Points at the 32-bit variable that holds the offset. Null for an unnamed bit-field.
    pub const OFFSET: usize = 0;
    /// Points at the name.
    pub const NAME: usize = 8;
    /// Points at the encoding.
    pub const TYPES: usize = 16;
    /// 32 bits, which [`alignment`](crate::ivars::alignment) reads.
    pub const ALIGNMENT_LOG2: usize = 24;
    /// 32 bits: the size.
    pub const SIZE: usize = 28;
}

/// objc4's `method_t`, in the form that holds pointers.
pub mod method {
    /// Points at the selector's name.
    pub const NAME: usize = 0;
    /// Points at the function.
    pub const IMPLEMENTATION: usize = 16;
    /// The size of an entry.
    pub const SIZE: usize = 24;
}

/// objc4's `category_t`.
pub mod category {
    /// Points at the class.
    pub const CLASS: usize = 8;
    /// Each is null, or points at a list: of the instance methods, and of the class methods.
    pub const METHODS: [usize; 2] = [16, 24];
}

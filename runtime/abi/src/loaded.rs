//! What the runtime keeps in a class once it is loaded. These are ours, not Apple's: they are here
//! for the tools that read a running program's memory.

bitflags::bitflags! {
    /// One bit for each fast path: the sends that it may skip, as nothing overrides them.
    /// All are clear until the class's `+initialize` has finished.
    #[derive(Clone, Copy)]
    pub struct Shortcuts: u16 {
        /// `+alloc` and `+allocWithZone:`.
        const ALLOC = 1 << 0;
        /// Those, and `-init`.
        const ALLOC_INIT = 1 << 1;
        /// `-init`.
        const INIT = 1 << 2;
        /// `-retain`, `-release`, `-autorelease` and the methods that weak references use.
        const COUNTING = 1 << 3;
        /// Those, and `-dealloc`.
        const DEALLOC = 1 << 4;
        /// Those, and there is no ivar destructor either.
        const PLAIN_DEATH = 1 << 5;
        /// `-class`, `-self`, `-isKindOfClass:` and `-respondsToSelector:`.
        const IDENTITY = 1 << 6;
    }
}

/// How far a class's `+initialize` has got.
pub mod initialization {
    /// Nothing has sent it.
    pub const NOT_STARTED: u32 = 0;
    /// Some thread is in it.
    pub const RUNNING: u32 = 1;
    /// It has returned, but it ran inside a superclass's, which has not.
    pub const AWAITS_SUPERCLASS: u32 = 2;
    /// The class is open to every thread.
    pub const FINISHED: u32 = 3;
}

/// The method cache.
pub mod cache {
    /// The cache word is the table's address shifted by this, over the mask for a bucket's offset.
    pub const TABLE_SHIFT: u32 = 28;
    /// A key, and then a method's address. Selectors are aligned to this too.
    pub const BUCKET_SIZE: usize = 16;
    /// A search starts at the bucket that the selector's low bits name. If that is another's, it
    /// goes on in steps of the high half of the selector times this: 2^32 over the golden ratio.
    pub const STEP_MULTIPLIER: u64 = 0x9e37_79b9;
    /// Is added to a selector to make the key that says the class has no such method.
    pub const ABSENT: usize = 1;
    /// Is added to a key whose answer no longer holds.
    pub const FORGOTTEN: usize = 2;
    /// The key of a bucket that has never been used, which ends a search.
    pub const UNUSED: usize = FORGOTTEN;
}

/// What `bare-objc run --trace` can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the command's help describes each")]
pub enum Topic {
    Alloc,
    Send,
    Retain,
    Dealloc,
    Load,
    Cache,
    Weak,
    Pool,
    Block,
    Observe,
    Queue,
}

impl Topic {
    /// Its bit in the word that the command hands to the kernel.
    pub const fn bit(self) -> u16 {
        1 << self as u16
    }
}

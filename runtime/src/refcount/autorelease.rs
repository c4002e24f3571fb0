//! Autorelease pools, and the handshake that keeps a returned object out of them.
//!
//! A thread has one growing stack of entries. An entry is an object to release, or the start of a
//! pool. That has bit 63 set, which no object has, and is also the pool's token.

use core::ptr::{self, NonNull};

use super::fast::try_release;
use super::retain::{release, retain};
use crate::class::id::Id;
use crate::message::initialize;
use crate::message::known::send_autorelease;
use crate::message::thrown::Thrown;
use crate::platform::context::Context;
use crate::platform::memory::allocate_or_stop;
use crate::platform::{self, stop};

const FIRST_CAPACITY: usize = 512;
/// A stack larger than this gives memory back once it is mostly empty.
const KEPT_CAPACITY: usize = 8192;

/// Names one pool: bit 63, how many pools came before it, and in the low half its place.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Token(usize);

impl Token {
    #[inline(always)]
    fn place(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Context {
    #[inline(always)]
    fn pool_length(&self) -> usize {
        (self.pool_top.get() as usize - self.pool_start.get() as usize) / size_of::<usize>()
    }

    fn pool_capacity(&self) -> usize {
        (self.pool_end.get() as usize - self.pool_start.get() as usize) / size_of::<usize>()
    }

    #[inline(always)]
    fn has_pool(&self, token: Token) -> bool {
        // SAFETY: entries below the top have been written.
        token.place() < self.pool_length()
            && unsafe { self.pool_start.get().add(token.place()).read() } == token.0
    }

    /// # Safety
    /// The entry is a token, or an object of which the pool gets a count if this returns true.
    #[inline(always)]
    pub(super) unsafe fn try_append(&self, entry: usize) -> bool {
        let (top, end) = (self.pool_top.get(), self.pool_end.get());
        if top != end {
            inspect!(autoreleased(entry));
            // SAFETY: the top is inside the stack's memory.
            unsafe { top.write(entry) };
            self.pool_top.set(top.wrapping_add(1));
        }
        top != end
    }

    /// # Safety
    /// The entry is a token, or an object of which the pool gets a count.
    #[inline(always)]
    unsafe fn append(&self, entry: usize) {
        #[cold]
        #[inline(never)]
        unsafe fn grow_and_append(context: &Context, entry: usize) {
            context.resize_pool(FIRST_CAPACITY.max(2 * context.pool_length()));
            // SAFETY: the entry that `append` was given, which there is room for now.
            unsafe { context.try_append(entry) };
        }

        // SAFETY: only one of the two takes the entry.
        unsafe {
            if !self.try_append(entry) {
                grow_and_append(self, entry);
            }
        }
    }

    /// `capacity` is no less than the length.
    #[cold]
    #[inline(never)]
    fn resize_pool(&self, capacity: usize) {
        inspect!(pool_resizing(self.pool_capacity(), capacity));
        let length = self.pool_length();
        let start = if capacity > 0 {
            allocate_or_stop::<usize>(capacity * size_of::<usize>()).as_ptr()
        } else {
            ptr::null_mut()
        };
        if let Some(old) = NonNull::new(self.pool_start.replace(start)) {
            // SAFETY: both blocks hold `length` entries, and the old one is this context's alone.
            unsafe {
                start.copy_from_nonoverlapping(old.as_ptr(), length);
                platform::free(old.cast());
            }
        }
        self.pool_top.set(start.wrapping_add(length));
        self.pool_end.set(start.wrapping_add(capacity));
    }
}

#[doc(alias = "autoreleasePoolPush")]
#[cfg_attr(fast_paths, inline(always))]
pub fn push() -> Token {
    let context = Context::current();
    let serial = context.pools_pushed.get().wrapping_add(1);
    let token = Token(1 << 63 | serial << 32 | context.pool_length());
    context.pools_pushed.set(serial);
    inspect!(pool_pushed(token.place()));
    // SAFETY: it is a token.
    unsafe { context.append(token.0) };
    token
}

/// Releases all that was added since the pool was pushed. A `dealloc` may add more, or move the
/// stack, so it takes one entry and then reads the top again.
///
/// # Safety
/// Nothing that only the pool keeps alive is used afterwards.
#[doc(alias("autoreleasePoolPop", "releaseUntil"))]
#[cfg_attr(fast_paths, inline(always))]
pub unsafe fn pop(token: Token) -> Result<(), Thrown> {
    let context = Context::current();
    if !context.has_pool(token) {
        pool_is_gone(token);
    }
    inspect!(pool_popping(token.place(), context.pool_length()));
    let mut top = context.pool_top.get();
    loop {
        top = top.wrapping_sub(1);
        // SAFETY: the pool's start is still below, and a token is a valid `Id` as it looks tagged.
        let entry = unsafe { Id::from_bits(top.read()) };
        inspect!(pool_releasing(entry));
        // SAFETY: an object's entry owned a count.
        unsafe {
            match entry.as_object() {
                Some(_) if fast!(try_release(entry)) => {}
                Some(_) => {
                    context.pool_top.set(top);
                    release(entry)?;
                    if !context.has_pool(token) {
                        return Ok(()); // a `dealloc` popped this pool, or one outside it
                    }
                    top = context.pool_top.get();
                }
                None if entry.bits() == token.0 => break,
                None => {}
            }
        }
    }
    context.pool_top.set(top);
    if context.pool_capacity() > KEPT_CAPACITY
        && context.pool_length() < context.pool_capacity() / 4
    {
        context.resize_pool(KEPT_CAPACITY.max(2 * context.pool_length()));
    }
    Ok(())
}

#[cold]
#[inline(never)]
fn pool_is_gone(token: Token) -> ! {
    stop!(
        "autorelease pool {:#x} cannot be popped: it is gone already, or is another thread's",
        token.0
    )
}

/// Releases all that this thread's pools hold, and frees their memory.
///
/// # Safety
/// As for [`pop`].
pub unsafe fn drain_all() -> Result<(), Thrown> {
    let context = Context::current();
    while context.pool_length() > 0 {
        context.pool_top.update(|top| top.wrapping_sub(1));
        // SAFETY: as in `pop`.
        unsafe { release(Id::from_bits(context.pool_top.get().read())) }?;
    }
    context.resize_pool(0);
    Ok(())
}

/// Lists this thread's pools on standard error.
pub fn print() {
    let context = Context::current();
    platform::report(format_args!(
        "autorelease pools of this thread: {} entries",
        context.pool_length()
    ));
    for place in 0..context.pool_length() {
        // SAFETY: as in `pop`.
        let entry = unsafe { Id::from_bits(context.pool_start.get().add(place).read()) };
        match entry.as_object() {
            Some(object) => platform::report(format_args!(
                "[{place}]   {entry:p}  {}",
                object.class().info().name
            )),
            None => platform::report(format_args!("[{place}] pool {entry:p}")),
        }
    }
}

/// What `-[NSObject autorelease]` does.
///
/// # Safety
/// The caller gives the pool a count that it owns.
#[doc(alias = "rootAutorelease")]
#[inline]
pub unsafe fn root_autorelease(id: Id) -> Id {
    if id.as_object().is_some() {
        // SAFETY: it is an object, and the count is the caller's.
        unsafe { Context::current().append(id.bits()) };
    }
    id
}

/// # Safety
/// The caller gives the pool a count that it owns.
#[doc(alias = "objc_autorelease")]
#[inline]
pub unsafe fn autorelease(id: Id) -> Result<Id, Thrown> {
    // SAFETY: the caller's count goes to whichever `autorelease` the class has.
    unsafe {
        if id.as_object().is_some_and(|object| object.class().has_custom_retain_release()) {
            return send_autorelease(id);
        }
        Ok(root_autorelease(id))
    }
}

pub fn retain_autorelease(id: Id) -> Result<Id, Thrown> {
    let retained = retain(id)?;
    // SAFETY: the count is the one just taken.
    unsafe { autorelease(retained) }
}

/// `mov x29, x29`. After a call, it says that the caller will claim the result.
pub const CLAIM_MARK: u32 = 0xaa1d_03fd;

/// Where a function will return to.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ReturnAddress(&'static u32);

impl ReturnAddress {
    /// Whether the caller's next act is to claim the result.
    #[inline(always)]
    pub fn will_claim(self) -> bool {
        *self.0 == CLAIM_MARK
    }

    /// Leaves a count for the caller, if it will claim it.
    ///
    /// # Safety
    /// The function owns a count and returns `id` next. It has given that up if this returns true.
    #[doc(alias = "prepareOptimizedReturn")]
    #[cfg_attr(fast_paths, inline(always))]
    pub unsafe fn hand_over(self, id: Id) -> bool {
        let will_claim = self.will_claim();
        if will_claim {
            inspect!(handing_over(id));
            Context::current().returning.set(id.bits());
        }
        will_claim
    }
}

/// Returns an owned object from a function that does not give ownership. If the caller is about to
/// retain it, the count is left for that caller, and the pool is spared.
///
/// # Safety
/// As for [`root_autorelease`].
#[inline(always)]
pub unsafe fn give_to_caller(id: Id, caller: ReturnAddress) -> Result<Id, Thrown> {
    // SAFETY: only one of the two takes the count.
    unsafe { if caller.hand_over(id) { Ok(id) } else { autorelease(id) } }
}

/// An autorelease that returns to `caller`. Unless a class has its own, that may take the count.
///
/// # Safety
/// As for [`give_to_caller`].
#[inline]
pub unsafe fn autorelease_for(id: Id, caller: ReturnAddress) -> Result<Id, Thrown> {
    let class = id.as_object().map(|object| object.class());
    // An instance that the optimiser made may come before its class is initialised.
    if let Some(class) = class.filter(|class| class.has_custom_retain_release()) {
        initialize::ensure(class.info())?;
    }
    let is_plain = class.is_some_and(|class| !class.has_custom_retain_release());
    // SAFETY: only one of the two takes the count.
    unsafe { if is_plain { give_to_caller(id, caller) } else { autorelease(id) } }
}

/// Whether the function that just returned `id` left its count, which is then the caller's.
#[inline(always)]
pub fn claim(id: Id) -> bool {
    let context = Context::current();
    let was_left = context.returning.get() == id.bits();
    if was_left {
        context.returning.set(0);
    }
    was_left
}

/// Runs `body` inside a pool.
///
/// # Safety
/// As for [`pop`].
pub unsafe fn in_pool<R>(body: impl FnOnce() -> R) -> Result<R, Thrown> {
    let token = push();
    let result = body();
    // SAFETY: the caller uses nothing afterwards that only this pool keeps alive.
    unsafe { pop(token) }.map(|()| result)
}

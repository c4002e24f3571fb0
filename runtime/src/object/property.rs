//! The accessors that clang synthesises for properties.
//!
//! An atomic getter retains under the lock that the setter swaps under, so it never retains a value
//! that has been released. The setter releases after it has dropped the lock.

use core::cell::Cell;

use crate::class::id::{Id, Obj};
use crate::class::metadata::Imp;
use crate::message::call::call;
use crate::message::initialize::Prepared;
use crate::message::known::{send_copy_with_zone, send_mutable_copy_with_zone};
use crate::message::thrown::Thrown;
use crate::platform::lock::{CacheLine, Lock, Pair, STRIPES, scatter};
use crate::refcount::retain::{release, retain};

static LOCKS: [CacheLine<Lock<()>>; STRIPES] = [const { CacheLine(Lock::new(())) }; _];

#[inline(always)]
pub fn lock_for(address: usize) -> &'static Lock<()> {
    &LOCKS[scatter(address) % STRIPES].0
}

/// How a setter comes to own its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Acquire {
    Retain,
    Copy,
    MutableCopy,
}

/// Reads a value and retains it, both under `lock`.
pub fn read_retained(lock: &Lock<()>, read: impl Fn() -> Id) -> Result<Id, Thrown> {
    let mut prepared = Prepared::default();
    loop {
        let mut guard = lock.lock();
        let value = read();
        let Some(class) = value.as_object().map(Obj::class) else { return Ok(value) };
        if !class.has_custom_retain_release() || prepared.covers(class) {
            return guard.run_user_code(|| retain(value));
        }
        drop(guard);
        prepared.prepare(class)?;
    }
}

/// The value of an atomic property, with a count for the caller.
pub fn get_atomic(ivar: &Cell<Id>) -> Result<Id, Thrown> {
    read_retained(lock_for(ivar.as_ptr() as usize), || ivar.get())
}

/// # Safety
/// The ivar owns what it holds.
#[doc(alias = "reallySetProperty")]
#[inline]
pub unsafe fn set(
    ivar: &Cell<Id>,
    new: Id,
    acquire: Acquire,
    is_atomic: bool,
) -> Result<(), Thrown> {
    let owned = match acquire {
        Acquire::Retain if ivar.get() == new => return Ok(()),
        Acquire::Retain => retain(new),
        Acquire::Copy => send_copy_with_zone(new),
        Acquire::MutableCopy => send_mutable_copy_with_zone(new),
    }?;
    let guard = is_atomic.then(|| lock_for(ivar.as_ptr() as usize).lock());
    let old = ivar.replace(owned);
    drop(guard);
    // SAFETY: the ivar's count is ours now.
    unsafe { release(old) }
}

/// # Safety
/// Both point at `size` bytes.
pub unsafe fn copy_struct(to: *mut u8, from: *const u8, size: usize, is_atomic: bool) {
    let _locks = is_atomic.then(|| Pair::lock(lock_for(to as usize), lock_for(from as usize)));
    // SAFETY: both have `size` bytes, and `copy_from` lets them overlap.
    unsafe { to.copy_from(from, size) };
}

/// # Safety
/// `helper` copies a C++ object, and may be called with `to` and `from`.
pub unsafe fn copy_cxx_object(to: usize, from: usize, helper: Imp) -> Result<(), Thrown> {
    // SAFETY: these are the two arguments that the helper takes.
    Pair::lock(lock_for(to), lock_for(from))
        .run_user_code(|| unsafe { call(helper, [to, from]) })
        .map(drop)
}

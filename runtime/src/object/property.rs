//! The accessors that clang synthesises for properties.
//!
//! An atomic getter retains under the lock that the setter swaps under, so it never retains a value
//! that has been released. The setter releases after it has dropped the lock.

use core::cell::Cell;

use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::class::selector::Sel;
use crate::message::call::{call, send_last};
use crate::message::initialize::Prepared;
use crate::platform::lock::{CacheLine, Lock, Pair, STRIPES, scatter};
use crate::platform::pace::{Full, Pace, Thrown};
use crate::refcount::arc;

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
#[inline(always)]
pub fn read_retained<P: Pace>(
    lock: &Lock<()>,
    read: impl Fn() -> Result<Id, P::Stop>,
) -> Result<Id, P::Stop> {
    let mut prepared = Prepared::default();
    loop {
        let mut guard = P::lock(lock)?;
        let value = read()?;
        let Some(object) = value.as_object().filter(|_| !arc::retain_inline(value)) else {
            return Ok(value);
        };
        P::detour()?;
        let class = object.class();
        if prepared.covers(class) {
            return Ok(guard.run_user_code(|| arc::retain::<Full>(value))?);
        }
        drop(guard);
        prepared.prepare(class)?;
    }
}

/// The value of an atomic property, with a count for the caller.
#[inline(always)]
pub fn get_atomic<P: Pace>(ivar: &Cell<Id>) -> Result<Id, P::Stop> {
    read_retained::<P>(lock_for(ivar.as_ptr() as usize), || Ok(ivar.get()))
}

/// # Safety
/// The ivar owns what it holds.
#[inline(always)]
pub unsafe fn set<P: Pace>(
    ivar: &Cell<Id>,
    new: Id,
    acquire: Acquire,
    is_atomic: bool,
) -> Result<(), P::Stop> {
    P::apart(
        #[inline(always)]
        move || {
            let lock = || is_atomic.then(|| P::lock(lock_for(ivar.as_ptr() as usize))).transpose();
            let mut guard = lock()?;
            let mut owned = new;
            // A retain that runs no user code can be done under the lock. Anything else comes before it.
            if acquire != Acquire::Retain || !arc::retain_inline(new) {
                P::detour()?;
                drop(guard);
                owned = match acquire {
                    Acquire::Retain if ivar.get() == new => return Ok(()),
                    Acquire::Retain => arc::retain::<Full>(new),
                    // SAFETY: both take a zone, which may be null, and return an object.
                    Acquire::Copy => unsafe {
                        send_last::<Full>(new, Sel::COPY_WITH_ZONE, Some(0))
                    },
                    // SAFETY: as above.
                    Acquire::MutableCopy => unsafe {
                        send_last::<Full>(new, Sel::MUTABLE_COPY_WITH_ZONE, Some(0))
                    },
                }?;
                guard = lock()?;
            }
            let old = ivar.replace(owned);
            drop(guard);
            // SAFETY: the ivar's count is ours now.
            unsafe { arc::release_last::<P>(old) }
        },
    )
}

/// # Safety
/// Both point at `size` bytes.
pub unsafe fn copy_struct(to: *mut u8, from: *const u8, size: usize, is_atomic: bool) {
    let _locks = is_atomic.then(|| Pair::lock(lock_for(to as usize), lock_for(from as usize)));
    // SAFETY: the caller's promise.
    unsafe { to.copy_from(from, size) };
}

/// # Safety
/// `helper` copies a C++ object, and may be called with `to` and `from`.
pub unsafe fn copy_cxx_object(to: usize, from: usize, helper: Imp) -> Result<(), Thrown> {
    // SAFETY: the caller's promise.
    Pair::lock(lock_for(to), lock_for(from))
        .run_user_code(|| unsafe { call(helper, [to, from]) })
        .map(drop)
}

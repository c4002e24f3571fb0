//! The lock that guards the runtime's tables: short, spinning, and held with interrupts masked.
//!
//! Order: property stripes, then side-table stripes (each kind by ascending address), then the
//! class lock, then any of the name tables, then the heap.

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::atomic::{AtomicUsize, relax};
use super::context::Context;
use crate::platform;

const FREE: usize = 0;

#[repr(C)]
pub struct Lock<T> {
    /// `FREE`, [`held`], or a holder's context while that holder may re-enter.
    state: AtomicUsize,
    value: UnsafeCell<T>,
}

// SAFETY: the value is reached only through a guard, and one thread at a time has guards.
unsafe impl<T: Send> Sync for Lock<T> {}

impl<T> Lock<T> {
    pub const fn new(value: T) -> Self {
        Self { state: AtomicUsize::new(FREE), value: UnsafeCell::new(value) }
    }

    #[inline(always)]
    pub fn lock(&self) -> Guard<'_, T> {
        let (interrupts, unlocked) = acquire(&self.state);
        Guard { lock: self, interrupts, unlocked, on_this_core: PhantomData }
    }

    #[inline(always)]
    pub fn try_lock(&self) -> Option<Guard<'_, T>> {
        let interrupts = platform::mask_interrupts();
        if self.state.compare_exchange_weak(FREE, held(&self.state), Acquire, Relaxed).is_ok() {
            return Some(Guard {
                lock: self,
                interrupts,
                unlocked: FREE,
                on_this_core: PhantomData,
            });
        }
        // SAFETY: undoes the mask above.
        unsafe { platform::restore_interrupts(interrupts) };
        None
    }
}

/// Any number would do, and the lock's own address is in a register already.
#[inline(always)]
fn held(state: &AtomicUsize) -> usize {
    ptr::from_ref(state) as usize
}

/// Returns the interrupt state and the lock state that unlocking must put back.
#[inline(never)]
fn acquire(state: &AtomicUsize) -> (usize, usize) {
    let interrupts = platform::mask_interrupts();
    match state.compare_exchange_weak(FREE, held(state), Acquire, Relaxed) {
        Ok(_) => (interrupts, FREE),
        Err(_) => contend(state, interrupts),
    }
}

#[cold]
#[inline(never)]
fn contend(state: &AtomicUsize, interrupts: usize) -> (usize, usize) {
    let mut turns = 0;
    loop {
        match state.compare_exchange_weak(FREE, held(state), Acquire, Relaxed) {
            Ok(_) => return (interrupts, FREE),
            Err(holder) if holder == Context::current().address() => {
                state.store(held(state), Relaxed);
                return (interrupts, holder);
            }
            Err(holder) => pause(holder != FREE && holder != held(state), &mut turns),
        }
    }
}

/// One turn of waiting for a lock. User code may block with a lock held, and spinning with
/// interrupts masked would then keep it from ever running again, so the waiter gives up its core.
/// That waiter may hold a lock too, so for as long as it is away every other waiter does the same.
#[cold]
#[inline(never)]
fn pause(holder_runs_user_code: bool, turns: &mut u32) {
    /// Some tenths of a second on a board.
    const PATIENCE: u32 = 1 << 22;
    static AWAY: core::sync::atomic::AtomicUsize = core::sync::atomic::AtomicUsize::new(0);
    if holder_runs_user_code || AWAY.load(Relaxed) > 0 {
        AWAY.fetch_add(1, Relaxed);
        platform::yield_now();
        AWAY.fetch_sub(1, Relaxed);
        *turns = (*turns + 1) % PATIENCE;
        if *turns == 0 {
            // A handler has not yielded, and may be what keeps the holder from running. This stops
            // the program with that cause. In a thread it returns at once.
            platform::wait(&core::sync::atomic::AtomicU32::new(0), 1);
        }
    }
    relax();
}

pub struct Guard<'a, T> {
    lock: &'a Lock<T>,
    interrupts: usize,
    unlocked: usize,
    on_this_core: PhantomData<*const ()>,
}

impl<T> Guard<'_, T> {
    /// Runs user code with the lock held, and lets that code take the lock again.
    /// Borrowing the guard proves that no reference to the value is alive meanwhile.
    pub fn run_user_code<R>(&mut self, code: impl FnOnce() -> R) -> R {
        self.lock.state.store(Context::current().address(), Relaxed);
        let result = code();
        self.lock.state.store(held(&self.lock.state), Relaxed);
        result
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this thread holds the lock, and any outer guard is borrowed by `run_user_code`.
        unsafe { &*self.lock.value.get() }
    }
}

impl<T> DerefMut for Guard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.lock.value.get() }
    }
}

impl<T> Drop for Guard<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.lock.state.store(self.unlocked, Release);
        // SAFETY: undoes the mask taken with the lock. Guards are dropped innermost first.
        unsafe { platform::restore_interrupts(self.interrupts) };
    }
}

/// Two locks of one kind, which may be the same lock.
pub struct Pair<'a, T> {
    // Fields are dropped in this order, so the inner lock goes first.
    higher: Option<Guard<'a, T>>,
    lower: Guard<'a, T>,
}

impl<'a, T> Pair<'a, T> {
    #[inline(always)]
    pub fn lock(one: &'a Lock<T>, other: &'a Lock<T>) -> Self {
        let (lower, higher) = if ptr::from_ref(one) < other { (one, other) } else { (other, one) };
        let guard = lower.lock();
        Self { higher: (!ptr::eq(lower, higher)).then(|| higher.lock()), lower: guard }
    }

    /// The value under `lock`, which is one of the two.
    #[inline(always)]
    pub fn value(&mut self, lock: &Lock<T>) -> &mut T {
        match &mut self.higher {
            Some(higher) if ptr::eq(higher.lock, lock) => higher,
            _ => &mut self.lower,
        }
    }

    /// As [`Guard::run_user_code`], for both locks.
    pub fn run_user_code<R>(&mut self, code: impl FnOnce() -> R) -> R {
        self.lower.run_user_code(|| match &mut self.higher {
            Some(higher) => higher.run_user_code(code),
            None => code(),
        })
    }
}

/// Keeps a value on a cache line of its own, so that cores using its neighbours do not slow it.
#[repr(align(64))]
pub struct CacheLine<T>(pub T);

/// How many locks a striped table has.
pub const STRIPES: usize = 64;

/// Spreads the addresses of blocks of any one size evenly over the low bits.
#[inline(always)]
pub fn scatter(address: usize) -> usize {
    (address ^ address >> 8) >> 4
}

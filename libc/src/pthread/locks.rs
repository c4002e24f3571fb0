//! Mutexes, condition variables and read-write locks. All zeroes is the default of each.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_kernel::arch::clock::{self, NEVER};
use bare_objc_kernel::lock::{Condition, RawLock};
use bare_objc_kernel::time;

use super::pthread_self;
use crate::errno::{EBUSY, EDEADLK, EINVAL, EPERM, ETIMEDOUT, Errno, code};
use crate::time::Time;

const NORMAL: c_int = 0;
const ERRORCHECK: c_int = 1;
const RECURSIVE: c_int = 2;

#[derive(Default)]
#[repr(C)]
struct Mutex {
    kind: c_int,
    lock: RawLock,
    /// Only the owner ever stores its own id here, so it may look without the lock.
    owner: AtomicU64,
    /// How many times the owner has taken it again.
    depth: AtomicU64,
}

impl Mutex {
    #[inline]
    fn try_lock(&self) -> Result<(), Errno> {
        if self.lock.try_write() {
            self.owner.store(pthread_self(), Relaxed);
        } else if self.kind == RECURSIVE && self.is_mine() {
            self.depth.store(self.depth.load(Relaxed) + 1, Relaxed);
        } else {
            return Err(EBUSY);
        }
        Ok(())
    }

    #[cold]
    fn lock_contended(&self, deadline: u64) -> Result<(), Errno> {
        if self.kind == ERRORCHECK && self.is_mine() {
            return Err(EDEADLK);
        }
        if !self.lock.write_until(deadline) {
            return Err(ETIMEDOUT);
        }
        self.owner.store(pthread_self(), Relaxed);
        Ok(())
    }

    fn wait_on(&self, condition: &Condition, deadline: u64) -> Result<(), Errno> {
        self.check_owner()?;
        let depth = self.depth.swap(0, Relaxed);
        self.owner.store(0, Relaxed);
        let is_in_time = condition.wait(&self.lock, deadline);
        self.owner.store(pthread_self(), Relaxed);
        self.depth.store(depth, Relaxed);
        is_in_time.then_some(()).ok_or(ETIMEDOUT)
    }

    /// As on Darwin, any thread may open a normal mutex.
    fn check_owner(&self) -> Result<(), Errno> {
        (self.kind == NORMAL || self.is_mine()).then_some(()).ok_or(EPERM)
    }

    fn is_mine(&self) -> bool {
        self.owner.load(Relaxed) == pthread_self()
    }

    #[inline]
    fn open(&self) {
        self.owner.store(0, Relaxed);
        self.lock.release();
    }
}

fn deadline_at(date: &Time) -> Result<u64, Errno> {
    Ok(clock::after(date.to_duration()?.saturating_sub(time::date())))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutexattr_init(kind: &mut MaybeUninit<c_int>) -> c_int {
    kind.write(NORMAL);
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutexattr_settype(kind: &mut c_int, new: c_int) -> c_int {
    code((NORMAL..=RECURSIVE).contains(&new).then(|| *kind = new).ok_or(EINVAL))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutexattr_gettype(kind: &c_int, result: &mut MaybeUninit<c_int>) -> c_int {
    result.write(*kind);
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutex_init(mutex: &mut MaybeUninit<Mutex>, kind: Option<&c_int>) -> c_int {
    mutex.write(Mutex { kind: *kind.unwrap_or(&NORMAL), ..Mutex::default() });
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutex_destroy(mutex: &Mutex) -> c_int {
    if mutex.lock.is_held() { EBUSY.0 } else { 0 }
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutex_lock(mutex: &Mutex) -> c_int {
    code(mutex.try_lock().or_else(|_| mutex.lock_contended(NEVER)))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutex_timedlock(mutex: &Mutex, date: &Time) -> c_int {
    code(mutex.try_lock().or_else(|_| mutex.lock_contended(deadline_at(date)?)))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutex_trylock(mutex: &Mutex) -> c_int {
    code(mutex.try_lock())
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutex_unlock(mutex: &Mutex) -> c_int {
    code(mutex.check_owner().map(|()| match mutex.depth.load(Relaxed) {
        0 => mutex.open(),
        depth => mutex.depth.store(depth - 1, Relaxed),
    }))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_init(
    condition: &mut MaybeUninit<Condition>,
    _attributes: *const c_void,
) -> c_int {
    condition.write(Condition::default());
    0
}

/// It may follow a broadcast at once, so it waits until the woken threads have let go.
#[unsafe(no_mangle)]
extern "C" fn pthread_cond_destroy(condition: &Condition) -> c_int {
    unless(condition.settle(), EBUSY)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_wait(condition: &Condition, mutex: &Mutex) -> c_int {
    code(mutex.wait_on(condition, NEVER))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_timedwait(condition: &Condition, mutex: &Mutex, date: &Time) -> c_int {
    code(deadline_at(date).and_then(|deadline| mutex.wait_on(condition, deadline)))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_signal(condition: &Condition) -> c_int {
    condition.signal();
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_broadcast(condition: &Condition) -> c_int {
    condition.broadcast();
    0
}

fn unless(is_done: bool, error: Errno) -> c_int {
    if is_done { 0 } else { error.0 }
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_init(
    lock: &mut MaybeUninit<RawLock>,
    _attributes: *const c_void,
) -> c_int {
    lock.write(RawLock::default());
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_destroy(lock: &RawLock) -> c_int {
    unless(!lock.is_held(), EBUSY)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_rdlock(lock: &RawLock) -> c_int {
    unless(lock.read_until(NEVER), ETIMEDOUT)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_wrlock(lock: &RawLock) -> c_int {
    unless(lock.write_until(NEVER), ETIMEDOUT)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_tryrdlock(lock: &RawLock) -> c_int {
    unless(lock.try_read(), EBUSY)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_trywrlock(lock: &RawLock) -> c_int {
    unless(lock.try_write(), EBUSY)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_timedrdlock(lock: &RawLock, date: &Time) -> c_int {
    deadline_at(date).map_or(EINVAL.0, |deadline| unless(lock.read_until(deadline), ETIMEDOUT))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_timedwrlock(lock: &RawLock, date: &Time) -> c_int {
    deadline_at(date).map_or(EINVAL.0, |deadline| unless(lock.write_until(deadline), ETIMEDOUT))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_unlock(lock: &RawLock) -> c_int {
    unless(lock.release(), EPERM)
}

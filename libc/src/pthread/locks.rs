//! Mutexes, condition variables and read-write locks. All zeroes is the default of each, and none
//! enters the scheduler unless a thread has to wait.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicU32, AtomicU64};

use bare_objc_kernel::arch::clock::{self, NEVER};
use bare_objc_kernel::{thread, time};

use super::pthread_self;
use crate::errno::{EBUSY, EDEADLK, EINVAL, EPERM, ETIMEDOUT, Errno, code};
use crate::time::Time;

const NORMAL: c_int = 0;
const ERRORCHECK: c_int = 1;
const RECURSIVE: c_int = 2;

const OPEN: u32 = 0;
const HELD: u32 = 1;
const CONTENDED: u32 = 2;

#[derive(Default)]
#[repr(C)]
struct Mutex {
    kind: c_int,
    state: AtomicU32,
    /// Only the owner ever stores its own id here, so it may look without the lock.
    owner: AtomicU64,
    /// How many times the owner has taken it again.
    depth: AtomicU64,
}

impl Mutex {
    #[inline]
    fn try_lock(&self) -> Result<(), Errno> {
        if self.state.compare_exchange(OPEN, HELD, Acquire, Relaxed).is_ok() {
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
        while self.state.swap(CONTENDED, Acquire) != OPEN {
            if clock::now() >= deadline {
                return Err(ETIMEDOUT);
            }
            thread::wait(&self.state, CONTENDED, deadline);
        }
        self.owner.store(pthread_self(), Relaxed);
        Ok(())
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
        if self.state.swap(OPEN, Release) == CONTENDED {
            thread::wake(&self.state, 1);
        }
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
    if mutex.state.load(Relaxed) == OPEN { 0 } else { EBUSY.0 }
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

#[derive(Default)]
#[repr(C)]
struct Condition {
    /// Changes with every signal, so that a thread about to block cannot miss one.
    signals: AtomicU32,
    waiters: AtomicU32,
}

impl Condition {
    fn wait(&self, mutex: &Mutex, deadline: u64) -> Result<(), Errno> {
        mutex.check_owner()?;
        self.waiters.fetch_add(1, SeqCst);
        let (seen, depth) = (self.signals.load(SeqCst), mutex.depth.swap(0, Relaxed));
        mutex.open();
        thread::wait(&self.signals, seen, deadline);
        let timed_out = self.signals.load(Relaxed) == seen && clock::now() >= deadline;
        self.waiters.fetch_sub(1, Release);
        mutex.try_lock().or_else(|_| mutex.lock_contended(NEVER))?;
        mutex.depth.store(depth, Relaxed);
        if timed_out { Err(ETIMEDOUT) } else { Ok(()) }
    }

    fn wake(&self, most: usize) {
        if self.waiters.load(SeqCst) != 0 {
            self.signals.fetch_add(1, SeqCst);
            thread::wake(&self.signals, most);
        }
    }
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
    while condition.waiters.load(Acquire) != 0 {
        if thread::is_awaited(&condition.signals) {
            return EBUSY.0;
        }
        thread::yield_now();
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_wait(condition: &Condition, mutex: &Mutex) -> c_int {
    code(condition.wait(mutex, NEVER))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_timedwait(condition: &Condition, mutex: &Mutex, date: &Time) -> c_int {
    code(deadline_at(date).and_then(|deadline| condition.wait(mutex, deadline)))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_signal(condition: &Condition) -> c_int {
    condition.wake(1);
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_cond_broadcast(condition: &Condition) -> c_int {
    condition.wake(usize::MAX);
    0
}

/// The number of readers, with these two bits. Readers do not give way to a waiting writer, so one
/// may always read again.
#[derive(Default)]
#[repr(transparent)]
struct ReadWriteLock(AtomicU32);

const WRITER: u32 = 1 << 30;
const WAITERS: u32 = 1 << 31;

impl ReadWriteLock {
    /// Adds `share` unless a bit of `obstacles` is set.
    fn try_take(&self, share: u32, obstacles: u32) -> Result<u32, u32> {
        self.0
            .try_update(Acquire, Relaxed, |state| (state & obstacles == 0).then_some(state + share))
    }

    fn take(&self, share: u32, obstacles: u32) -> c_int {
        while let Err(state) = self.try_take(share, obstacles) {
            if self.0.compare_exchange(state, state | WAITERS, Relaxed, Relaxed).is_ok() {
                thread::wait(&self.0, state | WAITERS, NEVER);
            }
        }
        0
    }
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_init(
    lock: &mut MaybeUninit<ReadWriteLock>,
    _attributes: *const c_void,
) -> c_int {
    lock.write(ReadWriteLock::default());
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_destroy(lock: &ReadWriteLock) -> c_int {
    if lock.0.load(Relaxed) == 0 { 0 } else { EBUSY.0 }
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_rdlock(lock: &ReadWriteLock) -> c_int {
    lock.take(1, WRITER)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_wrlock(lock: &ReadWriteLock) -> c_int {
    lock.take(WRITER, !WAITERS)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_tryrdlock(lock: &ReadWriteLock) -> c_int {
    lock.try_take(1, WRITER).map_or(EBUSY.0, |_| 0)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_trywrlock(lock: &ReadWriteLock) -> c_int {
    lock.try_take(WRITER, !WAITERS).map_or(EBUSY.0, |_| 0)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_rwlock_unlock(lock: &ReadWriteLock) -> c_int {
    let released = |state: u32| match state & !WAITERS {
        0 => None,
        1 | WRITER => Some(0),
        _ => Some(state - 1),
    };
    let Ok(old) = lock.0.try_update(Release, Relaxed, released) else { return EPERM.0 };
    if old & WAITERS != 0 && released(old) == Some(0) {
        thread::wake(&lock.0, usize::MAX);
    }
    0
}

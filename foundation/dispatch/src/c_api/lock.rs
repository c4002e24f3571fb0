//! `<os/lock.h>`, and the locks of `<libkern/OSAtomic.h>`. A waiting thread sleeps in both, since
//! the holder may need its core.

use core::ffi::c_void;

use bare_objc_kernel::arch::clock::NEVER;
use bare_objc_kernel::lock::RawLock;
use bare_objc_kernel::sync::SpinLock;
use bare_objc_runtime::ffi::fatal;

use crate::waiting::deadline::Deadline;
use crate::waiting::owned_lock::OwnedLock;

const NAME: &str = "an os_unfair_lock";

// The headers say as much.
const _: () = assert!(size_of::<OwnedLock>() == 8 && size_of::<RawLock>() == 4);

#[unsafe(no_mangle)]
extern "C" fn os_unfair_lock_lock(lock: &OwnedLock) {
    lock.lock_until(Deadline::NEVER, &NAME);
}

#[unsafe(no_mangle)]
extern "C" fn os_unfair_lock_trylock(lock: &OwnedLock) -> bool {
    lock.try_lock()
}

#[unsafe(no_mangle)]
extern "C" fn os_unfair_lock_unlock(lock: &OwnedLock) {
    lock.unlock(&NAME);
}

#[unsafe(no_mangle)]
extern "C" fn os_unfair_lock_assert_owner(lock: &OwnedLock) {
    lock.expect_mine("said to be this thread's", &NAME);
}

#[unsafe(no_mangle)]
extern "C" fn os_unfair_lock_assert_not_owner(lock: &OwnedLock) {
    if lock.is_mine() {
        fatal(format_args!("{NAME} is said not to be this thread's, but this thread holds it"));
    }
}

#[unsafe(no_mangle)]
extern "C" fn OSSpinLockLock(lock: &RawLock) {
    lock.write_until(NEVER);
}

#[unsafe(no_mangle)]
extern "C" fn OSSpinLockTry(lock: &RawLock) -> bool {
    lock.try_write()
}

/// This kind has no owner, so any thread may open it.
#[unsafe(no_mangle)]
extern "C" fn OSSpinLockUnlock(lock: &RawLock) {
    lock.release();
}

/// Guards every `OSQueueHead`. Without it, a node could be freed as another thread reads its link.
static QUEUES: SpinLock<()> = SpinLock::new(());

#[unsafe(no_mangle)]
unsafe extern "C" fn OSAtomicEnqueue(head: *mut *mut c_void, node: *mut c_void, link: usize) {
    // SAFETY: the node has a pointer at that offset, and only these two functions touch the head.
    QUEUES
        .with(|()| unsafe { node.byte_add(link).cast::<*mut c_void>().write(head.replace(node)) });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn OSAtomicDequeue(head: *mut *mut c_void, link: usize) -> *mut c_void {
    // SAFETY: each node that was enqueued has a pointer at that offset.
    QUEUES.with(|()| unsafe {
        match *head {
            node if node.is_null() => node,
            node => head.replace(node.byte_add(link).cast::<*mut c_void>().read()),
        }
    })
}

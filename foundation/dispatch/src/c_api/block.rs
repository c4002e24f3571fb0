//! `<dispatch/block.h>`: blocks that can be cancelled and waited for.
//!
//! Each is an ordinary block, laid out here as clang would, that has captured a [`Wrapped`]. Its
//! descriptor tells it from any other.

use alloc::sync::Arc;
use core::ffi::{c_int, c_long, c_uint, c_ulong};
use core::mem::ManuallyDrop;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use bare_objc_runtime::ffi::fatal;
use bare_objc_runtime::{Block, HeapBlock, Strong};

use super::convert::{BlockArgument, deadline, required, wait_result};
use crate::queues::group::Group;
use crate::queues::pool::Qos;
use crate::queues::queue::Queue;
use crate::queues::work::must_not_throw;

const BARRIER: c_ulong = 1;
const ALL_FLAGS: c_ulong = 0x3f;
const HAS_HELPERS: u32 = 1 << 25;

struct Wrapped {
    block: HeapBlock<()>,
    is_barrier: bool,
    is_cancelled: AtomicBool,
    has_finished: AtomicBool,
    /// Is left when the first call ends.
    first_call: Strong<Group>,
}

// SAFETY: whoever gives dispatch a block allows any thread to run and release it.
unsafe impl Send for Wrapped {}
// SAFETY: as for `Send`.
unsafe impl Sync for Wrapped {}

impl Wrapped {
    fn finish(&self) {
        if !self.has_finished.swap(true, AcqRel) {
            self.first_call.leave();
        }
    }
}

impl Drop for Wrapped {
    fn drop(&mut self) {
        self.finish();
    }
}

#[repr(C)]
struct Literal {
    isa: *const u8,
    flags: u32,
    reserved: u32,
    invoke: extern "C" fn(&Literal),
    descriptor: &'static Descriptor,
    wrapped: ManuallyDrop<Arc<Wrapped>>,
}

#[repr(C)]
struct Descriptor {
    reserved: usize,
    size: usize,
    copy: extern "C" fn(&mut Literal, &Literal),
    dispose: unsafe extern "C" fn(&mut Literal),
}

static DESCRIPTOR: Descriptor =
    Descriptor { reserved: 0, size: size_of::<Literal>(), copy, dispose };

extern "C" fn invoke(literal: &Literal) {
    let wrapped = Arc::clone(&literal.wrapped); // a waiter may free the block as soon as it finishes
    if !wrapped.is_cancelled.load(Acquire) {
        must_not_throw(wrapped.block.call(()));
    }
    wrapped.finish();
}

extern "C" fn copy(to: &mut Literal, from: &Literal) {
    to.wrapped = from.wrapped.clone();
}

/// # Safety
/// The literal is a copy, and is not used again.
unsafe extern "C" fn dispose(literal: &mut Literal) {
    // SAFETY: `copy` gave it a count of its own, and this is its last use.
    unsafe { ManuallyDrop::drop(&mut literal.wrapped) }
}

#[inline(always)]
fn wrapped(block: &Block<()>) -> Option<&Wrapped> {
    let literal = core::ptr::from_ref(block).cast::<Literal>();
    // SAFETY: every block has a descriptor there, and only a `Literal` has that descriptor.
    unsafe {
        let descriptor = (&raw const (*literal).descriptor).cast::<*const Descriptor>().read();
        core::ptr::eq(descriptor, &DESCRIPTOR).then(|| &**(*literal).wrapped)
    }
}

fn expect_wrapped<'a>(block: BlockArgument<'a>, function: &str) -> &'a Wrapped {
    wrapped(block.get()).unwrap_or_else(|| {
        fatal(format_args!("{function} was given a block that dispatch_block_create did not make"))
    })
}

/// Whether the block was made with `DISPATCH_BLOCK_BARRIER`.
#[inline(always)]
pub fn is_barrier(block: BlockArgument) -> bool {
    wrapped(block.get()).is_some_and(|wrapped| wrapped.is_barrier)
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_block_create(flags: c_ulong, block: BlockArgument) -> Option<HeapBlock<()>> {
    unsafe extern "C" {
        static _NSConcreteStackBlock: u8;
    }
    if flags & !ALL_FLAGS != 0 {
        return None;
    }
    let wrapped = Arc::new(Wrapped {
        block: block.get().copy(),
        is_barrier: flags & BARRIER != 0,
        is_cancelled: AtomicBool::new(false),
        has_finished: AtomicBool::new(false),
        first_call: Group::empty(),
    });
    wrapped.first_call.enter();
    let literal = Literal {
        isa: &raw const _NSConcreteStackBlock,
        flags: HAS_HELPERS,
        reserved: 0,
        invoke,
        descriptor: &DESCRIPTOR,
        wrapped: ManuallyDrop::new(wrapped),
    };
    // SAFETY: the literal is laid out as a block on the stack that takes and returns nothing.
    let copy = unsafe { &*(&raw const literal).cast::<Block<()>>() }.copy();
    drop(ManuallyDrop::into_inner(literal.wrapped));
    Some(copy)
}

/// Threads have no priorities, so the quality of service is only checked.
#[unsafe(no_mangle)]
extern "C" fn dispatch_block_create_with_qos_class(
    flags: c_ulong,
    qos: c_uint,
    relative_priority: c_int,
    block: BlockArgument,
) -> Option<HeapBlock<()>> {
    let is_valid =
        (qos == 0 || Qos::numbered(qos).is_some()) && (-15..=0).contains(&relative_priority);
    is_valid.then(|| dispatch_block_create(flags, block))?
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_block_perform(_flags: c_ulong, block: BlockArgument) {
    block.call();
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_block_cancel(block: BlockArgument) {
    expect_wrapped(block, "dispatch_block_cancel").is_cancelled.store(true, Release);
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_block_testcancel(block: BlockArgument) -> c_long {
    expect_wrapped(block, "dispatch_block_testcancel").is_cancelled.load(Acquire).into()
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_block_wait(block: BlockArgument, timeout: u64) -> c_long {
    wait_result(expect_wrapped(block, "dispatch_block_wait").first_call.wait(deadline(timeout)))
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_block_notify(
    block: BlockArgument,
    queue: Option<&Queue>,
    notification: BlockArgument,
) {
    let first_call = &expect_wrapped(block, "dispatch_block_notify").first_call;
    first_call.notify(required(queue, "queue"), notification.keep());
}

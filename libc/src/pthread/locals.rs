//! What each thread keeps for C: its keys' values, and what is to run when it ends.

use alloc::boxed::Box;
use core::arch::{asm, global_asm};
use core::cell::Cell;
use core::ffi::{c_int, c_void};
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_kernel::process;
use bare_objc_kernel::sync::SpinLock;
use bare_objc_kernel::thread::{self, ThreadId};

use crate::errno::{EAGAIN, EINVAL, code};

const KEYS_MAX: usize = 512;
const DESTRUCTOR_ITERATIONS: usize = 4;

type Destructor = extern "C" fn(*mut c_void);

/// A key's remainder by [`KEYS_MAX`] is its slot. No key is given out twice, and none is 0, so a
/// value left under a deleted key is never taken for a new key's.
type Key = usize;

struct Keys {
    last: Key,
    destructors: [Option<Destructor>; KEYS_MAX],
}

static KEYS: SpinLock<Keys> = SpinLock::new(Keys { last: 0, destructors: [None; _] });
/// The key in each slot, or 0. It changes only under the lock.
static CURRENT: [AtomicUsize; KEYS_MAX] = [const { AtomicUsize::new(0) }; _];

/// One in a list of calls. `pthread_cleanup_push` keeps them on its stack.
#[repr(C)]
struct Call {
    function: Destructor,
    argument: *mut c_void,
    earlier: Option<NonNull<Call>>,
}

/// All zeroes is its first value.
struct Locals {
    cleanups: Cell<Option<NonNull<Call>>>,
    /// For C++'s `thread_local` objects. Each is boxed.
    destructors: Cell<Option<NonNull<Call>>>,
    values: [Cell<(Key, *mut c_void)>; KEYS_MAX],
}

// Stable Rust cannot declare a thread-local variable without `std`.
global_asm!(
    ".pushsection .tbss.bare_objc_locals, \"awT\", @nobits",
    ".global bare_objc_locals",
    ".hidden bare_objc_locals",
    ".type bare_objc_locals, %tls_object",
    ".balign 8",
    "bare_objc_locals: .space {}",
    ".popsection",
    const size_of::<Locals>(),
);

fn locals() -> &'static Locals {
    let locals: *const Locals;
    // SAFETY: every task has this variable, and no reference to it leaves the thread.
    unsafe {
        asm!(
            "mrs {0}, tpidr_el0",
            "add {0}, {0}, :tprel_hi12:bare_objc_locals",
            "add {0}, {0}, :tprel_lo12_nc:bare_objc_locals",
            out(reg) locals,
            options(pure, nomem, nostack, preserves_flags),
        );
        &*locals
    }
}

fn is_live(key: Key) -> bool {
    key != 0 && CURRENT[key % KEYS_MAX].load(Relaxed) == key
}

#[unsafe(no_mangle)]
extern "C" fn pthread_key_create(result: &mut Key, destructor: Option<Destructor>) -> c_int {
    code(KEYS.with(|keys| {
        let mut candidates = (keys.last + 1..).take(KEYS_MAX);
        let key =
            candidates.find(|key| CURRENT[key % KEYS_MAX].load(Relaxed) == 0).ok_or(EAGAIN)?;
        CURRENT[key % KEYS_MAX].store(key, Relaxed);
        (keys.last, keys.destructors[key % KEYS_MAX], *result) = (key, destructor, key);
        Ok(())
    }))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_key_delete(key: Key) -> c_int {
    code(
        KEYS.with(|_| {
            is_live(key).then(|| CURRENT[key % KEYS_MAX].store(0, Relaxed)).ok_or(EINVAL)
        }),
    )
}

#[unsafe(no_mangle)]
extern "C" fn pthread_getspecific(key: Key) -> *mut c_void {
    let (owner, value) = locals().values[key % KEYS_MAX].get();
    if owner == key { value } else { null_mut() }
}

#[unsafe(no_mangle)]
extern "C" fn pthread_setspecific(key: Key, value: *mut c_void) -> c_int {
    if !is_live(key) {
        return EINVAL.0;
    }
    // A destructor that sets a value again must not keep its thread alive for ever.
    if locals().values[key % KEYS_MAX].replace((key, value)).0 != key {
        thread::at_exit(finish);
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn __cxa_thread_atexit(
    function: Destructor,
    argument: *mut c_void,
    _image: *const c_void,
) -> c_int {
    let earlier = locals().destructors.get();
    if earlier.is_none() && thread::current() == Some(ThreadId::MAIN) {
        process::at_exit(run_destructors);
    }
    locals()
        .destructors
        .set(Some(Box::leak(Box::new(Call { function, argument, earlier })).into()));
    thread::at_exit(finish);
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __bare_cleanup_push(call: NonNull<Call>) {
    // SAFETY: the macro passes a record that lasts until its `pthread_cleanup_pop`.
    unsafe { (*call.as_ptr()).earlier = locals().cleanups.replace(Some(call)) };
}

#[unsafe(no_mangle)]
extern "C" fn __bare_cleanup_pop(execute: c_int) {
    // SAFETY: a listed record's scope has not ended.
    let Some(call) = locals().cleanups.get().map(|call| unsafe { call.read() }) else { return };
    locals().cleanups.set(call.earlier);
    if execute != 0 {
        (call.function)(call.argument);
    }
}

pub fn run_cleanups() {
    while locals().cleanups.get().is_some() {
        __bare_cleanup_pop(1);
    }
}

fn run_destructors() {
    while let Some(call) = locals().destructors.get() {
        // SAFETY: it was boxed, and leaves the list here.
        let call = unsafe { Box::from_raw(call.as_ptr()) };
        locals().destructors.set(call.earlier);
        (call.function)(call.argument);
    }
}

fn finish() {
    run_destructors();
    for _ in 0..DESTRUCTOR_ITERATIONS {
        if locals().values.iter().filter(|slot| destroy_value(slot)).count() == 0 {
            break;
        }
    }
}

/// Says whether a destructor ran.
fn destroy_value(slot: &Cell<(Key, *mut c_void)>) -> bool {
    let (key, value) = slot.get();
    let find = || KEYS.with(|keys| keys.destructors[key % KEYS_MAX].filter(|_| is_live(key)));
    let Some(destructor) = (!value.is_null()).then(find).flatten() else { return false };
    slot.set((key, null_mut()));
    destructor(value);
    true
}

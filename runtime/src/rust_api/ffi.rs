//! What a framework needs and no type can check: raw pointers, hooks, and calls of any function.

use core::ffi::c_void;
use core::fmt;
use core::sync::atomic::AtomicU32;

use super::calling::outgoing::{self, Family, Receiver};
use super::calling::registers::assert_fit;
pub use super::calling::va_list::VaList;
use super::calling::value::{Arguments, Value};
use super::class::{Class, Sel};
use super::exception::{Exception, Result, or_terminate};
use super::object::{ClassType, internal};
use super::strong::Strong;
pub use super::symbol::Symbol;
use crate::class::metadata::Imp;
use crate::exception::catch;
use crate::message::call::call;
use crate::message::forward;
use crate::message::thrown::Thrown;
use crate::object::alloc;
use crate::platform;
use crate::platform::context::Context;
use crate::platform::hook::Hook;
use crate::refcount::autorelease;

pub use super::object::Id;
pub use crate::exception::call_stack::call_stack;
pub use crate::exception::eh_frame::function_start;
pub use crate::message::call::CATCH_MARK;
pub use crate::message::forward::CallFrame;

/// Sends a selector that is known only at run time. Whatever its name, the method is taken to give
/// its sender no count, and to take none.
///
/// # Safety
/// The receiver's method takes these arguments and returns an `R`, and may be called now.
#[doc(alias("objc_msgSend", "performSelector"))]
#[inline(always)]
pub unsafe fn send<A: Arguments, R: Value<Owned = R>>(
    receiver: impl Receiver,
    selector: Sel,
    arguments: A,
) -> Result<R> {
    // SAFETY: the method has these types, and `Plain` says that no count changes hands.
    unsafe { outgoing::send::<A, R>(receiver.receiver(), selector, Family::Plain, arguments) }
}

/// Calls a C function that may throw. No exception may cross a Rust frame, so this is the only
/// way to call one, and that includes the runtime's entry points that can reach a method.
///
/// # Safety
/// The function takes these arguments and returns an `R`, with no count if that is an object.
#[inline(always)]
pub unsafe fn catching<A: Arguments, R: Value<Owned = R>>(
    function: *const (),
    arguments: A,
) -> Result<R> {
    const { assert_fit::<A>(8) };
    // SAFETY: the function has these types, and the assertion keeps them in registers.
    unsafe { outgoing::function::<A, R>(function, None, arguments) }
}

/// As [`catching`], for a function that takes one pointer and returns nothing. It spares the caller
/// from saving the floating-point registers, so it is the cheaper way to make a single call.
///
/// # Safety
/// The function may be called with that pointer.
#[inline(always)]
pub unsafe fn catching_once(function: *const (), argument: *const c_void) -> Result<()> {
    // SAFETY: the caller vouches for the call, whose result is not read.
    unsafe { call(Imp::new(function), [argument as usize]) }.map(drop).map_err(Exception::own)
}

/// Gives the innermost pool a count. The pointer is good until that pool is popped.
#[doc(alias = "objc_autorelease")]
#[inline]
pub fn autorelease<T: ClassType>(object: Strong<T>) -> Id {
    // SAFETY: the count is the one that `object` held.
    or_terminate(unsafe { autorelease::autorelease(internal(Strong::into_raw(object))) }).bits()
        as Id
}

/// Opens a pool, and returns its token.
#[doc(alias = "objc_autoreleasePoolPush")]
pub fn push_pool() -> usize {
    // SAFETY: a token is transparent over a word.
    unsafe { core::mem::transmute(autorelease::push()) }
}

/// Drains a pool, and all that were pushed after it.
///
/// # Safety
/// Nothing that only those pools keep alive is used afterwards, and none of them is a [`Pool`](crate::Pool).
#[doc(alias = "objc_autoreleasePoolPop")]
pub unsafe fn pop_pool(token: usize) -> Result<()> {
    // SAFETY: nothing that the pools keep alive is used again. A word that is no pool's token stops the program.
    unsafe { autorelease::pop(core::mem::transmute::<usize, autorelease::Token>(token)) }
        .map_err(Exception::own)
}

/// The address of `T`'s class, for the raw isa of a `static` object.
pub const fn class_address<T: ClassType>() -> *const () {
    T::EMITTED.cast()
}

/// Makes `class` the class of the pointers with this tag: 0 to 6, or 8 to 263.
///
/// Any Rust class among it and its superclasses must be an `unsafe struct`.
///
/// # Safety
/// No method of the class or of its superclasses reads an ivar of such a receiver.
#[doc(alias = "_objc_registerTaggedPointerClass")]
pub unsafe fn register_tag(tag: u16, class: Class) {
    if !crate::class::tagged::register(tag.into(), Some(class.0.info().class)) {
        fatal(format_args!(
            "tag {tag} cannot be given to class {class}: it is invalid or taken, or the class is not an `unsafe struct`"
        ));
    }
}

/// A number that is never 0, and changes with any class's methods, protocols or superclass, or its
/// disposal. What was looked up in a class after reading it holds for as long as it does.
#[inline(always)]
pub fn class_generation() -> usize {
    crate::class::edit::GENERATION.load(core::sync::atomic::Ordering::Acquire)
}

/// Gives back a block that C's `malloc` gave.
///
/// # Safety
/// It is such a block, and is not used again.
pub unsafe fn free(block: core::ptr::NonNull<u8>) {
    // SAFETY: the platform's heap is C's, and the block is live.
    unsafe { platform::memory::free(block) }
}

/// Sets what is shown each object that is thrown. It returns the object to throw.
///
/// # Safety
/// The handler may be called with any object, or nil.
#[doc(alias = "objc_setExceptionPreprocessor")]
pub unsafe fn set_throw_handler(handler: unsafe extern "C" fn(Id) -> Id) {
    catch::PREPROCESSOR.replace(Some(Imp::new(handler as *const ())));
}

/// Sets what runs when nothing catches an exception, before the program stops.
///
/// # Safety
/// The handler may be called with any object, or nil.
#[doc(alias = "objc_setUncaughtExceptionHandler")]
pub unsafe fn set_uncaught_handler(handler: unsafe extern "C" fn(Id)) {
    catch::UNCAUGHT_HANDLER.replace(Some(Imp::new(handler as *const ())));
}

/// Sets what runs when a collection changes under a `for in` loop. It may throw.
///
/// # Safety
/// The handler may be called with any object.
#[doc(alias = "objc_setEnumerationMutationHandler")]
pub unsafe fn set_mutation_handler(handler: unsafe extern "C" fn(Id)) {
    unsafe extern "C" {
        fn objc_setEnumerationMutationHandler(handler: unsafe extern "C" fn(Id));
    }
    // SAFETY: it only stores the handler.
    unsafe { objc_setEnumerationMutationHandler(handler) }
}

/// Sets what a failed `+alloc` calls in place of stopping the program. `None` restores that.
///
/// # Safety
/// The handler returns nil, or an instance of the class with a count. It may throw.
#[doc(alias = "_objc_setBadAllocHandler")]
pub unsafe fn set_bad_alloc_handler(handler: Option<unsafe extern "C" fn(Class) -> Id>) {
    alloc::BAD_ALLOC_HANDLER.replace(handler.map(|handler| Imp::new(handler as *const ())));
}

/// Sets what is offered a message that no method and no forwarding target takes. Returning true
/// says that it was handled.
///
/// # Safety
/// A handler that returns true has written the message's result to the frame.
#[doc(alias = "forwardInvocation")]
pub unsafe fn set_invocation_handler(handler: fn(&mut CallFrame) -> Result<bool>) {
    // SAFETY: it holds a function pointer.
    static HANDLER: Hook<fn(&mut CallFrame) -> Result<bool>> = unsafe { Hook::unset() };

    fn offer(frame: &mut CallFrame) -> Result<bool, Thrown> {
        HANDLER.get().map_or(Ok(false), |handler| handler(frame)).map_err(Exception::into_thrown)
    }

    HANDLER.replace(Some(handler));
    forward::INVOCATION_HANDLER.replace(Some(offer));
}

/// A number that no other living thread has. It is neither zero nor all ones.
pub fn thread_identity() -> usize {
    Context::current().address()
}

/// Blocks the thread while `word` holds `expected`. It may also return for no reason.
pub fn wait(word: &AtomicU32, expected: u32) {
    platform::wait(word, expected);
}

/// Wakes every thread that is in [`wait`] on `word`.
pub fn wake_all(word: &AtomicU32) {
    platform::wake_all(word);
}

/// Reports `message` and stops the program, as the runtime's own errors do.
pub fn fatal(message: fmt::Arguments<'_>) -> ! {
    platform::fatal(message)
}

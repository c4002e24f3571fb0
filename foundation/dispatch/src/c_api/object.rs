//! The functions that take any of dispatch's objects.

use alloc::boxed::Box;
use core::ffi::c_void;

use bare_objc_runtime::ffi::{Id, fatal};
use bare_objc_runtime::{ClassType, Object, Strong};

use super::convert::{AnyObject, FunctionArgument, required};
use crate::queues::group::Group;
use crate::queues::object::{Context, Finalizer};
use crate::queues::pool::Qos;
use crate::queues::queue::Queue;
use crate::queues::semaphore::Semaphore;
use crate::queues::source::Source;
use crate::waiting::line::Suspension;

/// Groups and semaphores do not run, so what is asked of them in that way does nothing.
enum Sorted<'a> {
    Queue(&'a Queue),
    Source(&'a Source),
    Other(&'a Context),
}

fn sort(object: AnyObject<'_>) -> Sorted<'_> {
    let object = required(object, "object");
    (object.downcast().map(Sorted::Queue))
        .or_else(|| object.downcast().map(Sorted::Source))
        .or_else(|| object.downcast::<Group>().map(|it| Sorted::Other(&it.ivars().context)))
        .or_else(|| object.downcast::<Semaphore>().map(|it| Sorted::Other(&it.ivars().context)))
        .unwrap_or_else(|| {
            fatal(format_args!("a dispatch function was given {object:?}, which is not dispatch's"))
        })
}

/// The main queue and the global ones have none.
fn context(object: AnyObject<'_>) -> Option<&Context> {
    match sort(object) {
        Sorted::Queue(queue) => (!queue.is_lasting()).then(|| &queue.ivars().context),
        Sorted::Source(source) => Some(&source.ivars().context),
        Sorted::Other(context) => Some(context),
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_retain(object: AnyObject) {
    core::mem::forget(required(object, "object").retain());
}

/// A program need not have retained the main queue, or a global one, to release it.
#[unsafe(no_mangle)]
unsafe extern "C" fn dispatch_release(object: Id) {
    // SAFETY: it is null or an object, of which the caller gives up a count unless it is lasting.
    unsafe {
        if !required(Object::from_ptr(object), "object").downcast().is_some_and(Queue::is_lasting) {
            drop(Strong::<Object>::from_raw(object));
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_get_context(object: AnyObject) -> *mut c_void {
    context(object).map_or(core::ptr::null_mut(), Context::get)
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_set_context(object: AnyObject, pointer: *mut c_void) {
    if let Some(context) = context(object) {
        context.set(pointer);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dispatch_set_finalizer_f(object: AnyObject, function: FunctionArgument) {
    let finalizer = function.optional().map(|function| -> Finalizer {
        // SAFETY: a finalizer is meant for whatever context its object has at the end.
        Box::new(move |pointer| unsafe { function.keep(pointer as usize) })
    });
    if let Some(context) = context(object) {
        context.set_finalizer(finalizer);
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_activate(object: AnyObject) {
    match sort(object) {
        Sorted::Queue(queue) => _ = queue.change_suspension(Suspension::activate),
        Sorted::Source(source) => source.activate(),
        Sorted::Other(_) => {}
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_suspend(object: AnyObject) {
    match sort(object) {
        Sorted::Queue(queue) => queue.suspend(),
        Sorted::Source(source) => source.suspend(),
        Sorted::Other(_) => {}
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_resume(object: AnyObject) {
    match sort(object) {
        Sorted::Queue(queue) => queue.resume(),
        Sorted::Source(source) => source.resume(),
        Sorted::Other(_) => {}
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_set_target_queue(object: AnyObject, target: Option<&Queue>) {
    match sort(object) {
        Sorted::Queue(queue) => queue.set_target(target),
        Sorted::Source(source) => source.set_queue(target.unwrap_or(Queue::global(Qos::Default))),
        Sorted::Other(_) => {}
    }
}

//! `<CoreFoundation/CFRunLoop.h>`. The safety comments rely on what that header declares.
#![allow(unsafe_code)]

use core::sync::atomic::Ordering::Acquire;

use super::membership::Membership;
use super::mode::Mode;
use super::ns_run_loop::{self, NSRunLoop};
use super::observer::Observer;
use super::schedule::Schedule;
use super::source::{Callbacks, Source};
use super::timer::{self, NSTimer, Start};
use super::turn::{Ending, next_timer};
use crate::collections::array::{NSArray, array};
use crate::define::*;
use crate::sharing::time::duration;
use crate::sharing::*;

/// How the contexts of observers, timers and sources all start. A null function is zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Context {
    version: isize,
    info: usize,
    retain: usize,
    release: usize,
    copy_description: usize,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct SourceContext {
    start: Context,
    equal: usize,
    hash: usize,
    schedule: usize,
    cancel: usize,
    perform: usize,
}

/// A context whose `info` has been retained, and is released with this.
struct Kept(Context);

impl Kept {
    /// # Safety
    /// `context` is null, or starts with a context.
    unsafe fn new(context: *const c_void) -> Result<Self> {
        // SAFETY: it is a context, whose `retain` takes and returns its `info`.
        unsafe {
            let mut context = context.cast::<Context>().as_ref().copied().unwrap_or_default();
            if context.retain != 0 {
                context.info = ffi::catching(context.retain as *const (), (context.info,))?;
            }
            Ok(Self(context))
        }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        if self.0.release != 0 {
            // SAFETY: a context's `release` takes its `info`.
            let released: Result<()> =
                unsafe { ffi::catching(self.0.release as *const (), (self.0.info,)) };
            released.unwrap_or_else(|raised| raised.terminate());
        }
    }
}

struct SourceCallbacks {
    kept: Kept,
    context: SourceContext,
}

impl Callbacks for SourceCallbacks {
    fn perform(&self) -> Result<()> {
        match self.context.perform {
            0 => Ok(()),
            // SAFETY: it takes the `info`.
            perform => unsafe { ffi::catching(perform as *const (), (self.kept.0.info,)) },
        }
    }

    fn moved(&self, is_added: bool, schedule: &Schedule, mode: Mode) -> Result<()> {
        let function = if is_added { self.context.schedule } else { self.context.cancel };
        if function == 0 {
            return Ok(());
        }
        let (run_loop, mode) = (schedule.owner.load(), mode.name()?);
        // SAFETY: both take the `info`, the loop and the mode.
        unsafe {
            ffi::catching(function as *const (), (self.kept.0.info, run_loop.as_deref(), &*mode))
        }
    }
}

/// What only Core Foundation's getters ask of an item. It is associated with the item.
#[derive(Clone, Copy, Default)]
struct Details {
    context: SourceContext,
    order: isize,
}

class! {
    struct __NSCFRunLoopDetails: NSObject {
        ivars: Details = Details::default(),
    }
}

static DETAILS: Association<__NSCFRunLoopDetails> = Association::new();

/// Gives the caller the item's count.
fn created<T: ClassType>(item: Strong<T>, context: SourceContext, order: isize) -> Result<Id> {
    let item = item.into_object();
    DETAILS.get_or_set(&item, __NSCFRunLoopDetails::with_ivars(Details { context, order })?)?;
    Ok(Strong::into_raw(item))
}

fn details(item: &Object) -> Details {
    DETAILS.get(item).map_or_else(Details::default, |details| *details.ivars())
}

fn only(start: Context) -> SourceContext {
    SourceContext { start, ..SourceContext::default() }
}

fn given(object: Option<Owned>) -> Id {
    object.map_or(NIL, Strong::into_raw)
}

fn contains(run_loop: &NSRunLoop, membership: &Membership, mode: &Object) -> Result<bool> {
    Ok(membership.is_in(run_loop.schedule(), Mode::named(mode)?))
}

fn repeating(interval: f64) -> Option<f64> {
    (interval > 0.0).then_some(interval)
}

functions! { unsafe extern "C" {
    fn CFRunLoopGetCurrent() -> Result<Id> { Ok(ns_run_loop::current()?.as_ptr()) }
    fn CFRunLoopGetMain() -> Result<Id> { Ok(ns_run_loop::main()?.as_ptr()) }
    fn CFRunLoopStop(run_loop: &NSRunLoop) { run_loop.stop() }
    fn CFRunLoopWakeUp(run_loop: &NSRunLoop) { run_loop.schedule().wake() }
    fn CFRunLoopIsWaiting(run_loop: &NSRunLoop) -> bool { run_loop.ivars().status.is_waiting.load(Acquire) }
    fn CFRunLoopCopyCurrentMode(run_loop: &NSRunLoop) -> Result<Id> { run_loop.current_mode().map(given) }

    fn CFRunLoopRun() -> Result<()> {
        ns_run_loop::run(Mode::DEFAULT, Deadline::NEVER, false).map(drop)
    }

    fn CFRunLoopRunInMode(mode: &Object, seconds: f64, returns_after_source: u8) -> Result<i32> {
        // As on a Mac, a limit of years is none.
        let limit = if seconds > 5e8 { Deadline::NEVER } else { Deadline::after(duration(seconds)) };
        let ending = ns_run_loop::run(Mode::named(mode)?, limit, returns_after_source != 0)?;
        Ok(ending.unwrap_or(Ending::Finished) as i32)
    }

    fn CFRunLoopCopyAllModes(run_loop: &NSRunLoop) -> Result<Id> {
        let names = run_loop.schedule().used_modes().into_iter().map(Mode::name);
        array(names.collect::<Result<_>>()?).map(Strong::into_raw)
    }

    fn CFRunLoopAddCommonMode(run_loop: &NSRunLoop, mode: &Object) -> Result<()> {
        Mode::named(mode).map(|mode| run_loop.schedule().make_common(mode))
    }

    fn CFRunLoopGetNextTimerFireDate(run_loop: &NSRunLoop, mode: &Object) -> Result<f64> {
        Ok(next_timer(run_loop.schedule(), Mode::named(mode)?).map_or(0.0, |(timer, _)| timer.fire_date()))
    }

    fn CFRunLoopPerformBlock(run_loop: &NSRunLoop, modes: &Object, block: &Block<()>) -> Result<()> {
        match modes.downcast::<NSArray>() {
            Some(modes) => run_loop.add_block(&Mode::all_named(modes)?, block),
            None => run_loop.add_block(&[Mode::named(modes)?], block),
        }
    }
} }

functions! { unsafe extern "C" {
    fn CFRunLoopObserverCreate(
        _allocator: Id,
        activities: usize,
        repeats: u8,
        order: isize,
        function: usize,
        context: *const c_void,
    ) -> Result<Id> {
        // SAFETY: it is null or a context.
        let kept = unsafe { Kept::new(context) }?;
        let context = only(kept.0);
        let callback = move |observer: &Observer, activity| match (function, &kept) {
            (0, _) => Ok(()),
            // SAFETY: the function takes the observer, the activity and the `info`.
            (_, Kept(context)) => unsafe {
                ffi::catching(function as *const (), (observer, activity as usize, context.info))
            },
        };
        created(Observer::create(activities, repeats != 0, order, Arc::new(callback))?, context, order)
    }

    fn CFRunLoopObserverCreateWithHandler(
        _allocator: Id,
        activities: usize,
        repeats: u8,
        order: isize,
        block: &Block<(Id, usize)>,
    ) -> Result<Id> {
        let block = Shared(block.copy());
        let callback = move |observer: &Observer, activity| block.call((observer.as_ptr(), activity as usize));
        Observer::create(activities, repeats != 0, order, Arc::new(callback)).map(Strong::into_raw)
    }

    fn CFRunLoopAddObserver(run_loop: &NSRunLoop, observer: &Observer, mode: &Object) -> Result<()> {
        observer.ivars().membership.add(observer, run_loop.schedule(), Mode::named(mode)?);
        Ok(())
    }

    fn CFRunLoopRemoveObserver(run_loop: &NSRunLoop, observer: &Observer, mode: &Object) -> Result<()> {
        observer.retain().ivars().membership.remove(run_loop.schedule(), Mode::named(mode)?);
        Ok(())
    }

    fn CFRunLoopContainsObserver(run_loop: &NSRunLoop, observer: &Observer, mode: &Object) -> Result<bool> {
        contains(run_loop, &observer.ivars().membership, mode)
    }

    fn CFRunLoopObserverGetActivities(observer: &Observer) -> usize { observer.ivars().activities }
    fn CFRunLoopObserverDoesRepeat(observer: &Observer) -> bool { observer.ivars().repeats }
    fn CFRunLoopObserverGetOrder(observer: &Observer) -> isize { observer.ivars().order }
    fn CFRunLoopObserverIsValid(observer: &Observer) -> bool { observer.ivars().membership.is_valid() }
    fn CFRunLoopObserverInvalidate(observer: &Observer) { observer.invalidate() }

    fn CFRunLoopObserverGetContext(observer: &Observer, context: *mut c_void) {
        // SAFETY: it is the address of a context.
        unsafe { context.cast::<Context>().write(details(observer).context.start) }
    }
} }

functions! { unsafe extern "C" {
    fn CFRunLoopTimerCreate(
        _allocator: Id,
        first: f64,
        interval: f64,
        _flags: usize,
        order: isize,
        function: usize,
        context: *const c_void,
    ) -> Result<Id> {
        // SAFETY: it is null or a context.
        let kept = unsafe { Kept::new(context) }?;
        let context = only(kept.0);
        let callback = move |timer: &NSTimer| match (function, &kept) {
            (0, _) => Ok(()),
            // SAFETY: the function takes the timer and the `info`.
            (_, Kept(context)) => unsafe { ffi::catching(function as *const (), (timer, context.info)) },
        };
        created(timer::timer(Start::At(first), repeating(interval), Arc::new(callback), None)?, context, order)
    }

    fn CFRunLoopTimerCreateWithHandler(
        _allocator: Id,
        first: f64,
        interval: f64,
        _flags: usize,
        order: isize,
        block: &Block<(Id,)>,
    ) -> Result<Id> {
        let timer = timer::timer(Start::At(first), repeating(interval), timer::calling(block), None)?;
        created(timer, SourceContext::default(), order)
    }

    fn CFRunLoopAddTimer(run_loop: &NSRunLoop, timer: &NSTimer, mode: &Object) -> Result<()> {
        timer.ivars().membership.add(timer, run_loop.schedule(), Mode::named(mode)?);
        Ok(())
    }

    fn CFRunLoopRemoveTimer(run_loop: &NSRunLoop, timer: &NSTimer, mode: &Object) -> Result<()> {
        timer.retain().ivars().membership.remove(run_loop.schedule(), Mode::named(mode)?);
        Ok(())
    }

    fn CFRunLoopContainsTimer(run_loop: &NSRunLoop, timer: &NSTimer, mode: &Object) -> Result<bool> {
        contains(run_loop, &timer.ivars().membership, mode)
    }

    fn CFRunLoopTimerGetNextFireDate(timer: &NSTimer) -> f64 { timer.fire_date() }
    fn CFRunLoopTimerSetNextFireDate(timer: &NSTimer, date: f64) { timer.move_to(Start::At(date)) }
    fn CFRunLoopTimerGetInterval(timer: &NSTimer) -> Result<f64> { timer.interval() }
    fn CFRunLoopTimerDoesRepeat(timer: &NSTimer) -> Result<bool> { Ok(timer.interval()? > 0.0) }
    fn CFRunLoopTimerGetOrder(timer: &NSTimer) -> isize { details(timer).order }
    fn CFRunLoopTimerGetTolerance(timer: &NSTimer) -> Result<f64> { timer.tolerance() }
    fn CFRunLoopTimerSetTolerance(timer: &NSTimer, tolerance: f64) -> Result<()> { timer.set_tolerance(tolerance) }
    fn CFRunLoopTimerIsValid(timer: &NSTimer) -> bool { timer.ivars().membership.is_valid() }
    fn CFRunLoopTimerInvalidate(timer: &NSTimer) { timer.retire() }

    fn CFRunLoopTimerGetContext(timer: &NSTimer, context: *mut c_void) {
        // SAFETY: it is the address of a context.
        unsafe { context.cast::<Context>().write(details(timer).context.start) }
    }
} }

functions! { unsafe extern "C" {
    fn CFRunLoopSourceCreate(_allocator: Id, order: isize, context: *const c_void) -> Result<Id> {
        // SAFETY: it is null or a source's context.
        let (kept, whole) = unsafe { (Kept::new(context)?, context.cast::<SourceContext>().as_ref()) };
        let context = SourceContext { start: kept.0, ..*require(whole, "the context")? };
        created(Source::create(order, Arc::new(SourceCallbacks { kept, context }))?, context, order)
    }

    fn CFRunLoopAddSource(run_loop: &NSRunLoop, source: &Source, mode: &Object) -> Result<()> {
        source.add(run_loop.schedule(), Mode::named(mode)?)
    }

    fn CFRunLoopRemoveSource(run_loop: &NSRunLoop, source: &Source, mode: &Object) -> Result<()> {
        source.remove(run_loop.schedule(), Mode::named(mode)?)
    }

    fn CFRunLoopContainsSource(run_loop: &NSRunLoop, source: &Source, mode: &Object) -> Result<bool> {
        contains(run_loop, &source.ivars().membership, mode)
    }

    fn CFRunLoopSourceSignal(source: &Source) { source.signal() }
    fn CFRunLoopSourceGetOrder(source: &Source) -> isize { source.ivars().order }
    fn CFRunLoopSourceIsValid(source: &Source) -> bool { source.ivars().membership.is_valid() }
    fn CFRunLoopSourceInvalidate(source: &Source) -> Result<()> { source.invalidate() }

    fn CFRunLoopSourceGetContext(source: &Source, context: *mut c_void) {
        // SAFETY: it is the address of a source's context.
        unsafe { context.cast::<SourceContext>().write(details(source).context) }
    }
} }

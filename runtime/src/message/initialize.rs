//! `+initialize`: once for each class, superclasses first, before its first message.
//!
//! It runs with no lock held. Other threads wait for it, unless that would close a circle of
//! threads waiting for each other: then the last one goes ahead, as the initialising thread may.

use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::Ordering::{Relaxed, Release};

use super::call::call;
use super::thrown::Thrown;
use crate::class::binding;
use crate::class::class_lock::{self, Locked};
use crate::class::class_object::Class;
use crate::class::info::initialization::{AWAITS_SUPERCLASS, FINISHED, NOT_STARTED, RUNNING};
use crate::class::info::{ClassInfo, Info};
use crate::class::lookup;
use crate::class::metadata::Imp;
use crate::class::names;
use crate::class::selector::Sel;
use crate::platform;
use crate::platform::context::Context;
use crate::platform::lock::Lock;

/// A function to call with a context word and each class that is about to be initialised.
static OBSERVERS: Lock<Vec<(Imp, usize)>> = Lock::new(Vec::new());

/// Returns once the class, or the class of this metaclass, may be sent messages by this thread.
pub fn ensure(info: Info) -> Result<(), Thrown> {
    if info.is_initialized() { Ok(()) } else { initialize_lineage(info.non_metaclass()) }
}

#[doc(alias = "initializeNonMetaClass")]
#[cold]
#[inline(never)]
fn initialize_lineage(info: Info) -> Result<(), Thrown> {
    let ancestors: Vec<Info> =
        info.lineage().skip(1).take_while(|ancestor| !ancestor.is_initialized()).collect();
    for info in ancestors.into_iter().rev().chain([info]) {
        if claim(info) {
            let outcome = run(info);
            // A class whose `+initialize` threw counts as initialised.
            finish(info);
            outcome?;
        }
    }
    Ok(())
}

/// Whether this thread is to run the class's `+initialize`. Waits if another is running it.
fn claim(info: Info) -> bool {
    let context = Context::current();
    loop {
        let mut locked = class_lock::lock();
        context.awaited_class.store(ptr::null_mut(), Relaxed);
        match info.initialization.load(Relaxed) {
            NOT_STARTED => {
                info.initialization.store(RUNNING, Relaxed);
                info.members_mut(&mut locked).initializer = context.address();
                return true;
            }
            RUNNING if !waits_for(info, context, &locked) => {
                context.awaited_class.store(ptr::from_ref(info).cast_mut().cast(), Relaxed);
                drop(locked);
                platform::wait(&info.initialization, RUNNING);
            }
            _ => return false,
        }
    }
}

/// Whether the class's `+initialize` cannot end before the thread with this context moves on.
fn waits_for(mut info: Info, context: &Context, locked: &Locked) -> bool {
    while info.initialization.load(Relaxed) == RUNNING {
        let initializer = info.members(locked).initializer as *const Context;
        if ptr::eq(initializer, context) {
            return true;
        }
        // SAFETY: a thread that is running `+initialize` is alive. Only this atomic field of its
        // context is touched, and that is null or a class which the thread is waiting for.
        let awaited =
            unsafe { (*initializer).awaited_class.load(Relaxed).cast::<ClassInfo>().as_ref() };
        let Some(awaited) = awaited else { break };
        info = awaited;
    }
    false
}

#[doc(alias = "callInitialize")]
fn run(info: Info) -> Result<(), Thrown> {
    inspect!(initializing(info));
    // `+initialize` runs once for a metaclass, and a duplicate has none of its own.
    if let Some(original) = info.original() {
        return ensure(original);
    }
    let observers = OBSERVERS.lock().clone();
    for observer in observers {
        notify(observer, info.class)?;
    }
    // A root class of the program's own need not have one.
    if let Some(imp) = lookup::method(info.metaclass(), Sel::INITIALIZE).and_then(|it| it.imp()) {
        // SAFETY: `+initialize` takes no arguments.
        unsafe { call(imp, [info.class.address(), Sel::INITIALIZE.address()]) }?;
    }
    Ok(())
}

/// Opens the class's fast paths, and those of the subclasses that were waiting only for it.
pub fn finish(info: Info) {
    let mut locked = class_lock::lock();
    info.initialization.store(AWAITS_SUPERCLASS, Relaxed);
    if info.superclass().is_none_or(ClassInfo::is_initialized) {
        info.walk_down(&mut locked, |below, locked| {
            let is_ready = below.initialization.load(Relaxed) == AWAITS_SUPERCLASS;
            if is_ready {
                below.initialization.store(FINISHED, Release);
                below.publish_answers(locked);
                binding::initialized(below, locked);
            }
            is_ready
        });
    }
    drop(locked);
    platform::wake_all(&info.initialization);
}

/// Has `function` called for each class before its `+initialize`, and now for those past that.
///
/// # Safety
/// `function` takes `context` and a class.
pub unsafe fn add_observer(function: Imp, context: usize) -> Result<(), Thrown> {
    let has_started = |class: &Class| {
        class
            .info_if_realized()
            .is_some_and(|info| info.initialization.load(Relaxed) != NOT_STARTED)
    };
    let mut started = names::all_classes();
    started.retain(has_started);
    OBSERVERS.lock().push((function, context));
    started.into_iter().try_for_each(|class| notify((function, context), class))
}

fn notify((function, context): (Imp, usize), class: Class) -> Result<(), Thrown> {
    // SAFETY: `add_observer`'s promise.
    unsafe { call(function, [context, class.address()]) }.map(drop)
}

/// For code that must send a message under a lock, where `+initialize` must not start: it drops
/// the lock, prepares the class, and tries again.
#[derive(Default)]
pub struct Prepared(Option<Class>);

impl Prepared {
    pub fn covers(&self, class: Class) -> bool {
        self.0 == Some(class) || class.info_if_realized().is_some_and(ClassInfo::is_initialized)
    }

    pub fn prepare(&mut self, class: Class) -> Result<(), Thrown> {
        self.0 = Some(class);
        ensure(class.info())
    }
}

//! `NSThread`. A thread that was started in another way gets one when it first asks.
#![allow(unsafe_code)]

use alloc::format;
use core::mem;
use core::ptr::null_mut;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_dispatch::{Lasting, main_thread};
use bare_objc_kernel::process;
use bare_objc_kernel::thread::{self, DEFAULT_STACK_SIZE, ThreadId};

use super::SLEEPING;
use crate::collections::mutable_dictionary::NSMutableDictionary;
use crate::define::method::senders;
use crate::define::*;
use crate::notifications::center::default_center;
use crate::program::call_stack::{call_stack_symbols, return_addresses};
use crate::sharing::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;
use crate::text::string::NSString;

string_constants! {
    NSWillBecomeMultiThreadedNotification = c"NSWillBecomeMultiThreadedNotification";
    NSDidBecomeSingleThreadedNotification = c"NSDidBecomeSingleThreadedNotification";
    NSThreadWillExitNotification = c"NSThreadWillExitNotification";
}

senders! { NSObject as RunLoopOwner:
    "_threadWillExit" [pub fn thread_will_exit] (&self) ()
}

/// `NSQualityOfServiceDefault`.
pub const DEFAULT_QUALITY: isize = -1;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Executing,
    Finished,
}

enum Body {
    Message { target: SharedObject, action: Action, argument: Option<SharedObject> },
    Block(SharedBlock),
}

pub struct State {
    stage: Stage,
    is_cancelled: bool,
    /// Only the thread itself takes it away, as it ends.
    body: Option<Body>,
    number: u64,
    name: Option<SharedObject>,
    dictionary: Option<SharedObject>,
    stack_size: usize,
    priority: f64,
    quality: isize,
    run_loop: Option<SharedObject>,
    /// The queue whose operation it is running.
    pub operation_queue: Option<SharedObject>,
}

impl State {
    fn new(stage: Stage, number: u64) -> SpinLock<Self> {
        SpinLock::new(Self {
            stage,
            is_cancelled: false,
            body: None,
            number,
            name: None,
            dictionary: None,
            stack_size: DEFAULT_STACK_SIZE,
            priority: 0.5,
            quality: DEFAULT_QUALITY,
            run_loop: None,
            operation_queue: None,
        })
    }
}

class! {
    pub struct NSThread: NSObject where Self: Sync {
        ivars: SpinLock<State> = State::new(Stage::New, 0),
        include: [STARTING, PROPERTIES, CALL_STACKS, SLEEPING],
    }
}

/// Each thread but the main one that has an object, until it ends.
static THREADS: SpinLock<Map<u64, Strong<NSThread>>> =
    SpinLock::new(Map::with_hasher(rustc_hash::FxBuildHasher));
static IS_MULTITHREADED: AtomicBool = AtomicBool::new(false);

methods! { const STARTING for NSThread {
    "initWithTarget:selector:object:" =>
    init with_target(&self, target: &Object, action: Action, argument: Any) -> Result<()> {
        self.set_body(message(target, action, argument)?);
        Ok(())
    }

    "initWithBlock:" => init with_block(&self, block: &Block<()>) -> Result<()> {
        self.set_body(Body::Block(Shared(block.copy())));
        Ok(())
    }

    "detachNewThreadSelector:toTarget:withObject:" =>
    fn detach(_class, action: Action, target: &Object, argument: Any) -> Result<()> {
        detach(message(target, action, argument)?)
    }

    "detachNewThreadWithBlock:" => fn detach_block(_class, block: &Block<()>) -> Result<()> {
        detach(Body::Block(Shared(block.copy())))
    }

    "start" => pub fn start(&self) -> Result<()> {
        let (stage, is_cancelled, stack_size) = self.ivars().with(|state| {
            let stage = state.stage;
            if stage == Stage::New {
                state.stage = if state.is_cancelled { Stage::Finished } else { Stage::Executing };
            }
            (stage, state.is_cancelled, state.stack_size)
        });
        match stage {
            Stage::New if is_cancelled => Ok(()),
            Stage::New => self.launch(stack_size),
            _ => Err(invalid("attempt to start the thread again")),
        }
    }

    "main" => pub fn main(&self) -> Result<()> {
        // `+exit` never returns, so these frames take no counts that it would leave behind.
        let body = self.ivars().with(|state| state.body.as_ref().map(core::ptr::from_ref));
        // SAFETY: a body is set only before the thread starts, and stays until the thread ends.
        match body.map(|body| unsafe { &*body }) {
            Some(Body::Message { target, action, argument }) => {
                action.send(target, argument.as_ref().map(|argument| &***argument))
            }
            Some(Body::Block(block)) => block.call(()),
            None => Ok(()),
        }
    }

    "exit" => fn exit(_class) {
        // SAFETY: the header says that nothing on the stack is cleaned up, as with `pthread_exit`.
        unsafe { thread::exit_or_outlive(null_mut()) };
        process::exit(0)
    }

    "cancel" => fn cancel(&self) { self.ivars().with(|state| state.is_cancelled = true) }
} }

methods! { const CALL_STACKS for NSThread {
    "callStackReturnAddresses" => fn addresses(_class) -> Result<Owned> { return_addresses(&senders_stack()) }
    "callStackSymbols" => fn symbols(_class) -> Result<Owned> { call_stack_symbols(&senders_stack()) }
} }

/// Programs count on the first frame being that of whoever asked.
fn senders_stack() -> Vec<usize> {
    let is_ours = |address| {
        let start = ffi::function_start(address);
        CALL_STACKS.iter().any(|method| Some(method.function().addr()) == start)
    };
    ffi::call_stack().into_iter().skip_while(|&address| !is_ours(address)).skip(1).collect()
}

methods! { const PROPERTIES for NSThread {
    "currentThread" => fn current(_class) -> Result<Id> { Ok(current()?.as_ptr()) }
    "mainThread" => fn main_thread(_class) -> Id { main().as_ptr() }
    "isMainThread" => fn is_on_main(_class) -> bool { main_thread::is_current() }
    "isMainThread" => fn is_main(&self) -> bool { self == main() }
    "isMultiThreaded" => fn is_multithreaded(_class) -> bool { IS_MULTITHREADED.load(Relaxed) }
    "isExecuting" => fn is_executing(&self) -> bool { self.stage() == Stage::Executing }
    "isFinished" => fn is_finished(&self) -> bool { self.stage() == Stage::Finished }
    "isCancelled" => fn is_cancelled(&self) -> bool { self.ivars().with(|it| it.is_cancelled) }
    "name" => fn name(&self) -> Option<Owned> { self.ivars().with(|state| unshare(&state.name)) }

    "setName:" => fn set_name(&self, name: Option<&NSString>) -> Result<()> {
        let name = share_copy(name)?;
        drop(self.ivars().with(|state| mem::replace(&mut state.name, name)));
        Ok(())
    }

    "threadDictionary" => pub fn dictionary(&self) -> Result<Option<Owned>> {
        self.part(|state| &mut state.dictionary, || Ok(NSMutableDictionary::new()?.into_object()))
    }

    "stackSize" => fn stack_size(&self) -> usize { self.ivars().with(|state| state.stack_size) }
    "setStackSize:" => fn set_stack_size(&self, size: usize) { self.ivars().with(|it| it.stack_size = size) }
    "qualityOfService" => fn quality(&self) -> isize { self.ivars().with(|state| state.quality) }
    "setQualityOfService:" => fn set_quality(&self, new: isize) { self.ivars().with(|it| it.quality = new) }
    "threadPriority" => pub fn priority(&self) -> f64 { self.ivars().with(|state| state.priority) }

    "setThreadPriority:" => pub fn set_priority(&self, priority: f64) {
        self.ivars().with(|state| state.priority = priority.clamp(0.0, 1.0))
    }

    "threadPriority" => fn own_priority(_class) -> Result<f64> { current()?.priority() }

    "setThreadPriority:" => fn set_own_priority(_class, priority: f64) -> Result<bool> {
        current()?.set_priority(priority).map(|()| true)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let (number, name) = self.ivars().with(|state| (state.number, unshare(&state.name)));
        let name = if name.is_none() && self == main() { "main".into() } else { describe(name.as_deref())? };
        string_of(format!("{}{{number = {number}, name = {name}}}", Identity(self)))
    }
} }

category!(NSObject (NSThreadPerformAdditions): IN_BACKGROUND);

methods! { const IN_BACKGROUND for NSObject {
    "performSelectorInBackground:withObject:" =>
    fn in_background(&self, action: Action, argument: Any) -> Result<()> {
        detach(message(self, action, argument)?)
    }
} }

fn message(target: &Object, action: Action, argument: Any) -> Result<Body> {
    let action = action.required()?;
    Ok(Body::Message { target: share(target), action, argument: argument.map(share) })
}

fn detach(body: Body) -> Result<()> {
    let thread = NSThread::new()?;
    thread.set_body(body);
    thread.start()
}

pub fn main() -> &'static NSThread {
    static MAIN: Lasting<NSThread> = Lasting::new();
    MAIN.get(|| running(ThreadId::MAIN).unwrap_or_else(|raised| raised.terminate()))
}

/// An interrupt handler has no thread of its own, and borrows the main one's.
pub fn current() -> Result<Strong<NSThread>> {
    let Some(id) = thread::current().filter(|&id| id != ThreadId::MAIN) else {
        return Ok(main().retain());
    };
    if let Some(known) = THREADS.with(|threads| threads.get(&id.0.get()).cloned()) {
        return Ok(known);
    }
    let adopted = running(id)?;
    THREADS.with(|threads| threads.insert(id.0.get(), adopted.clone()));
    thread::at_exit(finish);
    Ok(adopted)
}

fn running(id: ThreadId) -> Result<Strong<NSThread>> {
    NSThread::with_ivars(State::new(Stage::Executing, id.0.get()))
}

impl NSThread {
    fn stage(&self) -> Stage {
        self.ivars().with(|state| state.stage)
    }

    fn set_body(&self, body: Body) {
        let mut body = Some(body);
        self.ivars().with(|state| {
            if state.body.is_none() && state.stage == Stage::New {
                state.body = body.take();
            }
        });
    }

    fn launch(&self, stack_size: usize) -> Result<()> {
        unsafe extern "C" fn run(_: *mut c_void) -> *mut c_void {
            thread::at_exit(finish);
            let this = current().map(|this| this.as_ptr());
            // SAFETY: it is an `NSThread`, which the table keeps until this thread has ended.
            let outcome = this.and_then(|this| unsafe { &*this.cast::<NSThread>() }.main());
            outcome.map_or_else(|raised| raised.terminate(), |()| null_mut())
        }
        if !IS_MULTITHREADED.swap(true, Relaxed) {
            default_center().announce(
                NSWillBecomeMultiThreadedNotification.as_object(),
                None,
                None,
            )?;
        }
        let announce = |id: ThreadId| {
            self.ivars().with(|state| state.number = id.0.get());
            THREADS.with(|threads| threads.insert(id.0.get(), self.retain()));
        };
        // SAFETY: `run` takes nothing from this thread but the object, which threads may share.
        let started = unsafe { thread::start(run, null_mut(), stack_size, announce) };
        started.map(|id| _ = thread::detach(id)).map_err(|error| {
            self.ivars().with(|state| state.stage = Stage::New);
            complaint(NSMallocException, format_args!("cannot start the thread: {error}"))
        })
    }

    /// Its run loop, which `make` gives if there is none yet. A thread that has ended has none.
    pub fn run_loop(&self, make: impl FnOnce() -> Result<Owned>) -> Result<Option<Owned>> {
        self.part(|state| &mut state.run_loop, make)
    }

    fn part(
        &self,
        slot: fn(&mut State) -> &mut Option<SharedObject>,
        make: impl FnOnce() -> Result<Owned>,
    ) -> Result<Option<Owned>> {
        if let Some(part) = self.ivars().with(|state| unshare(slot(state))) {
            return Ok(Some(part));
        }
        let made = Shared(make()?);
        Ok(self.ivars().with(|state| {
            (state.stage != Stage::Finished)
                .then(|| slot(state).get_or_insert(made.clone()).0.clone())
        }))
    }
}

/// The last thing that a thread with an object does.
fn finish() {
    let end = || -> Result<()> {
        let this = current()?;
        default_center().announce(NSThreadWillExitNotification.as_object(), Some(&this), None)?;
        let (number, run_loop, rest) = this.ivars().with(|state| {
            state.stage = Stage::Finished;
            (state.number, state.run_loop.take(), (state.body.take(), state.dictionary.take()))
        });
        run_loop.map(|run_loop| run_loop.thread_will_exit()).transpose()?;
        drop(rest);
        drop(THREADS.with(|threads| threads.remove(&number)));
        Ok(())
    };
    end().unwrap_or_else(|raised| raised.terminate());
}

//! `NSOperation`.
//!
//! A subclass may keep its own `isFinished` and `isReady`. Its changes of them are then heard of by
//! key-value observing, as on a Mac. Otherwise they are acted on directly.

use core::mem;

use bare_objc_dispatch::{Qos, Queue};

use crate::collections::array::array;
use crate::collections::equality::equal;
use crate::collections::set::{members, set};
use crate::define::*;
use crate::observing::{Context, Notice, Registering, is_overridden};
use crate::sharing::*;
use crate::text::string::NSString;
use crate::threads::thread::DEFAULT_QUALITY;

/// The queue that an operation has been added to.
pub trait Owner: Send + Sync {
    /// It may have become ready, or have another priority.
    fn reconsider(&self, operation: &NSOperation) -> Result<()>;
    fn finished(&self, operation: &NSOperation) -> Result<()>;
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Waiting,
    Executing,
    Finished,
}

#[derive(Default)]
pub struct State {
    stage: Stage,
    is_cancelled: bool,
    /// Its finishing has been acted on.
    is_done: bool,
    is_watched: bool,
    was_enqueued: bool,
    owner: Option<Arc<dyn Owner>>,
    dependencies: Vec<Strong<NSOperation>>,
    /// How many operations it is waiting for.
    obstacles: usize,
    /// Those that are waiting for it, by their addresses.
    dependents: Map<usize, (u64, Weak<NSOperation>)>,
    waiters: Vec<Errand>,
    completion: Option<SharedBlock>,
    name: Option<SharedObject>,
    priority: isize,
    quality: Option<isize>,
}

/// Takes a chain of dependencies apart in a loop, where their own `dealloc`s would recurse.
pub struct Guarded(SpinLock<State>);

impl Drop for Guarded {
    fn drop(&mut self) {
        let mut chain = self.0.with(|state| mem::take(&mut state.dependencies));
        while let Some(link) = chain.pop() {
            if link.retain_count() == 1 {
                chain.append(&mut link.state(|state| mem::take(&mut state.dependencies)));
            }
        }
    }
}

class! {
    pub struct NSOperation: NSObject where Self: Sync {
        ivars: Guarded = Guarded(SpinLock::new(State::default())),
        include: [RUNNING, DEPENDING, PROPERTIES],
    }
}

methods! { const RUNNING for NSOperation {
    "main" => pub fn main(&self) {}
    "isAsynchronous" => fn is_asynchronous(&self) -> bool { false }
    "isConcurrent" => fn is_concurrent(&self) -> bool { false }
    "isCancelled" => pub fn is_cancelled(&self) -> bool { self.state(|state| state.is_cancelled) }

    "isExecuting" => pub fn is_executing(&self) -> bool {
        self.state(|it| it.stage == Stage::Executing)
    }

    "isFinished" => pub fn is_finished(&self) -> bool {
        self.state(|it| it.stage == Stage::Finished)
    }

    "isReady" => pub fn is_ready(&self) -> bool {
        self.state(|it| it.obstacles == 0 || it.is_cancelled)
    }

    "start" => pub fn start(&self) -> Result<()> {
        match self.state(|state| state.stage) {
            Stage::Finished => return Ok(()),
            Stage::Executing => return Err(invalid("receiver is already executing")),
            Stage::Waiting if !self.is_ready()? => {
                return Err(invalid("receiver is not yet ready to execute"));
            }
            Stage::Waiting => {}
        }
        let this = self.retain();
        let (executing, finished) = (literal!(c"isExecuting"), literal!(c"isFinished"));
        if this.is_cancelled()? {
            this.change(&[finished], |state| state.stage = Stage::Finished)?;
        } else {
            this.change(&[executing], |state| state.stage = Stage::Executing)?;
            bare_objc_runtime::autoreleasepool(|_| this.main())?;
            this.change(&[finished, executing], |state| state.stage = Stage::Finished)?;
        }
        this.act_if_finished()
    }

    "cancel" => pub fn cancel(&self) -> Result<()> {
        if self.state(|state| state.is_cancelled || state.is_done) {
            return Ok(());
        }
        self.change(&[literal!(c"isCancelled"), literal!(c"isReady")], |state| {
            state.is_cancelled = true
        })?;
        self.tell_owner()
    }

    "waitUntilFinished" => pub fn wait(&self) -> Result<()> {
        self.watch()?;
        let (errand, outcome) = errand();
        drop(self.state(|state| {
            let mut errand = Some(errand);
            state.waiters.extend(errand.take_if(|_| !state.is_done));
            errand
        }));
        outcome.wait();
        Ok(())
    }
} }

methods! { const DEPENDING for NSOperation {
    "addDependency:" => fn add_dependency(&self, other: Option<&NSOperation>) -> Result<()> {
        let Some(other) = other else { return Ok(()) };
        if other == self {
            return Err(invalid("an operation cannot depend on itself"));
        }
        let is_listed = || self.state(|state| state.dependencies.iter().any(|it| **it == *other));
        if self.wait_for(other)? || other.state(|state| state.is_done) && !is_listed() {
            self.change(&[literal!(c"dependencies")], |state| {
                state.dependencies.push(other.retain())
            })?;
        }
        Ok(())
    }

    "removeDependency:" => fn remove_dependency(&self, other: Option<&NSOperation>) -> Result<()> {
        let removed = self.change(&[literal!(c"dependencies")], |state| {
            let at = state.dependencies.iter().position(|it| Some(&**it) == other)?;
            Some(state.dependencies.remove(at))
        })?;
        let was_waiting =
            removed.and_then(|it| it.state(|state| state.dependents.remove(&address(Some(self)))));
        was_waiting.map_or(Ok(()), |_| self.clear_obstacle())
    }

    "dependencies" => fn dependencies(&self) -> Result<Owned> {
        array(self.state(|state| state.dependencies.iter().map(|it| it.owned()).collect()))
    }
} }

methods! { const PROPERTIES for NSOperation {
    "name" => fn name(&self) -> Option<Owned> { self.state(|state| unshare(&state.name)) }

    "setName:" => fn set_name(&self, name: Option<&NSString>) -> Result<()> {
        let name = share_copy(name)?;
        drop(self.state(|state| mem::replace(&mut state.name, name)));
        Ok(())
    }

    "completionBlock" => fn completion(&self) -> parameter::BlockPointer {
        lend_block(self.state(|state| state.completion.clone()))
    }

    "setCompletionBlock:" => fn set_completion(&self, block: Option<&Block<()>>) -> Result<()> {
        let block = block.map(|block| Shared(block.copy()));
        drop(self.state(|state| mem::replace(&mut state.completion, block)));
        self.watch()
    }

    "queuePriority" => pub fn priority(&self) -> isize { self.state(|state| state.priority) }

    "setQueuePriority:" => fn set_priority(&self, priority: isize) -> Result<()> {
        // Any other number counts as the next of Apple's five towards normal.
        self.state(|state| state.priority = priority.clamp(-8, 8) / 4 * 4);
        self.tell_owner()
    }

    "qualityOfService" => pub fn quality(&self) -> isize {
        self.state(|it| it.quality.unwrap_or(DEFAULT_QUALITY))
    }

    "setQualityOfService:" => fn set_quality(&self, quality: isize) {
        self.state(|it| it.quality = Some(quality))
    }

    // Programs give notice of, and observe, both `isFinished` and `finished`, and likewise the rest.
    "keyPathsForValuesAffectingValueForKey:" =>
    fn affecting(class, key: &NSString) -> Result<Option<Owned>> {
        let inherited = Self::inherited(class, key.as_ptr())?;
        with_twin(key, inherited)
    }
} }

fn with_twin(key: &NSString, paths: Option<Owned>) -> Result<Option<Owned>> {
    let twins = [
        [literal!(c"isFinished"), literal!(c"finished")],
        [literal!(c"isExecuting"), literal!(c"executing")],
        [literal!(c"isCancelled"), literal!(c"cancelled")],
        [literal!(c"isReady"), literal!(c"ready")],
    ];
    for [one, other] in twins.into_iter().flat_map(|[one, other]| [[one, other], [other, one]]) {
        if equal(one, key)? {
            let mut all = paths.map_or(Ok(Vec::new()), |paths| members(&paths))?;
            all.push(other.owned());
            return set(all).map(Some);
        }
    }
    Ok(paths)
}

/// The pool keeps the block for the sender.
fn lend_block(block: Option<SharedBlock>) -> parameter::BlockPointer {
    block.iter().for_each(|block| _ = ffi::autorelease(block.as_object().owned()));
    parameter::Parameter::pass(block.as_ref().map(|block| &***block))
}

class! {
    /// The class itself observes each operation that keeps its own state.
    struct __NSOperationWatcher: NSObject {
        include: [WATCHING],
    }
}

methods! { const WATCHING for __NSOperationWatcher {
    "observeValueForKeyPath:ofObject:change:context:" =>
    fn observe(
        _class,
        _path: Any,
        operation: &NSOperation,
        _change: Any,
        _context: Context,
    ) -> Result<()> {
        operation.act_if_finished().and_then(|()| operation.tell_owner())
    }
} }

impl NSOperation {
    fn state<R>(&self, use_it: impl FnOnce(&mut State) -> R) -> R {
        self.ivars().0.with(use_it)
    }

    /// Changes the state, with notice for each of these keys.
    fn change<R>(&self, keys: &[&Object], change: impl FnOnce(&mut State) -> R) -> Result<R> {
        keys.iter().try_for_each(|key| self.will_change(key.treat_as()))?;
        let result = self.state(change);
        keys.iter().rev().try_for_each(|key| self.did_change(key.treat_as()))?;
        Ok(result)
    }

    /// Starts to observe a subclass's own state, once anything depends on it.
    fn watch(&self) -> Result<()> {
        if self.state(|state| mem::replace(&mut state.is_watched, true)) {
            return Ok(());
        }
        let keys = [
            (sel!("isFinished"), literal!(c"isFinished")),
            (sel!("isReady"), literal!(c"isReady")),
        ];
        for (getter, key) in keys {
            if is_overridden(self.class(), NSOperation::class(), getter)? {
                self.add_observer(
                    __NSOperationWatcher::class().as_object(),
                    key.treat_as(),
                    0,
                    Context(0),
                )?;
            }
        }
        self.act_if_finished()
    }

    /// Has it wait until `other` has finished, and says whether that is news.
    pub fn wait_for(&self, other: &Self) -> Result<bool> {
        other.watch()?;
        let (key, mut dependent) = (address(Some(self)), Some((next_serial(), Weak::new(self))));
        // Counted first, since `other` may finish as soon as it knows of this one.
        self.change(&[literal!(c"isReady")], |state| state.obstacles += 1)?;
        let _stale = other.state(|state| {
            let is_known = state.dependents.get(&key).is_some_and(|(_, it)| it.load().is_some());
            let dependent = dependent.take_if(|_| !state.is_done && !is_known)?;
            state.dependents.insert(key, dependent)
        });
        match dependent {
            Some(_) => self.clear_obstacle().map(|()| false),
            None => self.tell_owner().map(|()| true),
        }
    }

    fn clear_obstacle(&self) -> Result<()> {
        self.change(&[literal!(c"isReady")], |state| state.obstacles -= 1)?;
        self.tell_owner()
    }

    fn tell_owner(&self) -> Result<()> {
        self.state(|state| state.owner.clone()).map_or(Ok(()), |owner| owner.reconsider(self))
    }

    /// Refuses an operation that has been added to a queue before, or has been started.
    pub fn claim(&self) -> Result<()> {
        if self.is_finished()? {
            Err(invalid("operation is finished and cannot be enqueued"))
        } else if self.is_executing()? {
            Err(invalid("operation is executing and cannot be enqueued"))
        } else if self.state(|state| mem::replace(&mut state.was_enqueued, true)) {
            Err(invalid("operation is already enqueued on a queue"))
        } else {
            self.watch()
        }
    }

    pub fn give_to(&self, owner: Arc<dyn Owner>) -> Result<()> {
        let is_done = self.state(|state| {
            state.owner = (!state.is_done).then(|| owner.clone());
            state.is_done
        });
        if is_done { owner.finished(self) } else { owner.reconsider(self) }
    }

    /// Its dependents are made ready before its queue looks for the next to start.
    fn act_if_finished(&self) -> Result<()> {
        if !self.is_finished()? {
            return Ok(());
        }
        let Some((dependents, owner, completion, waiters)) = self.state(|state| {
            let State { is_done, dependents, owner, completion, waiters, .. } = state;
            (!mem::replace(is_done, true)).then(|| {
                (mem::take(dependents), owner.take(), completion.take(), mem::take(waiters))
            })
        }) else {
            return Ok(());
        };
        let (this, mut dependents) = (self.retain(), Vec::from_iter(dependents.into_values()));
        dependents.sort_unstable_by_key(|(serial, _)| *serial);
        dependents.iter().filter_map(|(_, it)| it.load()).try_for_each(|it| it.clear_obstacle())?;
        if let Some(block) = completion {
            // The block often holds only a weak reference to the operation.
            let operation = this.clone();
            Queue::global(Qos::Default).spawn(move || {
                block.call(()).unwrap_or_else(|raised| raised.terminate());
                drop(operation);
            });
        }
        owner.map(|owner| owner.finished(&this)).transpose()?;
        drop(waiters);
        Ok(())
    }
}

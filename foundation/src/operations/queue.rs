//! `NSOperationQueue`. It chooses which operation starts next, and dispatch gives it a thread.

use alloc::collections::BTreeMap;
use alloc::format;
use core::cmp::Reverse;
use core::mem;

use bare_objc_dispatch::{Group, Lasting, Qos, Queue, main_thread};

use super::kinds::NSBlockOperation;
use super::operation::{NSOperation, Owner};
use crate::collections::array::{NSArray, array, elements};
use crate::define::*;
use crate::observing::Notice;
use crate::sharing::*;
use crate::text::concrete::string_of;
use crate::text::string::NSString;
use crate::threads::thread::{self, DEFAULT_QUALITY};

/// `NSOperationQueueDefaultMaxConcurrentOperationCount`.
const UNLIMITED: isize = -1;

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Waiting,
    /// With this priority.
    Ready(isize),
    Started,
}

struct Entry {
    operation: Strong<NSOperation>,
    standing: Standing,
    /// Counts the times that it has been reconsidered, so that a stale answer is not acted on.
    reviews: u64,
}

/// Where operations run: on the underlying queue, or else on a global one.
#[derive(Clone, Default)]
struct Venue {
    underlying: Option<Strong<Queue>>,
    quality: Option<isize>,
}

#[derive(Default)]
struct Contents {
    /// Every unfinished operation, in the order of adding.
    entries: BTreeMap<u64, Entry>,
    ready: BTreeMap<(Reverse<isize>, u64), Strong<NSOperation>>,
    started: usize,
    /// The serial number of the latest barrier.
    barrier: u64,
    limit: Option<usize>,
    is_suspended: bool,
    name: Option<SharedObject>,
    venue: Venue,
}

pub struct State {
    contents: SpinLock<Contents>,
    unfinished: Strong<Group>,
}

class! {
    pub struct NSOperationQueue: NSObject where Self: Sync {
        ivars: State = State { contents: SpinLock::new(Contents::default()), unfinished: Group::empty() },
        include: [ADDING, PROPERTIES],
    }
}

/// An operation's place in a queue, which it keeps alive until it has finished.
struct Ticket {
    queue: Strong<NSOperationQueue>,
    serial: u64,
}

impl Owner for Ticket {
    fn reconsider(&self, operation: &NSOperation) -> Result<()> {
        let review = self.queue.contents(|contents| {
            let entry = contents
                .entries
                .get_mut(&self.serial)
                .filter(|it| it.standing != Standing::Started)?;
            entry.reviews += 1;
            Some(entry.reviews)
        });
        let Some(review) = review else { return Ok(()) };
        let standing = if operation.is_ready()? {
            Standing::Ready(operation.priority()?)
        } else {
            Standing::Waiting
        };
        self.queue.contents(|Contents { entries, ready, .. }| {
            let entry = entries.get_mut(&self.serial);
            let entry =
                entry.filter(|it| it.reviews == review && it.standing != Standing::Started)?;
            if let Standing::Ready(priority) = mem::replace(&mut entry.standing, standing) {
                ready.remove(&(Reverse(priority), self.serial));
            }
            let Standing::Ready(priority) = standing else { return None };
            ready.insert((Reverse(priority), self.serial), operation.retain())
        });
        self.queue.start_ready()
    }

    fn finished(&self, _: &NSOperation) -> Result<()> {
        let _entry = self.queue.change_operations(|contents| {
            let entry = contents.entries.remove(&self.serial)?;
            match entry.standing {
                Standing::Ready(priority) => {
                    drop(contents.ready.remove(&(Reverse(priority), self.serial)))
                }
                Standing::Started => contents.started -= 1,
                Standing::Waiting => {}
            }
            Some(entry)
        })?;
        self.queue.start_ready()?;
        self.queue.ivars().unfinished.leave();
        Ok(())
    }
}

methods! { const ADDING for NSOperationQueue {
    "addOperation:" => pub fn add(&self, operation: Option<&NSOperation>) -> Result<()> {
        operation.map_or(Ok(()), |operation| self.enqueue(operation, false))
    }

    "addOperationWithBlock:" => fn add_block(&self, block: &Block<()>) -> Result<()> {
        self.add(Some(&*block_operation(block)?))
    }

    "addBarrierBlock:" => fn add_barrier(&self, block: &Block<()>) -> Result<()> {
        self.enqueue(&*block_operation(block)?, true)
    }

    "addOperations:waitUntilFinished:" =>
    fn add_all(&self, all: Option<&NSArray>, waits: bool) -> Result<()> {
        let as_operation = |object: Owned| {
            object
                .downcast::<NSOperation>()
                .map_err(|it| invalid(format_args!("{} is not an operation", Identity(&it))))
        };
        let all = all.map_or(Ok(Vec::new()), |all| elements(all))?;
        let all = all.into_iter().map(as_operation).collect::<Result<Vec<_>>>()?;
        all.iter().try_for_each(|operation| self.enqueue(operation, false))?;
        all.iter().filter(|_| waits).try_for_each(|operation| operation.wait())
    }

    "cancelAllOperations" => fn cancel_all(&self) -> Result<()> {
        // The latest first, so that cancelling one does not let a dependent start.
        self.all_from(0).iter().rev().try_for_each(|operation| operation.cancel())
    }

    "waitUntilAllOperationsAreFinished" => fn wait(&self) {
        self.ivars().unfinished.wait(Deadline::NEVER);
    }

    "operationCount" => fn count(&self) -> usize {
        self.contents(|contents| contents.entries.len())
    }

    "operations" => fn operations(&self) -> Result<Owned> {
        array(self.all_from(0).into_iter().map(Strong::into_object).collect())
    }
} }

methods! { const PROPERTIES for NSOperationQueue {
    "mainQueue" => fn main(_class) -> Id { main_queue().as_ptr() }

    "currentQueue" => fn current(_class) -> Result<Option<Owned>> {
        let running = thread::current()?.ivars().with(|state| unshare(&state.operation_queue));
        Ok(running.or_else(|| main_thread::is_current().then(|| main_queue().owned())))
    }

    "maxConcurrentOperationCount" => fn limit(&self) -> isize {
        self.contents(|contents| contents.limit).map_or(UNLIMITED, |limit| limit as isize)
    }

    "setMaxConcurrentOperationCount:" => fn set_limit(&self, limit: isize) -> Result<()> {
        if limit < UNLIMITED {
            return Err(invalid("count cannot be negative"));
        }
        self.configure(|contents| contents.limit = limit.try_into().ok())
    }

    "isSuspended" => fn is_suspended(&self) -> bool {
        self.contents(|contents| contents.is_suspended)
    }

    "setSuspended:" => fn set_suspended(&self, is_suspended: bool) -> Result<()> {
        self.configure(|contents| contents.is_suspended = is_suspended)
    }

    "keyPathsForValuesAffectingIsSuspended" => fn affecting_suspended(_class) -> Result<Owned> {
        crate::collections::set::set([literal!(c"suspended").owned()].into())
    }

    "name" => fn name(&self) -> Result<Owned> {
        let own = self.contents(|contents| unshare(&contents.name));
        own.map_or_else(|| string_of(format!("NSOperationQueue {:p}", self.as_ptr())), Ok)
    }

    "setName:" => fn set_name(&self, name: Option<&NSString>) -> Result<()> {
        let name = share_copy(name)?;
        self.configure(|contents| mem::replace(&mut contents.name, name))
    }

    "qualityOfService" => fn quality(&self) -> isize {
        self.contents(|it| it.venue.quality.unwrap_or(DEFAULT_QUALITY))
    }

    "setQualityOfService:" => fn set_quality(&self, quality: isize) -> Result<()> {
        self.configure(|contents| contents.venue.quality = Some(quality))
    }

    "underlyingQueue" => fn underlying(&self) -> Option<Strong<Queue>> {
        self.contents(|it| it.venue.underlying.clone())
    }

    "setUnderlyingQueue:" => fn set_underlying(&self, queue: Any) -> Result<()> {
        if self.contents(|contents| !contents.entries.is_empty()) {
            return Err(invalid(
                "operation queue must be empty in order to change underlying dispatch queue",
            ));
        }
        let queue = queue.and_then(Object::downcast::<Queue>).map(Queue::retain);
        self.configure(|contents| mem::replace(&mut contents.venue.underlying, queue))
    }
} }

fn block_operation(block: &Block<()>) -> Result<Strong<NSOperation>> {
    let operation = NSBlockOperation::new()?;
    operation.add_block(block).map(|()| operation.upcast())
}

fn main_queue() -> &'static NSOperationQueue {
    static MAIN: Lasting<NSOperationQueue> = Lasting::new();
    MAIN.get(|| {
        let queue = NSOperationQueue::new().unwrap_or_else(|raised| raised.terminate());
        queue.contents(|contents| {
            (contents.limit, contents.venue.underlying) = (Some(1), Some(Queue::main().retain()));
            contents.name = Some(share(literal!(c"NSOperationQueue Main Queue")));
            contents.venue.quality = Some(Qos::UserInteractive.number() as isize);
        });
        queue
    })
}

impl NSOperationQueue {
    fn contents<R>(&self, use_it: impl FnOnce(&mut Contents) -> R) -> R {
        self.ivars().contents.with(use_it)
    }

    /// The main queue's settings cannot be changed.
    fn configure<Old>(&self, change: impl FnOnce(&mut Contents) -> Old) -> Result<()> {
        if self != main_queue() {
            drop(self.contents(change));
        }
        self.start_ready()
    }

    fn change_operations<R>(&self, change: impl FnOnce(&mut Contents) -> R) -> Result<R> {
        let keys = [literal!(c"operations"), literal!(c"operationCount")];
        keys.iter().try_for_each(|key| self.will_change(key.treat_as()))?;
        let result = self.contents(change);
        keys.iter().rev().try_for_each(|key| self.did_change(key.treat_as()))?;
        Ok(result)
    }

    fn all_from(&self, serial: u64) -> Vec<Strong<NSOperation>> {
        self.contents(|contents| {
            contents.entries.range(serial..).map(|(_, it)| it.operation.clone()).collect()
        })
    }

    /// A barrier waits for all since the last one, and all that follows waits for it.
    fn enqueue(&self, operation: &NSOperation, is_barrier: bool) -> Result<()> {
        operation.claim()?;
        self.ivars().unfinished.enter();
        let (serial, earlier) = self.change_operations(|contents| {
            let (serial, Contents { entries, barrier, .. }) = (next_serial(), contents);
            let last = if is_barrier { serial } else { *barrier };
            let earlier =
                Vec::from_iter(entries.range(*barrier..=last).map(|(_, it)| it.operation.clone()));
            *barrier = last;
            entries.insert(
                serial,
                Entry { operation: operation.retain(), standing: Standing::Waiting, reviews: 0 },
            );
            (serial, earlier)
        })?;
        earlier.iter().try_for_each(|earlier| operation.wait_for(earlier).map(drop))?;
        operation.give_to(Arc::new(Ticket { queue: self.retain(), serial }))
    }

    fn start_ready(&self) -> Result<()> {
        while let Some((operation, Venue { underlying, quality })) =
            self.contents(Contents::take_next)
        {
            let own = Some(operation.quality()?).filter(|&own| own != DEFAULT_QUALITY);
            let qos = own.or(quality).and_then(|quality| Qos::numbered(quality as u32));
            let this = self.retain();
            let run = move || this.run(&operation).unwrap_or_else(|raised| raised.terminate());
            underlying
                .as_deref()
                .unwrap_or_else(|| Queue::global(qos.unwrap_or(Qos::Default)))
                .spawn(run);
        }
        Ok(())
    }

    fn run(&self, operation: &NSOperation) -> Result<()> {
        let thread = thread::current()?;
        let set_current =
            |queue| thread.ivars().with(|it| mem::replace(&mut it.operation_queue, queue));
        let outer = set_current(Some(share(self)));
        let outcome = operation.start();
        set_current(outer);
        outcome
    }
}

impl Contents {
    fn take_next(&mut self) -> Option<(Strong<NSOperation>, Venue)> {
        if self.is_suspended || self.limit.is_some_and(|limit| self.started >= limit) {
            return None;
        }
        let ((_, serial), operation) = self.ready.pop_first()?;
        self.entries.get_mut(&serial)?.standing = Standing::Started;
        self.started += 1;
        Some((operation, self.venue.clone()))
    }
}

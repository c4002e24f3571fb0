//! `NSNotificationCenter`. A post looks only at those who asked for its name, its sender, both or
//! neither, and calls them in the order in which they asked.

use alloc::collections::BTreeMap;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_dispatch::Lasting;

use super::notification::{NSNotification, notification};
use crate::collections::equality::{equal, hash};
use crate::define::method::senders;
use crate::define::*;
use crate::sharing::*;
use crate::text::string::NSString;

// Operation queues come later, and post notifications themselves.
senders! { NSObject as OperationQueue:
    "currentQueue" [pub fn current_queue] (&self) (Owned)
    "addOperationWithBlock:" [pub fn add_operation_with_block] (&self, block: &Block<()>) ()
}

enum Delivery {
    Message(Shared<Weak<Object>>, Action),
    /// The token is kept so that no other observer can come to have its address.
    Block {
        block: SharedBlock<(Id,)>,
        queue: Option<SharedObject>,
        _token: SharedObject,
    },
}

/// The hash of a name, and the address of a sender. `None` and zero stand for any.
type Topic = (Option<usize>, usize);

struct Subscription {
    serial: u64,
    observer: usize,
    topic: Topic,
    name: Option<SharedObject>,
    delivery: Delivery,
    /// A post that is under way has its own list, and must pass over this one.
    is_removed: AtomicBool,
}

#[derive(Default)]
pub struct Subscriptions {
    by_topic: Map<Topic, Roster<Arc<Subscription>>>,
    /// By the observer's address, the sender's, and the serial number.
    by_observer: BTreeMap<(usize, usize, u64), Arc<Subscription>>,
    /// How many there are of each [`kind`], so that a post can skip the kinds that nobody uses.
    counts: [usize; 4],
}

fn kind((name, sender): Topic) -> usize {
    2 * usize::from(name.is_some()) + usize::from(sender != 0)
}

impl Subscriptions {
    fn insert(&mut self, new: Arc<Subscription>) {
        self.counts[kind(new.topic)] += 1;
        self.by_topic.entry(new.topic).or_default().insert(new.serial, new.clone());
        self.by_observer.insert((new.observer, new.topic.1, new.serial), new);
    }

    /// The caller's count keeps it from being dropped under the lock.
    fn remove(&mut self, old: &Arc<Subscription>) {
        if old.is_removed.swap(true, Relaxed) {
            return;
        }
        self.counts[kind(old.topic)] -= 1;
        self.by_observer.remove(&(old.observer, old.topic.1, old.serial));
        if let hashbrown::hash_map::Entry::Occupied(mut roster) = self.by_topic.entry(old.topic) {
            roster.get_mut().remove(old.serial);
            if roster.get().is_empty() {
                roster.remove();
            }
        }
    }

    #[inline(always)]
    fn roster(&self, topic: Topic) -> Option<Roster<Arc<Subscription>>> {
        (self.counts[kind(topic)] > 0).then(|| self.by_topic.get(&topic).cloned())?
    }
}

class! {
    pub struct NSNotificationCenter: NSObject where Self: Sync {
        ivars: SpinLock<Subscriptions> = SpinLock::new(Subscriptions::default()),
        include: [METHODS],
    }
}

class! {
    /// Stands for a block's subscription.
    struct __NSObserver: NSObject {}
}

methods! { const METHODS for NSNotificationCenter {
    "defaultCenter" => fn shared(_class) -> Id { default_center().as_ptr() }

    "addObserver:selector:name:object:" =>
    fn add(&self, observer: Any, action: Action, name: Option<&NSString>, sender: Any) -> Result<()> {
        let Some(observer) = observer else { return Ok(()) };
        let delivery = Delivery::Message(share_weakly(observer), action.required()?);
        self.subscribe(observer, name, sender, delivery)
    }

    "addObserverForName:object:queue:usingBlock:" =>
    fn add_block(
        &self,
        name: Option<&NSString>,
        sender: Any,
        queue: Any,
        block: &Block<(Id,)>,
    ) -> Result<Owned> {
        let token = __NSObserver::new()?.into_object();
        let (block, queue) = (Shared(block.copy()), queue.map(share));
        self.subscribe(&token, name, sender, Delivery::Block { block, queue, _token: share(&token) })?;
        Ok(token)
    }

    "removeObserver:" => fn remove_all(&self, observer: Any) -> Result<()> {
        self.remove(observer, None, None)
    }

    "removeObserver:name:object:" =>
    pub fn remove(&self, observer: Any, name: Option<&NSString>, sender: Any) -> Result<()> {
        let observer = address(observer);
        let (first, last) = if sender.is_some() { (address(sender), address(sender)) } else { (0, usize::MAX) };
        let candidates: Vec<_> = self.ivars().with(|all| {
            let range = all.by_observer.range((observer, first, 0)..=(observer, last, u64::MAX));
            range.map(|(_, subscription)| subscription.clone()).collect()
        });
        for subscription in candidates {
            let is_meant = match (name, &subscription.name) {
                (Some(name), Some(own)) => equal(name, own)?,
                (name, _) => name.is_none(),
            };
            if is_meant {
                self.ivars().with(|all| all.remove(&subscription));
            }
        }
        Ok(())
    }

    "postNotification:" => pub fn post(&self, posted: &NSNotification) -> Result<()> {
        let name = require(posted.name()?, "the notification's name")?;
        self.post_with(&name, posted.sender()?.as_deref(), || Ok(posted.owned()))
    }

    "postNotificationName:object:" => fn post_name(&self, name: Any, sender: Any) -> Result<()> {
        name.map_or(Ok(()), |name| self.announce(name, sender, None))
    }

    "postNotificationName:object:userInfo:" =>
    fn post_details(&self, name: Any, sender: Any, user_info: Any) -> Result<()> {
        name.map_or(Ok(()), |name| self.announce(name, sender, user_info))
    }
} }

pub fn default_center() -> &'static NSNotificationCenter {
    static DEFAULT: Lasting<NSNotificationCenter> = Lasting::new();
    DEFAULT.get(|| NSNotificationCenter::new().unwrap_or_else(|raised| raised.terminate()))
}

impl NSNotificationCenter {
    fn subscribe(
        &self,
        observer: &Object,
        name: Option<&NSString>,
        sender: Any,
        delivery: Delivery,
    ) -> Result<()> {
        let subscription = Arc::new(Subscription {
            serial: next_serial(),
            observer: address(Some(observer)),
            topic: (name.map(|name| hash(name)).transpose()?, address(sender)),
            name: share_copy(name)?,
            delivery,
            is_removed: AtomicBool::new(false),
        });
        self.ivars().with(|all| all.insert(subscription));
        Ok(())
    }

    /// The notification goes in no pool, since its sender may be posting from `dealloc`.
    #[inline]
    pub fn announce(&self, name: &Object, sender: Any, user_info: Any) -> Result<()> {
        self.post_with(name, sender, || notification(Some(name), sender, user_info))
    }

    /// With nobody to hear it, the notification is never made.
    #[inline]
    fn post_with(
        &self,
        name: &Object,
        sender: Any,
        make: impl FnOnce() -> Result<Owned>,
    ) -> Result<()> {
        let (hash, sender) = (Some(hash(name)?), address(sender));
        let rosters = self.ivars().with(|all| {
            let of_sender = |hash| (sender != 0).then(|| all.roster((hash, sender)))?;
            [all.roster((hash, 0)), of_sender(hash), of_sender(None), all.roster((None, 0))]
        });
        trace!(Observe, None, "observe", "`{}` is posted", crate::key_value::names::text_of(name)?);
        match &rosters {
            [None, None, None, None] => Ok(()),
            [Some(only), None, None, None] | [None, Some(only), None, None] => {
                let posted = make()?;
                only.iter().try_for_each(|subscription| self.deliver(subscription, name, &posted))
            }
            _ => {
                let mut all: Vec<_> = rosters.iter().flatten().flat_map(Roster::iter).collect();
                all.sort_unstable_by_key(|subscription| subscription.serial);
                let posted = make()?;
                all.iter().try_for_each(|subscription| self.deliver(subscription, name, &posted))
            }
        }
    }

    #[inline(always)]
    fn deliver(
        &self,
        subscription: &Arc<Subscription>,
        name: &Object,
        posted: &Object,
    ) -> Result<()> {
        let is_named = subscription
            .name
            .as_ref()
            .filter(|own| own.as_ptr() != name.as_ptr())
            .map_or(Ok(true), |own| equal(own, name))?;
        if !is_named || subscription.is_removed.load(Relaxed) {
            return Ok(());
        }
        trace!(Observe, None, "deliver", "the observer at {:#x} is told", subscription.observer);
        match &subscription.delivery {
            Delivery::Message(observer, action) => match observer.load() {
                Some(observer) => action.send(&observer, Some(posted)),
                None => {
                    self.ivars().with(|all| all.remove(subscription));
                    Ok(())
                }
            },
            Delivery::Block { block, queue: Some(queue), .. }
                if queue.class().as_object().current_queue()?.as_ref() != Some(queue) =>
            {
                call_on_queue(queue, block.clone(), share(posted))
            }
            Delivery::Block { block, .. } => block.call((posted.as_ptr(),)),
        }
    }
}

/// As on a Mac, the poster waits.
#[inline(never)]
fn call_on_queue(queue: &Object, block: SharedBlock<(Id,)>, posted: SharedObject) -> Result<()> {
    let (errand, outcome) = errand();
    let operation = HeapBlock::<()>::new(move |()| {
        block.call((posted.as_ptr(),))?;
        errand.finish();
        Result::Ok(())
    });
    queue.add_operation_with_block(&operation)?;
    drop(operation);
    outcome.wait();
    Ok(())
}

//! Semaphores, as objects.

use bare_objc_runtime::{Strong, class, protocol};

use super::object::{Context, OBJECT, OS_dispatch_object, created};
use super::pool::{Lane, Qos};
use crate::waiting::deadline::Deadline;
use crate::waiting::permits::Permits;

protocol! { static SEMAPHORE = "OS_dispatch_semaphore" { adopts: [OBJECT], } }

class! {
    /// See [`Semaphore`].
    pub struct OS_dispatch_semaphore: OS_dispatch_object where Self: Sync {
        ivars: State = State::default(),
        protocols: [SEMAPHORE],
    }
}

/// A counting semaphore.
#[doc(alias = "dispatch_semaphore_t")]
pub type Semaphore = OS_dispatch_semaphore;

#[derive(Default)]
pub(crate) struct State {
    permits: Permits,
    pub context: Context,
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some(work) = self.context.take_last_work() {
            Lane::global(Qos::Default).submit(work);
        }
    }
}

impl Semaphore {
    /// One that lets `count` waits pass before any signal.
    #[doc(alias = "dispatch_semaphore_create")]
    pub fn with_count(count: usize) -> Strong<Self> {
        // Room is left for signals, and no program waits that often.
        let permits = Permits::new(count.min(isize::MAX as usize / 2) as isize);
        created(Self::with_ivars(State { permits, context: Context::default() }))
    }

    /// Lets one wait pass, and says whether a thread was waiting.
    #[inline]
    pub fn signal(&self) -> bool {
        self.ivars().permits.give()
    }

    /// Says whether it passed before the deadline. With [`Deadline::PAST`] it never blocks.
    #[inline]
    pub fn wait(&self, deadline: Deadline) -> bool {
        self.ivars().permits.take(deadline)
    }
}

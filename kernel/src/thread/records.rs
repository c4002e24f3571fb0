//! Thread ids and results. An id is checked on every use, so a stale one is an error, not a fault.

use core::fmt;
use core::num::NonZeroU64;
use core::ops::Range;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Relaxed, Release};

use crate::sync::SpinLock;

/// How many threads may be running, or finished but not joined.
const RECORDS: usize = 4096;

/// Names a thread. No two threads ever have the same one. The main thread's is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadId(pub NonZeroU64);

impl ThreadId {
    /// The thread that runs `main`.
    pub const MAIN: Self = Self(NonZeroU64::MIN);

    fn index(self) -> usize {
        self.0.get() as usize % RECORDS
    }
}

/// Why a thread could not be started, joined or detached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// There is no memory for its stack, or there are too many threads.
    NoRoom,
    /// It never existed, or has been joined, or ended detached.
    NoSuchThread,
    /// It is detached, or another thread is joining it.
    NotJoinable,
    /// It is the caller.
    JoinsItself,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoRoom => "out of memory for a thread's stack, or too many threads",
            Self::NoSuchThread => "no such thread",
            Self::NotJoinable => "the thread is detached, or is being joined",
            Self::JoinsItself => "a thread cannot join itself",
        })
    }
}

impl core::error::Error for Error {}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    None,
    Joiner,
    Detached,
}

#[derive(Clone, Copy)]
struct Record {
    id: Option<ThreadId>,
    claim: Claim,
    result: usize,
    /// Its lowest address, and its end.
    stack: [usize; 2],
}

struct Records {
    last_id: u64,
    all: [Record; RECORDS],
}

const UNUSED: Record = Record { id: None, claim: Claim::None, result: 0, stack: [0; 2] };

static TABLE: SpinLock<Records> = SpinLock::new(Records { last_id: 0, all: [UNUSED; _] });
/// For each record, 1 once its thread has finished. It changes only under the table's lock.
static FINISHED: [AtomicU32; RECORDS] = [const { AtomicU32::new(0) }; _];

impl Records {
    fn claim(&mut self, id: ThreadId, claim: Claim) -> Result<(), Error> {
        match &mut self.all[id.index()] {
            record if record.id != Some(id) => Err(Error::NoSuchThread),
            record if record.claim != Claim::None => Err(Error::NotJoinable),
            record => {
                record.claim = claim;
                Ok(())
            }
        }
    }

    fn drop_if_abandoned(&mut self, id: ThreadId) {
        if self.all[id.index()].claim == Claim::Detached && finished(id).load(Relaxed) != 0 {
            self.all[id.index()] = UNUSED;
        }
    }
}

/// A word that is 0 until the thread finishes.
pub fn finished(id: ThreadId) -> &'static AtomicU32 {
    &FINISHED[id.index()]
}

pub fn create() -> Option<ThreadId> {
    TABLE.with(|table| {
        let mut ids = (table.last_id + 1..).take(RECORDS).filter_map(NonZeroU64::new).map(ThreadId);
        let id = ids.find(|id| table.all[id.index()].id.is_none())?;
        table.last_id = id.0.get();
        table.all[id.index()].id = Some(id);
        finished(id).store(0, Relaxed);
        Some(id)
    })
}

pub fn note_stack(id: ThreadId, stack: Range<usize>) {
    TABLE.with(|table| table.all[id.index()].stack = [stack.start, stack.end]);
}

/// The addresses of a thread's stack.
pub fn stack_of(id: ThreadId) -> Result<Range<usize>, Error> {
    let Record { id: found, stack: [start, end], .. } = TABLE.with(|table| table.all[id.index()]);
    (found == Some(id)).then_some(start..end).ok_or(Error::NoSuchThread)
}

pub fn finish(id: ThreadId, result: usize) {
    TABLE.with(|table| {
        table.all[id.index()].result = result;
        finished(id).store(1, Release);
        table.drop_if_abandoned(id);
    });
}

/// Makes the caller the one thread that may [`remove`] this record.
pub fn claim_for_join(id: ThreadId) -> Result<(), Error> {
    TABLE.with(|table| table.claim(id, Claim::Joiner))
}

/// Forgets a thread, and gives its result.
pub fn remove(id: ThreadId) -> usize {
    TABLE.with(|table| core::mem::replace(&mut table.all[id.index()], UNUSED).result)
}

/// Lets a thread end without being joined.
pub fn detach(id: ThreadId) -> Result<(), Error> {
    TABLE.with(|table| table.claim(id, Claim::Detached).map(|()| table.drop_if_abandoned(id)))
}

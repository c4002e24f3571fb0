//! What it takes to run code: a stack, saved registers, thread-local variables and heap lists.
//! Each thread has a task, and so have each core's interrupt handlers.
#![allow(unsafe_code)]

use core::cell::{Cell, UnsafeCell};
use core::mem::offset_of;
use core::ptr::NonNull;

use intrusive_collections::{LinkedListLink, RBTreeLink};

use super::records::ThreadId;
use super::stack::Stack;
use crate::arch::layout::{PAGE_SIZE, linker_symbol};
use crate::arch::registers::Registers;
use crate::arch::{clock, cpu};
use crate::heap::{self, Local};

/// The thread-local variables' first values, as `linker.ld` describes them.
#[repr(C)]
struct Template {
    data: *const u8,
    data_size: usize,
    size: usize,
    alignment: usize,
}

/// One for each library that needs it, and some to spare.
const MAX_EXIT_HOOKS: usize = 8;

type ExitHook = Cell<Option<fn()>>;

/// What the ABI reserves between `TPIDR_EL0` and the thread-local variables.
const TLS_HEADER_SIZE: usize = 16;

/// What a thread that waits for a lock wants of it.
#[derive(Clone, Copy, Default)]
pub struct Claim {
    /// What holding the lock adds to its word.
    pub share: u32,
    /// From when the lock is to be handed to it, and not left for whoever comes first.
    pub overdue: u64,
}

/// Why a wait ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Waking {
    /// The word had changed, or the deadline came.
    Unasked,
    Woken,
    /// It holds the lock that it claimed.
    Granted,
}

/// The locks that a task holds for reading, by address.
#[derive(Default)]
pub struct ReadLocks {
    listed: [Cell<usize>; 8],
    unlisted: Cell<usize>,
}

impl ReadLocks {
    pub fn add(&self, lock: usize) {
        match self.slot(0) {
            Some(slot) => slot.set(lock),
            None => self.unlisted.update(|count| count + 1),
        }
    }

    pub fn remove(&self, lock: usize) {
        match self.slot(lock) {
            Some(slot) => slot.set(0),
            None => self.unlisted.update(|count| count.saturating_sub(1)),
        }
    }

    pub fn may_include(&self, lock: usize) -> bool {
        self.unlisted.get() != 0 || self.slot(lock).is_some()
    }

    fn slot(&self, lock: usize) -> Option<&Cell<usize>> {
        self.listed.iter().find(|slot| slot.get() == lock)
    }
}

/// It lies in one run of heap pages, after its stack and before its thread-local variables.
#[repr(C)]
pub struct Task {
    pub registers: UnsafeCell<Registers>,
    pub local: Local,
    /// `None` for a core's handlers.
    pub thread: Option<ThreadId>,
    pub stack: Stack,
    pub at_exit: [ExitHook; MAX_EXIT_HOOKS],
    pub on_block: Cell<Option<fn(bool)>>,
    pub pages: NonNull<[u8]>,
    pub read_locks: ReadLocks,

    // The rest is the scheduler's, under its lock. A running thread may use its own claim and waking.
    pub(super) ready_link: LinkedListLink,
    pub(super) waiting_link: RBTreeLink,
    pub(super) deadline_link: RBTreeLink,
    pub(super) waits_on: Cell<usize>,
    pub(super) deadline: Cell<u64>,
    pub(super) claim: Cell<Claim>,
    pub(super) waking: Cell<Waking>,
    pub(super) processor_time: Cell<u64>,
}

impl Task {
    /// How far into a task `TPIDR_EL1` points.
    pub const LOCAL_OFFSET: usize = offset_of!(Self, local);

    /// A task whose stack pointer and thread-local variables are set up.
    pub fn create(stack_size: usize, thread: Option<ThreadId>) -> Option<&'static Self> {
        // SAFETY: `linker.ld` writes a `Template` there, aligned and among the constants.
        let template = unsafe { &*(linker_symbol!(__tls_template) as *const Template) };
        let alignment = template.alignment.max(TLS_HEADER_SIZE);
        let stack_size = stack_size.checked_next_multiple_of(PAGE_SIZE)?;
        let rest = (size_of::<Self>() + 2 * alignment + template.size).next_multiple_of(PAGE_SIZE);
        let size = stack_size.checked_add(rest)?;
        let pages = heap::take_pages(size)?;
        let start = pages.addr().get();
        // SAFETY: the pages are ours, and `rest` has room for the task and the variables.
        unsafe {
            let Some(stack) = Stack::new(start..start + stack_size) else {
                heap::give_pages(pages, size);
                return None;
            };
            let task = pages.add(stack_size).cast::<Self>();
            let tls = task.add(1).addr().get().next_multiple_of(alignment);
            let variables = (tls + alignment) as *mut u8;
            variables.write_bytes(0, template.size);
            variables.copy_from_nonoverlapping(template.data, template.data_size);
            task.write(Self {
                registers: Registers { sp: stack.addresses().end, tls, ..Registers::default() }
                    .into(),
                local: Local::new(),
                thread,
                stack,
                at_exit: Default::default(),
                on_block: Cell::new(None),
                pages: NonNull::slice_from_raw_parts(pages, size),
                read_locks: ReadLocks::default(),
                ready_link: LinkedListLink::new(),
                waiting_link: RBTreeLink::new(),
                deadline_link: RBTreeLink::new(),
                waits_on: Cell::new(0),
                deadline: Cell::new(clock::NEVER),
                claim: Cell::default(),
                waking: Cell::new(Waking::Unasked),
                processor_time: Cell::new(0),
            });
            heap::register(&task.as_ref().local.cache);
            Some(task.as_ref())
        }
    }

    /// # Safety
    /// The task will never run again, and nothing else refers to it.
    pub unsafe fn destroy(task: NonNull<Self>) {
        // SAFETY: `create` registered the cache and took these pages, and nothing uses either now.
        // The stack's view goes before the pages under it.
        unsafe {
            let pages = task.as_ref().pages;
            heap::unregister(&task.as_ref().local.cache);
            task.drop_in_place();
            heap::give_pages(pages.cast(), pages.len());
        }
    }

    /// The running task.
    #[inline]
    pub fn current() -> &'static Self {
        // SAFETY: boot makes no such call before it has a task, and a task outlives its thread's
        // code. A `Task` is not `Sync`, so only the scheduler can hold it for longer.
        unsafe { &*cpu::local().sub(Self::LOCAL_OFFSET).cast() }
    }
}

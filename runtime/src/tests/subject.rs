//! An object for loom to watch, and the classes that it may have.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::{Cell, RefCell};
use core::ptr::{self, NonNull};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;
use std::alloc::System;
use std::rc::Rc;
use std::sync::{LazyLock, Mutex};

use bare_objc_abi::isa::Isa;
use loom::cell::UnsafeCell;
use loom::thread::{self, JoinHandle};

use super::host_platform::new_block;
use crate::class::class_lock;
use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::info::{Info, Members};
use crate::class::metadata::{ClassFlags, EmittedClass, Imp, Text};
use crate::class::method::{Method, MethodTable};
use crate::class::realize::{Blueprint, realize_pair};
use crate::class::selector::Sel;
use crate::message::initialize;
use crate::object::dealloc::root_dealloc;
use crate::object::fast::finish_release;
use crate::platform::atomic::AtomicU64;
use crate::platform::shadow;
use crate::refcount::fast::{try_release, try_retain};
use crate::refcount::fast_weak::{try_destroy_weak, try_init_weak, try_load_weak, try_store_weak};
use crate::refcount::weak::{self, IfRefused};
use crate::refcount::weak_slot::WeakSlot;
use crate::refcount::{retain, side_table};

/// One run of a model.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Whether each operation tries its fast path first, as the entry points do.
    is_fast: bool,
}

std::thread_local! {
    static SUBJECTS: RefCell<Vec<Rc<Subject>>> = RefCell::default();
    static IS_MAKING_CLASSES: Cell<bool> = const { Cell::new(false) };
}

/// Runs `model` through every interleaving, with the fast paths and without.
pub fn check(model: impl Fn(Run) + Copy + Send + Sync + 'static) {
    // The side table is one static, whose locks each model hands to loom.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(|failed| failed.into_inner());
    LazyLock::force(&CLASSES);
    for is_fast in [false, true] {
        loom::model(move || {
            for id in [Id::NIL, other_stripe()] {
                // A lock starts with its state, which is 0 when it is free.
                shadow::watch(ptr::from_ref(side_table::stripe(id)) as usize, 0);
            }
            model(Run { is_fast });
            SUBJECTS.take();
            shadow::forget_all();
        });
    }
}

fn other_stripe() -> Id {
    // SAFETY: only its bits are used.
    unsafe { Id::from_bits(16) }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// No code runs at its death.
    Plain,
    /// It overrides `dealloc`.
    Mortal,
    /// The same, with its count in the side table.
    Raw,
}

/// An object with an ivar. loom fails the model if two threads' uses of that are not ordered.
pub struct Subject {
    pub object: Obj,
    run: Run,
    is_alive: UnsafeCell<bool>,
    deaths: Cell<usize>,
    /// What its `dealloc` does before `[super dealloc]`.
    pub on_dealloc: RefCell<Option<Box<dyn FnOnce()>>>,
}

impl Run {
    pub fn subject(self, kind: Kind) -> Rc<Subject> {
        self.subject_with(kind, |isa| isa)
    }

    pub fn subject_with(self, kind: Kind, change: impl FnOnce(Isa) -> Isa) -> Rc<Subject> {
        self.subject_beside(Id::NIL, kind, change)
    }

    pub fn subject_in_other_stripe(self, kind: Kind) -> Rc<Subject> {
        self.subject_beside(other_stripe(), kind, |isa| isa)
    }

    /// Each run must take the same locks, wherever the host's heap puts an object.
    fn subject_beside(self, id: Id, kind: Kind, change: impl FnOnce(Isa) -> Isa) -> Rc<Subject> {
        let fits = |block: &NonNull<u8>| {
            ptr::eq(side_table::stripe_at(block.addr().get()), side_table::stripe(id))
        };
        let block = core::iter::repeat_with(new_block).find(fits).unwrap();
        let isa = change(match kind {
            Kind::Plain => CLASSES[0].fresh_isa(),
            Kind::Mortal => CLASSES[1].fresh_isa(),
            Kind::Raw => Isa(CLASSES[1].address() as u64),
        });
        // SAFETY: the block is new, and the classes have no ivars.
        let object = unsafe { Obj::install(block, isa) };
        shadow::watch(object.address(), isa.0);
        let (is_alive, deaths, on_dealloc) = (UnsafeCell::new(true), Cell::new(0), None.into());
        let subject = Rc::new(Subject { object, run: self, is_alive, deaths, on_dealloc });
        SUBJECTS.with_borrow_mut(|all| all.push(Rc::clone(&subject)));
        subject
    }

    /// The slot's target with a count, or nil.
    pub fn load(self, slot: &WeakSlot) -> Id {
        let fast = self.is_fast.then(|| try_load_weak(slot)).flatten();
        fast.unwrap_or_else(|| weak::load(slot).unwrap())
    }

    pub fn destroy(self, slot: &WeakSlot) {
        // SAFETY: no model reads a slot after this.
        unsafe {
            self.is_fast.then(|| try_destroy_weak(slot)).flatten().unwrap_or_else(|| slot.destroy())
        }
    }
}

impl Subject {
    fn find(address: usize) -> Option<Rc<Self>> {
        SUBJECTS.with_borrow(|all| all.iter().find(|it| it.object.address() == address).cloned())
    }

    /// Notes the death, if this is a subject's block, which is then never given back to the host.
    pub fn free(block: NonNull<u8>) -> bool {
        let Some(subject) = Self::find(block.addr().get()) else { return false };
        // SAFETY: loom checks the access.
        subject.is_alive.with_mut(|is_alive| unsafe { *is_alive = false });
        subject.deaths.update(|deaths| deaths + 1);
        // The heap hands the block out again at once, so a late retain would succeed.
        // SAFETY: the block is still allocated, and starts with an isa.
        unsafe { block.cast::<AtomicU64>().as_ref() }.store(CLASSES[0].fresh_isa().0, Relaxed);
        true
    }

    pub fn deaths(&self) -> usize {
        self.deaths.get()
    }

    pub fn retain(&self) {
        if !(self.run.is_fast && try_retain(self.object.id())) {
            retain::retain(self.object.id()).unwrap();
        }
    }

    /// Uses the object, then releases it.
    pub fn release(&self) {
        let id = self.object.id();
        // SAFETY: loom checks the access, and each model releases only the counts that it has.
        unsafe {
            assert!(self.is_alive.with(|is_alive| *is_alive));
            if !self.run.is_fast {
                retain::release(id).unwrap();
            } else if !try_release(id) {
                finish_release(id).unwrap();
            }
        }
    }

    /// A slot that points at the object, unless that is dying.
    pub fn weak_slot(&self) -> &'static WeakSlot {
        let (slot, id) = (&*Box::leak(Box::<WeakSlot>::default()), self.object.id());
        shadow::watch(slot.address(), 0);
        // SAFETY: the slot is never freed.
        unsafe {
            if !self.run.is_fast || try_init_weak(slot, id).is_none() {
                weak::initialize(slot, id, IfRefused::StoreNil).unwrap();
            }
        }
        slot
    }

    pub fn store_in(&self, slot: &'static WeakSlot) {
        // SAFETY: the slot is never freed.
        unsafe {
            if !self.run.is_fast || try_store_weak(slot, self.object.id()).is_none() {
                weak::store(slot, self.object.id(), IfRefused::Stop).unwrap();
            }
        }
    }

    pub fn spawn<T: 'static>(
        self: &Rc<Self>,
        work: impl FnOnce(&Self) -> T + 'static,
    ) -> JoinHandle<T> {
        let subject = Rc::clone(self);
        thread::spawn(move || work(&subject))
    }
}

extern "C-unwind" fn dealloc(object: Obj) {
    if let Some(work) = Subject::find(object.address()).and_then(|it| it.on_dealloc.take()) {
        work();
    }
    // SAFETY: the object's last release has sent this.
    unsafe { root_dealloc(object) }.unwrap();
}

/// A root class that stands for `NSObject`, and a subclass that overrides `dealloc`.
static CLASSES: LazyLock<[Class; 2]> = LazyLock::new(|| {
    IS_MAKING_CLASSES.set(true);
    let root = make_class(ClassFlags::DEFINES_DEFAULTS, None);
    let mortal = make_class(ClassFlags::empty(), Some(root));
    IS_MAKING_CLASSES.set(false);
    [root.class, mortal.class]
});

fn make_class(flags: ClassFlags, superclass: Option<Info>) -> Info {
    let [mut class, metaclass] = [flags, flags | ClassFlags::META].map(|flags| {
        let block = NonNull::from(Box::leak(Box::<EmittedClass>::new_zeroed())).cast();
        let name = Text::new(c"Subject");
        // SAFETY: the block is new, and realising it fills in its first two words.
        let class = unsafe { Class::install(block, name) };
        Blueprint {
            class,
            name,
            flags,
            instance_start: 8,
            ivars_end: 8,
            alignment: 8,
            members: Members::default(),
        }
    });
    let method = Method::new(class.class, Sel::DEALLOC, None, Some(Imp::new(dealloc as *const ())));
    class.members.methods = MethodTable::new(Box::new([method]));
    let info = realize_pair(class, metaclass, superclass, &mut class_lock::lock());
    initialize::finish(info);
    info
}

/// Puts the classes below 2^36, where an isa can reach them, and all else on the host's heap.
struct LowClasses;

#[global_allocator]
static ALLOCATOR: LowClasses = LowClasses;

const LOW_START: usize = 1 << 35;
const LOW_SIZE: usize = 1 << 20;

// SAFETY: each low block is a fresh part of one mapping, and the rest are the host's.
unsafe impl GlobalAlloc for LowClasses {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        static USED: AtomicUsize = AtomicUsize::new(0);
        if !IS_MAKING_CLASSES.get() {
            // SAFETY: the same layout.
            return unsafe { System.alloc(layout) };
        }
        let offset = USED.fetch_add(layout.size().next_multiple_of(64), Relaxed);
        if offset == 0 {
            let access = libc::PROT_READ | libc::PROT_WRITE;
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            // SAFETY: the address is only a hint, so nothing is mapped over.
            let start = unsafe { libc::mmap(LOW_START as _, LOW_SIZE, access, flags, -1, 0) };
            assert_eq!(start as usize, LOW_START);
        }
        (LOW_START + offset) as *mut u8
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !(LOW_START..LOW_START + LOW_SIZE).contains(&block.addr()) {
            // SAFETY: it is the host's, with this layout.
            unsafe { System.dealloc(block, layout) }
        }
    }
}

//! Keeps true the sends that the whole-program optimiser has bound: see `docs/optimiser.md`.
//!
//! Bound code switches on a class's number, and may take for granted what a survey of the program
//! ruled out. An edit that the survey allowed for zeroes the numbers that guard it. One that it did
//! not stops the program. In an image that was built without the optimiser, all of this is idle.

use core::sync::atomic::Ordering::{Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU16, AtomicU64, AtomicUsize};

use bare_objc_abi::binding::{Reliance, class, survey};

use super::class_lock::Locked;
use super::class_object::{Class, ClassObject};
use super::id::Obj;
use super::info::Info;
use super::metadata::EmittedClass;
use super::selector::{SELECTOR_ALIGNMENT, Sel};
use crate::platform::stop;

#[repr(C)]
struct Survey {
    flags: u64,
    selectors: *const ReliedOn,
    count: usize,
}

#[repr(C)]
struct ReliedOn {
    /// A selector reference, which the loader has made unique before anything reads it.
    selector: &'static Sel,
    reliance: Reliance,
}

// An empty one, unless the optimiser defines it. Stable Rust has no weak symbols.
#[cfg(target_os = "none")]
core::arch::global_asm!(
    ".pushsection .rodata.bare_objc_survey, \"a\"",
    ".weak bare_objc_survey",
    ".balign 8",
    "bare_objc_survey: .quad 0, 8, 0",
    ".popsection",
);

#[inline(always)]
fn survey() -> &'static Survey {
    #[cfg(target_os = "none")]
    {
        unsafe extern "C" {
            safe static bare_objc_survey: Survey;
        }
        &bare_objc_survey
    }
    #[cfg(not(target_os = "none"))]
    const {
        &Survey { flags: 0, selectors: core::ptr::dangling(), count: 0 }
    }
}

#[inline(always)]
fn holds(fact: u64) -> bool {
    survey().flags & fact != 0
}

fn relied_on() -> &'static [ReliedOn] {
    // SAFETY: the optimiser points it at that many entries, and the empty one is aligned.
    unsafe { core::slice::from_raw_parts(survey().selectors, survey().count) }
}

/// A bit is set for each selector that no edit of a compiled class may touch, and so for a few
/// others. It spares most edits the search of the survey.
static MAY_BE_FIXED: [AtomicU64; 64] = [const { AtomicU64::new(0) }; _];

fn bit_for(selector: Sel) -> (&'static AtomicU64, u64) {
    let index = selector.address() / SELECTOR_ALIGNMENT;
    (&MAY_BE_FIXED[index / 64 % MAY_BE_FIXED.len()], 1 << (index % 64))
}

/// A class's sixth word.
#[repr(C)]
pub struct Numbers {
    /// 0 until `+initialize` has finished, unless the class is early.
    pub(crate) live: AtomicU16,
    /// The same, but 0 too once the class has been edited.
    pub(crate) unedited: AtomicU16,
    assigned: AtomicU16,
    flags: AtomicU16,
}

/// One of the library's classes, which bound code may meet. Its numbers stay 0.
#[repr(C)]
pub struct LongClass(pub EmittedClass, Numbers);

impl LongClass {
    /// Adds the sixth word.
    pub const fn new(class: EmittedClass) -> Self {
        Self(
            class,
            Numbers {
                live: AtomicU16::new(0),
                unedited: AtomicU16::new(0),
                assigned: AtomicU16::new(0),
                flags: AtomicU16::new(0),
            },
        )
    }
}

impl Numbers {
    /// # Safety
    /// Every class in the image has the sixth word.
    #[inline(always)]
    pub(crate) unsafe fn of(class: Class) -> &'static Self {
        // SAFETY: the word follows the other five, and lasts as long as they do.
        unsafe { &*((class.address() + size_of::<ClassObject>()) as *const Self) }
    }

    fn has(&self, flag: u16) -> bool {
        self.flags.load(Relaxed) & flag != 0
    }

    fn go_live(&self) {
        let assigned = self.assigned.load(Relaxed);
        self.live.store(assigned, Release);
        self.unedited.store(if self.has(class::EDITED) { 0 } else { assigned }, Release);
    }

    /// The class lock is held.
    fn mark_edited(&self) {
        self.flags.store(self.flags.load(Relaxed) | class::EDITED, Relaxed);
        self.unedited.store(0, Release);
    }
}

#[inline(always)]
fn numbers(class: Class) -> Option<&'static Numbers> {
    // SAFETY: the optimiser has lengthened the program's classes, `class!` makes long ones, and
    // those made at run time leave `room_for_numbers`.
    holds(survey::NUMBERED).then(|| unsafe { Numbers::of(class) })
}

/// The bytes between a class's five words and its extra bytes.
pub fn room_for_numbers() -> usize {
    if holds(survey::NUMBERED) { size_of::<Numbers>() } else { 0 }
}

/// Whether bound code may make instances unasked, while the ivars' offsets are yet to be put right.
pub fn must_be_realized_at_start(class: Class) -> bool {
    numbers(class).is_some_and(|it| it.has(class::EARLY) && it.has(class::SLIDES))
}

/// The image's list of classes, and its length. A class whose numbers are live may not have been
/// realised, so an edit cannot find them all by walking the tree.
static CLASSES: (AtomicPtr<Option<Class>>, AtomicUsize) =
    (AtomicPtr::new(core::ptr::null_mut()), AtomicUsize::new(0));

/// The survey saw the image's categories, so only what comes after this is an edit.
pub fn image_loaded(classes: &'static [Option<Class>]) {
    for entry in relied_on().iter().filter(|entry| entry.reliance != Reliance::Guarded) {
        let (word, bit) = bit_for(*entry.selector);
        word.fetch_or(bit, Relaxed);
    }
    if holds(survey::NUMBERED) {
        CLASSES.0.store(classes.as_ptr().cast_mut(), Relaxed);
        CLASSES.1.store(classes.len(), Relaxed);
    }
}

/// `None` until the image is loaded, and in one that has no bound code.
#[inline(always)]
fn image_classes() -> Option<&'static [Option<Class>]> {
    let start = CLASSES.0.load(Relaxed);
    // SAFETY: `image_loaded` stored the two halves of a static slice, before any other thread ran.
    (!start.is_null())
        .then(|| unsafe { core::slice::from_raw_parts(start, CLASSES.1.load(Relaxed)) })
}

/// The class's `+initialize` has finished.
pub fn initialized(info: Info, _: &mut Locked) {
    [info, info.other_half()]
        .into_iter()
        .filter_map(|it| numbers(it.class))
        .for_each(Numbers::go_live);
}

/// A class that is made at run time answers as its superclass does, wherever no edit may reach.
pub fn inherit(class: Class, superclass: Class) {
    if let Some((own, above)) = numbers(class).zip(numbers(superclass)) {
        own.assigned.store(above.assigned.load(Relaxed), Relaxed);
        own.flags.store(above.flags.load(Relaxed) | class::EDITED, Relaxed);
        if own.has(class::EARLY) {
            own.go_live();
        }
    }
}

/// Sends every guarded message for this class, and those below it, back to `objc_msgSend`.
pub fn unbind_below(info: Info, _: &mut Locked) {
    let top = info.non_metaclass().class;
    let is_numbered =
        |class: &Class| numbers(*class).is_some_and(|it| it.assigned.load(Relaxed) != 0);
    let numbered = image_classes().into_iter().flatten().flatten().copied().filter(is_numbered);
    for class in numbered.filter(|class| class.is_subclass_of(Some(top))).chain([top]) {
        [class, class.metaclass()].into_iter().filter_map(numbers).for_each(Numbers::mark_edited);
    }
}

/// The class is about to get a method for the selector, or another implementation of one.
#[inline(always)]
pub fn editing(info: Info, selector: Sel, locked: &mut Locked) {
    if image_classes().is_some() {
        let (word, bit) = bit_for(selector);
        // SAFETY: the list is stored only for an image whose classes are numbered.
        let is_unbound = unsafe { Numbers::of(info.class) }.has(class::EDITED);
        if !is_unbound || word.load(Relaxed) & bit != 0 {
            check_edit(info, selector, locked);
        }
    }
}

#[inline(never)]
fn check_edit(info: Info, selector: Sel, locked: &mut Locked) {
    let Some(entry) = relied_on().iter().find(|entry| *entry.selector == selector) else { return };
    let is_new = || info.lineage().all(|it| it.members(locked).methods.find(selector).is_none());
    match entry.reliance {
        Reliance::Guarded => unbind_below(info, locked),
        Reliance::Overridable if info.is_made_at_run_time() => {}
        _ if holds(survey::FORWARDS) && is_new() => {}
        _ => ruled_out(format_args!("changed the method {selector} of {}", info.name)),
    }
}

/// An object is about to become an instance of `new`.
#[inline(always)]
pub fn reclassing(object: Obj, new: Info) {
    if holds(survey::LIMITS_RECLASSING) {
        check_reclassing(object.class(), new);
    }
}

#[inline(never)]
fn check_reclassing(old: Class, new: Info) {
    let Some((before, after)) = numbers(old).zip(numbers(new.class)) else { return };
    let keeps_its_number = before.assigned.load(Relaxed) == after.assigned.load(Relaxed);
    if !keeps_its_number && !before.has(class::RECLASSED) {
        ruled_out(format_args!(
            "changed an object's class from {} to {}",
            old.info().name,
            new.name
        ));
    }
}

/// The same for an object with a raw isa, which may be a class. A message to a class that is named
/// in the source does not read its isa.
pub fn reclassing_raw(old: Info) {
    if old.is_metaclass() {
        unbind_below(old, &mut super::class_lock::lock());
    }
}

/// A kernel calls this before it starts a thread, or attaches an interrupt handler, that may use
/// objects. The command also looks for it, to learn which of the library's names lead here.
#[unsafe(export_name = "bare_objc_starting_concurrency")]
#[inline(never)]
pub extern "C" fn starting_concurrency() {
    if holds(survey::SOLO) {
        ruled_out(format_args!("started a thread or an interrupt handler"));
    }
}

/// Bound code calls this if a message that it took for unrecognised was answered after all.
#[unsafe(no_mangle)]
extern "C" fn bare_objc_sealed_send_returned(selector: Sel) -> ! {
    ruled_out(format_args!("answered {selector} with a method that the image does not have"))
}

#[cold]
fn ruled_out(deed: core::fmt::Arguments) -> ! {
    stop!("the program {deed}, which the optimiser had ruled out: build it with -fno-whole-program")
}

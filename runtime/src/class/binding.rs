//! Keeps true the sends that the whole-program optimiser has bound: see `docs/optimiser.md`.
//!
//! Bound code switches on a class's number, and may take for granted what a survey of the program
//! ruled out. An edit that the survey allowed for zeroes the numbers that guard it. One that it did
//! not stops the program. In an image that was built without the optimiser, all of this is idle.

use core::sync::atomic::Ordering::{Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU16};

use bare_objc_abi::binding::{Reliance, class, survey};

use super::class_lock::Locked;
use super::class_object::{Class, ClassObject};
use super::info::Info;
use super::metadata::EmittedClass;
use super::selector::Sel;
use super::text::Text;
use crate::platform::stop;

#[repr(C)]
struct Survey {
    flags: u64,
    selectors: *const ReliedOn,
    count: usize,
}

#[repr(C)]
struct ReliedOn {
    name: Text<'static>,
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
    &Survey { flags: 0, selectors: core::ptr::dangling(), count: 0 }
}

#[inline(always)]
fn holds(fact: u64) -> bool {
    survey().flags & fact != 0
}

fn reliance_on(selector: Sel) -> Option<Reliance> {
    // SAFETY: the optimiser points it at that many entries, and the empty one is aligned.
    let entries = unsafe { core::slice::from_raw_parts(survey().selectors, survey().count) };
    let found = entries.binary_search_by_key(&selector.text().bytes(), |it| it.name.bytes());
    found.ok().map(|index| entries[index].reliance)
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

/// Whether bound code may send the class messages, and make instances, with no help from here.
pub fn is_early(class: Class) -> bool {
    numbers(class.metaclass()).is_some_and(|it| it.has(class::EARLY))
}

pub fn is_numbered(class: Class) -> bool {
    numbers(class).is_some_and(|it| it.assigned.load(Relaxed) != 0)
}

/// The survey saw the image's categories, so attaching those is no edit.
static IS_LOADED: AtomicBool = AtomicBool::new(false);

/// Every numbered class has been realised, so an edit that walks the tree will find them all.
pub fn image_loaded() {
    IS_LOADED.store(true, Relaxed);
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
pub fn unbind_below(info: Info, locked: &mut Locked) {
    if holds(survey::NUMBERED) {
        info.walk_down(locked, |below, _| {
            let halves = [below, below.other_half()].into_iter().filter_map(|it| numbers(it.class));
            halves.for_each(Numbers::mark_edited);
            true
        });
    }
}

/// The class is about to get a method for the selector, or another implementation of one.
pub fn editing(info: Info, selector: Sel, locked: &mut Locked) {
    let Some(reliance) = reliance_on(selector).filter(|_| IS_LOADED.load(Relaxed)) else { return };
    let is_new = || info.lineage().all(|it| it.members(locked).methods.find(selector).is_none());
    match reliance {
        Reliance::Guarded => unbind_below(info, locked),
        Reliance::Overridable if info.is_made_at_run_time() => {}
        _ if holds(survey::FORWARDS) && is_new() => {}
        _ => ruled_out(format_args!("changed the method {selector} of {}", info.name)),
    }
}

/// An instance of `old` is about to become one of `new`.
pub fn reclassing(old: Class, new: Info) {
    let Some((before, after)) = numbers(old).zip(numbers(new.class)) else { return };
    let old = old.info();
    let is_allowed = holds(survey::ANY_RECLASSED) || before.has(class::RECLASSED);
    if !is_allowed && before.assigned.load(Relaxed) != after.assigned.load(Relaxed) {
        ruled_out(format_args!("changed an object's class from {} to {}", old.name, new.name));
    }
    // A message to a class that is named in the source does not read its isa.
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

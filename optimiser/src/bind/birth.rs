//! `alloc` for a class that is known, or likely: a zeroed block and an isa, which LLVM can see.

use std::fmt::Write;

use bare_objc_abi::isa::Isa;

use super::Binder;
use super::answers::Message;
use super::death::DESTRUCTOR;
use super::dispatch::{Receiver, Site};
use crate::classes::ClassId;
use crate::glue::{Inlining, stand_in};
use crate::ir::{Claim, Signature};

/// Zeroing a larger block takes a loop, and is left to the runtime.
pub const LARGEST_INLINED: usize = 256;
/// How many classes one site tests for.
const MOST_CANDIDATES: usize = 3;

/// The methods that making an instance may call.
const SELECTORS: [&str; 3] = ["alloc", "allocWithZone:", ".cxx_construct"];

/// What is known of the class that is sent `alloc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Allocated {
    Exactly(ClassId),
    /// This class, or one below it.
    Within(ClassId),
    /// Most likely so, but it may be anything.
    Near(ClassId),
}

/// The call that an allocator stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Making {
    Alloc,
    AllocInit,
    /// `+[NSObject new]` is `alloc` and then `init`.
    New,
}

impl Making {
    /// The methods that it may call before `init`.
    fn selectors(self) -> Vec<&'static str> {
        SELECTORS.into_iter().chain((self == Self::New).then_some("new")).collect()
    }
}

impl Allocated {
    pub fn top(self) -> ClassId {
        let (Self::Exactly(class) | Self::Within(class) | Self::Near(class)) = self;
        class
    }
}

impl Binder<'_> {
    /// The classes that it may be, or is likely to.
    fn candidates(&self, allocated: Allocated) -> Vec<ClassId> {
        match allocated {
            Allocated::Exactly(class) => vec![class],
            _ => self.classes.family(allocated.top()).collect(),
        }
    }

    /// Whether `NSObject` will be the one to answer these messages to the class.
    pub(super) fn is_stock_for_good(&mut self, allocated: Allocated, selectors: &[&str]) -> bool {
        let classes = self.classes;
        let is_stock = |&class: &ClassId| classes.is_stock(classes[class].other_half, selectors);
        let holds = !matches!(allocated, Allocated::Near(_))
            && !selectors.iter().any(|selector| self.survey.is_editable(selector))
            && !self.survey.reclassed.touches(classes, classes[allocated.top()].other_half)
            && self.candidates(allocated).iter().all(is_stock);
        selectors.iter().filter(|_| holds).for_each(|selector| self.rely_on(selector));
        holds
    }

    /// What is known of the result of `alloc`.
    pub(super) fn newborn(&mut self, allocated: Allocated) -> Option<Receiver> {
        if self.survey.handles_failed_allocation || !self.is_stock_for_good(allocated, &SELECTORS) {
            return None;
        }
        let family = &self.classes[allocated.top()].family;
        let end =
            if matches!(allocated, Allocated::Exactly(_)) { family.start + 1 } else { family.end };
        Some(Receiver::Among(family.start..end))
    }

    fn can_inline_birth(&self, class: ClassId, making: Making) -> bool {
        let classes = self.classes;
        !self.survey.handles_failed_allocation
            && classes[class].block_size.is_some_and(|size| size <= LARGEST_INLINED)
            && classes.stands_on_root(class)
            && classes.is_stock(class, &SELECTORS)
            && classes.is_stock(classes[class].other_half, &making.selectors())
    }

    /// A function that takes the class, and returns the instance.
    pub(super) fn allocator(&mut self, allocated: Allocated, making: Making) -> Option<String> {
        if let Some(allocator) = self.allocators.get(&(allocated, making)) {
            return allocator.clone();
        }
        let mut candidates = self.candidates(allocated);
        let is_sure = match allocated {
            Allocated::Exactly(_) => true,
            Allocated::Within(_) => candidates.len() == 1 && !self.survey.makes_subclasses,
            Allocated::Near(_) => false,
        };
        candidates.retain(|&class| self.can_inline_birth(class, making));
        candidates.truncate(MOST_CANDIDATES);

        let mut body = String::new();
        for (index, &class) in candidates.iter().enumerate() {
            let symbol = &self.classes[class].symbol;
            _ = write!(
                body,
                "%is{index} = icmp eq ptr {}, {symbol}
                 br i1 %is{index}, label %class{index}, label %other{index}
                 class{index}:
                 {}other{index}:\n",
                if is_sure { symbol } else { "%class" },
                self.birth(class, &format!("%new{index}"), making)
            );
        }
        body += "br label %send\nsend:\n";
        let general = match making {
            Making::Alloc => "@objc_alloc(ptr %class)",
            Making::AllocInit => "@objc_alloc_init(ptr %class)",
            Making::New => {
                body += &self.load_selector("%new", "new");
                "@objc_msgSend(ptr %class, ptr %new)"
            }
        };
        _ = write!(body, "%sent = call ptr {general}\nret ptr %sent");
        let define = || self.glue.define("alloc", Inlining::Always, "ptr", &["ptr %class"], &body);
        let allocator = (!candidates.is_empty()).then(define);
        self.allocators.insert((allocated, making), allocator.clone());
        allocator
    }

    /// A variable that holds a new instance's isa. If LLVM knew the value, it would take five
    /// instructions to build it, where a load takes two.
    fn fresh_isa(&mut self, class: ClassId) -> String {
        let has_destructor = self.classes.look_up(class, DESTRUCTOR).is_some();
        let flags = Isa::packed(0, has_destructor).expect("0 fits any field").0;
        let (name, symbol) = (self.glue.fresh_name("isa"), &self.classes[class].symbol);
        self.glue.add_line(&format!(
            "{name} = internal externally_initialized global ptr \
             getelementptr (i8, ptr {symbol}, i64 {flags}), align 8"
        ));
        name
    }

    /// The lines that make an instance and return it, or go to `%send`.
    fn birth(&mut self, class: ClassId, object: &str, making: Making) -> String {
        let classes = self.classes;
        let (symbol, metaclass) = (&classes[class].symbol, classes[class].other_half);
        let (number, size) = (classes[class].family.start, classes[class].block_size.unwrap_or(0));
        let selectors = making.selectors();
        selectors.iter().for_each(|selector| self.rely_on(selector));

        let mut lines = String::new();
        let is_editable =
            selectors.iter().chain(&[DESTRUCTOR]).any(|selector| self.survey.is_editable(selector));
        if let Some(guard) = self.class_guard(metaclass, is_editable) {
            let open = format!("{object}.open");
            _ = writeln!(lines, "{}{}:", guard.test(&classes[metaclass].symbol, &open), &open[1..]);
        }
        let isa = self.fresh_isa(class);
        let ends_quietly = if self.always_ends_quietly(class) { number } else { 0 };
        _ = writeln!(
            lines,
            "{object} = call ptr {}(i64 {size}, ptr {symbol}, i16 {ends_quietly})
             {object}.isa = load ptr, ptr {isa}, !invariant.load !{{}}
             store ptr {object}.isa, ptr {object}",
            stand_in::BIRTH
        );
        if self.survey.is_early(class) && !self.survey.reclassed.touches(classes, class) {
            _ = writeln!(
                lines,
                "{object}.number = call i16 {}(ptr {object})
                 {object}.is_known = icmp eq i16 {object}.number, {number}
                 call void @llvm.assume(i1 {object}.is_known)",
                stand_in::NUMBER
            );
        }
        if making == Making::Alloc {
            return lines + &format!("ret ptr {object}\n");
        }
        let init = self.stub(Site {
            message: Message::new("init"),
            receiver: Receiver::Among(number..number + 1),
            signature: Signature::of_pointers("ptr", 2),
            claim: Claim::None,
            unkept: Vec::new(),
            must_keep_frame: false,
        });
        let call = match init {
            Some(stub) => format!("{stub}(ptr {object})"),
            None => {
                lines += &self.load_selector(&format!("{object}.init"), "init");
                format!("@objc_msgSend(ptr {object}, ptr {object}.init)")
            }
        };
        lines + &format!("{object}.ready = call ptr {call}\nret ptr {object}.ready\n")
    }
}

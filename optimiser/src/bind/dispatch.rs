//! The stub that takes the place of a send: a nil test, a switch on the number of the receiver's
//! class, and direct calls. By default it makes the send after all.
//!
//! A selector is *sealed* if every class that has a method for it is in the switch, and a message
//! that no method takes cannot return. Then the default arm never rejoins the rest, so LLVM can
//! merge one send's tests with the last one's, and retains can cancel with releases across it.

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use super::Binder;
use super::answers::{Message, Run};
use super::conventions::{Returned, Target};
use crate::classes::{ClassId, Number};
use crate::glue::{self, Inlining, LIKELY, stand_in};
use crate::ir::{Claim, Signature};

/// With more targets than this, a stub is worth a call of its own.
const MOST_INLINED_TARGETS: usize = 3;
/// A longer run of classes is found by comparing, and not by a case for each.
const MOST_CASES: usize = 8;

/// All that a stub depends on. It takes the send's arguments but for the selector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub message: Message,
    pub receiver: Receiver,
    pub signature: Signature,
    pub claim: Claim,
    /// The arguments that the sender may not own.
    pub unkept: Vec<usize>,
    /// Whether the method sends itself, and does arithmetic on the result. LLVM could make a loop
    /// of that, and an endless recursion would then hang where it used to overflow the stack.
    pub must_keep_frame: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Receiver {
    Unknown,
    /// An object whose class has one of these numbers, or will once it is initialised.
    Among(Range<Number>),
    /// The class whose metaclass this is.
    Class(ClassId),
    /// `super`, in a method of this class or metaclass.
    Super {
        sender: ClassId,
        knows_self: bool,
    },
}

/// Which of a class's two numbers a stub reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    /// It is 0 until the class is initialised, and a run-time subclass inherits it.
    Number,
    /// Besides, it is 0 once the class is edited, and in any run-time subclass.
    Unedited,
}

impl Guard {
    pub fn reader(self) -> &'static str {
        match self {
            Self::Number => "@inline.number",
            Self::Unedited => "@inline.unedited_number",
        }
    }

    /// The lines that go to `open` if the class's number is not 0, and else to `%send`.
    pub fn test(self, class: &str, open: &str) -> String {
        format!(
            "{open}.number = call i16 {}(ptr {class})
             {open}.is_live = icmp ne i16 {open}.number, 0
             br i1 {open}.is_live, label {open}, label %send{LIKELY}\n",
            self.reader()
        )
    }
}

/// Where a switch goes for a class that is not in it.
#[derive(Clone, Copy, PartialEq)]
enum Otherwise {
    Send,
    Unrecognised,
    Impossible,
}

impl Site {
    fn receiver(&self) -> String {
        format!("%a{}", self.signature.receiver())
    }

    fn parameters(&self) -> Vec<String> {
        let mut parameters = self.signature.named_parameters();
        parameters.remove(self.signature.receiver() + 1);
        parameters
    }
}

impl Binder<'_> {
    /// `None` if the send is better left as it is.
    pub(super) fn stub(&mut self, site: Site) -> Option<String> {
        if let Some(stub) = self.stubs.get(&site) {
            return stub.clone();
        }
        let made = match site.receiver.clone() {
            Receiver::Unknown => self.switch(&site, self.classes.numbers()),
            Receiver::Among(numbers) => self.switch(&site, numbers),
            Receiver::Class(metaclass) => self.call_class(&site, metaclass),
            Receiver::Super { sender, knows_self } => self.call_super(&site, sender, knows_self),
        };
        let stub = made.map(|(inlining, body)| {
            site.message.depends_on().into_iter().for_each(|selector| self.rely_on(selector));
            let returns = &site.signature.returns;
            self.glue.define(&site.message.selector, inlining, returns, &site.parameters(), &body)
        });
        self.stubs.insert(site, stub.clone());
        stub
    }

    fn is_editable(&self, message: &Message) -> bool {
        message.depends_on().iter().any(|selector| self.survey.is_editable(selector))
    }

    fn call_class(&mut self, site: &Site, metaclass: ClassId) -> Option<(Inlining, String)> {
        let target = self.answer(metaclass, &site.message)??;
        let guard = self.class_guard(metaclass, self.is_editable(&site.message));
        let send = self.send_arm(site);
        self.guarded_call(site, &target, guard.map(|guard| (guard, metaclass)), send)
    }

    /// What must be tested before a message to a constant class is bound.
    pub(super) fn class_guard(&self, metaclass: ClassId, is_editable: bool) -> Option<Guard> {
        if is_editable || self.survey.reclassed.touches(self.classes, metaclass) {
            Some(Guard::Unedited)
        } else {
            (!self.survey.is_early(metaclass)).then_some(Guard::Number)
        }
    }

    fn call_super(
        &mut self,
        site: &Site,
        sender: ClassId,
        knows_self: bool,
    ) -> Option<(Inlining, String)> {
        let above = self.classes[sender].superclass?;
        let target = match (
            &*site.message.selector,
            self.classes.is_stock(above, &[&site.message.selector]),
        ) {
            ("dealloc", true) => self.root_dealloc(sender)?,
            // The other models know the receiver's class, which a send to `super` does not.
            ("init" | "hash" | "isEqual:", true) | (_, false) => {
                self.answer(above, &site.message)??
            }
            _ => return None,
        };
        let guard = if self.is_editable(&site.message) {
            Some(Guard::Unedited)
        } else {
            (!knows_self && !self.survey.is_early(sender)).then_some(Guard::Number)
        };
        let runtime = Target::ordinary("@objc_msgSendSuper2", &site.signature, Returned::Unknown);
        let send = format!(
            "send:
             store ptr {}, ptr %super
             %sender = getelementptr ptr, ptr %super, i64 1
             store ptr {}, ptr %sender\n{}",
            site.receiver(),
            self.classes[sender].symbol,
            self.call_and_return(site, "%send", &runtime, "%super")
        );
        let (inlining, body) =
            self.guarded_call(site, &target, guard.map(|it| (it, sender)), send)?;
        Some((inlining, format!("%super = alloca [2 x ptr]\n{body}")))
    }

    fn guarded_call(
        &mut self,
        site: &Site,
        target: &Target,
        guard: Option<(Guard, ClassId)>,
        send: String,
    ) -> Option<(Inlining, String)> {
        if target.signature != site.signature {
            return None;
        }
        let call = self.call_and_return(site, "%bound", target, &site.receiver());
        let Some((guard, class)) = guard else { return Some((Inlining::Always, call)) };
        let test = guard.test(&self.classes[class].symbol, "%bound");
        Some((Inlining::Always, format!("{test}bound:\n{call}{send}")))
    }

    fn switch(&mut self, site: &Site, among: Range<Number>) -> Option<(Inlining, String)> {
        let within = |run: &Run| {
            let numbers = run.numbers.start.max(among.start)..run.numbers.end.min(among.end);
            // A method with other types than the site's is called as it always was.
            let target = run.target.clone().filter(|target| target.signature == site.signature);
            (!numbers.is_empty()).then_some(Run { numbers, target })
        };
        let runs: Vec<Run> = self.runs(&site.message).iter().filter_map(within).collect();
        let mut targets: Vec<&Rc<Target>> = Vec::new();
        for target in runs.iter().filter_map(|run| run.target.as_ref()) {
            targets.extend((!targets.iter().any(|it| Rc::ptr_eq(it, target))).then_some(target));
        }
        let first = *targets.first()?;

        let is_known = site.receiver != Receiver::Unknown;
        let may_change = site.message.depends_on().iter().any(|it| self.survey.is_overridable(it));
        let is_covered =
            is_known && runs.iter().map(|run| run.numbers.len()).sum::<usize>() == among.len();
        if is_covered && !may_change && runs.iter().all(|run| run.target.as_ref() == Some(first)) {
            return Some((
                Inlining::Always,
                self.call_and_return(site, "%bound", first, &site.receiver()),
            ));
        }
        let answering = || {
            runs.iter().flat_map(|run| run.numbers.clone()).map(|it| self.classes.with_number(it))
        };
        let otherwise = if may_change || !answering().all(|class| self.survey.is_early(class)) {
            Otherwise::Send
        } else if is_covered {
            Otherwise::Impossible
        } else if self.is_sealed(&site.message.selector) {
            Otherwise::Unrecognised
        } else {
            Otherwise::Send
        };
        // An object that passes such a test has a class that it will keep.
        let keeps_its_class = self.survey.reclassed.is_none()
            || otherwise != Otherwise::Send
                && !answering().any(|class| self.survey.reclassed.touches(self.classes, class));

        let mut body = if is_known { String::new() } else { self.nil_test(site, otherwise) };
        body += &match may_change {
            false if keeps_its_class => {
                format!("%number = call i16 {}(ptr {})\n", stand_in::NUMBER, site.receiver())
            }
            false => read_number(&site.receiver(), Guard::Number),
            true => read_number(&site.receiver(), Guard::Unedited),
        };
        let label = |run: &Run| match &run.target {
            Some(own) => {
                format!("%bound{}", targets.iter().position(|it| Rc::ptr_eq(it, own)).unwrap_or(0))
            }
            None => "%send".into(),
        };
        let cases = runs.iter().filter(|run| run.target.is_some() || otherwise != Otherwise::Send);
        let is_shared = self
            .classes
            .implementers(&site.message.selector)
            .iter()
            .any(|&it| !self.classes[it].is_programs);
        body += &branch(
            &Vec::from_iter(cases.map(|run| (run.numbers.clone(), label(run)))),
            otherwise,
            !is_shared && !self.survey.forwards,
        );
        for (index, target) in targets.iter().enumerate() {
            let call =
                self.call_and_return(site, &format!("%bound{index}"), target, &site.receiver());
            _ = write!(body, "bound{index}:\n{call}");
        }
        body += &(self.send_arm(site) + &self.unrecognised_arm(site) + "impossible:\nunreachable");
        let inlining =
            if targets.len() > MOST_INLINED_TARGETS { Inlining::AtWill } else { Inlining::Always };
        Some((inlining, body))
    }

    fn is_sealed(&self, selector: &str) -> bool {
        let is_numbered = |&class: &ClassId| self.classes[class].number().is_some();
        !self.survey.forwards && self.classes.implementers(selector).iter().all(is_numbered)
    }

    /// Goes on in `%object`. No numbered class has tagged pointers.
    fn nil_test(&self, site: &Site, otherwise: Otherwise) -> String {
        let (receiver, zero) = (site.receiver(), site.signature.return_of("zeroinitializer"));
        let has_tags = self.survey.has_tagged_pointers;
        format!(
            "{}no_object:
             %is_nil = icmp eq ptr {receiver}, null
             br i1 %is_nil, label %nil, label {}
             nil:
             {zero}
             object:\n",
            glue::if_object(&receiver, has_tags, if has_tags { "%no_object" } else { "%nil" }),
            otherwise.label()
        )
    }

    fn send_arm(&mut self, site: &Site) -> String {
        let runtime = Target::ordinary("@objc_msgSend", &site.signature, Returned::Unknown);
        format!("send:\n{}", self.call_and_return(site, "%send", &runtime, &site.receiver()))
    }

    fn unrecognised_arm(&mut self, site: &Site) -> String {
        format!(
            "unrecognised:\n{}call void {}(ptr {}, ptr %selector)\nunreachable\n",
            self.load_selector("%selector", &site.message.selector),
            stand_in::UNRECOGNISED,
            site.receiver()
        )
    }

    /// New values are named after `own`. Each arm loads the selector, as few methods use it.
    fn call_and_return(
        &mut self,
        site: &Site,
        own: &str,
        target: &Target,
        receiver: &str,
    ) -> String {
        let (selector, result) = (format!("{own}.selector"), format!("{own}.result"));
        let (mut arguments, at) = (site.signature.named_parameters(), site.signature.receiver());
        arguments.splice(at..at + 2, [receiver, &selector].map(|value| format!("ptr {value}")));
        let call = target.call(&result, &arguments, site.claim, &site.unkept);
        self.load_selector(&selector, &site.message.selector)
            + &if site.must_keep_frame { call.replace(" = call ", " = notail call ") } else { call }
            + &site.signature.return_of(&result)
            + "\n"
    }
}

impl Otherwise {
    fn label(self) -> &'static str {
        match self {
            Self::Send => "%send",
            Self::Unrecognised => "%unrecognised",
            Self::Impossible => "%impossible",
        }
    }
}

/// The lines that set `%number`.
pub fn read_number(object: &str, guard: Guard) -> String {
    format!(
        "%class = call ptr @inline.class_of(ptr {object})
         %number = call i16 {}(ptr %class)\n",
        guard.reader()
    )
}

/// The lines that go to the label of the run that holds `%number`.
fn branch(runs: &[(Range<Number>, String)], otherwise: Otherwise, is_default_rare: bool) -> String {
    let (long, short): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.0.len() > MOST_CASES);
    let mut lines = String::new();
    for (index, (numbers, label)) in long.into_iter().enumerate() {
        _ = writeln!(
            lines,
            "%offset{index} = sub i16 %number, {}
             %is_in{index} = icmp ult i16 %offset{index}, {}
             br i1 %is_in{index}, label {label}, label %past{index}
             past{index}:",
            numbers.start,
            numbers.len()
        );
    }
    let cases =
        short.iter().flat_map(|(numbers, label)| numbers.clone().map(move |it| (it, label)));
    let cases = Vec::from_iter(cases.map(|(number, label)| format!("i16 {number}, label {label}")));
    _ = write!(lines, "switch i16 %number, label {} [{}]", otherwise.label(), cases.join(" "));
    if is_default_rare && !cases.is_empty() {
        _ = write!(
            lines,
            ", !prof !{{!\"branch_weights\", i32 1{}}}",
            ", i32 2000".repeat(cases.len())
        );
    }
    lines + "\n"
}

//! Goes through one function, and gives each send, `alloc` and direct call its stub.

use std::collections::{HashMap, HashSet};

use super::answers::{Message, Subject};
use super::birth::{Allocated, Making};
use super::dispatch::{Receiver, Site};
use super::{Binder, Edits};
use crate::classes::{ClassId, Method};
use crate::glue::{Inlining, stand_in};
use crate::ir::{Call, Claim, Instruction, Op, Signature};
use crate::program::{Body, Send};

struct Sites<'a, 'b> {
    binder: &'b mut Binder<'a>,
    body: Body<'a>,
    /// The class or metaclass whose method this is, if it is numbered.
    owner: Option<ClassId>,
    knows_self: bool,
    /// The results of `[Person class]`.
    classes: HashMap<&'a str, ClassId>,
    /// The results of `[self class]` in an instance method.
    own_classes: HashSet<&'a str>,
    /// The results of `alloc`.
    newborn: HashMap<&'a str, Receiver>,
    /// The results that are claimed by a call of their own, which must stay next to the send.
    claimed_apart: HashSet<&'a str>,
    /// The results whose claim has moved into a stub.
    claimed_in_stub: HashSet<&'a str>,
}

pub fn edits<'a>(binder: &mut Binder<'a>, body: Body<'a>, owner: Option<ClassId>) -> Edits {
    let is_claim = |call: &Call| call.callee.ends_with("AutoreleasedReturnValue");
    let claims = body.function.calls().filter(|(_, call)| is_claim(call));
    let mut sites = Sites {
        owner: owner.filter(|&class| binder.classes[class].number().is_some()),
        knows_self: binder.survey.knows_self(&body.function.name),
        binder,
        body,
        classes: HashMap::new(),
        own_classes: HashSet::new(),
        newborn: HashMap::new(),
        claimed_apart: claims.filter_map(|(_, call)| call.argument(0)).collect(),
        claimed_in_stub: HashSet::new(),
    };
    let instructions = body.function.body.iter().enumerate();
    instructions.filter_map(|(at, it)| Some((at, sites.replacement(at, it)?))).collect()
}

impl<'a> Sites<'a, '_> {
    fn replacement(&mut self, at: usize, instruction: &'a Instruction) -> Option<Vec<Instruction>> {
        let result = instruction.result.as_deref();
        let call = match &instruction.op {
            Op::Load { address, .. } => return Some(vec![self.constant(instruction, address)?]),
            Op::Call(call) => call,
            _ => return None,
        };
        match &*call.callee {
            // It guides LLVM's own ARC pass, which is not run.
            "@llvm.objc.clang.arc.use" => return Some(Vec::new()),
            "@llvm.objc.clang.arc.noop.use" => {
                return self.claimed_in_stub.contains(call.argument(0)?).then(Vec::new);
            }
            _ => {}
        }
        let send = self.body.send(at, call);
        self.binder.sends += usize::from(send.is_some());
        if call.is_unusual || result.is_some_and(|result| self.claimed_apart.contains(result)) {
            return None;
        }
        let (stub, arguments) = match send {
            Some(send) => {
                self.send(at, call, &send, result).inspect(|_| self.binder.bound_sends += 1)?
            }
            None => (self.call(at, call, result)?, call.plain_arguments()),
        };
        self.claimed_in_stub.extend(result);
        Some(vec![instruction.redirected(&stub, &arguments)])
    }

    /// An ivar's offset, or a class, in place of the load that fetches it.
    fn constant(&self, load: &'a Instruction, address: &str) -> Option<Instruction> {
        let (classes, result) = (self.binder.classes, load.result.as_deref()?);
        if let Some(offset) =
            classes.ivar_offsets.get(address).filter(|_| load.text.contains("load i32,"))
        {
            return Some(Instruction::parse(format!("{result} = add i32 0, {offset}")));
        }
        let class = self.class(result).filter(|_| address.starts_with('@'))?;
        Some(Instruction::alias(result, &classes[class].symbol))
    }

    /// The numbered class that a value always is.
    fn class(&self, value: &'a str) -> Option<ClassId> {
        let classes = self.binder.classes;
        let named = || classes.find(self.body.class(value)?);
        let class = self.classes.get(self.body.locals.origin(value)).copied().or_else(named)?;
        classes[class].number().map(|_| class)
    }

    fn allocated(&self, class: &'a str) -> Option<Allocated> {
        if let Some(class) = self.class(class) {
            return Some(Allocated::Exactly(class));
        }
        let owner = self.owner?;
        if !self.binder.classes[owner].is_metaclass {
            let is_own = self.own_classes.contains(self.body.locals.origin(class));
            return is_own.then_some(Allocated::Near(owner));
        }
        let known = if self.knows_self { Allocated::Within } else { Allocated::Near };
        self.body.is_self(class).then(|| known(self.binder.classes[owner].other_half))
    }

    fn unkept(&self, at: usize, call: &Call) -> Vec<usize> {
        let is_unkept = |&index: &usize| {
            let argument = &call.arguments[index];
            argument.passed_as == "ptr" && !self.body.locals.keeps_alive(&argument.value, at)
        };
        (0..call.arguments.len()).filter(is_unkept).collect()
    }

    /// What to call in place of a function, with the same arguments.
    fn call(&mut self, at: usize, call: &'a Call, result: Option<&'a str>) -> Option<String> {
        let takes_one_object = |returns| {
            call.signature() == Signature::of_pointers(returns, 1) && call.claim == Claim::None
        };
        match &*call.callee {
            "@objc_retain" if takes_one_object("ptr") => Some(stand_in::RETAIN_BY_HAND.into()),
            "@objc_release" if takes_one_object("void") => Some(stand_in::RELEASE_BY_HAND.into()),
            "@objc_alloc" if takes_one_object("ptr") => {
                let allocated = self.allocated(call.argument(0)?)?;
                self.newborn.extend(result.zip(self.binder.newborn(allocated)));
                self.binder.allocator(allocated, Making::Alloc)
            }
            "@objc_alloc_init" if takes_one_object("ptr") => {
                self.binder.allocator(self.allocated(call.argument(0)?)?, Making::AllocInit)
            }
            "@objc_opt_new" if takes_one_object("ptr") => self.new_instance(call.argument(0)?),
            callee => {
                let target = self.binder.targets.get(callee)?.clone();
                if !target.is_split() || target.signature != call.signature() {
                    return None;
                }
                let (signature, unkept) = (&target.signature, self.unkept(at, call));
                let parameters = signature.named_parameters();
                let body = target.call("%result", &parameters, call.claim, &unkept)
                    + &signature.return_of("%result");
                let binder = &mut *self.binder;
                let stub = binder.call_stubs.entry(body).or_insert_with_key(|body| {
                    binder.glue.define(
                        "call",
                        Inlining::Always,
                        &signature.returns,
                        &parameters,
                        body,
                    )
                });
                Some(stub.clone())
            }
        }
    }

    fn new_instance(&mut self, class: &'a str) -> Option<String> {
        self.binder.allocator(self.allocated(class)?, Making::New)
    }

    /// The stub for a send, and its arguments.
    fn send(
        &mut self,
        at: usize,
        call: &'a Call,
        send: &Send<'a>,
        result: Option<&'a str>,
    ) -> Option<(String, Vec<String>)> {
        let (selector, index) = (send.selector?, send.receiver_index);
        let mut arguments = call.plain_arguments();
        if call.signature().parameters[index..index + 2] != ["ptr", "ptr"] {
            return None;
        }
        arguments.splice(index..index + 2, [format!("ptr {}", send.receiver)]);
        let receiver = self.receiver(send)?;
        if send.sender.is_none() && call.signature() == Signature::of_pointers("ptr", 2) {
            match selector {
                "class" => self.note_class(send.receiver, result?),
                "new" if call.claim == Claim::None => {
                    if let Some(allocator) = self.new_instance(send.receiver) {
                        return Some((allocator, arguments));
                    }
                }
                _ => {}
            }
        }
        let message = Message { selector: selector.into(), subject: self.subject(selector, call) };
        if receiver == Receiver::Unknown && !self.is_likely_ours(&message) {
            return None;
        }
        let mut unkept = self.unkept(at, call);
        unkept.retain(|&argument| argument > index + 1);
        let must_keep_frame = self.body.function.name.ends_with(&format!(" {selector}]\""))
            && result.is_some_and(|result| self.is_in_arithmetic(result));
        let (signature, claim) = (call.signature(), call.claim);
        let site = Site { message, receiver, signature, claim, unkept, must_keep_frame };
        Some((self.binder.stub(site)?, arguments))
    }

    fn is_in_arithmetic(&self, value: &str) -> bool {
        let is_arithmetic =
            |it: &&Instruction| ["add", "mul", "and", "or", "xor"].iter().any(|op| it.is(op));
        self.body
            .function
            .body
            .iter()
            .filter(is_arithmetic)
            .any(|it| it.uses().any(|it| it == value))
    }

    /// `None` if it is known to be one of the library's classes.
    fn receiver(&self, send: &Send<'a>) -> Option<Receiver> {
        let classes = self.binder.classes;
        let is_known_self = self.knows_self && self.body.is_self(send.receiver);
        if let Some(sender) = send.sender {
            let sender = classes.find(sender).filter(|&it| classes[it].number().is_some())?;
            return Some(Receiver::Super { sender, knows_self: is_known_self });
        }
        if let Some(class) = self.class(send.receiver) {
            return Some(Receiver::Class(classes[class].other_half));
        }
        if let Some(owner) = self.owner.filter(|_| is_known_self) {
            return Some(Receiver::Among(classes[owner].family.clone()));
        }
        if let Some(newborn) = self.newborn.get(send.receiver) {
            return Some(newborn.clone());
        }
        let allocation = self.body.source(send.receiver).and_then(|it| it.call_to("@objc_alloc"));
        let class = allocation.and_then(|call| call.argument(0)).unwrap_or(send.receiver);
        let is_librarys = self.body.class(class).is_some() && self.class(class).is_none();
        let is_literal = self.body.locals.origin(send.receiver).starts_with('@');
        (!is_librarys && !is_literal).then_some(Receiver::Unknown)
    }

    fn note_class(&mut self, receiver: &'a str, result: &'a str) {
        if let Some(class) = self.class(receiver) {
            if self.binder.is_stock_for_good(Allocated::Exactly(class), &["class"]) {
                self.classes.insert(result, class);
            }
        } else if self.owner.is_some() && self.body.is_self(receiver) {
            self.own_classes.insert(result);
        }
    }

    fn subject(&self, selector: &str, call: &'a Call) -> Option<Subject> {
        match selector {
            "isKindOfClass:" => self.class(call.argument(2)?).map(Subject::Class),
            "respondsToSelector:" => {
                Some(Subject::Selector(self.body.selector(call.argument(2)?)?.into()))
            }
            _ => None,
        }
    }

    /// A guard only slows a send to one of the library's objects. So a message that they answer in
    /// their own way is bound only if the program has a method for it, or asks about its own.
    fn is_likely_ours(&self, message: &Message) -> bool {
        let classes = self.binder.classes;
        let methods = |selector: &'_ str| {
            Vec::from_iter(
                classes.implementers(selector).iter().map(|&it| &classes[it].methods[selector]),
            )
        };
        let is_programs =
            |selector| methods(selector).iter().any(|it| matches!(it, Method::Program(_)));
        match &message.subject {
            Some(Subject::Class(_)) => true,
            Some(Subject::Selector(asked)) => is_programs(asked),
            None if message.selector == "isKindOfClass:" => false,
            None => {
                is_programs(&message.selector)
                    || !methods(&message.selector).contains(&&Method::Library)
            }
        }
    }
}

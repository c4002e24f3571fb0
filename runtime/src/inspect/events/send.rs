//! The `send` topic.

use crate::inspect::Traced;

use super::load::category_of;
use super::traced;
use crate::class::cache::Answer;
use crate::class::class_object::Class;
use crate::class::id::Id;
use crate::class::info::Info;
use crate::class::lookup;
use crate::class::selector::Sel;
use crate::inspect::report::{Message, Named, as_str, tell};
use crate::inspect::{Topic, ledger};

pub fn looking_up(receiver: Id, class: Class, selector: Sel) {
    ledger::refuse_if_freed(receiver, class, format_args!("-{selector} was sent to"));
    if !Topic::Send.is_on() {
        return;
    }
    let (info, own) = (class.info(), receiver.class().unwrap_or(class));
    if !Topic::Send.covers(own.info()) {
        return;
    }
    let (message, to) = (Message(info, selector), if own == class { "" } else { " (super)" });
    match (class.cache().get(selector), lookup::method(info, selector)) {
        (Some(Answer::Method(_)), method) => match method.and_then(category_of) {
            Some(category) => {
                tell!("send", "{}{=str} hit: the method is {}'s", message, to, category)
            }
            None => tell!("send", "{}{=str} hit", message, to),
        },
        (Some(Answer::Absent), _) => {
            tell!("send", "{}{=str} hit: the cache knows that there is no such method", message, to)
        }
        (None, Some(method)) if let Some(category) = category_of(method) => {
            tell!("send", "{}{=str} miss: the method is {}'s", message, to, category)
        }
        (None, Some(method)) => {
            let owner = as_str(method.owner.info().name);
            tell!("send", "{}{=str} miss: the method is {=str}'s", message, to, owner)
        }
        (None, None) => tell!("send", "{}{=str} miss: there is no such method", message, to),
    }
}

pub fn resolved(info: Info, selector: Sel) {
    if Topic::Send.covers(info) {
        let outcome =
            if lookup::method(info, selector).is_some() { "added" } else { "did not add" };
        tell!("resolve", "the class's resolver {=str} {}", outcome, Message(info, selector));
    }
}

pub fn forwarding(receiver: Id, selector: Sel, target: usize) {
    let Some(info) = receiver.class().and_then(|class| traced(Topic::Send, class)) else { return };
    let message = Message(info, selector);
    // SAFETY: it is what `forwardingTargetForSelector:` returned.
    let target = unsafe { Id::from_bits(target) };
    match target.class().filter(|_| target != receiver).map(Class::info) {
        Some(info) => tell!("forward", "{} goes on to {}", message, Named(info, target)),
        None => tell!("forward", "{} has no target: next is forwardInvocation:", message),
    }
}

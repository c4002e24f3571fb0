//! Which objects may change class, and in which methods `self` is what it should be.

use std::collections::{HashMap, HashSet};

use super::selectors::Selectors;
use super::uses::Use;
use super::{Surveyor, names};
use crate::classes::{ClassId, Classes, Method};

/// The objects that the program may give another class.
pub enum Reclassed {
    /// The instances of these classes, and of those below them.
    Within(Vec<ClassId>),
    Any,
}

impl Reclassed {
    pub fn is_none(&self) -> bool {
        matches!(self, Self::Within(tops) if tops.is_empty())
    }

    /// Whether it includes an instance of this class or of one below it.
    pub fn touches(&self, classes: &Classes, class: ClassId) -> bool {
        let Self::Within(tops) = self else { return true };
        let own = &classes[class].family;
        tops.iter()
            .map(|&top| &classes[top].family)
            .any(|it| it.start < own.end && own.start < it.end)
    }
}

/// The runtime calls these methods directly, perhaps before the class is initialised.
const CALLED_DIRECTLY: [&str; 3] = ["load", ".cxx_construct", ".cxx_destruct"];

impl<'a> Surveyor<'a> {
    /// The methods whose `self` is never nil, and has the method's class or one below it.
    pub(super) fn methods_with_proper_self(&self, exposed: &Selectors) -> HashSet<String> {
        let mut proper: HashSet<String> = HashSet::new();
        let mut doubtful: Vec<&str> = Vec::new();
        // A send to `super` passes on whatever `self` holds, even nil.
        let mut passes_self_to: HashMap<&str, Vec<&str>> = HashMap::new();
        for body in self.program.bodies() {
            let name = &*body.function.name;
            let is_proper = self.method(body).is_some_and(|method| {
                method.class.is_some_and(|class| self.classes[class].number().is_some())
                    && !exposed.contains(&method.selector)
                    && !CALLED_DIRECTLY.contains(&&*method.selector)
            });
            if is_proper {
                proper.insert(name.into());
            } else {
                doubtful.push(name);
            }
            for send in body.function.calls().filter_map(|(at, call)| body.send(at, call)) {
                let sender = send.sender.and_then(|symbol| self.classes.find(symbol));
                let above = sender.and_then(|class| self.classes[class].superclass);
                let target =
                    above.zip(send.selector).and_then(|(it, s)| self.classes.look_up(it, s));
                match target {
                    Some(Method::Program(target)) if body.is_self(send.receiver) => {
                        passes_self_to.entry(name).or_default().push(target)
                    }
                    Some(Method::Program(target)) => doubtful.push(target),
                    _ => {}
                }
            }
        }
        while let Some(name) = doubtful.pop() {
            proper.remove(name);
            doubtful.extend(passes_self_to.remove(name).unwrap_or_default());
        }
        proper
    }

    pub(super) fn reclassed(&mut self, proper: &HashSet<String>) -> Reclassed {
        let mut tops = Vec::new();
        let mut changes =
            Vec::from_iter(self.uses.of(names::SET_CLASS).map(|it| (names::SET_CLASS, it)));
        for &(name, index) in names::SET_PROPERTIES {
            let sets_ivar =
                |it: &Use| it.argument(index).is_some_and(|(body, it)| body.is_ivar_offset(it));
            changes.extend(self.uses.of(name).filter(|it| !sets_ivar(it)).map(|it| (name, it)));
        }
        for (name, found) in changes {
            let top =
                self.class_of_reclassed_self(found, proper).filter(|_| name == names::SET_CLASS);
            let subject = match top {
                Some(class) => format!("an instance of {}", self.classes[class].name()),
                None => "any object".into(),
            };
            let effect = format!("{subject} may change class, so each send asks for it anew");
            self.note(name, found.location(), effect);
            let Some(top) = top else { return Reclassed::Any };
            tops.push(top);
        }
        Reclassed::Within(tops)
    }

    /// The class of the method that makes this call, if it changes the class of `self`, and can do
    /// so only once for each time that a send finds it.
    fn class_of_reclassed_self(&self, found: Use<'a>, proper: &HashSet<String>) -> Option<ClassId> {
        let ((body, object), (_, at)) = (found.argument(0)?, found.place?);
        let method = self.method(body)?;
        let changes = body.function.calls().filter(|(_, call)| call.callee == names::SET_CLASS);
        let is_super = |it: Use| it.call.is_some_and(|call| call.callee.ends_with("Super2"));
        let is_once = changes.count() == 1
            && !body.locals.is_in_loop(at)
            && !self.uses.of(&method.selector).any(is_super);
        method
            .class
            .filter(|_| is_once && body.is_self(object) && proper.contains(&method.function))
    }
}

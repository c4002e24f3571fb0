//! What each numbered class does with a selector.

use std::ops::Range;
use std::rc::Rc;

use super::Binder;
use super::conventions::{Returned, Target};
use crate::classes::{ClassId, Method, Number};
use crate::glue::Inlining;
use crate::ir::Signature;

/// A selector, with its argument if that is a constant which the answer may depend on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub selector: String,
    pub subject: Option<Subject>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Class(ClassId),
    Selector(String),
}

/// Consecutive classes that answer alike.
#[derive(Clone)]
pub struct Run {
    pub numbers: Range<Number>,
    /// `None` for a method that only `objc_msgSend` can call.
    pub target: Option<Rc<Target>>,
}

impl Message {
    pub fn new(selector: &str) -> Self {
        Self { selector: selector.into(), subject: None }
    }

    /// The selectors whose methods decide the answer.
    pub fn depends_on(&self) -> Vec<&str> {
        match (&*self.selector, &self.subject) {
            (own @ ("isKindOfClass:" | "isMemberOfClass:"), _) => vec![own, "class"],
            (own, Some(Subject::Selector(asked))) => {
                vec![own, "class", "resolveInstanceMethod:", asked]
            }
            (own, _) => vec![own],
        }
    }
}

impl Binder<'_> {
    /// The runs of the classes that have a method for the message, in order.
    pub(super) fn runs(&mut self, message: &Message) -> Rc<[Run]> {
        if let Some(runs) = self.runs.get(message) {
            return runs.clone();
        }
        let classes = self.classes;
        let implementers = classes.implementers(&message.selector);
        let is_inherited =
            |&class: &ClassId| !classes[class].is_programs && classes[class].has_numbered_heirs;
        let mut candidates: Vec<Number> = if implementers.iter().any(is_inherited) {
            classes.numbers().collect()
        } else {
            implementers.iter().flat_map(|&class| classes[class].family.clone()).collect()
        };
        candidates.sort_unstable();
        candidates.dedup();

        let mut runs: Vec<Run> = Vec::new();
        for number in candidates {
            let Some(target) = self.answer(classes.with_number(number), message) else { continue };
            match runs.last_mut() {
                Some(last) if last.numbers.end == number && last.target == target => {
                    last.numbers.end += 1
                }
                _ => runs.push(Run { numbers: number..number + 1, target }),
            }
        }
        self.runs.entry(message.clone()).or_insert(runs.into()).clone()
    }

    /// `None` if the class has no such method.
    pub(super) fn answer(
        &mut self,
        class: ClassId,
        message: &Message,
    ) -> Option<Option<Rc<Target>>> {
        Some(match self.classes.look_up(class, &message.selector)? {
            Method::Program(function) => self.targets.get(function).cloned(),
            Method::Stock => self.model(class, message),
            Method::Library => None,
        })
    }

    /// A function that does what `NSObject`'s method would do for this class.
    fn model(&mut self, class: ClassId, message: &Message) -> Option<Rc<Target>> {
        const CLASS: &str = "%class = call ptr @inline.class_of(ptr %a0)\n";
        let classes = self.classes;
        let is_instance = !classes[class].is_metaclass;
        let shows_its_class = is_instance && classes.is_stock(class, &["class"]);
        let constant = |answer: bool| ("i1", 3, format!("ret i1 {answer}"));
        let (returns, parameters, body) = match (&*message.selector, &message.subject) {
            ("self", _) => ("ptr", 2, "ret ptr %a0".into()),
            ("init", _) if is_instance => ("ptr", 2, "ret ptr %a0".into()),
            ("class", _) if is_instance => ("ptr", 2, format!("{CLASS}ret ptr %class")),
            ("class", _) => ("ptr", 2, "ret ptr %a0".into()),
            ("hash", _) => ("i64", 2, "%hash = ptrtoint ptr %a0 to i64\nret i64 %hash".into()),
            ("isEqual:", _) => ("i1", 3, "%is = icmp eq ptr %a0, %a2\nret i1 %is".into()),
            ("isMemberOfClass:", _) if shows_its_class => {
                ("i1", 3, format!("{CLASS}%is = icmp eq ptr %class, %a2\nret i1 %is"))
            }
            ("isKindOfClass:", Some(Subject::Class(other))) if shows_its_class => {
                constant(classes[*other].family.contains(&classes[class].number()?))
            }
            ("respondsToSelector:", Some(Subject::Selector(asked))) if shows_its_class => {
                match classes.look_up(class, asked) {
                    Some(Method::Program(_) | Method::Stock) => constant(true),
                    None if !self.survey.forwards => constant(false),
                    // The library's categories are linked only if the program can reach them.
                    _ => return None,
                }
            }
            _ => return None,
        };
        let model = self.models.entry(body).or_insert_with_key(|body| {
            let signature = Signature::of_pointers(returns, parameters);
            let name = self.glue.define(
                "model",
                Inlining::Always,
                returns,
                &signature.named_parameters(),
                body,
            );
            Rc::new(Target::ordinary(&name, &signature, Returned::Unowned))
        });
        Some(model.clone())
    }
}

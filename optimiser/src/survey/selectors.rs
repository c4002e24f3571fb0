//! Which selectors' methods may be edited at run time, and which may be called through their IMPs.

use std::collections::BTreeSet;

use super::uses::Use;
use super::{Surveyor, names};
use crate::ir::scan;

#[derive(Default)]
pub struct Selectors {
    pub is_all: bool,
    named: BTreeSet<String>,
}

impl Selectors {
    pub fn contains(&self, selector: &str) -> bool {
        self.is_all || self.named.contains(selector)
    }

    pub fn contains_any(&self, selectors: &[&str]) -> bool {
        selectors.iter().any(|selector| self.contains(selector))
    }
}

/// The keys that may be observed.
#[derive(Default)]
pub enum ObservedKeys {
    #[default]
    None,
    /// In lower case.
    Named(BTreeSet<String>),
    Any,
}

impl ObservedKeys {
    /// Whether an observed object's class may override the selector.
    pub fn may_override(&self, selector: &str) -> bool {
        let is_mutator =
            || selector.ends_with(':') && names::MUTATORS.iter().any(|it| selector.starts_with(it));
        match self {
            Self::None => false,
            _ if names::OBSERVING_OVERRIDES.contains(&selector) => true,
            Self::Named(keys) => {
                is_mutator() && keys.iter().any(|key| selector.to_lowercase().contains(key))
            }
            Self::Any => is_mutator(),
        }
    }
}

/// What one call may do to a set of selectors.
enum Reach<'a> {
    One(&'a str),
    /// Any that the program can get hold of.
    AnyValue,
    All,
}

type Reaches<'a> = Vec<(&'static str, Use<'a>, Reach<'a>)>;

impl<'a> Surveyor<'a> {
    pub(super) fn editable(&mut self) -> Selectors {
        let mut reaches = self.selector_arguments(names::DEFINE_METHODS);
        reaches.retain(|(name, found, _)| !self.only_resolves(name, *found));
        reaches.extend(self.method_arguments(names::SWIZZLE));
        reaches.extend(self.reach_all(names::CHANGE_ANYTHING));
        self.gather(reaches, "may be edited, so its sends are guarded")
    }

    pub(super) fn exposed(&mut self) -> Selectors {
        let mut reaches = self.selector_arguments(names::FIND_IMPLEMENTATIONS);
        reaches.extend(self.method_arguments(names::OPEN_METHODS));
        reaches.extend(
            self.reach_all(&[names::FIND_ANY_IMPLEMENTATION, names::CHANGE_ANYTHING].concat()),
        );
        for found in self.uses.of("@objc_msgSendSuper2") {
            let send = found.place.zip(found.call).and_then(|((body, at), it)| body.send(at, it));
            if send.is_none_or(|send| send.selector.is_none()) {
                reaches.push(("@objc_msgSendSuper2", found, Reach::All));
            }
        }
        self.gather(reaches, "may be called with any receiver, so its sends to self are guarded")
    }

    /// Whether a call adds the very method that a resolver was asked for, to the class that was
    /// asked. That class lacks it, so no bound send can have been meant for it.
    fn only_resolves(&self, name: &str, found: Use<'a>) -> bool {
        const RESOLVER: &str = "resolveInstanceMethod:";
        let (Some((body, class)), Some((_, selector))) = (found.argument(0), found.argument(1))
        else {
            return false;
        };
        let is_own_class = || {
            let source = body.locals.definition(body.locals.origin(class));
            let send = source.and_then(|at| body.send(at, body.function.body[at].call()?));
            send.is_some_and(|it| it.selector == Some("class") && body.is_self(it.receiver))
                && self.definition_of_any(&["class"]).is_none()
        };
        let is_passed_to_super = |it: Use| it.call.is_some_and(|it| it.callee.ends_with("Super2"));
        name == "@class_addMethod"
            && self.method(body).is_some_and(|method| method.selector == RESOLVER)
            && body.method_parameter(2) == Some(body.locals.origin(selector))
            && (body.is_self(class) || is_own_class())
            && self.uses.of(RESOLVER).all(is_passed_to_super)
    }

    fn reach_all(&self, names: &[&'static str]) -> Reaches<'a> {
        Vec::from_iter(self.uses.first(names).map(|(name, found)| (name, found, Reach::All)))
    }

    fn selector_arguments(&self, functions: &[(&'static str, usize)]) -> Reaches<'a> {
        let mut reaches = Vec::new();
        for &(name, index) in functions {
            for found in self.uses.of(name) {
                let selector = found.argument(index).and_then(|(body, value)| body.selector(value));
                reaches.push((name, found, selector.map_or(Reach::AnyValue, Reach::One)));
            }
        }
        reaches
    }

    fn method_arguments(&self, functions: &[(&'static str, usize)]) -> Reaches<'a> {
        let (mut reaches, mut untraced) = (Vec::new(), None);
        for &(name, count) in functions {
            for (found, index) in self.uses.of(name).flat_map(|it| (0..count).map(move |n| (it, n)))
            {
                match selector_of_method(found, index) {
                    Some(selector) => reaches.push((name, found, Reach::One(selector))),
                    None => _ = untraced.get_or_insert((name, found)),
                }
            }
        }
        // Then it is any method that the program can find.
        if let Some((name, found)) = untraced {
            let mut findable = self.selector_arguments(names::FIND_METHODS);
            findable.extend(self.reach_all(names::LIST_METHODS));
            reaches.extend(findable.into_iter().map(|(.., reach)| (name, found, reach)));
        }
        reaches
    }

    fn gather(&mut self, reaches: Reaches<'a>, effect: &str) -> Selectors {
        let mut selectors = Selectors::default();
        let mut has_values = false;
        for (name, found, reach) in reaches {
            let subject = match reach {
                _ if selectors.is_all => break,
                Reach::One(selector) if selectors.named.insert(selector.into()) => selector,
                Reach::AnyValue if !self.makes_selectors && !has_values => {
                    has_values = true;
                    selectors.named.extend(self.selector_values());
                    "any method whose selector is used as a value"
                }
                Reach::AnyValue | Reach::All
                    if self.makes_selectors || matches!(reach, Reach::All) =>
                {
                    selectors.is_all = true;
                    "any method"
                }
                _ => continue,
            };
            self.note(name, found.location(), format!("{subject} {effect}"));
        }
        selectors
    }

    /// Those in `@selector`, and those of the methods that use `_cmd`.
    fn selector_values(&self) -> Vec<String> {
        let mut values: Vec<String> =
            self.uses.selector_values.iter().map(|&it| it.into()).collect();
        for body in self.program.bodies() {
            let (Some(method), Some(command)) = (self.method(body), body.method_parameter(1))
            else {
                continue;
            };
            let reads: Vec<&str> = body.locals.reads_of(command).collect();
            // A synthesised accessor passes it to the runtime, which ignores it.
            let is_accessor = body.function.calls().any(|(_, call)| {
                ["@objc_getProperty", "@objc_setProperty"]
                    .iter()
                    .any(|it| call.callee.starts_with(it))
            });
            let is_read = reads.len() > usize::from(is_accessor);
            let is_addressed = body.function.body.iter().any(|it| {
                matches!(&it.op, crate::ir::Op::Store { value, address, .. }
                    if value == command && !body.locals.is_private(address))
            });
            if is_read || is_addressed {
                values.push(method.selector.clone());
            }
        }
        values
    }

    pub(super) fn observed_keys(&mut self) -> ObservedKeys {
        let (classes, observed) = (self.classes, names::OBSERVED_BY_THE_LIBRARY);
        let is_below = |&class| classes.lineage(class).any(|it| it.name() == observed);
        if classes.numbered.iter().any(is_below) {
            let effect = "its subclasses are observed, so sends of setters are guarded";
            self.note(observed, None, effect.into());
            return ObservedKeys::Any;
        }
        let has_dependent_keys = self
            .classes
            .definitions
            .iter()
            .any(|it| it.selector.starts_with(names::DEPENDENT_KEYS));
        let mut keys = BTreeSet::new();
        for &(name, index) in names::OBSERVE {
            for found in self.uses.of(name).collect::<Vec<_>>() {
                let path = self.string_literal(found, index).filter(|_| !has_dependent_keys);
                let subject = path.as_ref().map_or("any key".into(), |it| format!("the path {it}"));
                let effect =
                    format!("{subject} may be observed, so sends of its setters are guarded");
                self.note(name, found.location(), effect);
                let Some(path) = path else { return ObservedKeys::Any };
                keys.extend(path.split('.').map(str::to_lowercase));
            }
        }
        if keys.is_empty() { ObservedKeys::None } else { ObservedKeys::Named(keys) }
    }

    fn string_literal(&self, found: Use<'a>, index: usize) -> Option<String> {
        let (body, value) = found.argument(index)?;
        let module = &self.program.module;
        let literal = module.global(body.locals.origin(value))?;
        let is_literal = scan::bare(&literal.name).starts_with("_unnamed_nsstring_");
        module.string((*literal.pointers().get(1).filter(|_| is_literal)?)?)
    }
}

/// The selector with which an argument of type `Method` was found.
fn selector_of_method<'a>(found: Use<'a>, index: usize) -> Option<&'a str> {
    let (body, method) = found.argument(index)?;
    let finding = body.source(method)?.call()?;
    let &(_, index) = names::FIND_METHODS.iter().find(|it| it.0 == finding.callee)?;
    body.selector(finding.argument(index)?)
}

//! Naming the method that a return address is in. An image has no table of symbols.

use super::class::{Class, Sel};
use crate::class::{class_lock, names};
use crate::exception::eh_frame::function_start;

/// A place in a method.
pub struct Symbol {
    /// The metaclass, for a class method.
    pub class: Class,
    /// The method's name.
    pub selector: Sel,
    /// In bytes, from its start.
    pub offset: usize,
}

impl Symbol {
    /// `None` unless the address is in a method of a class that is in use. It looks through them all.
    pub fn at(return_address: usize) -> Option<Self> {
        let start = function_start(return_address)?;
        let classes = names::all_classes().into_iter().filter_map(|it| it.info_if_realized());
        let locked = class_lock::lock();
        let halves = classes.flat_map(|info| [info, info.own_metaclass()]);
        let mut methods = halves.flat_map(|info| info.members(&locked).methods.iter());
        let method = methods.find(|it| it.imp().is_some_and(|imp| imp.as_ptr().addr() == start))?;
        let offset = return_address - start;
        Some(Self { class: Class(method.owner), selector: Sel(method.name), offset })
    }
}

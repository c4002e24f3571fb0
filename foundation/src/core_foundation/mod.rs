//! The calls of Core Foundation that are thin bridges to Foundation's classes.
//!
//! Each takes any object of the class that it bridges to. The collections that it makes are
//! subclasses of Foundation's, which hold their items through the program's callbacks.
#![allow(unsafe_code)]

mod array;
mod base;
mod callbacks;
mod dictionary;
mod heap;
mod set;
mod string;
mod values;

use crate::define::*;

/// A `CFAllocatorRef`, which is ignored.
type Allocator = *const c_void;

/// What a function with `Create` or `Copy` in its name returns: the caller owns it.
fn created<T: ClassType>(object: Result<Strong<T>>) -> Result<Id> {
    object.map(Strong::into_raw)
}

//! A method's or a block's encoding, read into the place of each value.

use alloc::ffi::CString;
use alloc::vec::Vec;

use crate::encoding::{self, Type};
use crate::layout::Layout;
use crate::placement::{Passing, Place, Placer};

/// An argument or a result.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// Its type, with any qualifiers.
    pub encoding: CString,
    /// In bytes.
    pub size: usize,
    /// Where it travels.
    pub place: Place,
    /// The place holds the address of the value, and not the value.
    pub is_indirect: bool,
    /// Where an invocation keeps the value: a multiple of 16.
    pub offset: usize,
}

/// All the values of a call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    /// The result, then the arguments.
    pub slots: Vec<Slot>,
    /// The bytes of argument that go on the stack: a multiple of 16.
    pub stack_size: usize,
    /// The bytes that an invocation needs for all the values.
    pub storage_size: usize,
    /// Whether any value goes on the stack, or by address.
    pub uses_memory: bool,
}

impl Signature {
    /// Reads an encoding, with or without its frame offsets. `None` if it is not well formed.
    pub fn parse(types: &[u8]) -> Option<Self> {
        let (mut signature, mut placer) = (Self::default(), Placer::START);
        for text in encoding::method_types(types) {
            let layout = match (Type::of(text)?, Layout::of(text)?) {
                (Type::Array(..), _) => Layout::POINTER,
                (_, layout) => layout,
            };
            let is_result = signature.slots.is_empty();
            signature.slots.push(Slot {
                encoding: CString::new(text).ok()?,
                size: layout.size,
                place: if is_result { Placer::result(layout) } else { placer.argument(layout) },
                is_indirect: Passing::of(layout) == Passing::Indirect,
                offset: signature.storage_size,
            });
            signature.storage_size += layout.size.next_multiple_of(16);
        }
        signature.stack_size = placer.stack.next_multiple_of(16);
        signature.uses_memory = placer.stack > 0 || signature.slots.iter().any(|it| it.is_indirect);
        (!signature.slots.is_empty()).then_some(signature)
    }
}
